@story-19
Feature: Rolling in the penalty box

  A player in the penalty box misses no turn: the roll decides whether they get out.

  Background:
    Given a trivia game with Chet and Pat

  Scenario: The turn comes round to a player in the penalty box
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 3    | incorrect |
      | Pat    | 1    | correct   |
    Then it is Chet's turn
    And Chet is not asked a question

  Scenario: The others must wait for that roll
    Given Chet starts in the penalty box
    When Pat tries to roll a 2
    Then it is refused because Chet has the turn
