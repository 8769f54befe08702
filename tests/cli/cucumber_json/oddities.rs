//! What is odd but harmless in Cucumber JSON is read.

use serde_json::{Value, json};

use super::{PAGE, failure, import, report, till};
use crate::project::{Project, holds};

fn with_texts(texts: &[&str]) -> Value {
    let mut run = report("cucumber-js");
    let embeddings: Vec<Value> = texts
        .iter()
        .map(|text| json!({"mime_type": "text/plain", "data": text}))
        .collect();
    run[0]["elements"][0]["steps"][1]["embeddings"] = json!(embeddings);
    run
}

#[test]
fn a_word_is_base64_only_where_the_other_texts_are() {
    let project = till();
    let token = "ZZ90QQ71XX35KK08LL44";
    import(
        &project,
        "build",
        &with_texts(&["Sent north.", "TWF5", token]),
    )
    .exits(0);
    holds(&project.read(PAGE), "  TWF5\n");
    holds(&project.read(PAGE), token);
    import(
        &project,
        "build",
        &with_texts(&["U2VudCBub3J0aC4=", "TWF5"]),
    )
    .exits(0);
    holds(&project.read(PAGE), "  May\n");
}

#[test]
fn a_word_that_format_2_took_for_base64_still_passes() {
    let project = till();
    import(&project, "approve", &with_texts(&["Sent north.", "TWF5"])).exits(0);
    project.edit("docs/rules/till.md", "TWF5", "May");
    import(&project, "check", &with_texts(&["Sent north.", "TWF5"])).exits(1);
    project.edit("docs/rules/till.md", "format 3", "format 2");
    import(&project, "check", &with_texts(&["Sent north.", "TWF5"])).exits(0);
    import(&project, "check", &with_texts(&["Sent north.", "TWF4"])).exits(1);
}

#[test]
fn half_an_emoji_is_read_as_a_replacement_character() {
    let project = till();
    let run = with_texts(&["Thanks HALF"]).to_string();
    let halves = r"\ud83d \ude00\ud83d\ud83d\ude00 \\ud83d";
    project.write("run.json", run.replace("HALF", halves));
    project.run("build --results run.json").exits(0);
    holds(
        &project.read(PAGE),
        "Thanks \u{fffd} \u{fffd}\u{fffd}😀 \\ud83d",
    );
}

#[test]
fn any_amount_of_white_space_may_come_first() {
    let project = till();
    let blank = "  \r\n".repeat(50_000);
    project.write("run.json", format!("{blank}{}", report("jvm")));
    project.run("build --results run.json").exits(0);
    project.write("run.json", format!("{blank}[{{"));
    project
        .run("build --results run.json")
        .exits(2)
        .says("run.json:50001");
    project.write("run.json", blank);
    project
        .run("build --results run.json")
        .exits(2)
        .says("is empty");
}

#[test]
fn webdriverio_has_no_lines_and_bare_doc_strings() {
    let step = |keyword: &str, name: &str, arguments: Value| {
        let definition = json!({"location": "can not be determined with webdriver.io"});
        json!({"keyword": keyword, "name": name, "arguments": arguments, "line": "", "match": definition, "result": {"status": "passed"}})
    };
    let steps = [
        step("Before", "", json!([])),
        step("When", "a note is left:", json!(["Back at 3"])),
        step("", "But nobody reads it", json!([])),
    ];
    let scenario = json!({"keyword": "Scenario", "name": "A note", "steps": steps});
    let mut run = json!([{"uri": "features/till.feature", "name": "Till", "line": null, "elements": [scenario]}]);
    let spec = "Feature: Till\nScenario: A note\nWhen a note is left:\n```\nBack at 3\n```\nBut nobody reads it\n";

    let project = Project::with(&[]);
    import(&project, "approve", &run).exits(0);
    holds(&project.read(PAGE), "**But** nobody reads it");
    let site = project.read("target/rulebook/html/till.html");
    let tags = regex::Regex::new("<[^>]*>").unwrap();
    holds(&tags.replace_all(&site, ""), "When a note is left");
    project.write("features/till.feature", spec);
    import(&project, "check --whole", &run).exits(0);
    project.write("features/till.feature", spec.replace('3', "4"));
    import(&project, "check", &run).exits(2);

    project.remove("features");
    run[0]["elements"][0]["steps"][0]["result"] = failure("No browser.");
    import(&project, "check", &run).exits(1).says("No browser.");
}
