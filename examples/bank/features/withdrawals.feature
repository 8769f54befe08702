Feature: Withdrawals

  Background:
    Given an account with a balance of 100

  @story-B1
  Rule: Customers can withdraw what they have

    Scenario: The whole balance can be withdrawn
      When the customer asks for 100
      Then the balance is 0

    Scenario: One more is refused
      When the customer asks for 101
      Then the balance is 100

  @story-B2
  Rule: An overdraft stretches that

    Scenario Outline: With an overdraft of 50, asking for <amount> leaves <balance>
      Given an overdraft of 50
      When the customer asks for <amount>
      Then the balance is <balance>

      Examples:
        | amount | balance |
        | 150    | -50     |
        | 151    | 100     |
