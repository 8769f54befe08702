Feature: Jail

  A jailed player stays on the ring, and is drawn in square brackets.

  Background:
    Given a classic trivia game with Chet

  @story-C5
  Rule: An incorrect answer jails the player

    Scenario: An incorrect Rock answer jails Chet on place 3
      When Chet rolls a 3
      And Chet answers incorrectly
      Then Chet is in the penalty box
      And Chet is on place 3

  @story-C6
  Rule: In jail, an even roll changes nothing

    Background:
      Given Chet starts on place 3
      And Chet starts in the penalty box

    Scenario: An even roll gives no way out
      When Chet rolls a 4
      Then Chet cannot get out of jail yet

    Scenario: After a 2, an incorrect answer changes nothing
      When Chet rolls a 2
      Then Chet is asked a Rock question
      When Chet answers incorrectly
      Then Chet is in the penalty box
      And Chet is on place 3

    Scenario: After a 2, a correct answer scores nothing
      When Chet rolls a 2
      And Chet answers correctly
      Then Chet has 0 gold coins
      And Chet is in the penalty box

  Rule: In jail, an odd roll is a chance to get out

    @story-C6 @story-C7
    Scenario: An incorrect answer keeps Chet in jail, on the new place
      Given Chet starts on place 5
      And Chet starts in the penalty box
      When these turns are played:
        | player | roll | category | answer    |
        | Chet   | 2    | Science  | incorrect |
        | Chet   | 3    | Pop      | incorrect |
      Then Chet is on place 8
      And Chet is in the penalty box

    @story-C7
    Scenario: A chance that was missed does not carry over to an even roll
      Given Chet starts in the penalty box
      When these turns are played:
        | player | roll | answer    |
        | Chet   | 1    | incorrect |
        | Chet   | 4    | correct   |
      Then Chet is in the penalty box

    @story-C8
    Scenario: A correct answer scores and frees Chet
      Given Chet starts in the penalty box
      When Chet rolls a 3
      Then Chet is asked a Rock question
      When Chet answers correctly
      Then Chet has 1 gold coin
      And Chet is not in the penalty box

    @story-C4 @story-C8
    Scenario: The point that frees Chet can also win
      Given Chet starts with 5 gold coins
      And Chet starts in the penalty box
      When Chet rolls a 1
      And Chet answers correctly
      Then Chet wins the game
