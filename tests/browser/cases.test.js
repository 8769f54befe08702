import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { Project } from "./project.js";
import { EXPLORATION } from "./specs.js";

const project = new Project({ "game/cases.feature": EXPLORATION }).run(["build"]);
const single = new Project({ "game/cases.feature": EXPLORATION }).run(["build", "--single-file"]);

for (const [kind, site] of [["a folder", project], ["one file", single]]) {
  test(`a reader picks a situation and a move, and reads what happens: ${kind}`, async (t) => {
    const page = await open(t, site.url());
    await page.getByRole("link", { name: /^game/i }).first().click();
    await page.getByRole("link", { name: "Every case" }).first().click();
    await page.getByLabel("player 1's coins").selectOption("Chet has 3 gold coins");
    await page.getByLabel("the question").selectOption("Chet is asked a Science question");
    await page.getByLabel("the move").selectOption("Chet answers correctly");
    assert.match(await page.locator(".picker [role=status]").textContent(), /Chet has 4 gold coins/);
  });
}

test("without script, the cases are a table that says how many were tried", async (t) => {
  const page = await open(t, project.url("game/index~cases.html"), { javaScriptEnabled: false });
  assert.match(await page.locator("main").textContent(), /Rulebook tried \d+ cases/);
  assert.ok(await page.getByRole("cell", { name: "Chet answers correctly" }).first().isVisible());
});
