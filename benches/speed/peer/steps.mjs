// The benchmark's sentences for cucumber-js. They do nothing.
import { Given, Then, When } from "@cucumber/cucumber";

/** @type {(arity: number) => () => void} */
const nothing = (arity) => Object.defineProperty(() => {}, "length", { value: arity });

Given(/^a trivia game with (.+)$/, nothing(1));
Given(/^(.+) starts on place (\d+)$/, nothing(2));
When(/^(.+) rolls a (\d+)$/, nothing(2));
When(/^(.+) answers (?:in)?correctly$/, nothing(1));
Then(/^(.+) is on place (\d+)$/, nothing(2));
Then(/^(.+) is in the penalty box$/, nothing(1));
