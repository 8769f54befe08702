Feature: How a game ends
  There are two ways to win: be the last player left, once the others are out or have quit, or hold the most squares
  when all are fully developed. No number of points wins.

  @story-P25
  Rule: The last player or team standing wins

    Scenario: The game ends when all the others are at zero
      Given a planet game with Ann and Ben
      And Ann begins with 20 points
      And Ben begins as custodian of Kelp Forest
      When Ann rolls 2 and 3
      Then Ann has 0 points
      And Ben wins the game

    Scenario: A team wins together
      Given a planet game in teams:
        | team     | members      |
        | Team Oak | Ann and Ben  |
        | Team Elm | Cleo and Dev |
      And Team Oak begins with 20 points
      And Team Elm begins as custodian of Kelp Forest
      When Ann rolls 2 and 3
      Then Team Elm wins the game

    Scenario: No number of points wins the game
      Given a planet game with Ann and Ben
      And Ann begins with 1000000 points
      And Ann begins on Wind Farm
      When Ann rolls 1 and 1
      And Ann does nothing
      Then Ann has 1000200 points
      And nobody has won

  @story-P26
  Rule: When every square is fully developed, the majority holder wins

    Background:
      Given a planet game with Ann and Ben
      And Ann begins as custodian of all of Recycling and all of Oceans
      And Ben begins as custodian of all of Wildlife and all of Energy
      And all of Recycling, all of Wildlife, all of Energy and Coral Reef begin with 4 developments
      And Kelp Forest begins with 3 developments

    Scenario: The last development ends the game, and most squares beat most points
      Given Ann begins as custodian of all of Energy
      When Ann rolls 2 and 3
      Then nobody has won
      When Ann develops Kelp Forest
      Then Ann wins the game

    @decision
    Scenario: Decision: a tie on squares goes to the most points
      When Ann rolls 2 and 3
      And Ann develops Kelp Forest
      Then Ben wins the game

    @decision
    Scenario: Decision: a tie on points too is shared
      Given Ben begins with 220 points
      When Ann rolls 2 and 3
      And Ann develops Kelp Forest
      Then Ann and Ben share the win

  @story-P27
  Rule: A player may quit, after confirming

    Background:
      Given a planet game with Ann, Ben and Cleo

    Scenario: A player who thinks again plays on
      When the players type "Q" and "N"
      Then the game says "Does Ann really quit"
      And it is Ann's turn

    Scenario: The others play on without a player who quits
      When the players type "Q" and "Y"
      Then Ann is out of the game
      And it is Ben's turn

    Scenario: When all but one have quit, the game ends
      When the players type "Q", "Y", "Q" and "Y"
      Then Cleo wins the game
      And the program has ended

    @decision
    Scenario: Decision: a quitter's squares become free, and their points go back to the bank
      Given Ann begins as custodian of all of Oceans
      And Kelp Forest begins with 2 developments
      When Ann quits the game
      Then Kelp Forest is free
      And Kelp Forest has 0 developments
      And the game says "Ann pays the bank 500 points on quitting"
