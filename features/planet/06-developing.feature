@story-P20
Feature: Developing
  A player who holds every square of a field can develop them, which raises their rent. The limit is four developments
  for each square, and one in a turn.

  Background:
    Given a planet game with Ann and Ben
    And Ann begins as custodian of all of Oceans

  Rule: Developing needs the whole field, and the player standing in it

    Scenario: The player names any square of the field
      Given the next roll is 2 and 3
      When the players type "R", "D" and "Coral Reef"
      Then Coral Reef has 1 development
      And Kelp Forest has 0 developments
      And Ann has 360 points

    Scenario: Part of a field is not enough
      Given Ann begins as custodian of Compost Heap and Repair Shop
      When Ann rolls 1 and 2
      And Ann tries to develop Repair Shop
      Then it is refused because Ann does not hold all of Recycling

    Scenario: A field cannot be developed from elsewhere
      When Ann rolls 3 and 4
      And Ann tries to develop Coral Reef
      Then it is refused because Ann is not standing in Oceans

    @story-P19
    Scenario: A development must be paid for
      Given Ann begins with 139 points
      When Ann rolls 2 and 3
      And Ann tries to develop Kelp Forest
      Then it is refused because Ann cannot pay 140 points

  Rule: A square takes three developments, and then a major one

    Scenario: The fourth development is the major one, and costs more
      Given Kelp Forest begins with 3 developments
      When Ann rolls 2 and 3
      And Ann develops Kelp Forest
      Then the game says "Ann pays the bank 280 points for the major development of Kelp Forest"
      And Kelp Forest has 4 developments

    Scenario: Nothing follows the major development
      Given Kelp Forest begins with 4 developments
      When Ann rolls 2 and 3
      And Ann tries to develop Kelp Forest
      Then it is refused because Kelp Forest is fully developed

    @decision
    Scenario: Decision: a turn makes one development, and a field need not be developed evenly
      Given Kelp Forest begins with 1 development
      When Ann rolls 2 and 3
      And Ann develops Kelp Forest
      Then Kelp Forest has 2 developments
      And it is Ben's turn
