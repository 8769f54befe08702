import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Project } from "./project.js";
import { THREE_TURNS } from "./specs.js";

const [heading, scenario] = THREE_TURNS.split(/(?= {2}Scenario:)/);
const THREE_SCENARIOS = heading + ["first", "second", "third"].map((nth) => scenario.replace("A game", `The ${nth} game`)).join("\n");

for (const args of [[], ["--single-file"]]) {
  test(`three scenarios of three turns take under 100,000 bytes: ${["build", ...args].join(" ")}`, (t) => {
    const project = new Project({ "games.feature": THREE_SCENARIOS }).run(["build", ...args]);
    const bytes = project.files().reduce((sum, path) => sum + statSync(join(project.html, path)).size, 0);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 100_000, `${bytes} bytes`);
  });
}
