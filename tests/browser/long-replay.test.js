// The replay of whole games: it shows nothing that is not so, and keeps its place.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./browser.js";
import { Project, SHIPPED_SPECS, shippedBooks } from "./project.js";
import { serve } from "./serving.js";

const books = shippedBooks();
const LONG_GAME = books.url("planet/13-whole-game-planet-saved.html?view=animated");
/** This sentence leaves the boards out of most of a game's later turns. */
const WITH_GAPS = {
  "game.feature": `Feature: A game
  Scenario: With gaps
    Given a planet game with Ann, Ben, Cleo and Dev
    When a whole planet game is played with seed 1633
`,
};
const LAPTOP = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };

/** Steps through the whole replay, and tells what is on screen at each picture. */
function everyPicture(page) {
  return page.locator(".player").evaluate((player) => {
    const step = [...player.querySelectorAll("button")].find((button) => button.textContent === "Step");
    return Array.from({ length: Number(player.querySelector("input").max) }, () => {
      step.click();
      const turn = document.getElementById(decodeURIComponent(location.hash.slice(1)));
      const shown = player.querySelector(".board:not(.earlier) svg")?.ariaLabel;
      return {
        turn: turn.id,
        isOwnBoard: !shown || [...turn.querySelectorAll(".board svg")].some((board) => board.ariaLabel === shown),
        hasBoard: Boolean(shown),
        words: player.querySelector("figure:last-child figcaption").textContent.trim().split(/\s+/).length,
        fits: player.getBoundingClientRect().height <= innerHeight - document.querySelector("header").offsetHeight,
      };
    });
  });
}

test("no turn shows another's board as its own, and each board fits the window with its caption", async (t) => {
  const project = new Project(WITH_GAPS).run(["build"]);
  const pictures = await everyPicture(await open(t, project.url("game.html?view=animated"), LAPTOP));
  assert.ok(pictures.some((picture) => !picture.hasBoard));
  assert.deepEqual(pictures.filter((picture) => !picture.isOwnBoard || (picture.hasBoard && !picture.fits)), []);
});

/** The long game alone, without the tags that name its book's stories. */
async function serveLongGame(t) {
  const feature = readFileSync(join(SHIPPED_SPECS, "planet/13-whole-game-planet-saved.feature"), "utf8");
  const { address } = await serve(t, { "game.feature": feature.replace(/@story-\S+/g, "") });
  return address + "game.html?view=animated";
}

for (const [kind, start] of [["from disk", async () => LONG_GAME], ["served", serveLongGame]]) {
  test(`the long game has a board for every turn, and prints across the whole page: ${kind}`, async (t) => {
    const page = await open(t, await start(t), { viewport: { width: 718, height: 1047 } });
    assert.ok((await page.locator(".turn[id]").count()) > 150);
    assert.equal(await page.locator(".turn[id]:not(:has(.board))").count(), 0);

    await page.emulateMedia({ media: "print" });
    const lefts = await page.locator(".turn svg").evaluateAll((boards) => boards.map((board) => board.getBoundingClientRect().x));
    assert.ok(lefts.filter((left) => left > 718 / 2).length > lefts.length / 3);
    const sheets = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
    t.diagnostic(`${sheets} sheets`);
    assert.ok(sheets < 45, `${sheets} sheets`);
  });
}

const WINDOWS = [
  ["from disk, on a laptop", LAPTOP.viewport, async () => LONG_GAME],
  ["served, on a phone", { width: 360, height: 640 }, async (t) => (await serve(t, WITH_GAPS)).address + "game.html?view=animated"],
];

for (const [kind, viewport, start] of WINDOWS) {
  test(`Step stays under the pointer, at the top of the page and at its end: ${kind}`, async (t) => {
    const page = await open(t, await start(t), { ...LAPTOP, viewport });
    const drifts = await page.getByRole("button", { name: "Step", exact: true }).evaluate((step) =>
      [0, document.body.scrollHeight].map((top) => {
        scrollTo(0, top);
        const first = step.getBoundingClientRect();
        let farthest = 0;
        for (let click = 0; click < 100; click++) {
          step.click();
          const { x, y } = step.getBoundingClientRect();
          farthest = Math.max(farthest, Math.hypot(x - first.x, y - first.y));
        }
        return farthest;
      }),
    );
    // A page scrolls by whole pixels, and a picture's height need not be whole.
    assert.ok(Math.max(...drifts) < 3, `${drifts}`);
  });
}

test("a long caption stays for as long as it takes to read", async (t) => {
  const page = await open(t, LONG_GAME, LAPTOP);
  const words = (await everyPicture(page)).map((picture) => picture.words);
  const longest = words.indexOf(Math.max(...words)) + 1;
  await page.getByRole("slider").fill(String(longest - 1));
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.getByRole("button", { name: "Play" }).click();
  await page.clock.runFor(Math.max(...words) * 200);
  assert.equal(Number(await page.getByRole("slider").inputValue()), longest);
});

test("the turn and the speed survive Back, a reload and a change of version", async (t) => {
  const page = await open(t, books.url("classic/4-a-whole-game.html?view=animated"), LAPTOP);
  await page.getByRole("slider").fill("19");
  await page.getByLabel("Speed").selectOption("2");
  assert.match(page.url(), /\?view=animated&speed=2#.*turn-7$/);
  const standsStill = async () => {
    await page.waitForFunction(() => document.querySelector("[type=range]")?.value === "19");
    assert.equal(await page.getByLabel("Speed").inputValue(), "2");
  };
  await page.getByRole("link", { name: "Coverage" }).click();
  await page.waitForURL(/coverage/);
  await page.goBack();
  await standsStill();
  await page.reload();
  await standsStill();
  await page.getByRole("button", { name: "Classical" }).click();
  assert.ok(Math.abs((await page.getByRole("heading", { name: "Turn 7", exact: true }).boundingBox()).y) < 200);
  await page.getByRole("button", { name: "With animation" }).click();
  await standsStill();
});

test("in the single file, a link and Back land where they do in the folder", async (t) => {
  const landings = [];
  for (const project of [books, shippedBooks("--single-file")]) {
    const page = await open(t, project.url("index.html?view=animated"), LAPTOP);
    await page.getByRole("heading", { name: "Trivia: the standard rules" }).getByRole("link").click();
    const link = page.getByRole("link", { name: "Decision: the return brings no question, and ends the turn" }).filter({ visible: true }).first();
    await link.scrollIntoViewIfNeeded();
    const before = (await link.boundingBox()).y;
    await link.click();
    await page.locator("article:target .player").waitFor();
    await page.waitForLoadState("load");
    landings.push(Math.round((await page.locator("article:target").boundingBox()).y / 10));
    await page.goBack();
    await page.waitForFunction(([link, top]) => Math.abs(link.getBoundingClientRect().y - top) < 3, [await link.elementHandle(), before]);
  }
  assert.equal(landings[1], landings[0]);
  assert.ok(landings[0] >= 0 && landings[0] < 20, `${landings}`);
});
