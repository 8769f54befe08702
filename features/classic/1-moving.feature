Feature: Moving

  The roll says how far the player goes round the ring.

  @story-C1
  Scenario: A 4 from the start leads to place 4
    Given a classic trivia game with Chet
    When Chet rolls a 4
    Then Chet is on place 4

  @story-C2
  Scenario: A 3 from place 10 carries on from the first place
    Given a classic trivia game with Chet
    And Chet starts on place 10
    When Chet rolls a 3
    Then Chet is on place 1

  @story-C1
  Scenario: One player is enough to start
    Given a new classic trivia game
    When Chet joins the game
    And Chet rolls a 1
    Then the game has started
