// `runner` with the real runners: their own config, the options that choose scenarios, and awkward steps.
import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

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

function pom(name, body) {
  return `<project><modelVersion>4.0.0</modelVersion>
    <groupId>library</groupId><artifactId>${name}</artifactId><version>1</version>${body}</project>`;
}

function dependency(group, name, version) {
  return `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;
}

function plugin(name, version) {
  return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
}

const PARENT = `<packaging>pom</packaging>
  <modules><module>desk</module><module>van</module></modules>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies>
    ${dependency("io.cucumber", "cucumber-java", "7.34.8")}
    ${dependency("io.cucumber", "cucumber-junit-platform-engine", "7.34.8")}
    ${dependency("org.junit.platform", "junit-platform-suite", "1.14.2")}
  </dependencies>
  <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.5.2")}</plugins></build>`;

/** A module as Cucumber's archetype lays it out. Both have a feature of one name on their class paths. */
function mavenModule(name, feature) {
  const parent = "<parent><groupId>library</groupId><artifactId>all</artifactId><version>1</version></parent>";
  return {
    [`${name}/pom.xml`]: pom(name, parent),
    [`${name}/src/test/resources/library/rules.feature`]: feature,
    [`${name}/src/test/java/library/RunCucumberTest.java`]: `package library;
      import org.junit.platform.suite.api.*;
      @Suite
      @IncludeEngines("cucumber")
      @SelectPackages("library")
      @ConfigurationParameter(key = "cucumber.plugin", value = "json:target/own.json")
      @ConfigurationParameter(key = "cucumber.glue", value = "library")
      public class RunCucumberTest {}`,
    [`${name}/src/test/java/library/Steps.java`]: `package library;
      import java.nio.file.*;
      public class Steps {
        @io.cucumber.java.en.When("{string} is lent")
        public void lend(String name) throws Exception {
          Files.writeString(Path.of("../played"), name + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
      }`,
  };
}

test("a Maven build of two modules keeps its plugins, and runs only what is asked for", (context) => {
  const suite = project(context, {
    "pom.xml": pom("all", PARENT),
    ...mavenModule("desk", FEATURE),
    ...mavenModule("van", OTHER_FEATURE),
    "rulebook.toml": 'runner = "cucumber-jvm"\nfeatures = ["desk/src/test/resources", "van/src/test/resources"]\n',
  });
  checkThatOptionsReachTheSuite(suite, { approve: CHOICES.approve, "check --shard 2/2": "four two" });
  assert.equal(JSON.parse(suite.read("desk/target/own.json"))[0].name, "Lending");
  assert.ok(existsSync(join(suite.folder, "docs/rules/van/src/test/resources/library/rules.md")));
});
