Feature: Fares
  A ride costs 100 to unlock, and then a price for each minute. Amounts are in cents.

  Background:
    Given these stations:
      | name    | docks | classic | electric |
      | Harbour | 4     | 2       | 1        |
      | Market  | 2     | 2       | 0        |
      | Park    | 3     | 0       | 0        |
    And I have 1000 in credit

  Rule: An electric bike costs more, and no ride costs over 1500

    Scenario Outline: A ride
      When I unlock <bike> at Harbour
      And <minutes> minutes pass
      And I dock at Harbour
      Then the fare is <fare>
      And my credit is <credit>

      Examples:
        | bike             | minutes | fare | credit |
        | a classic bike   | 10      | 200  | 800    |
        | an electric bike | 10      | 350  | 650    |
        | an electric bike | 90      | 1500 | -500   |

  Rule: A pass pays for unlocking, and for 30 minutes on a classic bike

    Scenario Outline: A ride with a pass
      Given I have a pass
      When I unlock <bike> at Harbour
      And <minutes> minutes pass
      And I dock at Harbour
      Then the fare is <fare>

      Examples:
        | bike             | minutes | fare |
        | a classic bike   | 30      | 0    |
        | a classic bike   | 45      | 150  |
        | an electric bike | 10      | 250  |
