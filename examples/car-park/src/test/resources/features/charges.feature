Feature: Charges
  A stay of up to 15 minutes is free. Otherwise each hour begun costs 200 cents, and a day at most 1200.

  Background:
    Given a car park with 3 spaces

  Scenario Outline: A stay
    When Van drives in
    And <minutes> minutes pass
    Then Van owes <charge>

    Examples:
      | minutes | charge |
      | 15      | 0      |
      | 16      | 200    |
      | 61      | 400    |
      | 600     | 1200   |
      | 1500    | 1400   |

  Scenario: A permit pays for any stay
    Given Cab has a permit
    When Cab drives in
    And 600 minutes pass
    Then Cab owes 0
