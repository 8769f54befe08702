// Questions in a reader's own words, against the shipped books and the examples. Tune the search on `tuning.json` only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { misses, readQuestions } from "./asking.js";
import { open, search } from "./browser.js";
import { Project, shippedBooks } from "./project.js";

const books = shippedBooks();
const EXAMPLES = { bank: "features", "bike-hire": "features", "car-park": "src/test/resources/features", lending: "features" };

/** The examples as the books of one site. They are no games, and have no glossary. */
function exampleBooks() {
  const project = new Project();
  for (const [name, path] of Object.entries(EXAMPLES)) {
    const folder = new URL(`../../examples/${name}/${path}/`, import.meta.url);
    project.write(`${name}/README.md`, `# ${name}\n`);
    for (const file of readdirSync(folder).filter((file) => /\.(feature|md)$/.test(file))) {
      project.write(`${name}/${file}`, readFileSync(new URL(file, folder)));
    }
  }
  return project.run(["build", "--no-run"]);
}

const SETS = [["tuning", books, 90], ["held-out", books, 80], ["examples", exampleBooks(), 85]];

for (const [name, site, percent] of SETS) {
  test(`the right page is in the top three for ${percent}% of the ${name} questions`, async (t) => {
    const questions = readQuestions(new URL(`questions/${name}.json`, import.meta.url));
    const missed = await misses(await open(t, site.url()), questions);
    t.diagnostic(`${questions.length - missed.length} of ${questions.length}`);
    if (name === "tuning") missed.forEach((miss) => t.diagnostic(miss));
    assert.ok(missed.length <= questions.length * (1 - percent / 100), `${missed.length} missed`);
  });
}

test("a question about trivia finds nothing in Planet, and a phrase is not taken word by word", async (t) => {
  const page = await open(t, books.url());
  const hits = await search(page, "How many people can play trivia at most?");
  assert.match(await hits.first().textContent(), /six/);
  assert.equal(await page.locator(".results a[href^='planet/']").count(), 0);

  await search(page, "Can we stop now and carry on tomorrow?");
  assert.match(await hits.first().textContent(), /Saving and resuming/);
});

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
  const page = await open(t, books.url());
  assert.deepEqual(await misses(page, questions.map(([question, answers]) => ({ question, answers }))), []);
});
