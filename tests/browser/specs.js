// Feature files that several test files share.

/** Nine pictures: a walk round the corner and a coin, a trip to the box, and one more turn. */
export const THREE_TURNS = `Feature: Three turns

  Scenario: A game
    Given a trivia game with Chet and Pat
    And Chet starts on place 10
    When these turns are played:
      | player | roll | answer    |
      | Chet   | 4    | correct   |
      | Pat    | 3    | incorrect |
      | Chet   | 1    | correct   |
    Then Chet has 2 gold coins
`;

/** A book with a story of each kind: passed, failed, pending and with no scenario. */
export const TROUBLED_BOOK = {
  "game/README.md": `# A troubled book

| Story | Rule |
|---|---|
| 1 | A roll moves the player. |
| 2 | Turns are checked. |
| 3 | Players may swap seats. |
| 4 | Nobody wrote this one. |
`,
  "game/moves.feature": `Feature: Moves

  @story-1 @decision
  Scenario: A good move
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    Then Chet is on place 4

  @story-2
  Scenario: A wrong table
    Given a trivia game with Chet and Pat
    When these turns are played:
      | player | roll | answer  | place |
      | Chet   | 1    | correct | 1     |
      | Pat    | 2    | correct | 2     |
      | Chet   | 1    | correct | 2     |
      | Pat    | 2    | correct | 9     |
      | Chet   | 1    | correct | 3     |
    Then it is Pat's turn

  @story-2
  Scenario: A wrong ending
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    And Chet answers correctly
    And Pat rolls a 2
    Then Pat is on place 5

  @story-3 @pending
  Scenario: Swapping seats
    When Chet swaps seats with Pat
`,
};

export const LONG_NAMES = ["Bartholomew-Maximilian", "Wolfeschlegelsteinhausen", "山田太郎左衛門", "Александра", "عبد الرحمن", "Zoë"];

export const CROWD = `Feature: A crowd

  Scenario: Six on one place
    Given a trivia game with ${LONG_NAMES.slice(0, -1).join(", ")} and ${LONG_NAMES.at(-1)}
    And Александра starts with 3 gold coins
    When ${LONG_NAMES[0]} rolls a 2
`;

export const EXPLORATION = `Feature: Exploring
  Scenario: Coins
    Given a trivia game with Chet and Pat
    Then every case is tried, 2 moves deep:
      | facts  | player 1's coins, the question |
      | set-up | player 1's coins               |
      | moves  | player 1's moves               |
    And 3 random walks of 10 moves are taken
`;

const COLUMNS = ["order", "customer", "warehouse", "carrier", "dispatched", "delivered", "quantity", "discount", "subtotal", "currency", "reference"];

/** A system that is no game, in nested folders. No step is defined, so it is built with `--no-run`. */
export const SHOP = {
  "orders/returns/refunds.feature": `@JIRA-12
Feature: Refunds

  Rule: A refund goes back the way that it was paid

    Scenario: A card is refunded
      Given these orders:
        | ${COLUMNS.join(" | ")} |
        | ${COLUMNS.map((name) => `${name}-0001`).join(" | ")} |
      When the customer posts to https://shop.example/api/v2/orders/0123456789abcdef0123456789abcdef/refunds:
        """json
        {"reference":"${"0123456789".repeat(12)}"}
        """
      Then the card gets 20 euros

  Rule: A gift card is never paid out

    @pending
    Scenario: A gift card is topped up
      When a gift card is refunded
`,
  "orders/gift_cards/buying.feature": "Feature: Buying a gift card\n  Scenario: Any sum\n    When a card is bought\n",
  "accounts/sign-in.feature": "Feature: Signing in\n  Scenario: A good password\n    When Ann signs in\n",
};
