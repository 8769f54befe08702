@explore
Feature: Exploring the rules

  The other pages show examples that somebody chose. Here the rules are played far beyond those, so that no change to
  them passes unseen.

  Scenario: One player's turns
    Every place, score and stay in jail, with every roll and answer.

    Given a classic trivia game with Chet and Pat
    Then every case is tried:
      | facts  | player 1's place, player 1's coins, player 1's penalty, the question |
      | set-up | player 1's place, player 1's coins, player 1's penalty               |
      | moves  | player 1's moves                                                     |

  Scenario: Joining and leaving
    Given a new classic trivia game
    Then every case is tried:
      | facts  | the number of players |
      | set-up |                       |
      | moves  | joining, leaving      |

  Scenario: The order of turns
    Given a classic trivia game with Chet, Pat, Sue, Al, Bertha and Joe
    Then every case is tried:
      | facts  | the turn, the question                               |
      | set-up |                                                      |
      | moves  | player 1's moves, player 2's moves, player 3's moves |
      | moves  | player 4's moves, player 5's moves, player 6's moves |

  Scenario Outline: Random games for <count>
    Given a classic trivia game with <players>
    Then <walks> random walks of 60 moves are taken

    Examples:
      | count | players                            | walks |
      | 1     | Chet                               | 80    |
      | 2     | Chet and Pat                       | 220   |
      | 3     | Chet, Pat and Sue                  | 170   |
      | 4     | Chet, Pat, Sue and Al              | 90    |
      | 5     | Chet, Pat, Sue, Al and Bertha      | 90    |
      | 6     | Chet, Pat, Sue, Al, Bertha and Joe | 110   |

  Scenario: Unusual names and numbers
    Given a classic trivia game with Chet
    And unusual moves are explored too
    Then every case is tried, 1 move deep:
      | facts  | the number of players          |
      | set-up |                                |
      | moves  | unusual names, unusual numbers |

  Scenario: Random games with whoever joins
    Given a new classic trivia game
    And unusual moves are explored too
    Then 40 random walks of 30 moves are taken

  Scenario: Random games near the end
    Given a classic trivia game with Chet, Pat, Sue and Al
    And Chet starts with 5 gold coins
    And Chet starts in jail
    And Pat starts with 4 gold coins
    And Sue starts with 5 gold coins
    And Al starts with 5 gold coins
    Then 100 random walks of 30 moves are taken
