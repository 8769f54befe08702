@story-P22
Feature: Chance
  Landing on a chance square draws the top card of the deck. It may pay points, cost points or move the player.

  Background:
    Given a planet game with Ann and Ben

  Rule: A chance square draws a card, good or bad

    Scenario: A good card pays the player
      Given the top chance card is Research Grant
      When Ann rolls 1 and 3
      Then Ann has 650 points

    Scenario: A bad card costs the player
      Given the top chance card is Oil Spill
      When Ann rolls 5 and 6
      Then Ann has 300 points

    Scenario: A card can send the player to Start
      Given the top chance card is Night Train
      When Ann rolls 5 and 6
      Then Ann stands on Start
      And Ann has 700 points

    Scenario: An inspection costs more for each square held
      Given Ann begins as custodian of all of Recycling
      And the top chance card is Inspection
      When Ann rolls 1 and 3
      Then Ann has 380 points

    @decision
    Scenario: Decision: a major development counts as the fourth when a storm comes
      Given Ann begins as custodian of all of Oceans
      And Kelp Forest begins with 4 developments
      And the top chance card is Storm Damage
      When Ann rolls 1 and 3
      Then Ann has 300 points

    @decision
    Scenario: Decision: a drawn card goes to the bottom of the deck
      Given the top chance cards are Bake Sale and Heatwave
      When Ann rolls 1 and 3
      And Ann does nothing
      And Ben rolls 2 and 2
      Then the game says "Ben draws Heatwave"

    @decision
    Scenario: Decision: a card's bill is a debt like any other, and can put a player out
      Given Ann begins with 100 points
      And the top chance card is Forest Fire
      When Ann rolls 1 and 3
      Then the game says "Ann pays the bank 100 points for the Forest Fire card"
      And Ann is out of the game
