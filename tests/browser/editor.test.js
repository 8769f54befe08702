// The editor under `serve`, as a product owner uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inView, open, seriousFindings } from "./browser.js";
import { button, edit, FILE, openEditor, save, SPECS, verdict, visit } from "./editing.js";
import { Project } from "./project.js";
import { serve } from "./serving.js";

const EXPLORING_STEP = "Then 2 random walks of 3 moves are taken";
const PLANET = `Feature: Buying
  Scenario: Landing
    Given a planet game with Ann and Ben
    And Ann begins with 200 points
    And Ann begins as custodian of Bottle Bank
    When Ann rolls 2 and 3
`;

test("a whole scenario needs no typing, and claims no story unasked", async (t) => {
  const { page, file } = await edit(t, "Add a scenario");
  await button(page, "a trivia game with Chet and Pat").click();
  await button(page, "Chet rolls a 6").click();
  await page.locator(".pictures").getByRole("img", { name: /Chet.* on place 6/ }).waitFor();
  for (const fact of ["Pat is on place 0", "Chet is on place 6"]) await page.getByLabel(fact, { exact: true }).check();
  await page.getByLabel("Pat is on place 0", { exact: true }).uncheck();
  await save(page);
  await inView(page.locator("article:target h2"));
  const added = "  Scenario: Chet rolls a 6, and Chet is on place 6\n    Given a trivia game with Chet and Pat\n    When Chet rolls a 6\n    Then Chet is on place 6\n";
  assert.equal(file(), `${FILE}\n${added}`);
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("by keyboard alone, a sentence is completed, an error shows at its line, and a wish is saved as pending", async (t) => {
  const { page, file, text } = await edit(t, "Try a variation");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("  When Chet ans");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Then Chet has 2 go");
  await page.keyboard.press("Tab");
  assert.match(await text.inputValue(), /\n {2}When Chet answers correctly\n {2}Then Chet has 2 gold coins?$/);
  await page.locator(".remarks").getByText(/Line 7: .*Found: Chet has 1 gold coin/s).waitFor();
  assert.equal(await page.locator(".numbers .failed").textContent(), "7");
  await button(page, "Save as pending").waitFor();
  await page.keyboard.press("Control+Enter");
  await page.getByText(/would be saved as pending/).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("article.pending:target").waitFor();
  assert.match(file(), /@pending @story-1\n {2}Scenario: A four \(a variation\)/);
});

test("only what was played and checked is said to pass", async (t) => {
  const { page, text } = await edit(t, "Try a variation");
  const start = "Scenario: S\n  Given a trivia game with Chet and Pat\n";
  const colour = () => page.getByRole("dialog").getByRole("status").evaluate((status) => getComputedStyle(status).color);
  await verdict(page, "It passes.");
  const green = await colour();

  for (const [step, words] of [["When Chet rolls a 4", /has no Then/], [EXPLORING_STEP, /has not been explored/]]) {
    await text.fill(`${start}  ${step}\n`);
    await verdict(page, words);
    assert.notEqual(await colour(), green, step);
  }
});

test("Ctrl+Enter asks before it saves a typo, and a title that is taken gets a remark", async (t) => {
  const { page, file, text } = await edit(t, "Try a variation");
  await text.fill((await text.inputValue()).replace(" (a variation)", "").replace("rolls", "rols"));
  await page.locator(".remarks").getByText(/already has a scenario called "A four"/).waitFor();
  await page.keyboard.press("Control+Enter");
  await page.getByText(/Is that a typing mistake/).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".preview").waitFor({ state: "detached" });
  assert.match(await text.inputValue(), /rols/);
  assert.equal(file(), FILE);
});

test("the scenario on the page is the one that opens, not a namesake that is left out", async (t) => {
  const namesake = "  @wip\n  Scenario: A four\n    Given a trivia game with Zoe\n\n";
  const project = new Project({ ...SPECS, "rolls.feature": FILE.replace("  @story-1", namesake + "  @story-1") });
  const { page } = await visit(t, project.settings('tags = "not @wip"'));
  assert.match(await (await openEditor(page, "Try a variation")).inputValue(), /Chet and Pat/);
});

test("the place of a false Then in the source is folded away: in the editor, served and from disk", async (t) => {
  const { project, page } = await visit(t, { ...SPECS, "rolls.feature": FILE.replace("place 4", "place 5") });
  await openEditor(page, "Edit");
  const fromDisk = await open(t, project.url("rolls.html"));
  for (const steps of [page.locator(".pictures"), page.locator("article"), fromDisk.locator("article")]) {
    await steps.getByText(/Found: Chet is on place 4/).first().waitFor();
    assert.equal(await steps.getByText(/Panic at/).isVisible(), false);
  }
  await fromDisk.getByText("Details for developers").click();
  await fromDisk.getByText(/Panic at/).waitFor();
  assert.equal(await fromDisk.getByRole("button", { name: /Edit|Remove|variation/ }).count(), 0);
});

test("Planet offers to buy in plain words, and no move twice", async (t) => {
  const { page } = await visit(t, { "rolls.feature": PLANET });
  await openEditor(page, "Try a variation");
  await page.getByRole("group", { name: "buying" }).getByRole("button", { name: "Ann buys Kelp Forest" }).waitFor();
  const moves = await page.locator(".moves button").allTextContents();
  assert.deepEqual(moves, [...new Set(moves)]);
  assert.ok(moves.some((move) => move.includes("sell Bottle Bank")));

  await button(page, "Ann buys Kelp Forest").click();
  await page.getByLabel(/Ann looks after .*Kelp Forest/).check();
  await verdict(page, "It passes.");
});

test("pasted indentation comes out as the file's own", async (t) => {
  const tabbed = FILE.replaceAll("  ", "\t").replaceAll("\n", "\r\n");
  const { page, file } = await visit(t, { ...SPECS, "rolls.feature": tabbed });
  const text = await openEditor(page, "Add a scenario");
  await text.fill("      Scenario: Pasted\nGiven a trivia game with Sue and Pat\n   \t Then Sue is on place 0  \n\n");
  await save(page);
  assert.equal(file(), tabbed + "\r\n\tScenario: Pasted\r\n\t\tGiven a trivia game with Sue and Pat\r\n\t\tThen Sue is on place 0\r\n");
});

test("at 360 px, the facts come into view with a move, and nothing covers the focus", async (t) => {
  const { page } = await visit(t, { "rolls.feature": PLANET }, { viewport: { width: 360, height: 640 } });
  const isUncovered = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  await openEditor(page, "Try a variation");
  await button(page, "Ann buys Kelp Forest").click();
  const fact = page.locator(".ticks b", { hasText: /Ann looks after .*Kelp Forest/ });
  assert.ok(await fact.evaluate(isUncovered));

  for (let presses = 0; presses < 40; presses++) {
    const focused = page.locator(".offers :focus");
    if ((await focused.count()) === 0) break;
    assert.ok(await focused.evaluate(isUncovered), `after ${presses} presses of Tab`);
    await page.keyboard.press("Tab");
  }
});

test("a link that is clicked during a rebuild is followed", async (t) => {
  const { project, address } = await serve(t, SPECS);
  const page = await open(t, address + "rolls.html");
  // The next page is held back until this one has heard of the build, as a slow build holds it.
  await Promise.all([
    page.waitForEvent("console"),
    page.evaluate(() => new EventSource("/_rulebook/builds").addEventListener("message", () => console.log("built"))),
  ]);
  await page.route("**/coverage.html", async (route) => {
    const built = page.waitForEvent("console");
    project.write("rolls.feature", FILE.replace("Rolls", "Throws"));
    await built;
    await route.continue();
  });
  await page.getByRole("link", { name: "Coverage" }).click();
  await page.getByRole("heading", { name: /coverage/i, level: 1 }).waitFor();
});

test("it has no serious finding, light and wide or dark and narrow", async (t) => {
  const { page } = await edit(t, "Try a variation");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("  And Chet");
  await page.keyboard.press("ArrowDown");
  await page.locator(".remarks .failed").waitFor();
  for (const [colorScheme, width] of [["light", 1440], ["dark", 360]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await seriousFindings(page), [], colorScheme);
    assert.ok(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollWidth <= innerWidth));
  }
});
