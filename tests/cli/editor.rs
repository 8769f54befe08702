//! What the editor under `serve` tries and saves.

use std::fs;

use serde_json::{Value, json};

use crate::{
    project::{Project, holds},
    serving::Serving,
};

const FILE: &str = "@quiz
Feature: Rolling
  Background:
    Given a trivia game with Chet and Pat

  @story-1
  Rule: Moves

    @smoke
    Scenario: A four
      When Chet rolls a 4
      Then Chet is on place 4
      # And Chet is happy

    # About the five.
    Scenario: A five
      When Chet rolls a 5
      Then Chet is on place 5
  Rule: Coins
    Background:
      Given Chet starts with 2 gold coins
";
const README: &str = "# Book\n\n| Story | Rule |\n|---|---|\n| 1 | A roll moves. |\n";
const SIX: &str = "Scenario: A six\n  When Chet rolls a 6\n  Then Chet is on place 6\n";
const SIX_AS_SAVED: &str =
    "    Scenario: A six\n      When Chet rolls a 6\n      Then Chet is on place 6\n";

fn serve(file: impl AsRef<[u8]>) -> (Project, Serving) {
    let project = Project::with(&[("README.md", README)]);
    project.write("features/a.feature", file);
    let server = Serving::start(project.command().arg("serve"));
    (project, server)
}

fn with(mut request: Value, key: &str, value: impl Into<Value>) -> Value {
    request[key] = value.into();
    request
}

#[test]
fn a_variation_starts_without_what_it_inherits_and_is_played_with_it() {
    let (_project, server) = serve(FILE);
    let opened = server
        .ask(
            "open",
            &json!({ "file": "a.feature", "scenario": "a-four" }),
        )
        .unwrap();
    assert_eq!(
        opened["text"],
        "@smoke\nScenario: A four (a variation)\n  When Chet rolls a 4\n  Then Chet is on place 4\n"
    );
    let completions = opened["completions"].to_string();
    assert!(
        completions.contains("Chet rolls a 5")
            && !completions.contains("(s)")
            && !completions.contains("a(n)")
    );

    let tried = server
        .ask("try", &server.editing("a.feature", "a-four", SIX))
        .unwrap();
    assert_eq!(tried["verdict"], "passed");
    assert_eq!(
        tried["html"]
            .as_str()
            .unwrap()
            .matches("a trivia game with")
            .count(),
        1
    );
    holds(&tried["moves"].to_string(), "Chet answers correctly");
    holds(
        &tried["facts"].to_string(),
        r#"["Chet is on place 6",true]"#,
    );
}

#[test]
fn an_error_is_told_at_its_line_and_nothing_unsound_is_saved() {
    let (project, server) = serve(FILE);
    for (text, verdict, line, words) in [
        (
            SIX.replace("place 6", "place 7"),
            "failed",
            3,
            "Found: Chet is on place 6",
        ),
        (SIX.replace("rolls", "rols"), "failed", 2, "undefined"),
        (SIX.replace("Then", "Thn"), "unsound", 3, "Then"),
        (format!("@story-9\n{SIX}"), "unsound", 1, "names no story"),
        (format!("{SIX}{SIX}"), "unsound", 4, "one scenario"),
        (format!("{SIX}Rule: Mine"), "unsound", 4, "one scenario"),
        (format!("Some words\n{SIX}"), "unsound", 1, "Scenario:"),
        (
            format!("{SIX}  \"\"\"\n  open"),
            "unsound",
            5,
            "opens on line 4",
        ),
    ] {
        let request = server.editing("a.feature", "a-four", &text);
        let tried = server.ask("try", &request).unwrap();
        assert_eq!(
            (&tried["verdict"], &tried["remarks"][0]["line"]),
            (&json!(verdict), &json!(line)),
            "{text}{tried}"
        );
        holds(&tried["remarks"][0].to_string(), words);
        assert!(
            server
                .ask("save", &with(request, "pending", verdict == "unsound"))
                .is_err(),
            "{text}"
        );
    }
    assert_eq!(project.read("features/a.feature"), FILE);
}

#[test]
fn a_scenario_goes_below_its_model_or_last_in_its_rule() {
    for (model, rule, before) in [
        ("a-four", "moves", "\n    # About the five."),
        ("a-five", "moves", "  Rule: Coins"),
        ("a-four", "coins", ""),
    ] {
        let (project, server) = serve(FILE);
        let saved = server
            .ask(
                "save",
                &with(server.editing("a.feature", model, SIX), "rule", rule),
            )
            .unwrap();
        assert_eq!(saved["at"], "a.html#s-a-six");
        let (above, below) = FILE.split_at(FILE.rfind(before).unwrap());
        let gap = if below.starts_with(' ') { "\n" } else { "" };
        assert_eq!(
            project.read("features/a.feature"),
            format!("{above}\n{SIX_AS_SAVED}{gap}{below}")
        );
        server.wait_until_it_shows("a.html", "A six");
        assert!(!project.path("docs").exists());
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let file = FILE.replace("Rolling", "Dés").trim_end().to_owned();
    let expected = format!(
        "{file}\n\n{}",
        SIX_AS_SAVED.replace("A six", "Un dé").trim_end()
    );
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|letter| letter as u8).collect(),
    ];
    for save in ways {
        let (project, server) = serve(save(&file));
        let request = with(
            server.editing("a.feature", "", &SIX.replace("A six", "Un dé")),
            "rule",
            "coins",
        );
        server.ask("save", &request).unwrap();
        assert_eq!(
            fs::read(project.path("features/a.feature")).unwrap(),
            save(&expected)
        );
    }
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let (project, server) = serve(FILE);
    let request = server.editing("a.feature", "a-four", SIX);
    project.edit("features/a.feature", "happy", "jolly");
    assert_eq!(
        server.ask("save", &request).unwrap(),
        json!({ "outdated": null })
    );
    assert_eq!(
        project.read("features/a.feature"),
        FILE.replace("happy", "jolly")
    );
}

#[test]
fn a_failing_scenario_is_saved_as_pending_and_one_with_no_title_gets_one() {
    let (project, server) = serve(FILE);
    let text = SIX.replace("A six", "").replace("place 6", "place 12");
    server
        .ask(
            "save",
            &with(
                server.editing("a.feature", "a-four", &text),
                "pending",
                true,
            ),
        )
        .unwrap();
    holds(
        &project.read("features/a.feature"),
        "    @pending\n    Scenario: Chet rolls a 6, and Chet is on place 12\n",
    );
    server
        .ask(
            "save",
            &with(server.editing("a.feature", "a-four", SIX), "pending", true),
        )
        .unwrap();
    project
        .run("build")
        .exits(0)
        .says("3 passed")
        .says("1 pending");
}

#[test]
fn another_language_is_edited_in_its_own_keywords() {
    let french = "# language: fr\nFonctionnalité: Dés\n  @story-1\n  Scénario: Un\n    Soit a trivia game with Chet and Pat\n    Alors Chet is on place 0\n";
    let (project, server) = serve(french);
    let opened = server.ask("open", &json!({ "file": "a.feature" })).unwrap();
    assert_eq!(opened["text"], "@story-1\nScénario: \n");
    holds(&opened["keywords"].to_string(), r#"["Quand ","When"]"#);
    let text = "Scénario: Deux\n  Soit a trivia game with Sue and Pat\n  Alors Sue is on place 0";
    server
        .ask("save", &server.editing("a.feature", "", text))
        .unwrap();
    project.run("build").exits(0).says("2 passed");
}
