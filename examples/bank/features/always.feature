@always
Feature: What always holds

  These are checked after every move that is explored.

  Background:
    Given an account with a balance of 100

  Scenario: No withdrawal passes the overdraft
    Then the account is not overdrawn beyond its limit

  Scenario: Every change of the balance is on the statement
    Then the statement adds up to the balance
