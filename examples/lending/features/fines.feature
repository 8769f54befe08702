Feature: Fines
  An adult pays 20 cents for each day that a book is late, and at most 500 for one book.

  Background:
    Given these books
      | title   | copies |
      | Emma    | 2      |
      | Kim     | 1      |
      | Heidi   | 1      |
      | Ivanhoe | 1      |
      | Ulysses | 0      |

  Scenario Outline: A return
    When I borrow "Emma"
    And <days> days pass
    And I return "Emma"
    Then I owe <fine>

    Examples:
      | days | fine |
      | 21   | 0    |
      | 24   | 60   |
      | 90   | 500  |

  Scenario: A child pays no fines
    Given I am a child
    When I borrow "Heidi"
    And 40 days pass
    And I return "Heidi"
    Then I owe 0

  Scenario: Fines of 300 stop new loans
    Given I have fines of 300
    When I borrow "Emma"
    Then I am told "pay your fines first"

  Scenario: Paying a part is enough to borrow again
    Given I have fines of 300
    When I pay 100
    And I borrow "Emma"
    Then I owe 200
    And my loans number 1
