// Holds the cucumber-js worker to the compatibility kit, whose step definitions are in TypeScript.
import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import typescript from "typescript";

import { modules, project } from "./project.js";
import { CUCUMBER_JS, worker } from "./workers/suites.js";

const KIT = join(modules, "@cucumber/compatibility-kit/features");
/** These need what cucumber-js 12 lacks, or are about a whole run and not about its steps. */
const LEFT_OUT = /exception$|^retry|^global-hooks-|^data-tables-doc-strings$|^empty$/;
const KEYWORDS = { Context: "Given", Action: "When", Outcome: "Then" };

/** The kit is written for a runner that names one function otherwise, and lets a step ignore its argument. */
function asJavaScript(source) {
  const forCucumberJs = source
    .replace("fake-cucumber", "cucumber")
    .replaceAll(/\bParameterType\b/g, "defineParameterType")
    .replaceAll("{string}', () =>", "{string}', (_text) =>");
  return typescript.transpileModule(forCucumberJs, { compilerOptions: { module: "esnext", target: "es2022" } }).outputText;
}

function asSent({ type, text, argument = {} }) {
  const table = argument.dataTable?.rows.map((row) => row.cells.map((cell) => cell.value));
  return { keyword: KEYWORDS[type] ?? "*", text, table, docString: argument.docString };
}

/** For each scenario, how it first fails to pass, and what it attaches. */
function expectedOf(envelopes) {
  const all = (kind) => envelopes.flatMap((envelope) => envelope[kind] ?? []);
  return all("testCaseStarted").map(({ id, testCaseId }) => {
    const { pickleId } = all("testCase").find((testCase) => testCase.id === testCaseId);
    const ofThisCase = (kind) => all(kind).filter((message) => message.testCaseStartedId === id);
    const statuses = ofThisCase("testStepFinished").map(({ testStepResult }) => testStepResult.status.toLowerCase());
    return {
      pickle: all("pickle").find((pickle) => pickle.id === pickleId),
      status: firstNotPassed(statuses),
      attached: ofThisCase("attachment").map(({ mediaType, body }) => [mediaType, body]),
    };
  });
}

const firstNotPassed = (statuses) => statuses.find((status) => status !== "passed") ?? "passed";

for (const name of readdirSync(KIT).filter((name) => !LEFT_OUT.test(name))) {
  test(`the cucumber-js worker plays the kit's ${name}`, { timeout: 120_000 }, async (context) => {
    const made = project(context);
    CUCUMBER_JS.install(made);
    cpSync(join(KIT, name), join(made.folder, "features"), { recursive: true });
    for (const file of readdirSync(join(KIT, name)).filter((file) => file.endsWith(".ts"))) {
      made.write("features/steps.mjs", asJavaScript(made.read(`features/${file}`)));
    }
    const lines = readFileSync(join(KIT, name, `${name}.ndjson`), "utf8").trim().split("\n");
    const scenarios = expectedOf(lines.map((line) => JSON.parse(line)));
    assert.ok(scenarios.length > 0);

    const { ask, open, play, close } = await worker(context, made.folder, CUCUMBER_JS.workerCommand());
    await ask({ do: "start" });
    for (const { pickle, status, attached } of scenarios) {
      const answers = [await open(pickle.name, pickle.tags.map((tag) => tag.name))];
      if (answers[0].status === "passed") answers.push(...(await play(pickle.steps.map(asSent))));
      answers.push(await close());
      assert.equal(firstNotPassed(answers.map((answer) => answer.status)), status, `${pickle.name}: ${JSON.stringify(answers)}`);
      assert.deepEqual(answers.flatMap(({ attachments = [] }) => attachments.map(({ mediaType, body }) => [mediaType, body])), attached);
    }
  });
}
