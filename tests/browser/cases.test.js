// The pickers of the "Every case" page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inView, open, seriousFindings } from "./browser.js";
import { clippedTexts } from "./measure.js";
import { Project } from "./project.js";
import { serve } from "./serving.js";
import { EXPLORATION } from "./specs.js";

const LONG_NAME = "Bartholomew-Maximilian";
const MORE = ["Second", "Third", "Fourth"].map(
  (title) => `  Scenario: ${title}
    Given a trivia game with ${LONG_NAME} and Pat
    Then every case is tried, 2 moves deep:
      | facts  | the question     |
      | set-up |                  |
      | moves  | player 1's moves |
`,
);
const SPECS = { "game/cases.feature": EXPLORATION + MORE.join("") };
const project = new Project(SPECS).run(["build"]);
const single = new Project(SPECS).run(["build", "--single-file"]);
const PAGE = project.url("game/index~cases.html");

const SITES = {
  "a folder": async () => project.url(),
  "one file": async () => single.url(),
  served: async (t) => (await serve(t, SPECS)).address,
};

async function pickACorrectAnswer(picker) {
  await picker.getByLabel("player 1's coins").selectOption("Chet has 3 gold coins");
  await picker.getByLabel("the question").selectOption("Chet is asked a Science question");
  await picker.getByLabel("the move").selectOption("Chet answers correctly");
}

const choices = (picker) => picker.locator("select").evaluateAll((lists) => lists.map((list) => list.value));

for (const [kind, start] of Object.entries(SITES)) {
  test(`a reader picks a case, and finds it and its outcome again after Back and a reload: ${kind}`, async (t) => {
    const page = await open(t, await start(t));
    await page.getByRole("link", { name: /^game/i }).first().click();
    await page.getByRole("link", { name: "Every case" }).first().click();
    const picker = page.locator(".picker").first();
    await pickACorrectAnswer(picker);

    const showsTheCase = async () => {
      await picker.waitFor();
      await page.waitForLoadState("load");
      assert.deepEqual(await choices(picker), ["Chet has 3 gold coins", "Chet is asked a Science question", "Chet answers correctly"]);
      assert.match(await picker.getByRole("status").textContent(), /Chet has 4 gold coins/);
    };
    await showsTheCase();
    await page.getByRole("link", { name: "Coverage" }).click();
    await page.waitForURL(/coverage/);
    await page.goBack();
    await showsTheCase();
    await page.reload();
    await showsTheCase();
  });
}

test("numbers are in order, a choice is kept where it can be, and one that cannot is named", async (t) => {
  const picker = (await open(t, PAGE)).locator(".picker").first();
  const coins = await picker.getByLabel("player 1's coins").locator("option").allTextContents();
  assert.deepEqual(coins.slice(0, 4).map((text) => text.match(/\d+/)[0]), ["0", "1", "2", "3"]);

  await pickACorrectAnswer(picker);
  await picker.getByLabel("player 1's coins").selectOption("Chet has 2 gold coins");
  assert.equal((await choices(picker))[2], "Chet answers correctly");
  assert.equal(await picker.locator(".note").textContent(), "");

  const questions = await picker.getByLabel("the question").locator("option").allTextContents();
  await picker.getByLabel("the question").selectOption(questions.find((text) => !text.startsWith("Chet is asked a ")));
  const move = (await choices(picker))[2];
  assert.equal(await picker.locator(".note").textContent(), `“Chet answers correctly” was not tried here, so the move is now “${move}”.`);
  assert.equal(await picker.locator(".replaced label").textContent(), "the move");
});

test("on a phone, a long choice is shown whole, and the contents lead to each picker", async (t) => {
  const page = await open(t, PAGE, { viewport: { width: 360, height: 740 } });
  const contents = page.getByLabel("On this page").getByRole("link");
  assert.deepEqual(await contents.allTextContents(), ["Coins", "Second", "Third", "Fourth", "Random walks"]);
  await contents.nth(2).click();
  await inView(page.getByRole("heading", { name: "Third" }));

  const question = `${LONG_NAME} is asked a Science question`;
  await page.locator(":target").getByLabel("the question").selectOption(question);
  const shown = page.locator(":target .chosen span").first();
  assert.equal(await shown.textContent(), question);
  assert.ok((await shown.boundingBox()).height > 45, "it takes two lines");
  assert.deepEqual(await page.evaluate(clippedTexts), []);
  assert.deepEqual(await seriousFindings(page), []);
});

test("the folded tables are opened for printing, and folded again", async (t) => {
  const page = await open(t, PAGE);
  const cell = page.locator("td", { hasText: "Chet answers correctly" }).first();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.ok(await cell.isVisible());
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.ok(await cell.isHidden());
});

test("without script, the cases are a table that says how many were tried", async (t) => {
  const page = await open(t, PAGE, { javaScriptEnabled: false });
  assert.match(await page.locator("main").textContent(), /Rulebook tried \d+ cases/);
  assert.ok(await page.getByRole("cell", { name: "Chet answers correctly" }).first().isVisible());
});
