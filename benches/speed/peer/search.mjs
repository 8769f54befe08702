// Usage: node search.mjs URL
// Times the site's search in Chromium, from a key to the hits.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const QUERIES = ["who is in the penatly box after two turns?", "number 4711", "Bertha rolls a three", "wrong answer", "c"];

const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
const page = await browser.newPage();
await page.goto(process.argv[2]);
const times = [];
for (const query of ["file", ...QUERIES]) {
  const time = await page.getByRole("searchbox").evaluate(async (/** @type {HTMLInputElement} */ input, query) => {
    const list = /** @type {Element} */ (document.querySelector(".results ol"));
    const shown = new Promise((done) => new MutationObserver(done).observe(list, { childList: true }));
    const start = performance.now();
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await shown;
    list.getBoundingClientRect();
    return performance.now() - start;
  }, query);
  times.push(Math.round(time));
}
console.log(`loading the index takes ${times[0]} ms, once; then the slowest of ${QUERIES.length} queries takes ${Math.max(...times.slice(1))} ms`);
await browser.close();
