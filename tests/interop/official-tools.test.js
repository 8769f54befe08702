// Rulebook's messages against the official Cucumber tools, in both directions.
import assert from "node:assert/strict";
import { createWriteStream, existsSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { CucumberHtmlStream } from "@cucumber/html-formatter";
import Ajv from "ajv/dist/2020.js";
import { chromium } from "playwright-core";

import { binary, modules, project, tests } from "./project.js";

test("our stream fits the official schema, and the official report shows it", async (context) => {
  const { folder, run, read } = project(context, {
    "features/all.feature": readFileSync(join(tests, "fixtures/pages-1/features/turn.feature")),
    "features/bad.feature": "Feature: Bad\nScenario: Fails\nGiven a classic trivia game with Al\nThen Al is on place 3\nScenario: Lost\n* nonsense\n",
  });
  run(1, binary, "build", "--emit-messages", "run.ndjson");
  const envelopes = read("run.ndjson").trim().split("\n").map((line) => JSON.parse(line));
  const schema = JSON.parse(readFileSync(join(modules, "@cucumber/messages/messages.schema.json"), "utf8"));
  const fits = new Ajv({ strict: false }).compile(schema);
  assert.ok(!fits({ pickle: {} }), "the schema can refuse");
  envelopes.forEach((envelope) => assert.ok(fits(envelope), JSON.stringify([fits.errors, envelope])));

  await pipeline(Readable.from(envelopes), new CucumberHtmlStream(), createWriteStream(join(folder, "report.html")));
  const executablePath = process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(folder, "report.html")).href);
  for (const words of ["(3 / 6) passed", "A doc string, with", "Download attachment", "Found: Al is on place 0."]) {
    await page.getByText(words).first().waitFor();
  }
});

test("the guide's cucumber-js steps draw frames, and pass the gate until behaviour changes", (context) => {
  const guide = readFileSync(join(tests, "../docs/messages.md"), "utf8");
  const [feature, steps] = ["gherkin", "js"].map((language) => guide.split("```" + language + "\n")[1].split("```")[0]);
  const { folder, write, run, read } = project(context, { "features/parcels.feature": feature, "features/steps.mjs": steps });
  symlinkSync(modules, join(folder, "node_modules"));
  const cucumber = (...more) => run(0, "node", "node_modules/@cucumber/cucumber/bin/cucumber.js", "--format", "message:run.ndjson", ...more);

  cucumber();
  run(0, binary, "approve", "--messages", "run.ndjson");
  assert.match(read("docs/rules/parcels.md"), /the van<br>Parcel/);
  cucumber("--parallel", "2");
  run(0, binary, "check", "--messages", "run.ndjson");
  write("features/steps.mjs", steps.replace("cell: 1", "cell: 0"));
  cucumber();
  assert.match(run(1, binary, "check", "--messages", "run.ndjson"), /Parcel ends on the shelf; was the van\./);
  cucumber("--format", "json:legacy.json");
  assert.match(run(1, binary, "check", "--results", "legacy.json"), /Parcel ends on the shelf; was the van\./);
});

test("every run of the official compatibility kit gets its verdict", (context) => {
  const { run } = project(context);
  const kit = join(modules, "@cucumber/compatibility-kit/features");
  const samples = readdirSync(kit);
  assert.ok(samples.length > 40);
  for (const sample of samples) {
    const stream = join(kit, sample, `${sample}.ndjson`);
    // The kit lets a scenario with no steps pass, and Rulebook does not.
    const passes = readFileSync(stream, "utf8").includes('"success":true') && sample !== "empty";
    run(passes ? 0 : 1, binary, "build", "--messages", stream);
  }
});
