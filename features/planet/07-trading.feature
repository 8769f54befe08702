@story-P21
Feature: Trading
  One player offers another a trade of squares and points, and the other accepts or declines. A square may be given
  for nothing, but points may not.

  Background:
    Given a planet game with Ann, Ben and Cleo
    And Ann begins as custodian of Bottle Bank
    And Ben begins as custodian of Wind Farm
    And Ann begins on Picnic Spot
    And Ann has already moved

  Rule: A trade happens only when both sides agree

    Scenario: Squares and points change hands when the offer is accepted
      When Ann offers Bottle Bank and 100 points to Ben for Wind Farm
      And Ben accepts the trade
      Then Ann is the custodian of Wind Farm
      And Ben is the custodian of Bottle Bank
      And Ben has 650 points

    Scenario: Nothing changes hands when it is declined
      When Ann offers Bottle Bank and 100 points to Ben for Wind Farm
      And Ben declines
      Then Ben is the custodian of Wind Farm
      And Ann has 500 points

    Scenario: The prompts draw up the trade, and ask the other side
      When the players type "T", "Ben", "Bottle Bank, 100", "Wind Farm" and "Y"
      Then the game says "Ann offers Bottle Bank and 100 points to Ben for Wind Farm."
      And Ann is the custodian of Wind Farm

    @decision
    Scenario: Decision: a declined offer does not use up the turn
      When Ann offers 100 points to Ben for Wind Farm
      And Ben declines
      And Ann offers 400 points to Ben for Wind Farm
      And Ben accepts the trade
      Then Ann is the custodian of Wind Farm

    @decision
    Scenario: Decision: a traded square keeps its developments
      Given Wind Farm begins with 2 developments
      When Ann offers 500 points to Ben for Wind Farm
      And Ben accepts the trade
      Then Wind Farm has 2 developments

  Rule: Each side must have what it would give

    @story-P19
    Scenario: Nobody offers points that they do not have
      When Ann tries to offer 501 points to Ben for Wind Farm
      Then it is refused because Ann cannot pay 501 points

    Scenario: Nobody is asked for a square that they do not hold
      When Ann tries to offer 100 points to Cleo for Wind Farm
      Then it is refused because Cleo does not hold Wind Farm

    @decision
    Scenario: Decision: points alone are not a trade
      When Ann tries to offer 100 points to Ben for nothing
      Then it is refused because a trade needs at least one square

    Scenario: Nobody trades with themselves
      When Ann tries to offer Bottle Bank to Ann for nothing
      Then it is refused because a trade needs another player

  Rule: An offer is answered before anything else happens

    Scenario: Nobody quits while an offer is waiting
      When Ann offers Bottle Bank to Ben for Wind Farm
      And Ben tries to quit the game
      Then it is refused because an offer is waiting for an answer
      And the game waits for Ben to answer an offer of Bottle Bank for Wind Farm

    Scenario: A square may be a gift
      When Ann offers Bottle Bank to Ben for nothing
      And Ben tries to accept the trade
      Then it is not refused
      And Ben looks after Bottle Bank and Wind Farm
