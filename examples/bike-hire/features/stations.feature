Feature: Stations
  A bike is taken from one station, and left at any that has a free dock.

  Background:
    Given these stations:
      | name    | docks | classic | electric |
      | Harbour | 4     | 2       | 1        |
      | Market  | 2     | 2       | 0        |
      | Park    | 3     | 0       | 0        |
    And I have 1000 in credit

  Scenario: A bike moves from one station to another
    When I unlock a classic bike at Market
    And I dock at Harbour
    Then Market has 1 bike
    And Harbour has 4 bikes

  Scenario: A station has no bike of the kind
    When I unlock an electric bike at Market
    Then I am told "no electric bike is here"

  Scenario: A full station takes no bike
    When I unlock a classic bike at Harbour
    And I dock at Market
    Then I am told "this station is full"

  Scenario: Bringing a bike to an empty station earns 50
    When I unlock a classic bike at Market
    And I dock at Park
    Then my credit is 950

  Scenario: A rider has one bike at a time
    When I unlock a classic bike at Harbour
    And I unlock an electric bike at Harbour
    Then I am told "one bike at a time"

  Scenario: Nothing to dock
    When I dock at Park
    Then I am told "no bike is out"

  @exploration
  Scenario: Any day of riding
    Then 50 random walks of 12 moves are taken
