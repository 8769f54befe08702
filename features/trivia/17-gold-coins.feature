@story-17
Feature: Gold coins
  It does not bring another go.

  Each correct answer earns one gold coin, and ends the turn.

  Background:
    Given a trivia game with Chet and Pat

  Scenario: A correct answer earns a gold coin
    When Chet rolls a 4
    And Chet answers correctly
    Then Chet has 1 gold coin
    And it is Pat's turn

  Scenario: Coins add up, and each player keeps their own
    Given Chet starts with 2 gold coins
    When these turns are played:
      | player | roll | answer  |
      | Chet   | 3    | correct |
      | Pat    | 3    | correct |
    Then Chet has 3 gold coins
    And Pat has 1 gold coin
