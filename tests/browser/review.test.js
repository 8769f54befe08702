// The review page on a phone.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./browser.js";
import { Project } from "./project.js";

const HEADER = ["Item", "Booked", "Quantity", "Net", "Discount", "Gross"];

/**
 * Has the project hold the results of one scenario that shows these tables.
 * @param {Project} project
 * @param {string[][][]} tables
 */
function showing(project, tables) {
  const embeddings = tables.map((rows) => ({
    mime_type: "application/vnd.rulebook.frame+json",
    data: Buffer.from(JSON.stringify({ version: 1, figure: { type: "table", rows } })).toString("base64"),
  }));
  const steps = [{ keyword: "Then ", name: "it is billed", line: 3, result: { status: "passed" }, embeddings }];
  const elements = [{ type: "scenario", keyword: "Scenario", name: "A year", line: 2, steps }];
  writeFileSync(join(project.root, "run.json"), JSON.stringify([{ uri: "features/a.feature", keyword: "Feature", elements }]));
  return project;
}

/** @param {string} gross */
function invoice(gross) {
  const row = ["Fountain pens", "2026-03-04", "12,000", "1 234 567,89", "-10,250.00", gross];
  return [[HEADER, row], [["What was billed", "Amount"], ["Fountain pens of every colour, with ink", gross]]];
}

test("no number in a table is broken across lines, or out of sight", async (t) => {
  const project = new Project({ "a.feature": "Feature: Bills\nScenario: A year\nThen it is billed\n" });
  project.settings("results = ['run.json']");
  showing(project, invoice("1,481,481.47")).run(["approve"]);
  showing(project, invoice("2,962,962.94")).run(["check"], 1);

  const page = await open(t, project.url("../review.html"), { viewport: { width: 360, height: 740 } });
  const numbers = await page.locator("td").evaluateAll((cells) =>
    cells.flatMap((cell) => {
      const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      const found = [];
      while (walker.nextNode()) {
        const range = document.createRange();
        range.selectNode(walker.currentNode);
        const isWhole = range.getClientRects().length === 1 && range.getBoundingClientRect().right <= innerWidth;
        if (/\d/.test(range.toString())) found.push({ text: range.toString(), isWhole });
      }
      return found;
    }),
  );
  assert.equal(numbers.length, 8);
  assert.deepEqual(numbers.filter(({ isWhole }) => !isWhole), []);
});
