@always
Feature: What always holds

  These are checked after every move that is explored.

  Background:
    Given a classic trivia game with Chet and Pat

  Scenario: Nobody scores after the sixth point
    Then nobody holds more than 6 gold coins

  Scenario: There is no seventh player
    Then no more than 6 are playing
