// A feature's text has its own language and direction, wherever the site shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, search } from "./browser.js";
import { Project } from "./project.js";
import { serve } from "./serving.js";

const SPECS = {
  "README.md": "# Club\n\n| Story | Rule |\n|---|---|\n| 1 | Members roll. |\n",
  "hebrew.feature": `# language: he
תכונה: ספרייה
  ספרייה משאילה ספרים.

  כלל: ספרייה סגורה בשבת

    @story-1
    תרחיש: ספרייה פתוחה
      בהינתן a trivia game with ספרייה and Pat
      כאשר ספרייה rolls a 4

    @pending
    תרחיש: ספרייה עתידית
      בהינתן ספרייה חדשה:
        | ספרייה | שעה |
        | ראשית  | 9   |
`,
  "malay.feature": "# language: bm\nFungsi: Perpustakaan\n  @pending\n  Senario: Perpustakaan dibuka\n    Diberi Perpustakaan baharu\n",
  "plain.feature": "Feature: Cellar\n  Scenario: Cellar games\n    Given a trivia game with Cellar and Pat\n",
};

/** Each language and direction in which the page shows this word. A caption is the step code's, in any language. */
function marksOf(page, word) {
  return page.evaluate((word) => {
    const marks = new Set();
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const element = walker.currentNode.parentElement;
      if (!walker.currentNode.data.includes(word) || element.closest("script, svg, figure")) continue;
      marks.add(`${element.closest("[lang]").lang} ${getComputedStyle(element).direction}`);
    }
    return [...marks];
  }, word);
}

const SITES = {
  "from disk": async () => new Project(SPECS).run(["build"]).url(""),
  served: async (t) => (await serve(t, SPECS)).address,
};

for (const [kind, start] of Object.entries(SITES)) {
  test(`titles, prose, steps and hits are marked, and the site's own words stay English: ${kind}`, async (t) => {
    const root = await start(t);
    const page = await open(t, root + "index.html");
    for (const path of ["index.html", "_rulebook/coverage.html", "plain.html", "hebrew.html"]) {
      await page.goto(root + path);
      await search(page, "ספרייה");
      assert.deepEqual(await marksOf(page, "ספרייה"), ["he rtl"], path);
    }
    assert.deepEqual(await marksOf(page, "Perpustakaan"), ["ms ltr"]);
    for (const word of ["Cellar", "passed", "Not built yet", "Gherkin"]) {
      assert.deepEqual(await marksOf(page, word), ["en ltr"], word);
    }

    const step = page.locator(".step").first();
    const [line, keyword] = [await step.boundingBox(), await step.locator("b").boundingBox()];
    assert.ok(keyword.x > line.x + line.width / 2, "the step starts on the right");
    assert.equal(await page.locator(".board svg").first().evaluate((board) => getComputedStyle(board).direction), "ltr");
  });
}

test("the editor writes in the feature's language", async (t) => {
  const page = await open(t, (await serve(t, SPECS)).address + "hebrew.html");
  await page.getByRole("button", { name: "Try a variation" }).first().click();
  await page.locator(".pictures .step[lang=he][dir=rtl]").first().waitFor();
  assert.deepEqual(await page.getByRole("textbox", { name: "Scenario" }).evaluate((area) => [area.lang, area.dir]), ["he", "rtl"]);
});
