Feature: Borrowing
  A book is lent for 21 days. An adult may have three at a time, and a child two.

  Background:
    Given these books
      | title   | copies |
      | Emma    | 2      |
      | Kim     | 1      |
      | Heidi   | 1      |
      | Ivanhoe | 1      |
      | Ulysses | 0      |

  Scenario: A loan
    When I borrow "Emma"
    Then my loans number 1
    And "Emma" is due on day 21

  Scenario: No copy is in
    When I borrow "Ulysses"
    Then I am told "no copy is in"

  Scenario: One copy of a title is enough
    When I borrow "Emma"
    And I borrow "Emma"
    Then I am told "you have this book"

  Scenario: An adult's fourth book
    When I borrow "Emma"
    And I borrow "Kim"
    And I borrow "Heidi"
    And I borrow "Ivanhoe"
    Then I am told "you have too many books"

  Scenario: A child's third book
    Given I am a child
    When I borrow "Emma"
    And I borrow "Kim"
    And I borrow "Heidi"
    Then my loans number 2

  @exploration
  Scenario: Any season at the desk
    Then 50 random walks of 12 moves are taken
