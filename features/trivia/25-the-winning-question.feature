@story-25
Feature: The Winning question

  A player in the winning place gets a Winning question on their next turn.

  Background:
    Given a trivia game with Chet and Pat

  Scenario: The question waits until the others have played
    Given Chet starts with 5 gold coins
    When Chet rolls a 3
    And Chet answers correctly
    Then Chet is not asked a question
    When Pat rolls a 2
    And Pat answers correctly
    Then Chet is asked a Winning question

  @decision
  Scenario: Decision: there is no roll in the winning place
    Given Chet starts with 6 gold coins
    When Chet tries to roll a 3
    Then it is refused because a question is waiting
    And Chet is asked a Winning question
