// Nothing is cut off or too small to read, on a phone or on paper.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { clippedTexts, smallTexts } from "./measure.js";
import { Project, shippedBooks } from "./project.js";
import { CROWD, SHOP, TROUBLED_BOOK } from "./specs.js";

const PHONE = { width: 360, height: 740 };
/** The width of A4, less a centimetre on each side. */
const PAPER = { width: 718, height: 1047 };

const SITES = {
  "the shipped books": shippedBooks(),
  "a failing run": new Project({ ...TROUBLED_BOOK, "crowd.feature": CROWD }).run(["build"], 1),
  "a suite with no boards": new Project(SHOP).run(["build", "--no-run"]),
};

for (const [name, project] of Object.entries(SITES)) {
  test(`every page of ${name} fits a phone and A4`, async (t) => {
    const page = await open(t, project.url());
    const faults = [];
    for (const path of project.files().filter((path) => path.endsWith(".html"))) {
      await page.setViewportSize(PHONE);
      await page.emulateMedia({ media: "screen" });
      await page.goto(project.url(path));
      await page.locator("details").evaluateAll((all) => all.slice(0, 6).forEach((details) => (details.open = true)));
      const onPhone = [...(await page.evaluate(clippedTexts)), ...(await page.evaluate(smallTexts, 11))];
      await page.setViewportSize(PAPER);
      await page.emulateMedia({ media: "print" });
      const onPaper = await page.evaluate(clippedTexts);
      faults.push(...onPhone.slice(0, 3).map((it) => `${path}, phone: ${it}`), ...onPaper.slice(0, 3).map((it) => `${path}, A4: ${it}`));
    }
    assert.deepEqual(faults, []);
  });
}

test("the measures see a text that is cut, and one that is small", async (t) => {
  const page = await open(t, SITES["a failing run"].url("crowd.html"), { viewport: PHONE });
  await page.addStyleTag({ content: "h1 { white-space: nowrap; font-size: 200px } figure svg { max-width: 100px }" });
  assert.deepEqual(await page.evaluate(clippedTexts), ["A crowd"]);
  assert.ok((await page.evaluate(smallTexts, 11)).some((text) => text.endsWith("Place 0")));
});

test("a phone has the book's menu at the top", async (t) => {
  const page = await open(t, SITES["the shipped books"].url("trivia/26-winning.html"), { viewport: PHONE });
  const menu = page.getByRole("button", { name: "Menu" });
  assert.ok((await menu.boundingBox()).y < PHONE.height / 3);
  await menu.click();
  await page.getByLabel("This book").getByRole("link", { name: "Gold coins" }).click();
  await page.waitForURL(/17-gold-coins/);
});
