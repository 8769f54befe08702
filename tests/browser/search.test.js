import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inView, open, search } from "./browser.js";
import { Project, shippedBooks } from "./project.js";
import { TROUBLED_BOOK } from "./specs.js";

const books = shippedBooks();
const troubled = new Project(TROUBLED_BOOK).run(["build"], 1);
const titles = (page) => page.locator(".results a > b").allTextContents();

for (const [query, rule] of [["banker", /The system is the banker/], ["22", /three even rolls/]]) {
  test(`"${query}" leads to its rule, from a file and by keyboard alone`, async (t) => {
    const page = await open(t, books.url("_rulebook/steps.html"));
    await page.keyboard.press("/");
    await page.keyboard.type(query);
    await page.keyboard.press("Enter");
    await page.waitForURL(/#/);
    assert.match(await page.locator(":target").textContent(), rule);
    await inView(page.locator(":target"));
  });
}

test("prose, steps and tags are searched, and a snippet shows the match in whole words", async (t) => {
  const filler = "Considerable preliminaries accompany everything. ".repeat(4);
  const project = new Project({
    "a.feature": `Feature: Sources
      ${filler}The heron waits. ${filler}

      @nightly
      Scenario: An otter plays
        Given a trivia game with Zoë and Pat`,
  }).run(["build"]);
  const page = await open(t, project.url());
  const snippet = async (query) => (await search(page, query)).first().locator("small").last().textContent();

  const words = (await snippet("heron")).match(/^…(\S+) .*The heron waits.* (\S+)…$/).slice(1);
  assert.deepEqual(words.filter((word) => !filler.split(" ").includes(word)), []);
  assert.deepEqual(await page.locator("mark").allTextContents(), ["heron"]);
  assert.equal(await snippet("zoe"), "a trivia game with Zoë and Pat");
  assert.equal(await snippet("otter"), "");
  await search(page, "@nightly");
  assert.equal((await titles(page))[0], "An otter plays");
  await search(page, "(otter[");
  assert.deepEqual((await titles(page))[0], "An otter plays");
  await search(page, "zebra");
  assert.match(await page.getByRole("status").textContent(), /^Nothing found/);
});

test("a title outranks a step", async (t) => {
  const page = await open(t, troubled.url());
  await search(page, "roll");
  assert.match((await titles(page))[0], /^Story 1: A roll moves/);
  assert.ok((await titles(page)).includes("A good move"));
});

test("filters by tag and by result work alone and with words", async (t) => {
  const page = await open(t, troubled.url());
  await page.getByLabel("Filter by result").selectOption("failed");
  await page.locator(".results").waitFor();
  assert.deepEqual(await titles(page), ["A wrong table", "A wrong ending"]);
  await search(page, "ending");
  assert.deepEqual(await titles(page), ["A wrong ending", "Story 2: Turns are checked.", "Moves"]);

  await page.getByLabel("Filter by tag").selectOption("@decision");
  await search(page, "");
  assert.deepEqual(await titles(page), []);
  await page.getByLabel("Filter by result").selectOption("");
  assert.deepEqual(await titles(page), ["A good move"]);
});

test("arrows walk the results, Escape closes them, and a long list comes in parts", async (t) => {
  const page = await open(t, books.url());
  const links = await search(page, "chet");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.ok(await links.nth(1).evaluate((link) => link === document.activeElement));

  const shown = await links.count();
  await page.getByRole("button", { name: "Show more" }).click();
  assert.ok((await links.count()) > shown);
  await page.keyboard.press("Escape");
  assert.ok(await page.locator(".results").isHidden());
});

test("a glossary's other names, captions and spelt-out numbers are found, and a hit names its book", async (t) => {
  const project = new Project({
    ...TROUBLED_BOOK,
    "game/README.md": `${TROUBLED_BOOK["game/README.md"]}\n| Term | Also called |\n|---|---|\n| seats | chairs, stools |\n`,
  }).run(["build"], 1);
  const page = await open(t, project.url());
  assert.match(await (await search(page, "a stool?")).first().textContent(), /seats.*in A troubled book/);
  assert.match(await (await search(page, "asked pop question")).first().textContent(), /is asked a Pop question/);
  assert.match(await (await search(page, "place five")).first().textContent(), /^A wrong ending/);
  await page.goto(project.url("game/index.html"));
  assert.ok(await page.getByRole("cell", { name: "chairs, stools" }).isVisible());
});

test("the query and its hits survive Back", async (t) => {
  const page = await open(t, books.url());
  await (await search(page, "swap properties")).first().click();
  await page.waitForURL(/planet/);
  await page.goBack();
  await page.locator(".results a").first().waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "swap properties");
});

test("an index that cannot be loaded says so", async (t) => {
  const project = new Project(TROUBLED_BOOK).run(["build"], 1);
  rmSync(join(project.html, "_rulebook/search.js"));
  const page = await open(t, project.url());
  await search(page, "roll");
  assert.match(await page.getByRole("status").textContent(), /could not be loaded/);
});
