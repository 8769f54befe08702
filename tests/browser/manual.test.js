// Follows the manual's way in for a product owner, click by click.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, search } from "./browser.js";
import { button, confirm, openEditor, save, scenario, verdict } from "./editing.js";
import { Project } from "./project.js";
import { serveProject } from "./serving.js";

const manual = readFileSync(new URL("../../docs/for-owners.md", import.meta.url), "utf8");
const [printed, guess, objection] = [...manual.matchAll(/^```(?:text|gherkin)\n(.*?)^```$/gms)].map(([, text]) => text);

test("the product owner's way in goes as it says", async (t) => {
  const project = new Project().run(["init"]);
  const { address, output, stop } = await serveProject(t, project);
  assert.ok(output().includes(printed.trim().replace("http://127.0.0.1:7878/", address)), output());

  const page = await open(t, address);
  const hits = await search(page, "how do I earn a coin?");
  assert.match(await hits.first().textContent(), /correct answer earns a gold coin/);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "The first turn" }).first().click();

  await openEditor(page, "Add a scenario");
  await button(page, "Chet rolls a 3").click();
  await page.getByLabel("Chet is on place 3", { exact: true }).check();
  await verdict(page, "It passes.");
  await save(page);
  await page.locator("article.passed:target").waitFor();

  const text = await openEditor(page, "Try a variation", page.locator("article:target"));
  await text.fill(guess);
  for (const line of objection.trim().split("\n")) await page.locator(".editor").getByText(line).first().waitFor();
  await button(page, "Save as pending").click();
  await confirm(page, "Yes, save as pending");
  await scenario(page, "The board has no end").getByText("pending").first().waitFor();

  await stop();
  project.run(["approve"]).run(["check"]);
});
