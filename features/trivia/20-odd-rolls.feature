@story-20
Feature: An odd roll in the penalty box

  An odd roll frees the player, who moves on from the place they came from.

  Background:
    Given a trivia game with Chet and Pat
    And Chet starts on place 7
    And Chet starts in the penalty box

  Scenario Outline: Sent to the box from place 7, a <roll> leads to place <place>
    When Chet rolls a <roll>
    Then Chet is not in the penalty box
    And Chet is on place <place>

    Examples:
      | roll | place |
      | 1    | 8     |
      | 3    | 10    |
      | 5    | 0     |

  @decision
  Scenario: Decision: getting out is a landing, so it brings a question
    When Chet rolls a 3
    Then Chet is asked a Sports question
    When Chet answers correctly
    Then Chet has 1 gold coin
