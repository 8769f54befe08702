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
    assert_eq!(opened["text"], "Scénario: \n");
    holds(&opened["keywords"].to_string(), r#"["Quand ","When"]"#);
    let text = "Scénario: Deux\n  Soit a trivia game with Sue and Pat\n  Alors Sue is on place 0";
    server
        .ask("save", &server.editing("a.feature", "", text))
        .unwrap();
    project.run("build").exits(0).says("2 passed");
}

fn serve_with_settings(file: &str, settings: &str) -> (Project, Serving) {
    let project = Project::with(&[("a.feature", file)]);
    project.write("rulebook.toml", settings);
    let server = Serving::start(project.command().arg("serve"));
    (project, server)
}

/// Opens a scenario for this kind of change, and gives the request that would leave it as it is.
fn opened_for(server: &Serving, kind: &str, scenario: &str) -> Value {
    let request = json!({ "kind": kind, "file": "a.feature", "scenario": scenario });
    with(server.ask("open", &request).unwrap(), "kind", kind)
}

fn replacing(request: &Value, old: &str, new: &str) -> Value {
    let text = request["text"].as_str().unwrap();
    holds(text, old);
    with(request.clone(), "text", text.replace(old, new))
}

const NAMESAKES: &str = "Feature: F
  @wip
  Scenario: One
    Given a trivia game with Zoe

  Scenario: One
    Given a trivia game with Ida
    Then Ida has 0 gold coins
";

#[test]
fn a_scenario_that_the_page_leaves_out_is_never_taken_for_its_namesake() {
    let (project, server) = serve_with_settings(NAMESAKES, "tags = 'not @wip'");
    holds(
        &opened_for(&server, "add", "one")["text"].to_string(),
        "Ida",
    );

    let request = replacing(&opened_for(&server, "edit", "one"), "Ida", "Eve");
    assert_eq!(server.ask("save", &request).unwrap()["at"], "a.html#s-one");
    assert_eq!(
        project.read("features/a.feature"),
        NAMESAKES.replace("Ida", "Eve")
    );
}

#[test]
fn an_edit_stays_with_its_scenario_when_a_namesake_takes_its_anchor() {
    let (project, server) = serve_with_settings(NAMESAKES, "tags = 'not @wip'");
    let request = opened_for(&server, "edit", "one");
    project.edit("features/a.feature", "@wip", "@done");

    let original = request["text"].clone();
    let opened = server
        .ask("open", &with(request, "original", original.clone()))
        .unwrap();
    assert_eq!(opened["text"], original);
    assert_ne!(opened["scenario"], "one");
}

#[test]
fn no_change_may_leave_specs_that_the_build_refuses() {
    let (project, server) = serve(FILE);
    let mut rule = json!({ "kind": "introduction", "file": "a.feature", "rule": "moves" });
    rule = with(server.ask("open", &rule).unwrap(), "kind", "introduction");
    let untagged = replacing(&rule, "@story-1", "");
    let scenario = opened_for(&server, "edit", "a-five");
    let rowless = replacing(&scenario, "Scenario:", "Scenario Outline:");

    for (request, words) in [(untagged, "story 1 has no scenario"), (rowless, "no rows")] {
        let request = with(with(request, "previewed", true), "pending", true);
        holds(&server.ask("save", &request).unwrap_err(), words);
    }
    assert_eq!(project.read("features/a.feature"), FILE);
}

#[test]
fn other_scenarios_are_made_to_fail_only_after_a_preview() {
    let (project, server) = serve(FILE);
    let request = replacing(
        &opened_for(&server, "introduction", ""),
        "Chet and Pat",
        "Pat and Chet",
    );
    holds(
        &server.ask("save", &request).unwrap_err(),
        "\"A four\" would fail",
    );

    let preview = server.ask("preview", &request).unwrap();
    assert_eq!(preview["failing"][1]["title"], "A five");
    assert_eq!(project.read("features/a.feature"), FILE);

    server
        .ask("save", &with(request, "previewed", true))
        .unwrap();
    assert_eq!(
        project.read("features/a.feature"),
        FILE.replace("Chet and Pat", "Pat and Chet")
    );
}

#[test]
fn undo_puts_back_the_very_bytes_unless_the_file_has_changed_since() {
    let file = format!("\u{feff}{}", FILE.trim_end().replace('\n', " \r\n"));
    let (project, server) = serve(&file);
    let saved = server
        .ask("save", &opened_for(&server, "remove", "a-five"))
        .unwrap();
    let undo = json!({ "change": saved["change"] });

    project.edit("features/a.feature", "happy", "jolly");
    assert_eq!(
        server.ask("undo", &undo).unwrap(),
        json!({ "outdated": null })
    );
    project.edit("features/a.feature", "jolly", "happy");
    assert_eq!(server.ask("undo", &undo).unwrap()["at"], "a.html#s-a-five");
    assert_eq!(project.read("features/a.feature"), file);
    holds(&server.ask("undo", &undo).unwrap_err(), "undone already");
}

#[test]
fn an_edit_is_saved_over_neither_when_its_title_and_its_steps_have_parted() {
    let (project, server) = serve_with_settings(NAMESAKES, "");
    let request = opened_for(&server, "edit", "one");
    project.edit(
        "features/a.feature",
        "@wip\n  Scenario: One",
        "Scenario: Zoe",
    );

    let original = request["text"].clone();
    let refusal = server.ask("open", &with(request, "original", original));
    holds(&refusal.unwrap_err(), "no longer has this scenario");
}

#[test]
fn correcting_the_title_of_a_failing_scenario_does_not_make_it_pending() {
    let failing = FILE.replace("on place 5", "on place 7");
    let (project, server) = serve(&failing);
    let request = replacing(&opened_for(&server, "edit", "a-five"), "A five", "Five");
    assert_eq!(server.ask("try", &request).unwrap()["breaks"], false);

    server.ask("save", &with(request, "pending", true)).unwrap();
    assert_eq!(
        project.read("features/a.feature"),
        failing.replace("A five", "Five")
    );
}

#[test]
fn the_preview_counts_the_scenarios_that_a_pending_tag_would_stop() {
    let (_project, server) = serve(FILE);
    let request = replacing(
        &opened_for(&server, "introduction", ""),
        "@quiz",
        "@pending",
    );
    let preview = server.ask("preview", &request).unwrap();
    holds(
        &preview["cautions"].to_string(),
        "2 more scenarios would be pending",
    );
}

#[test]
fn a_renamed_file_is_followed_though_another_has_taken_its_name() {
    let (project, server) = serve_with_settings(NAMESAKES, "");
    let request = opened_for(&server, "add", "");
    project.write("features/moved.feature", NAMESAKES);
    project.write(
        "features/a.feature",
        NAMESAKES.replace("Feature: F", "Feature: Other"),
    );
    server.wait_until_it_shows("", "moved.html");
    assert_eq!(
        server.ask("open", &request).unwrap()["file"],
        "moved.feature"
    );
}
