// Questions in a reader's own words, against the shipped books. Tune the search on `tuning.json` only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, search } from "./browser.js";
import { shippedBooks } from "./project.js";

const books = shippedBooks();

/** A page as "trivia/14-turn-order", and a story as "trivia#14". */
function answerAt(href) {
  const [path, anchor = ""] = decodeURIComponent(href.slice(books.url("").length)).split("#");
  return anchor.startsWith("story-") ? `${path.split("/")[0]}#${anchor.slice(6).toUpperCase()}` : path.replace(/(\/index)?\.html$/, "");
}

async function misses(t, questions) {
  const page = await open(t, books.url());
  const missed = [];
  for (const { question, answers } of questions) {
    const links = await search(page, question);
    const top = (await links.evaluateAll((all) => all.slice(0, 3).map((link) => link.href))).map(answerAt);
    if (!top.some((found) => answers.includes(found))) missed.push(`${question}: ${top.join(", ")}`);
  }
  return missed;
}

for (const name of ["tuning", "held-out"]) {
  test(`the right page is in the top three for 17 in 20 of the ${name} questions`, async (t) => {
    const { questions } = JSON.parse(readFileSync(new URL(`questions/${name}.json`, import.meta.url)));
    const missed = await misses(t, questions);
    t.diagnostic(`${questions.length - missed.length} of ${questions.length}`);
    if (name === "tuning") missed.forEach((miss) => t.diagnostic(miss));
    assert.ok(missed.length <= questions.length * 0.15, `${missed.length} missed`);
  });
}

test("other words, slips and punctuation find their rule", async (t) => {
  const inTheBox = ["18-incorrect-answers", "19-rolling-in-the-penalty-box"].map((page) => `trivia/${page}`).concat("trivia#18", "trivia#19");
  const questions = Object.entries({
    "wrong answer": ["trivia/18-incorrect-answers", "trivia#18"],
    "get out of jail": ["trivia/20-odd-rolls", "trivia#20", "classic/3-jail", "classic#C8"],
    "saved games expire": ["planet/10-saving"],
    "how do I win": ["trivia/26-winning", "trivia#26", "classic#C4", "planet/11-ending"],
    "how many players": ["trivia/11-13-joining-and-leaving", "trivia#11", "planet/01-starting", "planet#P1"],
    "penalty box?": inTheBox,
    "penatly box": inTheBox,
  });
  assert.deepEqual(await misses(t, questions.map(([question, answers]) => ({ question, answers }))), []);
});
