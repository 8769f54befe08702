@story-27
Feature: Missing the Winning question

  An incorrect Winning answer leads to the penalty box, like any other.

  Background:
    Given a trivia game with Chet and Pat
    And Chet starts with 6 gold coins

  Scenario: An incorrect Winning answer sends the player to the penalty box
    When Chet answers incorrectly
    Then Chet is in the penalty box
    And nobody has won

  @decision
  Scenario: Decision: the player keeps six coins, and an odd roll takes them back to the winning place
    When these turns are played:
      | player | roll | answer    |
      | Chet   |      | incorrect |
      | Pat    | 2    | correct   |
      | Chet   | 3    |           |
    Then Chet has 6 gold coins
    And Chet is in the winning place

  @decision
  Scenario: Decision: the third even roll takes them back too
    When these turns are played:
      | player | roll | answer    |
      | Chet   |      | incorrect |
      | Pat    | 1    | correct   |
      | Chet   | 2    |           |
      | Pat    | 1    | correct   |
      | Chet   | 4    |           |
      | Pat    | 1    | correct   |
      | Chet   | 6    |           |
    Then Chet is in the winning place
    And it is Pat's turn

  @decision @story-25
  Scenario: Decision: the return ends the turn, and the Winning question comes on the next
    Given Chet starts in the penalty box
    When Chet rolls a 5
    Then it is Pat's turn
    When Pat rolls a 1
    And Pat answers correctly
    Then Chet is asked a Winning question
