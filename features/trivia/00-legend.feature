@legend
Feature: Legend
  This page is the key to those pictures and their symbols.

  Each turn is drawn as up to three boards: at its start, after the roll, and after the answer.

  Scenario: How to read a board
    Given a trivia game with Chet, Pat and Sue
    And Chet starts on place 2
    And Chet starts with 4 gold coins
    And Pat starts with 2 gold coins
    And Pat starts in the penalty box
    When the trivia legend is drawn
    Then it is Chet's turn
