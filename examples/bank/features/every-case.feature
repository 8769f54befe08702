Feature: Exploring withdrawals

  Scenario: Every withdrawal near the limit
    Given an account with a balance of 100
    Then every case is tried:
      | facts | balance, overdraft |
    And 20 random walks of 10 moves are taken
