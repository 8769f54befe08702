@always
Feature: What always holds

  These are checked after every move that is explored.

  Background:
    Given a planet game with Ann, Ben and Cleo
    And Ann begins as custodian of Wind Farm
    When Ann quits the game

  Scenario: Whoever is out has left everything behind
    Then whoever is out holds no squares and no points

  Scenario: The game never waits for someone who is out
    Then nobody who is out has to decide

  Scenario: Nobody is left with a debt that they cannot pay
    Then whoever has to raise points can do so by selling
