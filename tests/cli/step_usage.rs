//! Which step definitions the scenarios use.

use regex::Regex;
use serde_json::{Value, json};

use crate::project::{Project, ROLL, holds};

const STEPS: &str = "target/rulebook/html/_rulebook/steps.html";

#[test]
fn a_rust_world_has_its_uses_and_places() {
    let project = Project::with(&[("roll.feature", ROLL), ("again.feature", ROLL)]);
    project.run("build").exits(0);
    let page = project.read(STEPS);
    let used = Regex::new(r"<dd>2 uses, \S+\.rs:\d+").unwrap();
    assert_eq!(used.find_iter(&page).count(), 3, "{page}");
    holds(&page, "<dt>nobody has won<dd><mark>unused</mark>");

    let listed = project.run("steps --unused").exits(0);
    let line = Regex::new(r"(?m)^src\S+\.rs:\d+: Then nobody has won$").unwrap();
    assert!(line.is_match(&listed.text), "{}", listed.text);
    listed.omits("Then <player> is on place");
}

/// Writes the project's own run as Messages, in which every step has the first of two definitions.
fn write_messages(project: &Project) {
    project.run("build --emit-messages run.ndjson").exits(0);
    let mut messages = String::new();
    for (line, pattern) in [(3, "anything"), (9, "nothing")] {
        let definition = json!({"stepDefinition": {
            "id": pattern,
            "pattern": {"source": pattern, "type": "CUCUMBER_EXPRESSION"},
            "sourceReference": {"uri": "steps.js", "location": {"line": line}},
        }});
        messages += &format!("{definition}\n");
    }
    let mut stream = String::new();
    for line in project.read("run.ndjson").lines() {
        let mut message: Value = serde_json::from_str(line).unwrap();
        if let Some(Value::Array(steps)) = message.pointer_mut("/testCase/testSteps") {
            for step in steps {
                step["stepDefinitionIds"] = json!(["anything"]);
            }
            stream += &std::mem::take(&mut messages);
        }
        if message.get("stepDefinition").is_none() {
            stream += &format!("{message}\n");
        }
    }
    project.write("run.ndjson", stream);
}

#[test]
fn messages_have_their_uses_and_places() {
    let project = Project::with(&[("roll.feature", ROLL)]);
    write_messages(&project);
    let listed = project.run("steps --unused --results run.ndjson").exits(0);
    listed.says("steps.js:9: nothing").omits("anything");
    project.run("build --results run.ndjson").exits(0);
    holds(&project.read(STEPS), "3 uses, steps.js:3");
    holds(&project.read(STEPS), "<mark>unused</mark>, steps.js:9");
}

#[test]
fn results_without_definitions_do_not_pass_for_none_unused() {
    let project = Project::with(&[]);
    project.stage(&[(
        "shop.feature",
        "Feature: Shop\nScenario: Pay\nThen it works",
    )]);
    project
        .run("steps --unused")
        .exits(2)
        .says("cannot be known");
}
