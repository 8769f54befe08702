// What `init` writes, used as it says.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { binary, modules, project, tests } from "./project.js";

const FEATURE = "Feature: Lending\n  Scenario: A loan\n    Then a slip is printed\n";

const SUITES = {
  "cucumber-js": {
    "package.json": '{"devDependencies": {"@cucumber/cucumber": "12"}}',
    "features/steps.mjs": `import { Then } from "@cucumber/cucumber";
      Then("a slip is printed", function () { this.attach("Due in 21 days, " + new Date().toISOString()); });`,
  },
  behave: {
    "features/steps/all.py": `import datetime
from behave import then
@then("a slip is printed")
def _(context):
    context.attach("text/plain", f"Due in 21 days, {datetime.datetime.now()}".encode())
`,
  },
};

for (const [name, files] of Object.entries(SUITES)) {
  test(`a ${name} suite gets from init to a failing gate`, (context) => {
    const { folder, run, read, write } = project(context, { ...files, "features/lending.feature": FEATURE });
    symlinkSync(modules, join(folder, "node_modules"));
    const command = run(0, binary, "init").match(/Next:\n {2}(.*)/)[1];
    assert.ok(read(".github/workflows/rulebook.yml").includes(command));
    const gate = (status, word) => {
      run(0, "sh", "-c", `PATH="$0:$PATH"; ${command}`, join(tests, "../target/python/bin"));
      return run(status, binary, word);
    };
    gate(0, "approve");
    gate(0, "check");
    Object.entries(files).forEach(([path, text]) => write(path, text.replace("21", "14")));
    assert.match(gate(1, "check"), /14[^]*21/);
  });
}

test("every workflow that init writes passes actionlint", (context) => {
  for (const files of [
    {},
    SUITES["cucumber-js"],
    { ...SUITES.behave, "uv.lock": "" },
    { "package.json": '"playwright-bdd"', "pnpm-lock.yaml": "" },
    { "requirements.txt": "pytest-bdd" },
    { "pom.xml": "" },
    { "build.gradle": "" },
    { "Cargo.toml": "" },
  ]) {
    const { run } = project(context, files);
    run(0, binary, "init");
    run(0, "actionlint", ".github/workflows/rulebook.yml");
  }
});
