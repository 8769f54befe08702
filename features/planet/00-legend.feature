@legend
Feature: The board
  How to read the pictures: the layout of the squares and their fields, what each costs and earns, and the deck of
  cards.

  Scenario: The squares, their prices and rents, and the cards
    Given a planet game with Ann, Ben and Cleo
    And Ann begins as custodian of all of Oceans
    And Kelp Forest begins with 2 developments
    And Coral Reef begins with 4 developments
    And Ben begins on Otter River
    When the planet legend is drawn
    Then Ann stands on Start
    And Wind Farm is free
