// Finding the way: the home page, folders, and what fails the run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { Project, shippedBooks } from "./project.js";
import { SHOP, THREE_TURNS, TROUBLED_BOOK } from "./specs.js";

const shop = new Project(SHOP).settings(`title = "Acme <shop>"\n[links]\n"JIRA-" = "https://tracker.example/{tag}?n={id}"\n`).run(["build", "--no-run"]);
const textsOf = (page, selector) => page.locator(selector).allTextContents();

test("home has the project's title, and a picture for each book", async (t) => {
  const page = await open(t, shop.url());
  assert.deepEqual(await textsOf(page, "h1, .brand"), ["Acme <shop>", "Acme <shop>"]);
  await page.goto(shippedBooks().url());
  assert.equal(await page.locator(".cards li:has(.cover svg)").count(), 3);
});

test("folders form a tree, each with the health of all that it holds", async (t) => {
  const page = await open(t, shop.url());
  const orders = page.locator(".folder", { hasText: /^orders/i });
  assert.deepEqual(await orders.locator("> div > *").allTextContents(), ["orders", "1 pending", "2 not run"]);
  assert.deepEqual(await orders.locator(".folder > div > :first-child").allTextContents(), ["Gift cards", "Returns"]);
  assert.deepEqual(await textsOf(page, ".waiting a"), ["A gift card is topped up"]);
});

test("Rules are in the side bar, and a tag leads to its tracker", async (t) => {
  const page = await open(t, shop.url("orders/returns/refunds.html"));
  assert.deepEqual(await textsOf(page, ".side [aria-current] a"), ["A refund goes back the way that it was paid", "A gift card is never paid out"]);
  assert.equal(await page.getByRole("link", { name: "@JIRA-12" }).first().getAttribute("href"), "https://tracker.example/JIRA-12?n=12");
});

test("a story with no scenario and a mistyped tag show on each page that they concern, and on no other", async (t) => {
  const project = new Project({
    "game/README.md": TROUBLED_BOOK["game/README.md"].replace(/\| [23] .*\n/g, ""),
    "game/good.feature": THREE_TURNS.replace("  Scenario", "  @story-1\n  Scenario"),
    "game/typo.feature": THREE_TURNS.replace("  Scenario", "  @story-44\n  Scenario"),
    "other/README.md": "# Another book\n",
    "other/fine.feature": THREE_TURNS,
  }).run(["build"], 1);
  const page = await open(t, project.url());
  const expected = { index: 2, "game/index": 2, "_rulebook/coverage": 2, "game/typo": 1, "game/good": 0, "other/index": 0 };
  for (const [path, count] of Object.entries(expected)) {
    await page.goto(project.url(`${path}.html`));
    assert.equal(await page.locator(".faults li:has(a)").count(), count, path);
  }
  await page.goto(project.url());
  assert.match(await page.locator(".cards li").first().textContent(), /2 problems/);
  await page.locator(".faults li", { hasText: "@story-44" }).getByRole("link").click();
  assert.match(await page.locator(":target .facts").textContent(), /@story-44: no such story/);
  await page.getByRole("link", { name: "Coverage" }).click();
  assert.equal(await page.locator(".lead").textContent(), "In all: 1 of 2 stories covered, 1 with no scenario.");
});
