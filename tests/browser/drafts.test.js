// What is typed in the editor is never lost.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { seriousFindings } from "./browser.js";
import { button, edit, editorText, FILE, openEditor, rewrite, save, SPECS, verdict, visit } from "./editing.js";
import { serve, serveProject } from "./serving.js";

const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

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
  await save(page);
  await heading(page, "A <i>five</i> (a variation)");
  assert.match(file(), /^Feature: Throws[^]*rolls a 5/);
  assert.equal(await page.getByRole("button", { name: /Drafts/ }).count(), 0);
});

test("a draft follows its scenario to another title, and its file to another name", async (t) => {
  const { project, page, file, text } = await edit(t, "Edit");
  await rewrite(text, "4", "5");
  await page.keyboard.press("Escape");
  project.write("rolls.feature", FILE.replace("A four", "Retitled"));
  await heading(page, "Retitled");
  renameSync(project.spec("rolls.feature"), project.spec("dice.feature"));
  await heading(page, "There is no such page");

  await button(page, "Drafts (1)").click();
  assert.deepEqual(await seriousFindings(page), []);
  await button(page, "Continue").click();
  await page.getByText("The file is now dice.feature.").waitFor();
  await save(page);
  assert.equal(file("dice.feature"), FILE.replaceAll("4", "5"));
});

test("a draft whose scenario or file is gone can be saved elsewhere", async (t) => {
  const other = FILE.replace("Rolls", "Others");
  const { project, address, page, file } = await visit(t, { ...SPECS, "others.feature": other });
  await rewrite(await openEditor(page, "Edit"), "four", "draft");
  project.write("rolls.feature", FILE.replaceAll("4", "2").replace("four", "two"));
  await page.getByText(/would be saved as a new one/).waitFor();

  rmSync(project.spec("rolls.feature"));
  await verdict(page, "It was not played.");
  await page.goto(address + "others.html");
  await button(page, "Drafts (1)").click();
  await button(page, "Discard").click();
  await button(page, "Keep it after all").click();
  await button(page, "Continue").click();
  await button(page, "Add it to this feature").click();
  await save(page);
  assert.equal(file("others.feature"), other + FILE.replace("Feature: Rolls\n", "").replace("four", "draft"));
});

test("two tabs on the same editor keep a draft each, also once both are closed", async (t) => {
  const { address, page, text } = await edit(t, "Try a variation");
  await rewrite(text, "a variation", "first tab");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await rewrite(await openEditor(second, "Try a variation"), "a variation", "second tab");
  await page.reload();
  assert.match(await text.inputValue(), /first tab/);

  const third = await page.context().newPage();
  await Promise.all([page.close(), second.close()]);
  await third.goto(address);
  await button(third, "Drafts (2)").click();
  assert.match((await third.locator(".draft pre").allTextContents()).join(), /second tab.*first tab/s);
});

test("another project on the same port has none of this one's drafts", async (t) => {
  const { project, address, stop, page, text } = await edit(t, "Try a variation");
  const { port } = new URL(address);
  await rewrite(text, "a variation", "ours");
  await stop();

  const other = await serve(t, SPECS, port);
  assert.equal(other.address, address);
  await page.reload();
  assert.doesNotMatch(await (await openEditor(page, "Try a variation")).inputValue(), /ours/);
  assert.equal(await page.locator(".drafts-button").isVisible(), false);
  await other.stop();

  await serveProject(t, project, port);
  await page.reload();
  assert.match(await editorText(page).inputValue(), /ours/);
});

test("a draft whose Rule is reworded waits until its author chooses one", async (t) => {
  const rule = (title, place) => `\n  Rule: ${title}\n    Background:\n      Given Chet starts on place ${place}\n
    Scenario: On ${place}\n      Then Chet is on place ${place}\n`;
  const rules = `Feature: Rolls\n  Background:\n    Given a trivia game with Chet and Pat\n${rule("Early", 1)}${rule("Late", 9)}`;
  const { project, page, file } = await visit(t, { "rolls.feature": rules });
  const text = await openEditor(page, "Add to this Rule", page.locator("#s-early + .prose + .edits"));
  await text.fill("Scenario: Mine\n  When Chet rolls a 1\n  Then Chet is on place 2\n");
  await verdict(page, "It passes.");

  project.write("rolls.feature", rules.replace("Early", "At first"));
  await page.locator(".remarks").getByText(/no longer has this Rule/).waitFor();
  await page.reload();
  await page.locator(".remarks").getByText(/no longer has this Rule/).waitFor();
  const list = page.getByRole("combobox", { name: "Rule" });
  assert.equal(await list.locator(":checked").textContent(), "No longer there: Early");

  await list.selectOption({ label: "At first" });
  await save(page);
  assert.match(file(), /Rule: At first[^]*Scenario: Mine[^]*Rule: Late/);
});
