Feature: Starting a game
  A new game is set up by choosing how many play and giving their names. Each player starts with some points, and
  those who go later get more.

  These scenarios go through the prompts that players see. What is typed follows each ">".

  @story-P1
  Rule: The game opens by asking for a new or a saved game

    Scenario: N begins a new game
      Given the planet start screen
      Then the game says "[N] new game or [S] saved game?"
      When the players type "N"
      Then the game says "How many players, 2 to 4?"

    Scenario: S lists the saved games
      Given the planet start screen
      When the players type "S"
      Then the game says "Slot 1: empty"

    Scenario: Any other answer is explained, and the question comes again
      Given the planet start screen
      When the players type "maybe"
      Then the game says "Type N for a new game, S for a saved one"
      And the game says "[N] new game or [S] saved game?"

  @story-P2
  Rule: There are two to four players, and all of them are people

    Scenario: One player is too few, and five are too many
      Given the planet start screen
      When the players type "N", "1" and "5"
      Then the game says "a game is for 2 to 4 players"
      And the game does not say "First name"

    Scenario: A game with five players never begins
      Given a planet game with Ann and Ben
      When someone tries to begin a planet game with Ann, Ben, Cleo, Dev and Eve
      Then it is refused because a game is for 2 to 4 players or teams

    Scenario: Four people play, and nobody else does
      Given the planet start screen
      When the players type "N", "4", "Ann", "Ben", "Cleo" and "Dev"
      Then the players are Ann, Ben, Cleo and Dev

  @story-P4
  Rule: Players give first names of 2 to 30 characters

    Scenario: A name that is too short or too long is asked for again
      Given the planet start screen
      When the players type "N", "2", "A" and "Annabella-Wilhelmina-Alexandria"
      Then the game says "a name has 2 to 30 characters"
      And the game does not say "player 2"

    Scenario: The game calls players by their names
      Given the planet start screen
      When the players type "N", "2", "Jo" and "Annabella-Wilhelmina-Alexandra"
      Then the game says "Jo: [R] roll"
      And the players are Jo and Annabella-Wilhelmina-Alexandra

    @decision
    Scenario: Decision: a name has a letter in it, and no comma
      Given the planet start screen
      When the players type "N", "2", "42" and "Ann, Ben"
      Then the game says "a name needs a letter, and cannot have a comma"
      And the game does not say "player 2"

  @story-P5
  Rule: No two players have the same name

    Scenario: A name that is taken, however it is typed, is asked for again
      Given the planet start screen
      When the players type "N", "2", "Ann" and "ANN"
      Then the game says "the name Ann is taken. First name of player 2"

  @story-P6
  Rule: Play begins as soon as the names are in, and a start screen does not wait for ever

    Scenario: The last name starts the first turn
      Given the planet start screen
      When the players type "N", "2", "Ann" and "Ben"
      Then the game says "Turn 1: Ann is on Start"
      And it is Ann's turn

    Scenario: A start screen left idle for two minutes quits
      Given the planet start screen
      When nobody types for 120 seconds
      Then the program has ended

    Scenario: Each entry starts the two minutes again
      Given the planet start screen
      When nobody types for 119 seconds
      And the players type "N"
      And nobody types for 119 seconds
      Then the game says "How many players"

    Scenario: A game that has begun waits as long as it takes
      Given a planet game with Ann and Ben
      When nobody types for 3600 seconds
      Then the game says "Ann: [R] roll"

    @decision
    Scenario: Decision: later seats open with more points, as earlier ones have first pick of the squares
      Given a planet game with Ann, Ben, Cleo and Dev
      Then Ann has 500 points
      And Ben has 550 points
      And Cleo has 600 points
      And Dev has 650 points

  @story-P28
  Rule: Nothing carries over between games

    Scenario: A new game has no laps and no titles, and its cards are in order
      Given a planet game with Ann and Ben
      Then Ann has completed 0 laps
      And the titles belong to nobody
      And the next chance card is Research Grant

    Scenario: The winner of one game starts the next like anyone else
      Given a planet game with Ann and Ben
      And Ben begins with 5000 points
      And Ben begins as custodian of Wind Farm
      When the players type "Q" and "Y"
      And the players come back 0 days later
      And the players type "N", "2", "Ann" and "Ben"
      Then Ben has 550 points
      And Wind Farm is free
      And nobody has won
