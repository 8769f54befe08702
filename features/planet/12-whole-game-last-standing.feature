@story-P25
Feature: A whole game, to the last one standing
  The dice and the cards come from the seed. Each player follows a simple strategy: buy and develop what you can
  afford, and trade towards whole fields. Each board shows the end of its turn.

  Scenario: Cleo outlasts Ann and Ben
    Given a planet game with Ann, Ben and Cleo
    When a whole planet game is played with seed 21
    Then Ann is out of the game
    And Ben is out of the game
    And Cleo wins the game
