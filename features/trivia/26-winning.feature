@story-26
Feature: Winning

  A correct answer to the Winning question wins the game, and ends it.

  Background:
    Given a trivia game with Chet and Pat

  Scenario: A correct Winning answer wins the game
    Given Chet starts with 5 gold coins
    When these turns are played:
      | player | roll | answer  |
      | Chet   | 4    | correct |
      | Pat    | 2    | correct |
      | Chet   |      | correct |
    Then Chet wins the game

  @decision
  Scenario: Decision: a win adds no coin
    Given Chet starts with 6 gold coins
    When Chet answers correctly
    Then Chet wins the game
    And Chet has 6 gold coins

  Scenario: Nobody plays after the win
    Given Chet starts with 6 gold coins
    When Chet answers correctly
    And Pat tries to roll a 3
    Then it is refused because the game is over
    And Chet is not asked a question

  Scenario: A whole game, from the first roll to the win
    The seed picks every roll and answer, and always picks the same ones.

    When a whole game is played with seed 42
    Then Chet wins the game
