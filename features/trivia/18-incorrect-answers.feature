@story-18
Feature: Incorrect answers

  An incorrect answer takes the player off the ring and into the penalty box.

  Background:
    Given a trivia game with Chet and Pat

  Scenario: An incorrect answer sends the player to the penalty box
    When Chet rolls a 3
    And Chet answers incorrectly
    Then Chet is in the penalty box
    And it is Pat's turn

  Scenario: The player keeps their coins
    Given Chet starts with 5 gold coins
    When Chet rolls a 2
    And Chet answers incorrectly
    Then Chet has 5 gold coins

  Scenario: The penalty box holds more than one player
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 1    | incorrect |
      | Pat    | 5    | incorrect |
    Then Chet is in the penalty box
    And Pat is in the penalty box
