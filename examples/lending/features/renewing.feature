Feature: Renewing
  A loan may be renewed twice, for 21 days from that day.

  Background:
    Given these books
      | title   | copies |
      | Emma    | 2      |
      | Kim     | 1      |
      | Heidi   | 1      |
      | Ivanhoe | 1      |
      | Ulysses | 0      |

  Scenario: A renewal
    When I borrow "Kim"
    And 10 days pass
    And I renew "Kim"
    Then "Kim" is due on day 31

  Scenario: A third renewal
    When I borrow "Kim"
    And I renew "Kim"
    And I renew "Kim"
    And I renew "Kim"
    Then I am told "no more renewals"

  Scenario: A reserved book
    Given someone has reserved "Kim"
    When I borrow "Kim"
    And I renew "Kim"
    Then I am told "this book is reserved"

  Scenario: An overdue book
    When I borrow "Kim"
    And 22 days pass
    And I renew "Kim"
    Then I am told "this book is overdue"
