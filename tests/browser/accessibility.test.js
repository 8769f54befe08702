import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, search, seriousFindings } from "./browser.js";
import { Project, SHIPPED_SPECS } from "./project.js";
import { CROWD, EXPLORATION, THREE_TURNS, TROUBLED_BOOK } from "./specs.js";

const project = new Project({ "turns.feature": THREE_TURNS }).run(["approve"]);
const changed = { ...TROUBLED_BOOK, "crowd.feature": CROWD, "explored/cases.feature": EXPLORATION, "turns.feature": THREE_TURNS.replace("| 4 ", "| 5 ") };
Object.entries(changed).forEach(([path, text]) => project.write(path, text));
for (const path of ["classic", "planet/06-developing.feature"]) {
  cpSync(join(SHIPPED_SPECS, path), project.spec(path), { recursive: true });
}
project.run(["check"], 1);
const past = new Project({ "turns.feature": THREE_TURNS }).run(["approve"]).commit("Begin");
for (const roll of ["5", "6"]) {
  past.write("turns.feature", THREE_TURNS.replace("| 4 ", `| ${roll} `));
  past.run(["approve"]).commit(`Roll a ${roll}`);
}
past.run(["build", "--history"]);
const logged = new Project({ "turns.feature": THREE_TURNS, "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"/>` });
logged.settings(`runs = "runs.jsonl"\n[site]\nlogo = "features/logo.svg"`).run(["build"]);
Object.entries(TROUBLED_BOOK).forEach(([path, text]) => logged.write(path, text));
logged.run(["build", "--about", `job=https://ci.example/${"long".repeat(30)}`], 1);
const broken = new Project({ "a.feature": "Scenario: No feature" }).run(["build"], 2);

const PAGES = {
  home: project.url(),
  "search results": project.url(),
  book: project.url("classic/index.html"),
  "failing book": project.url("game/index.html"),
  "failing feature": project.url("game/moves.html"),
  "animated feature": project.url("game/moves.html?view=animated"),
  crowd: project.url("crowd.html"),
  "every case": project.url("explored/index~cases.html"),
  coverage: project.url("_rulebook/coverage.html"),
  transcripts: project.url("planet/06-developing.html"),
  steps: project.url("_rulebook/steps.html"),
  review: project.url("../review.html"),
  history: past.url("_rulebook/history.html"),
  trends: logged.url("_rulebook/trends.html"),
  "last results": logged.url("game/moves.html"),
  "logo and lines about the run": logged.url(),
  "broken run": broken.url(),
};

for (const [kind, url] of Object.entries(PAGES)) {
  test(`${kind}: no serious finding, light and wide or dark and narrow, and no sideways scroll`, async (t) => {
    const page = await open(t, url);
    await page.locator("details").evaluateAll((all) => all.slice(0, 8).forEach((details) => (details.open = true)));
    if (kind === "search results") await search(page, "wrong");
    for (const [colorScheme, width] of [["light", 1440], ["dark", 360]]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      assert.deepEqual(await seriousFindings(page), [], colorScheme);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  });
}

test("a screen reader is told what every board shows, even far below the window", async (t) => {
  const page = await open(t, project.url("classic/4-a-whole-game.html"));
  const devTools = await page.context().newCDPSession(page);
  const { nodes } = await devTools.send("Accessibility.getFullAXTree");
  const described = nodes.filter(({ role, name }) => role?.value === "image" && /Chet.* on place \d/.test(name?.value));
  assert.equal(described.length, 19 * 3);
});
