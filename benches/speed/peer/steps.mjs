// The benchmark's sentences for cucumber-js. They do nothing, unless ATTACH asks for evidence.
import { randomUUID } from "node:crypto";
import { Given, Then, When } from "@cucumber/cucumber";

/** @type {(arity: number) => () => void} */
const nothing = (arity) => Object.defineProperty(() => {}, "length", { value: arity });

Given(/^a trivia game with (.+)$/, nothing(1));
Given(/^(.+) starts on place (\d+)$/, nothing(2));
When(/^(.+) rolls a (\d+)$/, nothing(2));
When(/^(.+) answers (?:in)?correctly$/, nothing(1));
Then(/^(.+) is on place (\d+)$/, function (/** @type {string} */ player, /** @type {number} */ place) {
  if (!process.env.ATTACH) return;
  const reply = { id: randomUUID(), at: new Date().toISOString(), player, place, coins: [1, 2, 3], box: { holds: "nobody" } };
  this.attach(JSON.stringify(reply), "application/json");
});
Then(/^(.+) is in the penalty box$/, nothing(1));
