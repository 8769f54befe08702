Feature: Titles, shares and stats
  Players can look up who holds what and who is in the lead. Whoever holds most of a field has its title, until they
  lose that majority.

  Background:
    Given a planet game with Ann and Ben

  @story-P23
  Rule: Holding most of a field brings its title

    Scenario: A second square of three wins the title
      Given Ann begins as custodian of Bottle Bank
      When Ann rolls 1 and 2
      And Ann buys Repair Shop
      Then the game says "Ann becomes Queen of Recycling!"

    Scenario: A trade can take the title from one player to another
      Given Ann begins as custodian of Bottle Bank
      And Ben begins as custodian of Compost Heap and Repair Shop
      When Ann rolls 3 and 4
      And Ann offers 300 points to Ben for Repair Shop
      And Ben accepts the trade
      Then the game says "Ben is no longer Queen of Recycling. Ann becomes Queen of Recycling!"

    @decision
    Scenario: Decision: half of a field is not most of it
      When Ann rolls 2 and 3
      And Ann buys Kelp Forest
      Then Ann holds 50% of Oceans
      And the game does not say "Guardian of the Oceans"

  @story-P24
  Rule: Players can see their shares of each field, and all that they hold

    Background:
      Given Ann begins as custodian of Bottle Bank, Repair Shop and all of Oceans
      And Ben begins as custodian of Compost Heap and Wind Farm

    Scenario: C shows the chart of shares
      When the players type "C"
      Then the game says "Ben ■□□ 33% □□ 0% □□□ 0% ■□ 50%"
      And Ann holds 67% of Recycling

    Scenario: H lists the player's own holdings
      Given Coral Reef begins with 2 developments
      When the players type "H"
      Then the game says "Coral Reef Oceans 2 developments"
      And the game does not say "Wind Farm"

  @story-P29
  Rule: A key shows the stats at the start of any turn

    Background:
      Given Ann begins as custodian of Bottle Bank
      And Ben begins as custodian of all of Oceans
      And Kelp Forest begins with 2 developments

    Scenario: I shows names, squares and developments, and marks whole fields
      When the players type "I"
      Then the game says "Ben 550 All of Oceans: Kelp Forest ▲▲, Coral Reef"
      And the game says "Ann 500 Recycling: Bottle Bank"
      And it is Ann's turn

    Scenario: The stats stay off the screen until they are asked for
      Given the next roll is 3 and 4
      When the players type "R" and "N"
      Then the game says "Ben: [R] roll [I] stats"
      And the game does not say "All of Oceans"

  @story-P30
  Rule: The stats are shown each time everyone has been round the board once more

    Background:
      Given Ann begins on Wind Farm
      And Ben begins on Wind Farm
      And Ben begins as custodian of all of Recycling and all of Wildlife

    Scenario: The last player's lap brings the stats, the ranking and the unowned squares
      When Ann rolls 1 and 1
      And Ann does nothing
      Then the game does not say "round the board"
      When Ben rolls 4 and 5
      And Ben does nothing
      Then the game says "Everyone has been round the board once. Unowned: Kelp Forest, Coral Reef, Wind Farm and Solar Park."
      And the game says "1 Ben 750 All of Recycling"

    @decision
    Scenario: Decision: they come at the end of that turn, ranked by squares held and then by points
      Given Ann begins with 2000 points
      When Ann rolls 1 and 1
      And Ann does nothing
      And Ben rolls 3 and 4
      And Ben buys Kelp Forest
      Then the game says "Oceans: Kelp Forest"
      And the game says "2 Ann 2200 none"
