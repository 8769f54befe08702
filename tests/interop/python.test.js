// Real behave and pytest-bdd suites, through the gate. `.ci/run` installs both from requirements.txt.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { binary, project, tests } from "./project.js";

const programs = join(tests, "../target/python/bin");

const FEATURE = `Feature: Lending
  Members borrow books.

  Background:
    Given a new member

  Rule: At most three books are out

    Scenario Outline: Borrowing
      When the member asks for <asked> books
      Then <lent> books are out

      Examples:
        | asked | lent |
        | 2     | 2    |
        | 5     | 3    |
`;

const BEHAVE = `import json, uuid
from behave import given, then, when

@given("a new member")
def _(context):
    context.out = 0

@when("the member asks for {asked:d} books")
def _(context, asked):
    context.out = min(asked, 3)
    context.attach("application/json", json.dumps({"id": str(uuid.uuid4()), "days": 21}).encode())

@then("{lent:d} books are out")
def _(context, lent):
    assert context.out == lent, f"{context.out} are out"
`;

const PYTEST = `from pytest_bdd import given, parsers, scenarios, then, when

scenarios("features")

@given("a new member", target_fixture="member")
def _():
    return {"out": 0}

@when(parsers.parse("the member asks for {asked:d} books"))
def _(member, asked):
    member["out"] = min(asked, 3)

@then(parsers.parse("{lent:d} books are out"))
def _(member, lent):
    assert member["out"] == lent, f"{member['out']} are out"
`;

const SUITES = [
  { name: "behave", file: "features/steps/lending.py", steps: BEHAVE, command: ["behave", "-f", "json", "-o", "run.json"] },
  { name: "pytest-bdd", file: "test_lending.py", steps: PYTEST, command: ["pytest", "--cucumberjson=run.json"] },
];

for (const { name, file, steps, command } of SUITES) {
  test(`a ${name} suite is gated`, (context) => {
    const settings = 'results = ["run.json"]\nwhole = true\n[scrub]\nkinds = ["uuid"]\n';
    const { run, write, read } = project(context, { "features/loans/lending.feature": FEATURE, "rulebook.toml": settings });
    const suite = (status, source) => {
      write(file, source);
      run(status, join(programs, "python"), "-B", "-m", ...command);
    };
    suite(0, steps);
    run(0, binary, "approve");
    assert.match(read("docs/rules/loans/lending.md"), /## At most three books are out[^]*### Borrowing \(asked: 5, lent: 3\)/);
    suite(0, steps);
    run(0, binary, "check");

    suite(1, steps.replace("asked, 3", "asked, 4"));
    assert.match(run(1, binary, "check"), /lending\.feature:11: Borrowing \(asked: 5[^]*4 are out/);
    suite(1, steps.replace("books are out", "volumes are out"));
    assert.match(run(1, binary, "check"), /undefined/);
    if (steps.includes("21")) {
      suite(0, steps.replace("21", "14"));
      assert.match(run(1, binary, "check"), /`days` is 14; was 21/);
    } else {
      suite(1, steps.replace(/assert member.*/, 'raise SystemExit(3)'));
      assert.match(run(1, binary, "check"), /This step never finished/);
    }
  });
}
