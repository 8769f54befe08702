@explore
Feature: Exploring the rules

  The other pages show examples that somebody chose. Here the rules are played far beyond those, so that no change to
  them passes unseen. Points are tried at one under, exactly and one over whatever has to be paid.

  Rule: Every case

    Scenario: Who may begin a game
      Given a planet game with Ann and Ben
      Then every case is tried, 1 move deep:
        | facts  | the turn   |
        | set-up |            |
        | moves  | beginnings |

    Scenario: Moving
      Every total, from every square.

      Given a planet game with Ann and Ben
      Then every case is tried, 1 move deep:
        | facts  | player 1's square                                                |
        | set-up | player 1's square                                                |
        | moves  | rolls to a chance square, rolls to Start or the rest, other rolls |

    Scenario: Rent
      Every square at every level, held alone and with its whole field.

      Given a planet game with Ann and Ben
      And Ann begins with 5000 points
      Then every case is tried, 1 move deep:
        | facts  | player 2's holdings, player 1's square                                   |
        | set-up | player 2's one square, player 2's whole field, developments, an approach |
        | moves  | rolls to another's square                                                |

    Scenario: Going out, and what the bank pays for a holding
      Given a planet game with Ann, Ben and Cleo
      And Ben begins as custodian of Solar Park
      And Solar Park begins with 4 developments
      And Ann begins on Picnic Spot
      And Ann begins with 10 points
      Then every case is tried, 1 move deep:
        | facts  | player 1's holdings                 |
        | set-up | player 1's one square, developments |
        | moves  | rolls to another's square           |

    Scenario: Debts
      Given a planet game with Ann, Ben and Cleo
      And Ben begins as custodian of Kelp Forest
      And Kelp Forest begins with 1 development
      And Ann begins as custodian of Bottle Bank and Wind Farm
      Then every case is tried, 3 moves deep:
        | facts  | player 1's points, player 1's holdings, the decision |
        | set-up | player 1's points                                    |
        | moves  | rolls to another's square, selling                   |

    Scenario: Wrong moves while in debt
      Given a planet game with Ann and Ben
      And Ben begins as custodian of Kelp Forest
      And Ann begins as custodian of Wind Farm
      And Ann begins with 10 points
      When Ann rolls 1 and 4
      Then every case is tried, 1 move deep:
        | facts  | the decision |
        | set-up |              |
        | moves  | wrong moves  |

    Scenario: Buying
      Given a planet game with Ann and Ben
      Then every case is tried, 1 move deep:
        | facts  | player 1's square, player 1's points, the decision |
        | set-up | player 1's square, having moved, player 1's points |
        | moves  | buying                                             |

    Scenario: Selling to raise a price
      Given a planet game with Ann and Ben
      And Ann begins as custodian of Bottle Bank and Kelp Forest
      And Ann begins on Wind Farm
      And Ann has already moved
      Then every case is tried, 3 moves deep:
        | facts  | player 1's points, player 1's holdings, the decision |
        | set-up | player 1's points                                    |
        | moves  | buying, selling                                      |

    Scenario: Offering an unbought square
      Given a planet game with Ann, Ben and Cleo
      And Cleo begins as custodian of Bee Meadow
      And Ann begins on Otter River
      And Ann has already moved
      Then every case is tried, 2 moves deep:
        | facts  | player 2's points, player 3's points, the decision |
        | set-up | player 2's points, player 3's points               |
        | moves  | doing nothing, declining                           |

    Scenario Outline: Developing <field>
      Given a planet game with Ann and Ben
      And Ann begins as custodian of all of <field>
      And Ann begins on <square>
      And Ann has already moved
      And Ann begins with 5000 points
      Then every case is tried, 1 move deep:
        | facts  | player 1's holdings |
        | set-up | developments        |
        | moves  | developing          |

      Examples:
        | field     | square      |
        | Recycling | Repair Shop |
        | Oceans    | Kelp Forest |
        | Wildlife  | Otter River |
        | Energy    | Solar Park  |

    Scenario: Chance cards
      Given a planet game with Ann and Ben
      And Ann begins as custodian of Bottle Bank and Wind Farm
      And Wind Farm begins with 3 developments
      Then every case is tried, 1 move deep:
        | facts  | the next card, player 1's points |
        | set-up | the next card                    |
        | moves  | rolls to a chance square         |

    Scenario: Teams take turns to roll
      Given a planet game in teams:
        | team | members                |
        | Oak  | Ann, Ben, Cleo and Dev |
        | Elm  | Eve, Finn and Gus      |
      Then every case is tried:
        | facts  | the decision, player 1's square, player 2's square |
        | set-up |                                                    |
        | moves  | rolls to Start or the rest, doing nothing          |

    Scenario: Trading
      Given a planet game with Ann, Ben and Cleo
      And Ann begins as custodian of Bottle Bank and Kelp Forest
      And Ben begins as custodian of Repair Shop and Coral Reef
      And Coral Reef begins with 2 developments
      And Ann has already moved
      Then every case is tried, 2 moves deep:
        | facts  | the decision       |
        | set-up |                    |
        | moves  | trading, answering |

    Scenario: Quitting
      Given a planet game with Ann, Ben and Cleo
      And Ben begins as custodian of all of Oceans
      And Ann begins on Otter River
      Then every case is tried, 2 moves deep:
        | facts  | the decision, player 1's points, player 2's points, player 3's points |
        | set-up | having moved                                                          |
        | moves  | quitting                                                              |

    Scenario Outline: The last development, when Ben holds <Ben's>
      Given a planet game with Ann and Ben
      And Ann begins as custodian of <Ann's>
      And Ben begins as custodian of <Ben's>
      And all of Recycling, all of Oceans, all of Wildlife and Wind Farm begin with 4 developments
      And Solar Park begins with 3 developments
      And Ann begins on Wind Farm
      And Ann has already moved
      Then every case is tried, 1 move deep:
        | facts  | player 1's points       |
        | set-up | player 1's points, ties |
        | moves  | developing              |

      Examples:
        | Ann's                                           | Ben's                                |
        | all of Energy and all of Wildlife               | all of Recycling and all of Oceans   |
        | all of Energy and all of Oceans                 | all of Recycling and all of Wildlife |
        | all of Energy, all of Recycling and Kelp Forest | Coral Reef and all of Wildlife       |

  Rule: Random play

    Scenario Outline: Random play for <count> players
      Given a planet game with <players>
      Then <short> random walks of 8 moves are taken
      And <long> random walks of 200 moves are taken

      Examples:
        | count | players                | short | long |
        | 2     | Ann and Ben            | 380   | 9    |
        | 3     | Ann, Ben and Cleo      | 430   | 9    |
        | 4     | Ann, Ben, Cleo and Dev | 430   | 9    |

    Scenario: Random play in teams
      Given a planet game in teams:
        | team | members                |
        | Oak  | Ann, Ben, Cleo and Dev |
        | Elm  | Eve, Finn and Gus      |
        | Ash  | Hal and Ivy            |
        | Yew  | Jo                     |
      Then 100 random walks of 8 moves are taken
      And 7 random walks of 200 moves are taken

    Scenario: Long games
      Given a planet game with Ann, Ben, Cleo and Dev
      And Ann begins with 20000 points
      And Ben begins with 20000 points
      And Cleo begins with 20000 points
      And Dev begins with 20000 points
      Then 6 random walks of 400 moves are taken

    Scenario: Random play near the end
      Given a planet game with Ann, Ben, Cleo and Dev
      And Ann begins as custodian of all of Recycling
      And Ben begins as custodian of all of Wildlife
      And Cleo begins as custodian of all of Oceans and all of Energy
      And all of Oceans, all of Wildlife, Bottle Bank, Compost Heap and Wind Farm begin with 4 developments
      And Repair Shop and Solar Park begin with 3 developments
      And Ann begins with 30000 points
      And Ben begins with 30000 points
      And Cleo begins with 30000 points
      And Dev begins with 30000 points
      Then 18 random walks of 80 moves are taken

  Rule: Unusual moves, and each way of ending

    Scenario: Trades of many things at once
      Given a planet game with Ann, Ben and Cleo
      And unusual moves are explored too
      And Ann begins as custodian of all of Recycling and Otter River
      And Ben begins as custodian of all of Oceans and Bee Meadow
      And Cleo begins as custodian of Wind Farm and Rainforest
      And Compost Heap and Coral Reef begin with 2 developments
      And Ann has already moved
      Then 120 random walks of 5 moves are taken

    Scenario Outline: Near the last player standing, among <count>
      Given a planet game with <players>
      And Ben begins as custodian of all of Oceans, all of Wildlife and all of Energy
      And all of Oceans, all of Wildlife and all of Energy begin with 3 developments
      And Ann begins as custodian of Bottle Bank and Repair Shop
      Then 24 random walks of 14 moves are taken

      Examples:
        | count | players                |
        | 2     | Ann and Ben            |
        | 3     | Ann, Ben and Cleo      |
        | 4     | Ann, Ben, Cleo and Dev |

    Scenario Outline: Near a fully developed planet, when <who>
      Given a planet game with Ann, Ben, Cleo and Dev
      And unusual moves are explored too
      And Ann begins as custodian of <Ann's>
      And Ben begins as custodian of <Ben's>
      And Cleo begins as custodian of all of Recycling
      And Dev begins as custodian of <Dev's>
      And all of Recycling, all of Oceans, all of Wildlife and Wind Farm begin with 4 developments
      And Solar Park begins with 3 developments
      And Ann begins with 5000 points
      And Ann begins on Wind Farm
      And Ann has already moved
      Then every case is tried, 1 move deep:
        | facts  | player 3's points |
        | set-up | ties              |
        | moves  | developing        |
      And 15 random walks of 5 moves are taken

      Examples:
        | who                      | Ann's                         | Ben's                                    | Dev's           |
        | two others tie           | all of Energy                 | all of Oceans                            | all of Wildlife |
        | Ann ties with two others | all of Energy and Kelp Forest | Coral Reef                               | all of Wildlife |
        | one other leads          | all of Energy                 | all of Oceans, Rainforest and Bee Meadow | Otter River     |
