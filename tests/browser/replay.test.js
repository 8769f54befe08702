import assert from "node:assert/strict";
import { test } from "node:test";
import { inView, open } from "./browser.js";
import { Project } from "./project.js";
import { THREE_TURNS } from "./specs.js";

const project = new Project({ "game.feature": THREE_TURNS }).run(["build"]);
const ANIMATED = project.url("game.html?view=animated");
const LAST = 8;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const position = async (page) => Number(await page.getByRole("slider").inputValue());

/** Steps on to picture `number`, and freezes its motion before any of it has run. */
async function stepTo(page, number) {
  await page.getByRole("slider").fill(String(number - 1));
  await button(page, "Step").evaluate((step) => {
    step.click();
    self.motion = document.getAnimations();
    self.motion.forEach((animation) => animation.pause());
  });
}

/** What `look` sees of an element at 101 moments, from the start of the frozen motion to its end. */
async function film(page, selector, look) {
  return page.locator(`.screen ${selector}`).evaluate((element, look) => {
    const end = Math.max(...self.motion.map((animation) => animation.effect.getComputedTiming().endTime));
    return Array.from({ length: 101 }, (_, moment) => {
      self.motion.forEach((animation) => (animation.currentTime = (end * moment) / 100));
      return look(element);
    });
  }, await page.evaluateHandle(`(${look})`));
}

/** The column and row of the board on which an element stands. */
function cellOf(element) {
  const [box, board] = [element, element.closest("svg")].map((each) => each.getBoundingClientRect());
  const { width, height } = element.closest("svg").viewBox.baseVal;
  const scale = Math.min(board.width / width, board.height / height);
  const fromMiddle = [box.x + box.width / 2 - board.x - board.width / 2, box.y + box.height / 2 - board.y - board.height / 2];
  return [width, height].map((side, axis) => Math.floor(2 + (4 * fromMiddle[axis]) / (side * scale))).join();
}

const withoutRepeats = (list) => list.filter((item, index) => item !== list[index - 1]);

test("the two versions show the same pictures, and the choice is remembered", async (t) => {
  const page = await open(t, project.url("game.html"));
  const pictures = () =>
    page.locator(".board:visible").evaluateAll((boards) => boards.map((board) => board.textContent + board.querySelector("svg").ariaLabel));
  const classical = await pictures();
  assert.equal(classical.length, LAST + 1);

  await button(page, "With animation").click();
  const animated = [];
  for (let picture = 0; picture <= LAST; picture++) {
    await page.getByRole("slider").fill(String(picture));
    animated.push(...(await pictures()));
  }
  assert.deepEqual(animated, classical);

  await page.reload();
  assert.equal(await page.locator(".board:visible").count(), 1);
  await button(page, "Classical").click();
  assert.equal(await page.locator(".board:visible").count(), LAST + 1);
});

test("the die tumbles, and settles on the roll", async (t) => {
  const page = await open(t, ANIMATED);
  await stepTo(page, 1);
  const poses = await film(page, ".die", (die) => getComputedStyle(die).transform);
  assert.ok(new Set(poses).size > 10);
  assert.equal(poses.at(-1), "none");
  await page.locator(".screen .die.d4").waitFor();
});

test("the token walks place by place, round the corner", async (t) => {
  const page = await open(t, ANIMATED);
  await stepTo(page, 1);
  const cells = await film(page, "use[data-t=Chet]", cellOf);
  assert.deepEqual(withoutRepeats(cells), ["0,2", "0,1", "0,0", "1,0", "2,0"]);
});

test("a correct answer brings up the tick, and the coin lands before it is counted", async (t) => {
  const page = await open(t, ANIMATED);
  await stepTo(page, 2);
  const purse = () =>
    page.locator(".screen use[data-t=Chet]").evaluate((token) => document.querySelector(token.href.baseVal).textContent);
  assert.equal(await purse(), "Chet");
  const widths = await film(page, ".yes", (mark) => mark.getBoundingClientRect().width);
  assert.ok(widths[0] === 0 && widths.at(-1) > 10);
  assert.deepEqual((await film(page, "circle", cellOf)).at(-1), "2,0");
  const heights = await film(page, "circle", (coin) => coin.getBoundingClientRect().y);
  assert.ok(heights[0] < heights.at(-1) - 30);

  await page.evaluate(() => {
    const landings = self.motion.map((animation) => new Promise((done) => animation.addEventListener("finish", done)));
    self.motion.forEach((animation) => animation.finish());
    return Promise.all(landings);
  });
  assert.equal(await purse(), "Chet1");
});

test("an incorrect answer brings up the cross, and the player goes to the box", async (t) => {
  const page = await open(t, ANIMATED);
  await stepTo(page, 5);
  assert.equal((await film(page, ".no", (mark) => mark.getBoundingClientRect().width))[0], 0);
  const cells = await film(page, "use[data-t=Pat]", cellOf);
  assert.equal(cells[0], "3,0");
  assert.match(cells.at(-1), /^[12],1$/);
  assert.match(await page.locator(".screen svg").getAttribute("aria-label"), /\[Pat\].* on the penalty box/);
});

test("with reduced motion, the pictures change and nothing moves", async (t) => {
  const page = await open(t, ANIMATED, { reducedMotion: "reduce" });
  await stepTo(page, 1);
  assert.equal(await page.evaluate(() => self.motion.length), 0);
  assert.equal(await page.locator(".screen use[data-t=Chet]").evaluate(cellOf), "2,0");
});

test("it plays, pauses, changes speed and stops at the end", async (t) => {
  const page = await open(t, ANIMATED);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  const playFor = async (milliseconds) => {
    await page.getByRole("slider").fill("0");
    await button(page, "Play").click();
    await page.clock.runFor(milliseconds);
    return position(page);
  };

  const reached = await playFor(4000);
  assert.ok(reached > 1 && reached < LAST, `reached ${reached}`);
  await button(page, "Pause").click();
  await page.clock.runFor(60_000);
  assert.equal(await position(page), reached);

  await page.getByLabel("Speed").selectOption("4");
  assert.ok((await playFor(4000)) > reached);
  await page.clock.runFor(60_000);
  assert.equal(await position(page), LAST);
  await button(page, "Play").click();
  assert.equal(await position(page), 0);
});

test("buttons and keys step, and stop at either end", async (t) => {
  const page = await open(t, ANIMATED);
  await button(page, "Step").click();
  await button(page, "Step").click();
  await button(page, "Back").click();
  assert.equal(await position(page), 1);

  await page.locator(".player").focus();
  const keys = [["ArrowRight", 2], ["End", LAST], ["ArrowRight", LAST], ["ArrowLeft", LAST - 1], ["Home", 0], ["ArrowLeft", 0]];
  for (const [key, expected] of keys) {
    await page.keyboard.press(key);
    assert.equal(await position(page), expected, key);
  }
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  for (const label of ["Pause", "Play"]) {
    await page.keyboard.press("Space");
    assert.ok(await button(page, label).isVisible(), label);
  }
});

test("the link to a turn opens it for someone else, in either version", async (t) => {
  const page = await open(t, ANIMATED);
  await page.getByRole("slider").fill("7");
  const address = await page.getByRole("link", { name: "Turn 3" }).evaluate((link) => link.href);
  assert.equal(new URL(address).hash, "#s-a-game.turn-3");

  const animated = await open(t, address);
  await inView(animated.locator(".screen"));
  assert.equal(await position(animated), 6);

  const classical = await open(t, address.replace("?view=animated", ""));
  await inView(classical.getByRole("heading", { name: "Turn 3" }));
});

test("the animated version prints as the classical one", async (t) => {
  const page = await open(t, ANIMATED, { viewport: { width: 700, height: 1000 } });
  await page.emulateMedia({ media: "print" });
  const bottoms = await page.locator(".board:visible").evaluateAll((boards) => boards.map((board) => board.offsetTop + board.offsetHeight));
  assert.equal(bottoms.length, LAST + 1);
  assert.equal(new Set(bottoms.map((bottom) => Math.round(bottom / 20))).size, 3, "a turn takes one row");
  assert.equal(await page.locator("header:visible, .side:visible, button:visible").count(), 0);
});
