// `runner` with the real runners: their own config, the options that choose scenarios, and awkward steps.
import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CUCUMBER_7, archetype, mavenModule, pom } from "./jvm.js";
import { binary, modules, project, tests } from "./project.js";

const FEATURE = `Feature: Lending
  Scenario: One book
    When "one" is lent

  Rule: Several books
    Scenario Outline: Many books
      When "<name>" is lent

      Examples:
        | name |
        | two  |

      @slow
      Examples:
        | name  |
        | three |
        | four  |
`;

const OTHER_FEATURE = `Feature: Returning
  Scenario: One book
    When "other" is lent
`;

/** Each suite's step adds its name to the file `played`, and prints what looks like results. */
function checkThatOptionsReachTheSuite({ folder, run, read }, choices) {
  for (const [options, expected] of Object.entries(choices)) {
    rmSync(join(folder, "played"), { force: true });
    const output = run(0, binary, ...options.split(" "));
    assert.equal(read("played").trim().split("\n").sort().join(" "), expected, options);
    assert.match(output, new RegExp(`: ${expected.split(" ").length} passed\\.`));
    assert.doesNotMatch(output, /^warning/m);
  }
}

const CHOICES = {
  approve: "four one other three two",
  "check --tags @slow": "four three",
  "check --only returning.feature": "other",
  "check --name one": "one other",
  "check --shard 2/2": "four two",
};

function nodeProject(context, files) {
  const made = project(context, { "rulebook.toml": 'runner = "cucumber-js"\n', ...files });
  symlinkSync(modules, join(made.folder, "node_modules"));
  return made;
}

const JS_STEPS = `const { When } = require("@cucumber/cucumber");
When("{string} is lent", (name) => {
  console.log('{"meta": [');
  require("node:fs").appendFileSync("played", name + "\\n");
});
`;

test("a script that sets NODE_OPTIONS still gives its results", (context) => {
  const { run } = nodeProject(context, {
    "features/returning.feature": OTHER_FEATURE,
    "features/steps.js": JS_STEPS,
    "package.json": JSON.stringify({ scripts: { bdd: "NODE_OPTIONS=--no-warnings cucumber-js" } }),
    "rulebook.toml": 'runner = "cucumber-js"\ncommand = "npm run bdd"\n',
  });
  assert.match(run(0, binary, "approve"), /1 scenario: 1 passed/);
});

test("cucumber-js keeps its profile and formatters, and runs only what is asked for", (context) => {
  const suite = nodeProject(context, {
    "specs/lending.feature": FEATURE,
    "specs/returning.feature": OTHER_FEATURE,
    "support/steps.js": JS_STEPS,
    "cucumber.json": JSON.stringify({
      default: { paths: ["specs"], require: ["support"], format: ["json:own.json"], parallel: 2 },
    }),
    "rulebook.toml": 'runner = "cucumber-js"\nfeatures = "specs"\n',
  });
  checkThatOptionsReachTheSuite(suite, CHOICES);
  assert.equal(JSON.parse(suite.read("own.json"))[0].name, "Lending");
});

test("results survive a file system that is mocked and never restored, under an npm script", (context) => {
  const { run } = nodeProject(context, {
    "features/lending.feature": FEATURE,
    "features/steps.js": `const { When } = require("@cucumber/cucumber");
      const mock = require("mock-fs");
      When("{string} is lent", async (name) => {
        mock({ [name]: "lent" });
        await new Promise((resolve) => setTimeout(resolve, 20));
      });`,
    "package.json": JSON.stringify({ scripts: { bdd: "cucumber-js --force-exit" } }),
    "rulebook.toml": 'runner = "cucumber-js"\ncommand = "npm run bdd"\n',
  });
  assert.match(run(0, binary, "build"), /4 passed/);
});

function pythonProject(context, runner, files) {
  const made = project(context, {
    "features/lending.feature": FEATURE,
    "features/returning.feature": OTHER_FEATURE,
    "rulebook.toml": `runner = "${runner}"\n`,
    ...files,
  });
  symlinkSync(join(tests, "../target/python"), join(made.folder, ".venv"));
  return made;
}

const PYTHON_STEP_BODY = `
    print("[{")
    with open("played", "a") as played:
        played.write(name + "\\n")
`;

test("behave keeps its formatters, and runs only what is asked for", (context) => {
  const suite = pythonProject(context, "behave", {
    "behave.ini": "[behave]\nformat = json\noutfiles = own.json\nstdout_capture = false\n",
    "features/steps/steps.py": `from behave import when\n@when('"{name}" is lent')\ndef _(context, name):${PYTHON_STEP_BODY}`,
  });
  checkThatOptionsReachTheSuite(suite, CHOICES);
  assert.equal(JSON.parse(suite.read("own.json"))[0].name, "Lending");

  // behave's results do not show this failure, and only its exit code does.
  suite.write("features/environment.py", 'def after_all(context):\n    raise OSError("the disk is full")\n');
  assert.match(suite.run(1, binary, "check"), /its results show no failure[^]*the disk is full/);
});

test("pytest-bdd keeps its report, and runs only what is asked for", (context) => {
  const suite = pythonProject(context, "pytest-bdd", {
    "pytest.ini": "[pytest]\naddopts = -s --cucumberjson=own.json\nmarkers = slow\n",
    "test_lending.py": `from pytest_bdd import parsers, scenarios, when
scenarios("features")
@when(parsers.parse('"{name}" is lent'))
def _(name):${PYTHON_STEP_BODY}`,
  });
  checkThatOptionsReachTheSuite(suite, CHOICES);
  assert.equal(JSON.parse(suite.read("own.json"))[0].name, "Lending");

  suite.write("test_units.py", "def test_sums():\n    assert 1 + 1 == 3\n");
  assert.match(suite.run(1, binary, "check"), /its results show no failure[^]*test_sums/);
  suite.run(0, binary, "check", "--tags", "@slow");
});

test("a Maven build of two modules keeps its plugins, and runs only what is asked for", (context) => {
  const steps = `@io.cucumber.java.en.When("{string} is lent")
    public void lend(String name) throws Exception {
      Files.writeString(Path.of("../played"), name + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }`;
  // Both modules have a feature of one name on their class paths.
  const suite = project(context, {
    "pom.xml": pom(CUCUMBER_7, "<packaging>pom</packaging><modules><module>desk</module><module>van</module></modules>"),
    ...mavenModule("desk", archetype(FEATURE, steps, "json:target/own.json")),
    ...mavenModule("van", archetype(OTHER_FEATURE, steps, "json:target/own.json")),
  });
  suite.run(0, binary, "init");
  checkThatOptionsReachTheSuite(suite, { approve: CHOICES.approve, "check --shard 2/2 --whole=false": "four two" });
  assert.equal(JSON.parse(suite.read("desk/target/own.json"))[0].name, "Lending");
  assert.ok(existsSync(join(suite.folder, "docs/rules/van/src/test/resources/library/rules.md")));
});
