Feature: Scoring and winning

  Each correct answer scores a point, and six points win.

  Background:
    Given a classic trivia game with Chet

  @story-C3
  Scenario: A correct Rock answer scores a point
    When Chet rolls a 3
    Then Chet is asked a Rock question
    When Chet answers correctly
    Then Chet has 1 gold coin

  @story-C4
  Scenario: The fifth point does not win
    Given Chet starts with 4 gold coins
    When Chet rolls a 3
    And Chet answers correctly
    Then nobody has won

  @story-C4
  Scenario: The sixth point wins at once
    Given Chet starts with 5 gold coins
    When Chet rolls a 3
    And Chet answers correctly
    Then Chet wins the game

  @story-C4
  Scenario: No head start is worth the whole game
    When Chet tries to start with 6 gold coins
    Then it is refused because nobody can start with that many coins
    And nobody has won
