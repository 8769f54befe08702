Feature: Rent and debts
  Landing on another player's square costs rent. A player who cannot afford it must sell squares back to the bank, for
  half their cost. One who still cannot pay is out of the game.

  Background:
    Given a planet game with Ann, Ben and Cleo
    And Ben begins as custodian of all of Oceans

  @story-P7
  Rule: The system is the banker: it makes every payment, and gives the reason and the new balance

    Scenario: A payment between players gives both balances
      Given the next roll is 2 and 3
      When the players type "R"
      Then the game says "Ann pays Ben 50 points in rent for Kelp Forest; Ann now has 450 and Ben now has 600."

    Scenario: Payments from and to the bank are announced too
      Given Ann begins on Solar Park
      And the next roll is 1 and 1
      When the players type "R" and "B"
      Then the game says "The bank pays Ann 200 points for reaching Start; Ann now has 700."
      And the game says "Ann pays the bank 120 points to buy Bottle Bank; Ann now has 580."

  @story-P18
  Rule: Landing on another player's square pays them rent

    Scenario Outline: The more developed the square, the higher the rent
      Given Ann begins with 3000 points
      And Kelp Forest begins with <developments> developments
      When Ann rolls 2 and 3
      Then the game says "Ann pays Ben <rent> points in rent for Kelp Forest"
      And Ann has <left> points

      Examples:
        | developments | rent | left |
        | 0            | 50   | 2950 |
        | 1            | 700  | 2300 |
        | 2            | 1300 | 1700 |
        | 3            | 1900 | 1100 |
        | 4            | 2700 | 300  |

    Scenario: One's own square costs nothing
      Given Ben is next to roll
      When Ben rolls 2 and 3
      Then Ben has 550 points

  @story-P19
  Rule: No points vanish when a player cannot pay

    @decision
    Scenario: Decision: a player who owes more than they have sells holdings, at half what was spent on them
      Wind Farm cost 320 points and its development 200, so the bank pays 260.

      Given Ann begins with 10 points
      And Ann begins as custodian of all of Energy
      And Wind Farm begins with 1 development
      When Ann rolls 2 and 3
      And Ann sells Wind Farm
      Then Ann has 220 points
      And Ben has 600 points
      And Wind Farm has 0 developments

    @decision
    Scenario: Decision: the debtor chooses what to sell, and can do nothing else until the debt is paid
      Given Ann begins with 10 points
      And Ann begins as custodian of Bottle Bank and Wind Farm
      And the next roll is 2 and 3
      When the players type "R", "N", "L" and "1"
      Then the game says "a debt must be paid first"
      And Ann is the custodian of Wind Farm
      And Ann has 20 points

    @decision
    Scenario: Decision: with nothing left to sell, a player hands over all their points and is out
      Given Ann begins as custodian of Bottle Bank
      And Kelp Forest begins with 1 development
      When Ann rolls 2 and 3
      Then Ben has 1110 points
      And Ann is out of the game
      And it is Ben's turn

    @decision
    Scenario: Decision: a player who pays in full with their last point plays on
      Given Ann begins with 50 points
      When Ann rolls 2 and 3
      Then Ann has 0 points
      And it is Ann's turn
