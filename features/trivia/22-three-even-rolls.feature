@story-22
Feature: Three even rolls

  Nobody stays in the penalty box for ever: the third even roll ends the stay.

  Background:
    Given a trivia game with Chet and Pat
    And Chet starts on place 7
    And Chet starts in the penalty box

  Scenario: Two even rolls are not enough
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 2    |           |
      | Pat    | 1    | correct   |
      | Chet   | 4    |           |
      | Pat    | 1    | correct   |
    Then Chet is in the penalty box

  Scenario: Three even rolls return the player to the place they came from
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 2    |           |
      | Pat    | 1    | correct   |
      | Chet   | 4    |           |
      | Pat    | 1    | correct   |
      | Chet   | 6    |           |
    Then Chet is not in the penalty box
    And Chet is on place 7

  @decision
  Scenario: Decision: the return brings no question, and ends the turn
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 2    |           |
      | Pat    | 1    | correct   |
      | Chet   | 4    |           |
      | Pat    | 1    | correct   |
      | Chet   | 2    |           |
    Then Chet is not asked a question
    And it is Pat's turn

  @decision
  Scenario: Decision: the count starts again with each visit to the box
    Chet rolls two even numbers on his first visit and one on his second. That makes one, not three.

    When these turns are played:
      | player | roll | answer    |
      | Chet   | 2    |           |
      | Pat    | 1    | correct   |
      | Chet   | 4    |           |
      | Pat    | 1    | correct   |
      | Chet   | 1    | incorrect |
      | Pat    | 1    | correct   |
      | Chet   | 6    |           |
    Then Chet is in the penalty box
