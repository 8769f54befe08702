Feature: Entering
  The barrier lets a car in while there is room. The last space is kept for a car with a permit.

  Background:
    Given a car park with 3 spaces

  Scenario: A car takes a space
    When Van drives in
    Then 2 spaces are free

  Scenario: The last space is kept
    When Van drives in
    And Bus drives in
    And Cab drives in
    Then the display says "full"

  Scenario: A permit gets the last space
    Given Cab has a permit
    When Van drives in
    And Bus drives in
    And Cab drives in
    Then 0 spaces are free

  Scenario: A car cannot enter twice
    When Van drives in
    And Van drives in
    Then the display says "already inside"

  @exploration
  Scenario: Any day at the barrier
    Then 50 random walks of 12 moves are taken
