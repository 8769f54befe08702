import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inView, open, search } from "./browser.js";
import { Project } from "./project.js";
import { THREE_TURNS, TROUBLED_BOOK } from "./specs.js";

const project = new Project({
  ...TROUBLED_BOOK,
  "other/README.md": "# Another book\n\n![A square](square.svg)\n",
  "other/square.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"/>`,
  "other/turns.feature": THREE_TURNS,
}).run(["build", "--single-file"], 1);
const attachment = join(new Project().root, "attachment.html");
copyFileSync(join(project.html, "index.html"), attachment);
const ATTACHMENT = pathToFileURL(attachment).href;

const headings = (page) => page.locator("h1:visible").allTextContents();

test("the site is one file", () => assert.deepEqual(project.files(), ["index.html"]));

test("moved and renamed, it still searches and replays", async (t) => {
  const page = await open(t, ATTACHMENT);
  await (await search(page, "three turns")).first().click();
  await page.getByRole("button", { name: "With animation" }).click();
  assert.deepEqual(await headings(page), ["Three turns"]);
  assert.match(await page.title(), /^Three turns/);
  await page.getByRole("slider").fill("4");
  assert.match(await page.locator(".screen").textContent(), /Pat rolls a 3/);

  const other = await open(t, await page.getByRole("link", { name: "Turn 2" }).evaluate((link) => link.href));
  await inView(other.locator(".screen"));
  assert.match(await other.locator(".screen").textContent(), /Pat starts the turn/);
});

test("a large image that it holds once shows wherever it is used", async (t) => {
  const image = `<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12">${" ".repeat(200_000)}</svg>`;
  const twice = new Project({ "README.md": "# A\n\n![A](i.svg) ![A](i.svg)\n", "i.svg": image, "turns.feature": THREE_TURNS });
  const page = await open(t, twice.run(["build", "--single-file"]).url());
  await page.waitForFunction(() => [...document.images].map((each) => each.naturalWidth).join() === "12,12");
});

test("with no script it shows one page at a time, images included, and Back works", async (t) => {
  const page = await open(t, ATTACHMENT, { javaScriptEnabled: false });
  assert.deepEqual(await headings(page), ["Rules"]);
  await page.getByRole("link", { name: "Another book" }).click();
  assert.deepEqual(await headings(page), ["Another book"]);
  assert.equal((await page.getByAltText("A square").boundingBox()).width, 12);
  await page.goBack();
  await page.getByRole("link", { name: "A wrong table" }).click();
  assert.deepEqual(await headings(page), ["Moves"]);
});
