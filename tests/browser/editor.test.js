// The editor under `serve`, as a product owner uses it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inView, open, seriousFindings } from "./browser.js";
import { serve } from "./serving.js";

const FILE = `Feature: Rolls

  @story-1
  Scenario: A four
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    Then Chet is on place 4
`;
const SPECS = { "rolls.feature": FILE, "README.md": "# Book\n\n| Story | Rule |\n|---|---|\n| 1 | A roll moves. |\n" };

async function edit(t, label) {
  const { project, address } = await serve(t, SPECS);
  const page = await open(t, address + "rolls.html");
  await page.getByRole("button", { name: label }).press("Enter");
  await page.getByRole("dialog").locator("[role=status]:not(:empty)").waitFor();
  const file = () => readFileSync(project.spec("rolls.feature"), "utf8");
  return { project, page, file, text: page.getByRole("textbox", { name: "Scenario" }) };
}

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a whole scenario needs no typing", async (t) => {
  const { page, file } = await edit(t, "Add a scenario");
  await button(page, "a trivia game with Chet and Pat").click();
  await button(page, "Chet rolls a 6").click();
  await page.locator(".pictures").getByRole("img", { name: /Chet.* on place 6/ }).waitFor();
  for (const fact of ["Pat is on place 0", "Chet is on place 6"]) await page.getByLabel(fact, { exact: true }).check();
  await page.getByLabel("Pat is on place 0", { exact: true }).uncheck();
  await button(page, "Save").click();
  await inView(page.locator("article:target h2"));
  const added = "  @story-1\n  Scenario: Chet rolls a 6, and Chet is on place 6\n    Given a trivia game with Chet and Pat\n    When Chet rolls a 6\n    Then Chet is on place 6\n";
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
  await page.locator("article.pending:target").waitFor();
  assert.match(file(), /@pending @story-1\n {2}Scenario: A four \(a variation\)/);
});

test("the typed text outlives a changed file, a reload and a closed editor", async (t) => {
  const { project, page, file, text } = await edit(t, "Try a variation");
  const typed = (await text.inputValue()).replaceAll("4", "5").replace("four", "<i>five</i>");
  await text.fill(typed);
  project.write("rolls.feature", FILE.replace("Rolls", "Throws"));
  await button(page, "Save").click();
  await page.getByRole("alert").getByText(/the file has changed/).waitFor();
  assert.equal(file(), FILE.replace("Rolls", "Throws"));

  await page.reload();
  assert.equal(await text.inputValue(), typed);
  await page.keyboard.press("Escape");
  await button(page, "Try a variation").click();
  assert.equal(await text.inputValue(), typed);
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "A <i>five</i> (a variation)" }).waitFor();
  assert.match(file(), /^Feature: Throws[^]*rolls a 5/);
});

test("two tabs keep their own text, also when its model gets another title", async (t) => {
  const { project, page, text } = await edit(t, "Try a variation");
  const typed = (await text.inputValue()).replace("variation", "first tab");
  await text.fill(typed);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, "Try a variation").click();
  await other.getByRole("textbox", { name: "Scenario" }).fill(typed.replace("first", "second"));
  await button(other, "Save").click();
  await other.locator("article:target").waitFor();

  project.write("rolls.feature", FILE.replace("A four", "Retitled"));
  await other.getByRole("heading", { name: "Retitled" }).waitFor();
  await page.reload();
  assert.equal(await text.inputValue(), typed);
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
