@story-10
Feature: Categories

  Four categories repeat round the ring, so each has three places.

  Background:
    Given a trivia game with Chet and Pat

  Rule: Pop, Science, Sports and Rock repeat round the ring

    Scenario Outline: <category> is on places <first>, <second> and <third>
      Then place <first> has the category <category>
      And place <second> has the category <category>
      And place <third> has the category <category>

      Examples:
        | category | first | second | third |
        | Pop      | 0     | 4      | 8     |
        | Science  | 1     | 5      | 9     |
        | Sports   | 2     | 6      | 10    |
        | Rock     | 3     | 7      | 11    |

  Rule: The two places in the middle are different

    Scenario: The penalty box has no category
      Given Chet starts in the penalty box
      When Chet rolls a 2
      Then Chet is not asked a question

    Scenario: The winning place has the category Winning
      Given Chet starts with 6 gold coins
      Then Chet is in the winning place
      And Chet is asked a Winning question
