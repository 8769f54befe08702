Feature: Joining and leaving
  A game takes at least two players and at most six. Once it has begun, nobody can join late or leave early.

  The table is open until the first roll, and closed from then on.

  @story-11
  Rule: Players come and go until the game starts

    Scenario: A player joins and another leaves
      Given a trivia game with Chet and Pat
      When Sue joins the game
      And Chet leaves the game
      Then the players are Pat and Sue
      And the game has not started

    Scenario: One player cannot start the game
      Given a trivia game with Chet
      When Chet tries to roll a 3
      Then it is refused because the game needs two players
      And the game has not started

    Scenario: A sixth player can join, but not a seventh
      Given a trivia game with Al, Bertha, Chet, Joe and Pat
      When Sue joins the game
      And Zoë tries to join the game
      Then it is refused because the game is full
      And the game has 6 players

    Scenario: Two players cannot share a name, even in another case
      Given a trivia game with Zoë
      When ZOË tries to join the game
      Then it is refused because the name is taken
      And the game has 1 player

  Rule: The first roll closes the table

    @story-11 @story-12 @story-13
    Scenario: Al and Bertha start without Joe
      Given a new trivia game
      When Al joins the game
      Then the game has 1 player
      When Bertha joins the game
      Then the game has 2 players
      When Al rolls a 6
      Then the game has started
      When Joe tries to join the game
      Then it is refused because the game has started
      And the game has 2 players
      When Al tries to leave the game
      Then it is refused because the game has started
      And the players are Al and Bertha

    @story-12
    Scenario: Nobody joins between two turns
      Given a trivia game with Chet and Pat
      When Chet rolls a 1
      And Chet answers correctly
      And Sue tries to join the game
      Then it is refused because the game has started

    @story-13
    Scenario: A player who has not yet rolled cannot leave either
      Given a trivia game with Chet, Pat and Sue
      When Chet rolls a 1
      And Sue tries to leave the game
      Then it is refused
      And the players are Chet, Pat and Sue
