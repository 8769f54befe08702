Feature: The sixth coin

  Six gold coins take a player off the ring, to the winning place.

  Background:
    Given a trivia game with Chet and Pat

  @story-23
  Scenario: The fifth coin leaves the player on the ring
    Given Chet starts with 4 gold coins
    When Chet rolls a 2
    And Chet answers correctly
    Then Chet is on place 2

  @story-23 @story-24
  Scenario: The sixth coin takes the player to the winning place in the same turn
    Given Chet starts with 5 gold coins
    When Chet rolls a 2
    And Chet answers correctly
    Then Chet has 6 gold coins
    And Chet is in the winning place

  @story-24 @decision
  Scenario: Decision: reaching the winning place ends the turn, and is not yet a win
    Given Chet starts with 5 gold coins
    When Chet rolls a 5
    And Chet answers correctly
    Then nobody has won
    And it is Pat's turn

  @story-23 @decision
  Scenario: Decision: several players may wait in the winning place
    Given Chet starts with 5 gold coins
    And Pat starts with 5 gold coins
    When these turns are played:
      | player | roll | answer  |
      | Chet   | 1    | correct |
      | Pat    | 6    | correct |
    Then Chet is in the winning place
    And Pat is in the winning place

  @story-23
  Scenario: A player with six coins cannot be put back on the ring
    Given Chet starts with 6 gold coins
    When Chet tries to start on place 3
    Then it is refused because six coins put a player in the winning place
    And Chet is in the winning place
