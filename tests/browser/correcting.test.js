// Editing, removing and undoing under `serve`.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { seriousFindings } from "./browser.js";
import { button, confirm, edit, FILE, openEditor, rewrite, save, scenario, verdict, visit } from "./editing.js";

const FOUR = `
    Scenario: A four
      When Chet rolls a 4
      Then Chet is on place 4
`;
const OUTLINE = `
    Scenario Outline: A roll of <n>
      When Chet rolls a <n>
      Then Chet is on place <n>

      Examples:
        | n |
        | 1 |
        | 2 |
`;
const RULES = `# Agreed in May.
Feature: Rolls
  Dice move the players.

  Background:
    Given a trivia game with Chet and Pat

  Rule: Moves
${FOUR}${OUTLINE}
    @pending @smoke
    Scenario: A wish
      When Chet rolls a 5
      Then Chet is on place 50
`;
const visitRules = (t) => visit(t, { "rolls.feature": RULES });

test("an edit is shown before it is saved, and is undone after a removal is", async (t) => {
  const { page, file } = await visitRules(t);
  await rewrite(await openEditor(page, "Edit", scenario(page, "A four")), "4", "3");
  await button(page, "Save").click();
  await page.locator(".passage").waitFor();
  assert.deepEqual(await page.locator(".passage :is(del, ins)").allTextContents(), [
    "-       When Chet rolls a 4",
    "-       Then Chet is on place 4",
    "+       When Chet rolls a 3",
    "+       Then Chet is on place 3",
  ]);
  assert.equal(file(), RULES);
  await confirm(page, "Yes, save");
  assert.equal(file(), RULES.replaceAll("4", "3"));

  await button(scenario(page, "A four"), "Remove").click();
  await confirm(page, "Yes, remove");
  assert.equal(file(), RULES.replace(FOUR, ""));
  await page.getByText("You removed “A four”.").waitFor();

  await confirm(page, "Undo");
  assert.equal(file(), RULES.replaceAll("4", "3"));
  await confirm(page, "Undo");
  assert.equal(file(), RULES);
  await button(page, "Drafts (1)").click();
  assert.match(await page.locator(".draft").textContent(), /saved and then undone.*rolls a 3/s);
});

test("an Outline is edited with its Examples, and loses one row or all", async (t) => {
  const { page, file } = await visitRules(t);
  await rewrite(await openEditor(page, "Edit", scenario(page, "A roll of 2")), "| 2 |", "| 2 |\n| 3 |");
  await save(page);
  assert.equal(file(), RULES.replace("| 2 |", "| 2 |\n        | 3 |"));

  await button(scenario(page, "A roll of 2"), "Remove").click();
  await confirm(page, "Yes, remove");
  assert.equal(file(), RULES.replace("| 2 |", "| 3 |"));

  await button(scenario(page, "A roll of 1"), "Remove").click();
  await page.getByLabel("The whole Outline, with its 2 rows").check();
  await page.locator("del", { hasText: "Examples:" }).waitFor();
  await confirm(page, "Yes, remove");
  assert.equal(file(), RULES.replace(OUTLINE, ""));
});

test("a pending scenario is made real once it passes", async (t) => {
  const { page, file } = await visitRules(t);
  const text = await openEditor(page, "Edit", scenario(page, "A wish"));
  await verdict(page, "It fails, and stays pending.");
  await rewrite(text, "50", "5");
  await button(page, "Make it real").click();
  await save(page);
  await page.locator("article.passed:target").waitFor();
  assert.equal(file(), RULES.replace("@pending ", "").replace("50", "5"));
});

test("a change to the prose and the Background names the scenarios that would fail", async (t) => {
  const { page, file } = await visitRules(t);
  const text = await openEditor(page, "Edit feature");
  await rewrite(text, "Dice move", "A die moves");
  await rewrite(text, "Chet and Pat", "Pat and Chet");
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "3 other scenarios would now fail" }).waitFor();
  assert.deepEqual(await page.locator(".would-fail b").allTextContents(), ["A four", "A roll of 1", "A roll of 2"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 640 });
  assert.deepEqual(await seriousFindings(page), []);

  await button(page, "Go back").click();
  await rewrite(text, "Pat and Chet", "Chet and Sue");
  await save(page);
  assert.equal(file(), RULES.replace("Dice move", "A die moves").replace("Pat", "Sue"));
  assert.deepEqual(await seriousFindings(page), []);
});

test("a Rule is started and given a Background, and a feature is started and undone", async (t) => {
  const { project, page, file } = await visitRules(t);
  await openEditor(page, "New Rule");
  await page.keyboard.type("Coins");
  await button(page, "Chet rolls a 2").click();
  await page.getByLabel("Chet is on place 2", { exact: true }).check();
  await save(page);
  const added = "    Scenario: Chet rolls a 2, and Chet is on place 2\n      When Chet rolls a 2\n      Then Chet is on place 2\n";
  assert.equal(file(), `${RULES}\n  Rule: Coins\n\n${added}`);

  await openEditor(page, "Edit Rule", page.locator("#s-coins ~ .edits"));
  await button(page, "Add a Background").click();
  await page.keyboard.type("Given Pat starts on place 7");
  await save(page);
  assert.equal(file(), `${RULES}\n  Rule: Coins\n\n    Background:\n      Given Pat starts on place 7\n\n${added}`);

  await page.locator(".brand").click();
  await openEditor(page, "New feature");
  await page.keyboard.type("Fair play");
  await page.getByLabel("Pat is on place 0", { exact: true }).check();
  await save(page);
  await page.getByRole("heading", { name: "Fair play", level: 1 }).waitFor();
  assert.match(file("fair-play.feature"), /^Feature: Fair play\n\n {2}Background:\n[^]*\n {4}Then Pat is on place 0\n$/);
  await confirm(page, "Undo");
  assert.equal(existsSync(project.spec("fair-play.feature")), false);
});

test("the only proof of a story is not removed", async (t) => {
  const { page, file } = await visit(t);
  await button(page, "Remove").click();
  await page.getByRole("alert").getByText(/The build would fail after this/).waitFor();
  assert.equal(await button(page, "Yes, remove").count(), 0);
  assert.equal(file(), FILE);
});

test("a file that changes behind a preview, or before an undo, is not overwritten", async (t) => {
  const { project, page, file, text } = await edit(t, "Edit");
  const theirs = FILE.replace("Pat", "Sue");
  await rewrite(text, "4", "3");
  await button(page, "Save").click();
  await button(page, "Yes, save").waitFor();
  project.write("rolls.feature", theirs);
  await button(page, "Yes, save").click();
  await page.getByRole("alert").getByText(/the file has changed/).waitFor();
  assert.equal(file(), theirs);

  await button(page, "Save").click();
  await page.locator(".preview").getByText(/changed in the file after you began/).waitFor();
  await page.locator("del", { hasText: "Sue" }).waitFor();
  await confirm(page, "Yes, save");

  project.write("rolls.feature", theirs.replace("Rolls", "Throws"));
  await page.getByRole("heading", { name: "Throws", level: 1 }).waitFor();
  await button(page, "Undo").click();
  await page.getByRole("alert").getByText(/Nothing was undone/).waitFor();
  assert.equal(file(), theirs.replace("Rolls", "Throws"));
});
