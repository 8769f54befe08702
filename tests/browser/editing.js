// What the tests of the editor share.
import { readFileSync } from "node:fs";
import { open } from "./browser.js";
import { Project } from "./project.js";
import { serveProject } from "./serving.js";

export const FILE = `Feature: Rolls

  @story-1
  Scenario: A four
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    Then Chet is on place 4
`;
export const SPECS = { "rolls.feature": FILE, "README.md": "# Book\n\n| Story | Rule |\n|---|---|\n| 1 | A roll moves. |\n" };

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const scenario = (page, title) => page.locator("article", { has: page.getByRole("heading", { name: title, exact: true }) });
export const editorText = (page) => page.locator(".editor textarea");
export const verdict = (page, words) => page.locator(".editor [role=status]", { hasText: words }).waitFor();

/** Serves a project, or these specs, and opens the page of `rolls.feature`. */
export async function visit(t, specs = SPECS, options = {}) {
  const served = await serveProject(t, specs instanceof Project ? specs : new Project(specs));
  const page = await open(t, served.address + "rolls.html", options);
  const file = (path = "rolls.feature") => readFileSync(served.project.spec(path), "utf8");
  return { ...served, page, file };
}

/** Presses a button, waits for the first trial, and returns the text box. */
export async function openEditor(page, label, within = page) {
  await button(within, label).press("Enter");
  await verdict(page, /\.$/);
  return editorText(page);
}

export async function edit(t, label) {
  const visited = await visit(t);
  return { ...visited, text: await openEditor(visited.page, label) };
}

/** Presses a button that writes a file, and waits for the page that shows the result. */
export async function confirm(page, label) {
  await Promise.all([page.waitForEvent("load"), button(page, label).click()]);
}

export async function save(page) {
  await page.locator(".editor .save").click();
  await confirm(page, "Yes, save");
}

export async function rewrite(text, old, replacement) {
  await text.fill((await text.inputValue()).replaceAll(old, replacement));
}
