//! The Cucumber JSON of Karate 1 and 2.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{failure, import};
use crate::project::{Project, holds, lacks};

const STOCK: &str = "Feature: Stock
  Scenario: Counting
    * def count = 3
    * karate.embed('3 left', 'text/plain')
    Then match count == 3

  @ignore
  Scenario: A helper
    * def count = 0

  @setup=sizes
  Scenario: Some sizes
    * def sizes = [1]
";
const LOGIN: &str = "@ignore\nFeature: Login\n  Scenario: In\n    * def token = 1\n";
const PAGE: &str = "docs/rules/stock.md";

fn stock() -> Project {
    Project::with(&[("stock.feature", STOCK), ("login.feature", LOGIN)])
}

fn step(keyword: &str, name: &str, line: usize) -> Value {
    json!({"keyword": keyword, "name": name, "line": line, "result": {"status": "passed"}})
}

fn text(text: &str) -> Value {
    json!([{"mime_type": "text/plain", "data": BASE64_STANDARD.encode(text)}])
}

fn karate_2(log: &str) -> Value {
    let mut steps = [
        step("* ", "def count = 3", 3),
        step("> ", "login.feature", 3),
        step("> * ", "def token = 1", 4),
        step("* ", "karate.embed('3 left', 'text/plain')", 4),
        step("Then ", "match count == 3", 5),
        step("* ", "afterScenario", 0),
    ];
    for logging in [0, 2, 5] {
        steps[logging]["embeddings"] = text(log);
    }
    steps[3]["embeddings"] = text("3 left");
    let scenario = json!({"id": "stock;counting", "name": "Counting", "line": 2, "steps": steps});
    json!([{"id": "stock", "uri": "features/stock.feature", "name": "Stock", "description": "", "elements": [scenario]}])
}

fn karate_1(mut steps: Vec<Value>) -> Value {
    for step in &mut steps {
        step["match"] = json!({"location": "karate"});
    }
    let scenario = json!({"name": "Counting", "line": 2, "steps": steps});
    json!([{"uri": "stock.feature", "name": "stock.feature", "description": "Stock", "elements": [scenario]}])
}

#[test]
fn the_logs_of_karate_2_are_shown_and_not_gated() {
    let project = stock();
    import(&project, "approve --whole", &karate_2("took 31 ms")).exits(0);
    holds(&project.read(PAGE), "  3 left\n");
    import(&project, "check --whole", &karate_2("took 47 ms")).exits(0);
    holds(
        &project.read("target/rulebook/html/stock.html"),
        "took 47 ms",
    );

    let mut run = karate_2("took 31 ms");
    run[0]["elements"][0]["steps"][3]["embeddings"] = text("2 left");
    import(&project, "check", &run).exits(1);
}

#[test]
fn helpers_are_no_part_of_the_suite_unless_they_ran() {
    let project = stock();
    let mut run = karate_2("");
    import(&project, "approve --whole", &run)
        .exits(0)
        .says("1 scenario: 1 passed")
        .omits("warning");
    lacks(&project.read(PAGE), "A helper");

    let mut failed = step("* ", "def count = 0", 9);
    failed["result"] = failure("Not so.");
    let helper = json!({"name": "A helper", "line": 8, "steps": [failed]});
    run[0]["elements"].as_array_mut().unwrap().push(helper);
    import(&project, "check", &run).exits(1).says("Not so.");

    project.edit("features/login.feature", "@ignore", "@ignored");
    import(&project, "check --whole", &karate_2(""))
        .exits(1)
        .says("\"In\" did not run");
}

#[test]
fn to_ignore_an_approved_scenario_is_to_remove_it() {
    let project = stock();
    project.edit("features/stock.feature", "@ignore", "@any");
    let mut run = karate_2("");
    let helper = json!({"name": "A helper", "line": 8, "steps": [step("* ", "def count = 0", 9)]});
    run[0]["elements"].as_array_mut().unwrap().push(helper);
    import(&project, "approve --whole", &run).exits(0);

    project.edit("features/stock.feature", "@any", "@ignore");
    import(&project, "check", &karate_2(""))
        .exits(1)
        .says("A helper");
}

#[test]
fn karate_2_says_only_whether_a_secret_scenario_failed() {
    let project = stock();
    project.edit(
        "features/stock.feature",
        "Feature",
        "@report=false\nFeature",
    );
    let mut run = karate_2("");
    run[0]["tags"] = json!([{"name": "@report=false"}]);
    run[0]["elements"][0] = json!({"name": "Counting", "line": 3, "steps": []});
    import(&project, "build --whole", &run)
        .exits(0)
        .says("1 passed");

    let mut marker = step("* ", "output suppressed", 3);
    marker["result"] = failure("output suppressed");
    run[0]["elements"][0]["steps"] = json!([marker]);
    import(&project, "build", &run).exits(1).says("1 failed");
}

#[test]
fn karate_2_may_expect_a_failure() {
    let mut run = karate_2("");
    let steps = &mut run[0]["elements"][0]["steps"];
    steps[4]["result"] = failure("It is 2.");
    import(&stock(), "build", &run).exits(1);
    run[0]["elements"][0]["steps"][5] = step("* ", "Expect test to fail because of @fail tag", 0);
    import(&stock(), "build", &run).exits(0).says("1 skipped");
}

#[test]
fn a_step_that_was_added_since_is_not_taken_for_a_hidden_one() {
    let project = stock();
    let run = karate_1(vec![step("Then", "match count == 3", 5)]);
    import(&project, "approve --whole", &run).exits(0);
    project.edit(
        "features/stock.feature",
        "    Then",
        "    * assert false\n    Then",
    );
    import(&project, "approve", &run).exits(2);
}

#[test]
fn rows_from_code_must_have_the_steps_of_their_outline() {
    let spec = "Feature: Stock
  Scenario Outline: Counting
    * def count = <n>
    Examples:
      | n |
      | 1 |
    Examples:
      | sizes() |
";
    let mut run = karate_1(vec![step("*", "def count = 1", 3)]);
    run[0]["elements"][0]["line"] = json!(6);
    let mut from_code = run[0]["elements"][0].clone();
    from_code["line"] = json!(8);
    from_code["steps"][0]["name"] = json!("def count = 40");
    run[0]["elements"].as_array_mut().unwrap().push(from_code);
    let project = Project::with(&[("stock.feature", spec)]);
    import(&project, "approve --whole", &run)
        .exits(0)
        .says("2 passed")
        .omits("warning");

    run[0]["elements"][1]["steps"][0]["name"] = json!("def total = 40");
    import(&project, "approve", &run).exits(2);
}

#[test]
fn text_is_gated_where_the_steps_are_not_karates() {
    let booking = |shown: &str| {
        let mut run = karate_2("");
        run[0]["elements"][0]["steps"] = json!([step("* ", "table 5 is booked", 3)]);
        run[0]["elements"][0]["steps"][0]["embeddings"] = text(shown);
        run
    };
    let project = Project::with(&[]);
    import(&project, "approve", &booking("for two")).exits(0);
    import(&project, "check", &booking("for six")).exits(1);
}

#[test]
fn a_pattern_passes_over_the_json_that_karate_1_saves_for_its_steps() {
    let project = stock();
    let run = karate_1(vec![step("Then", "match count == 3", 5)]);
    project.write("reports/stock.json", run.to_string());
    project.write("reports/stock_1_1767225600000.json", r#"{"left": 3}"#);
    project.run("build --results reports/*.json").exits(2);
    project.write("reports/karate-summary-json.txt", "{}");
    project.run("build --results reports/*.json").exits(0);
}
