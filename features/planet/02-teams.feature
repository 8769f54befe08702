@story-P3
Feature: Teams
  Players can form teams instead of playing each for themselves. A team shares one token, its points and its squares.

  Rule: Two to four teams can play

    Scenario: Teams and their members are named at the start
      Given the planet start screen
      When the players type "N", "T", "2", "Team Oak", "Ann", "Ben", "", "Team Elm", "Cleo" and ""
      Then the players are Team Oak and Team Elm
      And the game says "Ann of Team Oak: [R] roll"

    Scenario: Five teams are too many
      Given the planet start screen
      When the players type "N", "T" and "5"
      Then the game says "a game is for 2 to 4 players or teams"

    @decision
    Scenario: Decision: a team has up to four members
      Given the planet start screen
      When the players type "N", "T", "2", "Team Oak", "Ann", "Ben", "Cleo" and "Dev"
      Then the game says "Name of team 2"
      And the game does not say "member 5"

  Rule: Points and holdings belong to the whole team

    Background:
      Given a planet game in teams:
        | team     | members     |
        | Team Oak | Ann and Ben |
        | Team Elm | Cleo        |

    Scenario: What one member buys, the team pays for and holds
      When Ann rolls 1 and 2
      And Ann buys Repair Shop
      Then Team Oak is the custodian of Repair Shop
      And Team Oak has 340 points

    @decision
    Scenario: Decision: a team is one token, and its members roll in rotation
      When Ann rolls 3 and 4
      And Team Oak does nothing
      And Cleo rolls 3 and 4
      And Team Elm does nothing
      And Ann tries to roll 1 and 1
      Then it is refused because the game is waiting for Ben
      When Ben rolls 1 and 1
      Then Team Oak stands on Otter River
