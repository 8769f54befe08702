import assert from "node:assert/strict";
import { once } from "node:events";
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { open, search } from "./browser.js";
import { serve } from "./serving.js";
import { THREE_TURNS } from "./specs.js";

const titled = (title) => THREE_TURNS.replace("Three turns", title);
const heading = (page, name) => page.getByRole("heading", { name, level: 1 }).waitFor();

/** Sends the path as it is written, which `fetch` would tidy first. */
async function request(address, path, headers = {}) {
  const [response] = await once(get(address, { path, headers, agent: false }), "response");
  return { status: response.statusCode, body: await text(response) };
}

test("a save reloads the page where it stands, even after a broken spec in between", async (t) => {
  const { project, address } = await serve(t);
  const page = await open(t, address + "game.html");
  await page.evaluate(() => scrollTo(0, 500));
  project.write("game.feature", titled("Saved once"));
  await heading(page, "Saved once");
  await page.waitForFunction(() => scrollY === 500);

  project.write("game.feature", THREE_TURNS + "      | stray | row |\n      | short |\n");
  await page.getByText(/game\.feature:13/).waitFor();
  project.write("game.feature", titled("Mended"));
  await heading(page, "Mended");
  await page.waitForFunction(() => scrollY === 500);
});

test("it follows saves by rename, time after time", async (t) => {
  const { project, address } = await serve(t);
  const page = await open(t, address + "game.html");
  for (const title of ["First rename", "Second rename"]) {
    project.write("game.feature~", titled(title));
    renameSync(project.spec("game.feature~"), project.spec("game.feature"));
    await heading(page, title);
  }
});

test("a file in a new folder gets a page and is found, and a deleted one goes", async (t) => {
  const { project, address } = await serve(t);
  const page = await open(t, address + "new/extra.html");
  await heading(page, "There is no such page");
  project.write("new/extra.feature", titled("Newcomer"));
  await heading(page, "Newcomer");
  assert.match((await request(address, "/_rulebook/search.js")).body, /Newcomer/);
  project.write("new/extra.feature", titled("Edited"));
  await heading(page, "Edited");

  rmSync(project.spec("new"), { recursive: true });
  await heading(page, "There is no such page");
  assert.doesNotMatch((await request(address, "/_rulebook/search.js")).body, /Edited/);
});

test("when its port is busy it serves the whole site on another", async (t) => {
  const occupant = createServer().listen(0, "127.0.0.1");
  await once(occupant, "listening");
  t.after(() => occupant.close());
  const { address } = await serve(t, undefined, occupant.address().port);
  assert.notEqual(Number(new URL(address).port), occupant.address().port);
  const page = await open(t, address);
  assert.match(await (await search(page, "three turns")).first().textContent(), /^Three turns/);
});

test("it serves nothing outside the site's folder", async (t) => {
  const { project, address } = await serve(t);
  const outside = join(project.html, "../private.txt");
  writeFileSync(outside, "not for the web");
  symlinkSync(outside, join(project.html, "link.txt"));
  assert.equal((await request(address, "/game.html")).status, 200);
  for (const path of ["/../private.txt", "/%2e%2e/private.txt", "/..%2fprivate.txt", "/..%5cprivate.txt", `/${outside}`, "/link.txt"]) {
    const { status, body } = await request(address, path);
    assert.deepEqual([status, body.includes("not for the web")], [404, false], path);
  }
});

test("it refuses a foreign Host header", async (t) => {
  const { address } = await serve(t);
  const { port } = new URL(address);
  assert.equal((await request(address, "/", { host: `localhost:${port}` })).status, 200);
  for (const host of ["example.com", `localhost.example.com:${port}`, `127.0.0.1.example.com:${port}`]) {
    for (const path of ["/", "/_rulebook/builds"]) {
      assert.equal((await request(address, path, { host })).status, 403, host + path);
    }
  }
});

test("a save keeps the replay's turn and speed", async (t) => {
  const { project, address } = await serve(t);
  const page = await open(t, address + "game.html?view=animated");
  await page.getByRole("slider").fill("4");
  await page.getByLabel("Speed").selectOption("2");
  project.write("game.feature", titled("Saved"));
  await heading(page, "Saved");
  assert.deepEqual([await page.getByRole("slider").inputValue(), await page.getByLabel("Speed").inputValue()], ["4", "2"]);
});
