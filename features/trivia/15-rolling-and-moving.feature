@story-15
Feature: Rolling and moving
  After place 11, the move carries on round the ring from place 0.

  A turn is one roll of the die, and a move of that many places.

  Background:
    Given a trivia game with Chet and Pat

  Rule: A player moves as many places as the die shows

    Scenario Outline: A <roll> from place <from> leads to place <to>
      Given Chet starts on place <from>
      When Chet rolls a <roll>
      Then Chet is on place <to>

      Examples: The smallest and the largest roll
        | from | roll | to |
        | 0    | 1    | 1  |
        | 0    | 6    | 6  |

      Examples: Place 11 is followed by place 0
        | from | roll | to |
        | 10   | 1    | 11 |
        | 11   | 1    | 0  |
        | 11   | 6    | 5  |

  Rule: A turn has one roll of a six-sided die

    Scenario Outline: The die has no <roll>
      When Chet tries to roll a <roll>
      Then it is refused because a die shows 1 to 6
      And Chet is on place 0

      Examples:
        | roll |
        | 0    |
        | 7    |

    Scenario: A player cannot roll again to get another question
      When Chet rolls a 3
      And Chet tries to roll a 1
      Then it is refused because a question is waiting
      And Chet is on place 3
