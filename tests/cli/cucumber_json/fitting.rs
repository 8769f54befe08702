//! Results fit a spec only if all that they hold of a step agrees with it.

use serde_json::{Value, json};

use super::{TILL, failure, import, report, till};
use crate::project::{Project, holds};

const POST: &str = r#"Feature: Post
  Scenario Outline: A parcel
    When <size> is sent with the label:
      """xml
      <to>
        Ann Lee <size>
      </to>
      """
    Then the bill is:
      | item  | cost   |
      | a b\\ | <size> |
    And it is "on  time"
    Examples:
      | size |
      | 3    |
"#;

/// The results of the post, with `size` in the place of its placeholder.
fn post(size: &str) -> Value {
    let label = json!({"content_type": "xml", "value": format!("<to>\n  Ann Lee {size}\n</to>")});
    let bill = json!([{"cells": ["item", "cost"]}, {"cells": ["a b\\", size]}]);
    let mut steps = [
        json!({"keyword": "When ", "name": format!("{size} is sent with the label:"), "line": 3, "doc_string": label}),
        json!({"keyword": "Then ", "name": "the bill is:", "line": 9, "rows": bill}),
        json!({"keyword": "And ", "name": "it is \"on  time\"", "line": 12}),
    ];
    for step in &mut steps {
        step["match"] = json!({"location": "post.Steps.any()"});
        step["result"] = json!({"status": "passed"});
    }
    let row =
        json!({"keyword": "Scenario Outline", "name": "A parcel", "line": 15, "steps": steps});
    json!([{"uri": "features/post.feature", "name": "Post", "elements": [row]}])
}

#[test]
fn every_part_of_a_step_must_agree() {
    let edits = [
        ("is sent", "is lost"),
        ("Then the", "When the"),
        ("on  time", "on time"),
        ("\"\"\"xml", "\"\"\"html"),
        ("Ann Lee", "Bob Lee"),
        ("Ann Lee", "AnnLee"),
        ("  Ann Lee", "Ann Lee"),
        ("to>", "cc>"),
        ("a b", "ab"),
        ("b\\\\", "b"),
        (
            "| item  | cost   |\n      | a b\\\\ |",
            "| item | cost | a b\\\\ |",
        ),
        ("time\"\n", "time\"\n      | today |\n"),
    ];
    for run in [post("3"), post("<size>")] {
        let project = Project::with(&[("post.feature", POST)]);
        import(&project, "approve --whole", &run).exits(0);
        for (from, to) in edits {
            assert!(POST.contains(from), "{from}");
            project.write("features/post.feature", POST.replace(from, to));
            let ran = import(&project, "approve", &run);
            assert_eq!(ran.code, 2, "{from} became {to}: {}", ran.text);
            ran.says("has changed since");
        }
    }
}

#[test]
fn an_argument_that_is_part_of_the_sentence_must_agree_too() {
    let spec = TILL.replace("3 is paid\n", "3 is paid:\n| coin | 3 |\n");
    let project = Project::with(&[("till.feature", &spec)]);
    let mut run = report("pytest-bdd");
    run[0]["elements"][0]["steps"][1]["name"] = json!("3 is paid:\n| coin | 3 |");
    import(&project, "approve --whole", &run).exits(0);
    project.edit("features/till.feature", "coin", "note");
    import(&project, "approve", &run).exits(2);
}

#[test]
fn rows_that_behave_got_from_code_join_those_of_the_file() {
    let mut run = report("behave");
    let mut added = run[0]["elements"][2].clone();
    added["name"] = json!("Refunds -- @1.3 ");
    added["location"] = json!("features/till.feature:15");
    added["steps"][1]["name"] = json!("70 is refunded");
    run[0]["elements"].as_array_mut().unwrap().push(added);
    let project = till();
    import(&project, "approve --whole", &run)
        .exits(0)
        .says("4 passed");
    holds(&project.read("docs/rules/till.md"), "70 is refunded");

    for (from, to) in [("| 2 ", "| 5 "), ("is refunded", "is kept")] {
        let project = Project::with(&[("till.feature", &TILL.replace(from, to))]);
        import(&project, "approve", &run).exits(2);
    }
    run[0]["elements"][3]["steps"][1]["result"] = failure("Too much.");
    import(&project, "check", &run).exits(1).says("Too much.");
    run[0]["elements"][3]["steps"][1]["name"] = json!("70 is stolen");
    import(&project, "check", &run).exits(2);
}
