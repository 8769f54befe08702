Feature: Buying squares
  A player who lands on a free square may buy it. If they do not want it or cannot afford it, the other players get
  the chance, one after another.

  @story-P16
  Rule: A free square can be bought by the player who landed on it

    Background:
      Given a planet game with Ann and Ben

    Scenario: The price is paid in points
      When Ann rolls 2 and 3
      And Ann buys Kelp Forest
      Then Ann is the custodian of Kelp Forest
      And Ann has 300 points

    Scenario: No other square is for sale
      When Ann rolls 2 and 3
      And Ann tries to buy Coral Reef
      Then it is refused because Coral Reef is not for sale

    @story-P19
    Scenario: A player one point short cannot buy
      Given Ann begins with 199 points
      When Ann rolls 2 and 3
      And Ann tries to buy Kelp Forest
      Then it is refused because Ann cannot pay 200 points

    Scenario: Selling a holding raises the price
      Given Ann begins with 150 points
      And Ann begins as custodian of Bottle Bank
      When Ann rolls 2 and 3
      And Ann sells Bottle Bank
      And Ann buys Kelp Forest
      Then Ann has 10 points
      And Bottle Bank is free

    @decision
    Scenario: Decision: the bank buys only from a player who needs the points
      Given Ann begins as custodian of Bottle Bank
      When Ann rolls 2 and 3
      And Ann tries to sell Bottle Bank
      Then it is refused because holdings are sold only to raise a price or pay a debt

  @story-P17
  Rule: A square left unbought is offered to the others

    Background:
      Given a planet game with Ann, Ben, Cleo and Dev

    Scenario: Those who hold a square of the field come first, and then those with most points
      Given Ben begins as custodian of Coral Reef
      When Ann rolls 2 and 3
      And Ann does nothing
      Then Ben is offered Kelp Forest
      When Ben declines
      Then Dev is offered Kelp Forest
      When Dev declines
      Then Cleo is offered Kelp Forest

    Scenario: A square that the player cannot afford goes to whoever takes the offer
      Given Ann begins with 100 points
      When Ann rolls 2 and 3
      And Ann does nothing
      And Dev buys Kelp Forest
      Then Dev has 450 points
      And it is Ben's turn

    Scenario: If nobody wants it, it stays free
      Given the next roll is 2 and 3
      When the players type "R", "N", "N", "N" and "N"
      Then Kelp Forest is free
      And it is Ben's turn

    @decision
    Scenario: Decision: a turn spent on a trade also brings the offer
      Given Ben begins as custodian of Wind Farm
      When Ann rolls 2 and 3
      And Ann offers 400 points to Ben for Wind Farm
      And Ben accepts the trade
      Then Ben is offered Kelp Forest

    @decision
    Scenario: Decision: players with equal claims are asked in the order of play
      Given Cleo begins with 650 points
      When Ann rolls 2 and 3
      And Ann does nothing
      Then Cleo is offered Kelp Forest

    @decision
    Scenario: Decision: a player who could not pay, even by selling, is passed over
      Given Ben begins as custodian of Coral Reef
      And Ben begins with 10 points
      When Ann rolls 2 and 3
      And Ann does nothing
      Then the game says "Ben cannot afford Kelp Forest, and is passed over."
      And Dev is offered Kelp Forest

    @decision
    Scenario: Decision: a player may sell holdings to take up an offer
      Given Ben begins as custodian of Coral Reef
      And Ben begins with 100 points
      When Ann rolls 2 and 3
      And Ann does nothing
      And Ben sells Coral Reef
      And Ben buys Kelp Forest
      Then Ben has 10 points
