Feature: Leaving
  A driver pays at the machine, and then has 10 minutes to leave.

  Background:
    Given a car park with 3 spaces

  Scenario: Paying and leaving
    When Van drives in
    And 90 minutes pass
    And Van pays
    And Van drives out
    Then the takings are 400
    And 3 spaces are free

  Scenario: The barrier stays down until the stay is paid
    When Van drives in
    And 20 minutes pass
    And Van drives out
    Then the display says "pay first"

  Scenario: A driver who lingers into the next hour pays for it
    When Van drives in
    And 55 minutes pass
    And Van pays
    And 11 minutes pass
    Then Van owes 200

  Scenario: A free stay cannot be paid
    When Van drives in
    And Van pays
    Then the display says "nothing to pay"

  Scenario: A car that is not inside
    When Bus drives out
    Then the display says "not inside"
