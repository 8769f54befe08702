// Usage: node tests/browser/score.js QUESTIONS.json
// Scores the search of the shipped books. It names no miss, so that the questions stay unseen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { misses, readQuestions } from "./asking.js";
import { open } from "./browser.js";
import { shippedBooks } from "./project.js";

test("the search is scored", async (t) => {
  assert.ok(process.argv[2], "Name a file of questions, such as tests/browser/questions/tuning.json.");
  const questions = readQuestions(process.argv[2]);
  const missed = await misses(await open(t, shippedBooks().url()), questions);
  t.diagnostic(`${questions.length - missed.length} of ${questions.length} have a right answer in the top three`);
});
