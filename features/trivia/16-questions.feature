@story-16
Feature: Questions

  Landing on a place brings a question of its category. Questions never run out.

  Background:
    Given a trivia game with Chet and Pat

  Scenario Outline: Landing on place <roll> brings a <category> question
    When Chet rolls a <roll>
    Then Chet is asked a <category> question
    But Pat is not asked a question

    Examples:
      | roll | category |
      | 1    | Science  |
      | 2    | Sports   |
      | 3    | Rock     |
      | 4    | Pop      |

  Scenario: There is nothing to answer before the roll
    When Chet tries to answer
    Then it is refused because no question is waiting
    And Chet has 0 gold coins
