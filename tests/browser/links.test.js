import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { inView, open, search } from "./browser.js";
import { Project, shippedBooks } from "./project.js";
import { THREE_TURNS, TROUBLED_BOOK } from "./specs.js";

const AWKWARD = { ...TROUBLED_BOOK, "deep er/50% #1/ходы?.feature": THREE_TURNS };
const books = shippedBooks();

/** Every address in the site's pages and in its search index leads to a file of the site, and to one element there. */
async function checkLinks(t, project) {
  const page = await open(t, project.url());
  const ids = new Map();
  await search(page, "a");
  const links = await page.evaluate(() => self.rulebookIndex.entries.map((entry) => new URL(entry[2], location).href));
  for (const path of project.files().filter((path) => path.endsWith(".html"))) {
    const url = project.url(path.split("/").map(encodeURIComponent).join("/"));
    const found = await page.evaluate(([html, url]) => {
      const parsed = new DOMParser().parseFromString(html, "text/html");
      const values = (name) => Array.from(parsed.querySelectorAll(`[${name}]`), (element) => element.getAttribute(name));
      return { ids: values("id"), links: [...values("href"), ...values("src")].map((link) => new URL(link, url).href) };
    }, [readFileSync(join(project.html, path), "utf8"), url]);
    ids.set(decodeURIComponent(url), new Set(found.ids));
    assert.equal(new Set(found.ids).size, found.ids.length, `${path} repeats an id`);
    links.push(...found.links.filter((link) => !link.startsWith("data:")));
  }
  const isBroken = (link) => {
    const [file, anchor] = link.split("#").map(decodeURIComponent);
    return !link.startsWith(project.url("")) || !existsSync(new URL(link)) || (anchor && !ids.get(file).has(anchor));
  };
  assert.ok(links.length > 50);
  assert.deepEqual([...new Set(links)].filter(isBroken), []);
}

test("the shipped books have no broken link or anchor", (t) => checkLinks(t, books));
test("nor have failures and awkward file names", (t) => checkLinks(t, new Project(AWKWARD).run(["build"], 1)));
test("nor has a history of many releases", (t) => {
  const project = new Project({ "README.md": "# A book\n\n| Story | Rule |\n|---|---|\n| 1 | Moves. |\n" });
  for (let release = 0; release < 22; release++) {
    project.write("turns.feature", `@story-1\n${THREE_TURNS.replace("| 4 ", `| ${2 + (release % 3)} `)}`);
    project.run(["approve"]).commit("A change");
  }
  return checkLinks(t, project.run(["build", "--history"]));
});
test("nor has the single file", (t) => checkLinks(t, shippedBooks("--single-file")));

test("with no script, a reader goes from the home page to every board of a rule", async (t) => {
  const page = await open(t, books.url(), { javaScriptEnabled: false });
  const follow = async (link, url) => Promise.all([page.waitForURL(url), link.click()]);
  await follow(page.getByRole("link", { name: "Trivia: the classic rules" }), /classic\/index/);
  await follow(page.getByRole("link", { name: "Chet wins on turn 19" }), /whole-game/);
  assert.equal(await page.getByRole("heading", { name: /^Turn \d+$/ }).count(), 19);
  assert.equal(await page.getByRole("img", { name: /Chet.* on place \d+; .*Pat.*; .*Sue/ }).count(), 19 * 3);
  assert.equal(await page.locator("button:visible, input:visible").count(), 0);
  await follow(page.locator("[rel=prev]"), /jail/);
  await follow(page.locator("[rel=next]"), /whole-game/);
  await follow(page.getByLabel("Breadcrumbs").getByRole("link", { name: "Home" }), books.url());
});

test("the site works under a sub-path", async (t) => {
  const project = new Project(AWKWARD).run(["build"], 1);
  const missed = [];
  const server = createServer(async ({ url }, response) => {
    const path = decodeURIComponent(url).match(/^\/team\/rules\/(.+)/)?.[1];
    const bytes = path && (await readFile(join(project.html, path)).catch(() => undefined));
    if (!bytes) missed.push(url);
    const type = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[extname(url)];
    response.writeHead(bytes ? 200 : 404, { "content-type": type ?? "text/plain" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  const page = await open(t, `http://127.0.0.1:${server.address().port}/team/rules/game/moves.html`);
  await (await search(page, "a game")).filter({ has: page.getByText("A game", { exact: true }) }).first().click();
  await page.getByRole("heading", { name: "Three turns" }).waitFor();
  await page.getByRole("button", { name: "With animation" }).click();
  await inView(page.locator(".controls"));
  assert.deepEqual(missed, []);
});
