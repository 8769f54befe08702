@story-P26
Feature: A whole game, to a fully developed planet
  This ending is the rare one: it needs rivals so evenly matched that they survive each other's rents through forty
  developments. Each board shows the end of its turn.

  Scenario: Dev holds the most squares when the last one is developed
    Given a planet game with Ann, Ben, Cleo and Dev
    When a whole planet game is drawn turn by turn with seed 1633
    Then the game says "Every square is fully developed"
    And Dev wins the game
