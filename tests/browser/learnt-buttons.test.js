// The editor on a team's own suite, whose moves and facts are learnt from its scenarios.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "./browser.js";
import { button, openEditor, save, verdict } from "./editing.js";
import { Project } from "./project.js";
import { serveProject } from "./serving.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The example's code and one of its features, without its hints. */
function bikeHire() {
  const project = new Project();
  for (const path of ["features", "src", "package.json"]) {
    cpSync(here("../../examples/bike-hire/" + path), join(project.root, path), { recursive: true });
  }
  for (const path of ["stations.feature", "fares.feature", "support/hints.js"]) rmSync(project.spec(path));
  symlinkSync(here("../node_modules"), join(project.root, "node_modules"));
  return project.settings('runner = "cucumber-js"\n\n[explore]\nwalks = 5\n');
}

test("a cucumber-js scenario is written by clicks, and is in the books before they are explored again", async (t) => {
  const { project, address, output } = await serveProject(t, bikeHire());
  const page = await open(t, address + "credit.html");
  assert.equal(await page.locator("article", { hasText: "Beyond the scenarios" }).locator(".edits").count(), 0);

  await openEditor(page, "Add a scenario");
  await button(page, "I top up 500").click();
  await page.getByLabel("my credit is 1500").waitFor();
  await button(page, "I top up 500").click();
  await page.getByLabel("my credit is 2000").check();
  await verdict(page, "It passes.");
  await save(page);
  const steps = "    When I top up 500\n    And I top up 500\n    Then my credit is 2000\n";
  assert.ok(readFileSync(project.spec("credit.feature"), "utf8").endsWith(steps));

  await page.locator("article.passed:target").waitFor();
  await page.locator("article.passed[data-learnt]").waitFor();
  assert.match(output(), /4 passed, 1 skipped[^]*5 passed/);
});
