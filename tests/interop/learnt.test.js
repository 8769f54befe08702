// `[explore]` with each real runner: a change that the example's scenarios miss, and the draft that shows it.
import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { binary, modules, project, tests } from "./project.js";

const EXAMPLES = [
  {
    name: "bike-hire",
    features: "features",
    source: "src/hire.js",
    change: ["this.credit += amount;", "this.credit += amount > 1200 ? amount + 7 : amount;"],
    told: /I top up \d+: my credit is \d+; was \d+/,
    install: ({ folder }) => symlinkSync(modules, join(folder, "node_modules")),
  },
  {
    name: "lending",
    features: "features",
    source: "lending.py",
    change: ["days_late * FINE_FOR_A_DAY)", "days_late * FINE_FOR_A_DAY) + (days_late > 70)"],
    told: /I owe \d+; was \d+/,
    install: ({ folder }) => symlinkSync(join(tests, "../target/python"), join(folder, ".venv")),
  },
  {
    name: "car-park",
    features: "src/test/resources/features",
    source: "src/main/java/carpark/CarPark.java",
    change: ["HOUR - 1) / HOUR;", "HOUR - 1) / HOUR + (minutes > 130 && minutes < 200 ? 1 : 0);"],
    told: /\d+; was \d+/,
    install: ({ write }) => write(".mvn/jvm.config", "-XX:TieredStopAtLevel=1"),
  },
];

const isOwnFile = (path) => !/\/(target|node_modules|rules|\.venv)$/.test(path);

for (const example of EXAMPLES) {
  test(`exploring ${example.name} catches what its scenarios miss`, (context) => {
    const made = project(context);
    const { folder, run, read, write } = made;
    cpSync(join(tests, "../examples", example.name), folder, { recursive: true, filter: isOwnFile });
    example.install(made);
    const settings = `${read("rulebook.toml").replace(/^hints.*\n/m, "")}tags = "not @exploration"\n`;
    write("rulebook.toml", `${settings}workers = 2\n[explore]\nwalks = 25\nmoves = 4\n`);
    write("plain.toml", settings);
    run(0, binary, "approve");

    const source = read(example.source);
    assert.ok(source.includes(example.change[0]));
    write(example.source, source.replace(...example.change));
    const output = run(1, binary, "check");
    assert.match(output, example.told);
    assert.match(output, /^(\d+) scenarios: \1 passed/m);

    const drafts = "target/rulebook/drafts";
    const [draft] = readdirSync(join(folder, drafts));
    write(`${example.features}/draft.feature`, read(`${drafts}/${draft}`));
    rmSync(join(folder, drafts), { recursive: true });
    run(0, binary, "build", "--config", "plain.toml");
    write(example.source, source);
    assert.match(run(1, binary, "build", "--config", "plain.toml"), /draft\.feature/);
  });
}
