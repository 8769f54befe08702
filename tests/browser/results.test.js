import assert from "node:assert/strict";
import { test } from "node:test";
import { inView, open } from "./browser.js";
import { Project } from "./project.js";
import { TROUBLED_BOOK } from "./specs.js";

const project = new Project(TROUBLED_BOOK).run(["build", "--repo-url", "https://example.com/blob/main/"], 1);

test("failures come first on the home, book and feature pages", async (t) => {
  const page = await open(t, project.url());
  for (const path of ["index.html", "game/index.html", "game/moves.html"]) {
    await page.goto(project.url(path));
    assert.equal(await page.locator("h2").first().textContent(), "Failures", path);
    assert.deepEqual(await page.locator(".failures a").allTextContents(), ["A wrong table", "A wrong ending"], path);
  }
});

for (const [title, turn] of [["A wrong table", "Turn 4"], ["A wrong ending", "Turn 2"]]) {
  test(`"${title}" opens at its failing turn, in both versions`, async (t) => {
    const page = await open(t, project.url());
    await page.getByRole("link", { name: title }).click();
    const scenario = page.locator("article", { hasText: title });
    await inView(scenario.getByRole("heading", { name: turn }));
    await inView(scenario.locator(":target .message"));

    await page.goto(page.url().replace("#", "?view=animated#"));
    await inView(scenario.locator(".screen"));
    assert.equal(await scenario.locator(".controls a").textContent(), turn);
  });
}

test("the home page and the coverage view tell each story's state in words", async (t) => {
  const page = await open(t, project.url());
  assert.match(await page.locator(".cards").textContent(), /2 of 4 stories covered, 1 pending, 1 with no scenario/);
  await page.getByRole("link", { name: "Coverage" }).click();
  await page.waitForURL(/coverage/);
  assert.deepEqual(await page.locator("td:nth-child(2)").allTextContents(), ["passed", "failed", "pending", "no scenario"]);
  assert.match(await page.locator("summary").first().textContent(), /1 decision/);
});

test("the vocabulary gives a sentence with an example from the specs", async (t) => {
  const page = await open(t, project.url("_rulebook/steps.html"));
  const sentence = page.locator("dt", { hasText: /^<\w+> is on place <\w+>$/ });
  assert.match(await sentence.locator("+ dd").textContent(), /^\d+ uses, \w+\.rs:\d+\nThen \w+ is on place \d+$/);
});

test("a scenario links to its source, and its copied Gherkin runs", async (t) => {
  const page = await open(t, project.url("game/moves.html"), { permissions: ["clipboard-read", "clipboard-write"] });
  const scenario = page.locator("article").first();
  const source = await scenario.getByRole("link", { name: "Source" }).getAttribute("href");
  assert.equal(source, "https://example.com/blob/main/features/game/moves.feature#L4");

  await scenario.getByText("Gherkin").click();
  await scenario.getByRole("button", { name: "Copy" }).click();
  await scenario.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /Scenario: A good move/);
  new Project({ "copy.feature": `Feature: A copy\n${copied.replace("@story-1", "")}` }).run(["build"]);
});

test("copied Gherkin works where the page says to paste it, with its Background once", async (t) => {
  const file = "Feature: Rolls\n  Background:\n    Given a trivia game with Chet and Pat\n    When Chet rolls a 2\n  Scenario: A\n    When Chet answers correctly\n    Then Chet has 1 gold coin\n";
  const rolls = new Project({ "rolls.feature": file }).run(["build"]);
  const page = await open(t, rolls.url("rolls.html"));
  assert.match(await page.locator(".gherkin p").textContent(), /paste it into rolls\.feature, below this one/);
  const copied = await page.locator(".gherkin pre").textContent();
  assert.doesNotMatch(copied, /trivia game/);
  rolls.write("rolls.feature", file + copied);
  rolls.run(["build"]);
});

test("the Steps page has a contents list, links to scenarios, and the turn table's columns", async (t) => {
  const page = await open(t, project.url("_rulebook/steps.html"));
  assert.ok((await page.getByLabel("On this page").getByRole("link").count()) > 3);
  assert.match(await page.locator("dt", { hasText: "these turns are played" }).textContent(), /category, place, coins/);
  await page.locator("dd a").first().click();
  await page.locator("article:target").waitFor();
});
