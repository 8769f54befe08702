// Each real runner, from `init` through `approve` and `check` to a changed rule and its review.
import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CUCUMBER_7, CUCUMBER_8, archetype, gradleBuild, inFolder, pom } from "./jvm.js";
import { binary, modules, project, tests } from "./project.js";

// Every suite leaves out @wip in its runner's own way, and has no step for it.
const FEATURE = `Feature: Lending
  Scenario: A loan at the café
    Then a slip is printed

  @wip
  Scenario: A renewal
    Then nobody has written this step
`;

const JS_STEPS = `import { Then } from "@cucumber/cucumber";
  Then("a slip is printed", function () { this.attach("Due in 21 days, " + new Date().toISOString()); });`;

const JS_PACKAGE = {
  "package.json": JSON.stringify({ scripts: { test: "cucumber-js --tags 'not @wip'" } }),
  "features/lending.feature": FEATURE,
  "features/steps.mjs": JS_STEPS,
};

const BEHAVE = {
  "behave.ini": "[behave]\ndefault_tags = -@wip\n",
  "tests/acceptance/lending.feature": FEATURE,
  "tests/acceptance/steps/all.py": `import datetime
from behave import then
@then("a slip is printed")
def _(context):
    context.attach("text/plain", f"Due in 21 days, {datetime.datetime.now()}".encode())
`,
};

// pytest-bdd attaches nothing, so only its Thens are gated.
const PYTEST_BDD = {
  "pyproject.toml": `[tool.pytest.ini_options]\naddopts = "-m 'not wip'"\nmarkers = ["wip"]\n`,
  "tests/features/lending.feature": FEATURE,
  "tests/test_lending.py": `from pytest_bdd import scenarios, then
scenarios("features")
@then("a slip is printed")
def _():
    assert "Due in 21 days".split()[2] == "21"
`,
};

const JVM_TESTS = {
  ...archetype(
    FEATURE,
    `private io.cucumber.java.Scenario scenario;
    @io.cucumber.java.Before public void note(io.cucumber.java.Scenario scenario) { this.scenario = scenario; }
    @io.cucumber.java.en.Then("a slip is printed")
    public void print() { scenario.attach("Due in 21 days, " + java.time.Instant.now(), "text/plain", "slip"); }`,
  ),
  "src/test/resources/junit-platform.properties": "cucumber.filter.tags=not @wip\n",
};

const GODOG = {
  "go.mod": "module library\n\ngo 1.21\n\nrequire github.com/cucumber/godog v0.16.0\n",
  "desk/features/lending.feature": FEATURE,
  "desk/lending_test.go": `package desk

import (
	"context"
	"flag"
	"testing"

	"github.com/cucumber/godog"
)

var options = godog.Options{Tags: "~@wip"}

func init() { godog.BindFlags("godog.", flag.CommandLine, &options) }

func printSlip(ctx context.Context) context.Context {
	return godog.Attach(ctx, godog.Attachment{Body: []byte("Due in 21 days"), MediaType: "text/plain"})
}

func TestFeatures(t *testing.T) {
	steps := func(scenario *godog.ScenarioContext) { scenario.Step("^a slip is printed$", printSlip) }
	if (godog.TestSuite{ScenarioInitializer: steps, Options: &options}).Run() != 0 {
		t.Fail()
	}
}
`,
};

const SUITES = {
  "cucumber-js with a script and a profile": {
    files: {
      "package.json": JSON.stringify({ scripts: { "bdd:watch": "cucumber-js", bdd: "cucumber-js -p desk" } }),
      "cucumber.cjs": `const common = { import: ["support/*.mjs"] };
        module.exports = {
          default: { tags: "@smoke" },
          desk: { ...common, paths: ["specs/**/*.feature"], tags: "not @wip" },
        };`,
      "specs/lending.feature": FEATURE,
      "support/steps.mjs": JS_STEPS,
      "fixtures/unplayed.feature": FEATURE,
    },
    pages: ["lending.md"],
  },
  "cucumber-js in two packages of a monorepo": {
    files: {
      "package.json": JSON.stringify({ workspaces: ["apps/*"], devDependencies: { "@cucumber/cucumber": "12" } }),
      ...inFolder("apps/desk", JS_PACKAGE),
      ...inFolder("apps/van", JS_PACKAGE),
    },
    pages: ["desk/features/lending.md", "van/features/lending.md"],
  },
  behave: { files: BEHAVE, pages: ["lending.md"] },
  "behave in two services": {
    files: { ...inFolder("desk", BEHAVE), ...inFolder("van", BEHAVE) },
    pages: ["desk/tests/acceptance/lending.md", "van/tests/acceptance/lending.md"],
  },
  "pytest-bdd": { files: PYTEST_BDD, pages: ["lending.md"], failsAThen: true },
  "Cucumber-JVM 7 under Maven": { files: { "pom.xml": pom(CUCUMBER_7), ...JVM_TESTS }, pages: ["library/rules.md"] },
  // It has no Jackson, without which Cucumber 8 cannot write messages itself.
  "Cucumber-JVM 8 under Maven": { files: { "pom.xml": pom(CUCUMBER_8), ...JVM_TESTS }, pages: ["library/rules.md"] },
  "Cucumber-JVM in a subproject of Gradle": {
    files: {
      "settings.gradle": 'include "acceptance"\n',
      // No daemon may outlive the test.
      "gradle.properties": "org.gradle.daemon=false\n",
      ...inFolder("acceptance", { "build.gradle": gradleBuild(CUCUMBER_7), ...JVM_TESTS }),
    },
    pages: ["library/rules.md"],
  },
  godog: { files: GODOG, pages: ["lending.md"], install: ["go", "mod", "tidy"] },
};

for (const [name, { files, pages, install, failsAThen }] of Object.entries(SUITES)) {
  test(`${name} gets from init to the review of a changed rule`, (context) => {
    const { folder, run, read, write } = project(context, files);
    symlinkSync(modules, join(folder, "node_modules"));
    symlinkSync(join(tests, "../target/python"), join(folder, ".venv"));
    if (install) {
      run(0, ...install);
    }

    run(0, binary, "init");
    assert.match(read("rulebook.toml"), /tags = "not @wip"\n#.*\nwhole = true/);
    run(0, "actionlint", ".github/workflows/rulebook.yml");
    assert.match(run(0, binary, "approve"), new RegExp(`: ${pages.length} passed`));
    for (const page of pages) {
      assert.match(read(`docs/rules/${page}`), /A loan at the café/);
    }
    assert.doesNotMatch(run(0, binary, "check"), /^warning: .*feature/m);

    for (const [path, text] of Object.entries(files)) {
      if (text.includes("in 21 days")) {
        write(path, text.replace("in 21 days", "in 14 days"));
      }
    }
    run(1, binary, "check");
    const summary = read("target/rulebook/summary.md");
    assert.match(summary, failsAThen ? /A loan at the café[^]*14/ : /Behaviour changed[^]*14 days[^]*21 days/);
    assert.ok(existsSync(join(folder, "target/rulebook/review.html")));
  });
}

test("the other workflows that init writes pass actionlint too", (context) => {
  const needs = (name) => JSON.stringify({ devDependencies: { [name]: "1" } });
  for (const files of [
    {},
    { ...BEHAVE, "uv.lock": "", ".python-version": "3.12" },
    { ...PYTEST_BDD, "poetry.lock": "" },
    { "package.json": needs("playwright-bdd"), "pnpm-lock.yaml": "" },
    { "package.json": needs("@badeball/cypress-cucumber-preprocessor"), "yarn.lock": "", ".nvmrc": "22" },
    { Gemfile: 'gem "cucumber"' },
    { "Cargo.toml": "" },
  ]) {
    const { run } = project(context, { ".git/HEAD": "", ...inFolder("apps/front desk: #1", { README: "", ...files }) });
    run(0, "sh", "-c", 'cd apps/* && "$0" init', binary);
    run(0, "actionlint", ".github/workflows/rulebook-apps-front-desk---1.yml");
  }
});
