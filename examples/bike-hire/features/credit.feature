Feature: Credit
  Rides are paid from credit, which a long ride may take below zero.

  Background:
    Given these stations:
      | name    | docks | classic | electric |
      | Harbour | 4     | 2       | 1        |
      | Market  | 2     | 2       | 0        |
      | Park    | 3     | 0       | 0        |
    And I have 1000 in credit

  Scenario: Topping up
    When I top up 500
    Then my credit is 1500

  Scenario: A top-up that is too small
    When I top up 499
    Then I am told "the least top-up is 500"
    And my credit is 1000

  Scenario: Too little credit to unlock
    Given I have 99 in credit
    When I unlock a classic bike at Harbour
    Then I am told "top up first"
