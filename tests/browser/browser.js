// One Chromium for each test file, and pages that fail their test on a script error or a request to the network.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { onPath, PATIENCE } from "./project.js";

const executablePath = onPath("chromium", "chromium-browser", "google-chrome");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** Opens `url` in a fresh profile that lasts as long as the test `t`. */
export async function open(t, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  const { origin } = new URL(url);
  await context.route(
    (wanted) => wanted.protocol !== "file:" && wanted.origin !== origin,
    (route) => {
      faults.push(`a request for ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until all of an element is in the window, and none of it is under the header. */
export async function inView(locator) {
  await locator.page().waitForFunction((element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top >= document.querySelector("header").getBoundingClientRect().bottom && bottom <= innerHeight;
  }, await locator.elementHandle());
}

/** Types a query, and returns the links found. */
export async function search(page, query) {
  await page.getByRole("searchbox").fill(query);
  await page.locator(".results").waitFor();
  return page.locator(".results a");
}

/** What axe finds wrong with the page as it stands. */
export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => self.axe.run({ resultTypes: ["violations"] }));
  assert.ok(passes.some((rule) => rule.id === "color-contrast"), "axe could not judge the colours");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
