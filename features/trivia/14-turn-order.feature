@story-14
Feature: Turn order
  A player who leaves and joins again goes to the end of the queue.

  Players take turns in the order in which they joined.

  Background:
    Given a trivia game with Chet, Pat and Sue

  Scenario: The first to join goes first
    Then it is Chet's turn

  Scenario: After the last player, the first plays again
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 1    | correct   |
      | Pat    | 2    | incorrect |
      | Sue    | 3    | correct   |
    Then it is Chet's turn

  Scenario: All six players get their turn
    When Al joins the game
    And Bertha joins the game
    And Joe joins the game
    And these turns are played:
      | player | roll | answer    |
      | Chet   | 1    | correct   |
      | Pat    | 2    | correct   |
      | Sue    | 3    | correct   |
      | Al     | 4    | correct   |
      | Bertha | 5    | correct   |
      | Joe    | 6    | incorrect |
    Then Joe is in the penalty box after 0 even rolls
    And Joe came from place 6
    And nobody is asked a question
    And it is Chet's turn

  Scenario: A player who leaves and comes back goes last
    When Chet leaves the game
    And Chet joins the game
    Then the players are Pat, Sue and Chet
    And it is Pat's turn

  Scenario: Nobody rolls out of turn
    When Pat tries to roll a 3
    Then it is refused because Chet has the turn
    And Pat is on place 0

  Scenario: Nobody answers another player's question
    When Chet rolls a 2
    And Pat tries to answer
    Then it is refused because Chet has the turn
    And Chet is asked a Sports question
