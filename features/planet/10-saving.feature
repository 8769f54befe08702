Feature: Saving and resuming
  A game can be saved on a player's turn, though not in the middle of a debt or a trade, and resumed later with the
  same dice and cards to come.

  The clock of these scenarios starts at noon on 1 March 2030.

  Background:
    Given a planet game with Ann and Ben

  @story-P8
  Rule: A player may save on their turn, in one of three slots

    Scenario: Saving is how a game is paused
      When the players type "S", "2" and "N"
      Then the game says "Saved in slot 2"
      And the program has ended

    Scenario: There is no fourth slot
      When the players type "S" and "4"
      Then the game says "The slots are 1, 2 and 3."

    Scenario: Overwriting asks first, and no keeps the old save
      Given the next roll is 3 and 4
      When the players type "S", "1", "Y", "R", "N", "S", "1" and "N"
      Then the game says "Slot 1 holds a game. Overwrite it?"
      When the players type "X" and "S"
      Then the game says "Slot 1: Ann and Ben, turn 1"

    Scenario: Yes replaces the old save
      Given the next roll is 3 and 4
      When the players type "S", "1", "Y", "R", "N", "S", "1" and "Y"
      And the players type "Y" and "S"
      Then the game says "Slot 1: Ann and Ben, turn 2"

    @decision
    Scenario: Decision: a game is saved before or after the roll, but not while a debt or an offer is open
      Given the next roll is 2 and 3
      When the players type "R", "N" and "S"
      Then the game says "Settle this first, and then save."

  @story-P9
  Rule: A saved game resumes exactly where it stood, for whoever is at the keyboard

    Scenario: The dice and the cards are those that would have come
      Given the next roll is 1 and 3
      And the top chance card is Green Award
      When the players type "S", "1" and "N"
      And the players come back 1 day later
      And the players type "S", "1" and "R"
      Then the game says "Ann rolls 1 and 3"
      And the game says "Ann draws Green Award"

    Scenario: A game saved after the roll resumes with the same choice
      Given Ben begins as custodian of Wind Farm
      And the next roll is 2 and 3
      When the players type "R", "S", "1" and "N"
      And the players come back 1 day later
      And the players type "S", "1" and "B"
      Then Ann is the custodian of Kelp Forest
      And Ben is the custodian of Wind Farm

  @story-P10
  Rule: A save is kept for 30 days, or until a player deletes it

    Scenario: After 29 days it is there, and the list says until when
      When the players type "S", "1" and "N"
      And the players come back 29 days later
      And the players type "S"
      Then the game says "saved 1 Mar 2030 12:00, kept until 31 Mar 2030 12:00"

    Scenario: After 30 days it is gone
      When the players type "S", "1" and "N"
      And the players come back 30 days later
      And the players type "S"
      Then the game says "Slot 1: empty (its save expired on 31 Mar 2030 12:00)"
      And slot 1 has no file

    Scenario: A player deletes a save, after confirming
      When the players type "S", "1" and "N"
      And the players come back 1 day later
      And the players type "S", "D", "1" and "Y"
      Then slot 1 has no file

    @decision
    Scenario: Decision: a clock that is set back deletes nothing
      When the players type "S", "1" and "N"
      And the players come back with the clock set back 400 days
      And the players type "S" and "1"
      Then it is Ann's turn

    @decision
    Scenario: Decision: a damaged save is named and left alone, and the other slots still work
      Given the file of slot 1 reads:
        """
        {"format": "rulebook-planet-save", "vers
        """
      When the players type "S", "1" and "2"
      Then the game says "saves/slot-1.json is damaged"
      And the game says "Saved in slot 2"

    @decision
    Scenario: Decision: a save from a newer release is left alone, however old it is
      Given the file of slot 3 reads:
        """
        {"format": "rulebook-planet-save", "version": 99, "saved": "2030-03-01T12:00:00Z"}
        """
      When the players come back 90 days later
      And the players type "S"
      And the players type "3"
      Then the game says "saves/slot-3.json is from a newer Rulebook"
