@story-21
Feature: An even roll in the penalty box

  An even roll keeps the player in the penalty box for another turn.

  Background:
    Given a trivia game with Chet and Pat
    And Chet starts on place 7
    And Chet starts in the penalty box

  Scenario Outline: A <roll> keeps the player in the penalty box
    When Chet rolls a <roll>
    Then Chet is in the penalty box

    Examples:
      | roll |
      | 2    |
      | 4    |
      | 6    |

  Scenario: An even roll does not count towards the move out
    When these turns are played:
      | player | roll | answer  |
      | Chet   | 4    |         |
      | Pat    | 1    | correct |
      | Chet   | 1    |         |
    Then Chet is on place 8

  @decision
  Scenario: Decision: an even roll brings no question, and ends the turn
    When Chet rolls a 2
    Then Chet is not asked a question
    And it is Pat's turn
