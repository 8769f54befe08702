// The site's main paths, in Firefox. Playwright drives only its own build of that, so these use Puppeteer.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { clippedTexts, smallTexts } from "./measure.js";
import { onPath, PATIENCE, Project, shippedBooks } from "./project.js";
import { THREE_TURNS, TROUBLED_BOOK } from "./specs.js";

const books = shippedBooks();
const singleFile = new Project({ ...TROUBLED_BOOK, "turns.feature": THREE_TURNS }).run(["build", "--single-file"], 1);

const browser = await puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr", "firefox"), timeout: 120_000 });
after(() => browser.close());

async function open(t, url, width = 1280) {
  const context = await browser.createBrowserContext();
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport({ width, height: 800 });
  await visit(page, url);
  return page;
}

/** Firefox may report a file as loaded before it is. */
async function visit(page, url) {
  await page.goto(url);
  await page.waitForFunction((url) => location.href === url && document.readyState === "complete", {}, url);
}

/** Puppeteer's own waiting fails in a page that Back has restored. */
async function until(page, isThere) {
  for (const start = Date.now(); !(await page.evaluate(isThere).catch(() => false)); await setTimeout(50)) {
    assert.ok(Date.now() - start < PATIENCE, `never true: ${isThere}`);
  }
}

const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

test("a question finds its rule from a file, and Back brings the question again", async (t) => {
  const page = await open(t, books.url());
  await page.keyboard.press("/");
  await page.keyboard.type("a save kept for 30 days");
  await page.waitForFunction(() => document.querySelector(".results a")?.textContent.includes("30 days"));
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  assert.match(await textOf(page, ":target"), /30 days/);
  await page.evaluate(() => history.back());
  await until(page, () => !location.hash && Boolean(document.querySelector(".results:not([hidden]) a")));
  assert.equal(await page.evaluate(() => document.querySelector("input").value), "a save kept for 30 days");
});

test("the replay steps, moves its token, and keeps its turn in the address", async (t) => {
  const page = await open(t, books.url("classic/4-a-whole-game.html?view=animated"));
  await page.focus(".player");
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowRight");
  assert.match(await textOf(page, ".screen figcaption"), /Pat rolls a 2/);
  assert.match(await page.evaluate(() => location.hash), /turn-2$/);
  const widths = await page.$$eval(".screen svg, .screen use[data-t=Pat]", (all) => all.map((it) => it.getBoundingClientRect().width));
  assert.ok(widths[0] > 300 && widths[1] > 20, `${widths}`);
});

test("the single file shows one page at a time, and opens a failure where it happened", async (t) => {
  const page = await open(t, singleFile.url());
  await page.click(".failures a");
  await page.waitForFunction(() => document.querySelector(":target")?.getBoundingClientRect().top < innerHeight);
  const headings = await page.$$eval("h1", (all) => all.filter((it) => it.checkVisibility()).map((it) => it.textContent));
  assert.deepEqual(headings, ["Moves"]);
});

test("on a phone, nothing is cut or small, and the menu opens", async (t) => {
  const page = await open(t, books.url(), 360);
  const paths = ["index", "_rulebook/coverage", "_rulebook/steps", "planet/index", "classic/4-a-whole-game", "planet/09-titles-and-stats"];
  for (const path of paths) {
    await visit(page, books.url(`${path}.html`));
    assert.deepEqual([...(await page.evaluate(clippedTexts)), ...(await page.evaluate(smallTexts, 11))], [], path);
  }
  await page.click(".menu");
  assert.ok(await page.$eval(".side", (side) => side.checkVisibility()));
});
