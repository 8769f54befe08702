//! Failures that have one message, apart from its values, are told once.

use crate::{
    project::{Project, holds, lacks},
    staged::{Reviewed, text_of_page},
};

/// The failures of the summary, and the text of the home page.
fn accounts(messages: &[String]) -> [String; 2] {
    let mut feature = String::from("Feature: Stock\n");
    for (number, message) in messages.iter().enumerate() {
        feature += &format!("Scenario: Count {number}\nThen it adds up\n# fails: {message}\n");
    }
    let project = Project::with(&[]);
    project
        .stage(&[("stock.feature", &feature)])
        .run("check")
        .exits(1);
    let summary = project.read("target/rulebook/summary.md");
    let failures = summary
        .split("\n### ")
        .find(|part| part.starts_with("Failures"));
    let home = project.read("target/rulebook/html/index.html");
    [failures.unwrap().into(), text_of_page(&home)]
}

#[test]
fn a_shared_message_is_told_once_with_its_count_and_hides_no_other() {
    let mut messages: Vec<String> = (0..300)
        .map(|number| format!("Port 5432 refused request r-{number}f after {number}.5 s"))
        .collect();
    messages.extend(["Ann", "Bo", "Cy"].map(|name| format!("There's no user '{name}'")));
    messages.push("The shelf fell".into());

    for account in accounts(&messages) {
        assert_eq!(account.matches("refused").count(), 1, "{account}");
        holds(&account, "300 scenarios fail with this message:");
        holds(&account, "Port 5432 refused request … after … s");
        holds(&account, "r-2f, 2.5");
        holds(&account, "There's no user …");
        holds(&account, "The shelf fell");
    }
}

#[test]
fn messages_with_other_words_stay_apart() {
    let messages = ["3 are late", "4 are late", "5 are lost", "6", "7", "8"].map(String::from);
    for account in accounts(&messages) {
        lacks(&account, "with this message");
        holds(&account, "4 are late");
    }
}

#[test]
fn the_changes_of_approved_scenarios_do_not_repeat_the_message() {
    let mut passing = String::from("Feature: Stock\n");
    let mut failing = passing.clone();
    for number in 0..20 {
        let scenario = format!("Scenario: Count {number}\nThen shelf {number} adds up\n");
        passing += &scenario;
        failing += &scenario;
        failing += &match number {
            0 => "# fails: The shelf fell\n".into(),
            _ => format!("# fails: Request {number} was refused\n"),
        };
    }
    let summary = Reviewed::of_feature(&passing, &failing).summary;
    assert_eq!(summary.matches("was refused").count(), 1, "{summary}");
    holds(&summary, "Behaviour changed (20)");
    holds(&summary, "19 scenarios now fail with one message");
    holds(&summary, "Stock › Count 19\n");
    holds(
        &summary,
        "Now fails at “Then shelf 0 adds up”: The shelf fell",
    );
}
