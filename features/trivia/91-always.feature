@always
Feature: What always holds

  These are checked after every move that is explored.

  Background:
    Given a trivia game with Chet and Pat
    And Pat starts with 6 gold coins

  Scenario: Nobody holds a seventh coin
    Then nobody holds more than 6 gold coins

  Scenario: Only the sixth coin leads to the winning place, and it always does
    Then six gold coins and the winning place go together

  Scenario: There is no seventh player
    Then no more than 6 are playing
