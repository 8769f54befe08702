Feature: Taking a turn
  A player rolls two dice and moves. They are told about the square that they land on and what their options are, and
  take one action. Each lap past Start pays 200 points.

  Background:
    Given a planet game with Ann and Ben

  @story-P11
  Rule: Every turn has one roll

    Scenario: The roll cannot be skipped
      When the players type "N"
      Then the game says "every turn begins with a roll"
      And it is Ann's turn

    Scenario: Nobody rolls out of turn
      When Ben tries to roll 1 and 2
      Then it is refused because the game is waiting for Ann

    @decision
    Scenario: Decision: a double brings no second roll
      When Ann rolls 3 and 3
      And Ann tries to roll 1 and 2
      Then it is refused because the dice have been rolled

  @story-P12
  Rule: Two dice are rolled, and both faces and the total are shown

    Scenario: The player moves by the total
      When Ann rolls 3 and 4
      Then the game says "Ann rolls 3 and 4, which makes 7."
      And Ann stands on Picnic Spot

    Scenario: At a terminal the roll takes a moment
      Given the next roll is 2 and 5
      When the players type "R"
      Then the game says "the dice tumble for a moment"
      And the game says "Ann rolls 2 and 5, which makes 7."

  @story-P13
  Rule: After moving, the player does exactly one thing

    Scenario: Doing nothing ends the turn
      When Ann rolls 3 and 4
      And Ann does nothing
      Then it is Ben's turn

    Scenario: A player who has bought cannot also develop
      Given Ann begins as custodian of Kelp Forest
      When Ann rolls 2 and 4
      And Ann buys Coral Reef
      And Ann tries to develop Coral Reef
      Then it is refused because the game is waiting for Ben

    Scenario: A player who has traded cannot also buy
      Given Ben begins as custodian of Kelp Forest
      When Ann rolls 2 and 4
      And Ann offers 250 points to Ben for Kelp Forest
      And Ben accepts the trade
      And Ann tries to buy Coral Reef
      Then it is refused because the game is waiting for Ben

  @story-P14
  Rule: Landing describes the square, and lists only the options that are open

    Scenario: A free square can be bought
      Given the next roll is 2 and 3
      When the players type "R"
      Then the game says "Ann lands on Kelp Forest (Oceans): no custodian, no developments, price 200 points."
      And the game says "[B] buy for 200 [N] nothing"
      And the game does not say "[D] develop"

    Scenario: Another player's square cannot be bought, but may be traded for
      Given Ben begins as custodian of Repair Shop
      And Repair Shop begins with 1 development
      And Ann begins with 1000 points
      And the next roll is 1 and 2
      When the players type "R"
      Then the game says "Ann lands on Repair Shop (Recycling): custodian Ben, 1 development."
      And the game says "Ann has 400: [T] trade [N] nothing"

    Scenario: A whole field of one's own can be developed
      Given Ann begins as custodian of all of Oceans
      And the next roll is 2 and 3
      When the players type "R"
      Then the game says "Ann has 500: [D] develop [T] trade [N] nothing"

    Scenario: An option that is not listed is refused, with the reason
      Given Ann begins with 100 points
      And the next roll is 2 and 3
      When the players type "R" and "B"
      Then the game says "Ann cannot pay 200 points"
      And the game does not say "[B] buy"

  @story-P15
  Rule: Passing or landing on Start pays 200 points

    Scenario: Passing Start
      Given Ann begins on Wind Farm
      When Ann rolls 4 and 5
      Then Ann stands on Picnic Spot
      And Ann has 700 points

    Scenario: Landing on Start
      Given Ann begins on Wind Farm
      When Ann rolls 1 and 1
      Then Ann stands on Start
      And Ann has 700 points

    Scenario: Leaving Start pays nothing
      When Ann rolls 3 and 4
      Then Ann has 500 points
