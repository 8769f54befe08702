//! What the steps do and the pages show.

use crate::project::{Project, ROLL, holds, lacks, untimed};

fn steps(steps: &str) -> Project {
    Project::with(&[(
        "a.feature",
        &format!("Feature: F\nScenario: S\nGiven a trivia game with Chet and Pat\n{steps}\n"),
    )])
}

#[test]
fn every_then_can_fail_and_says_what_it_found() {
    for (sentence, found) in [
        (
            "Then the players are Pat and Chet",
            "the players are Chet and Pat",
        ),
        ("Then it is Pat's turn", "it is Chet's turn"),
        (
            "Then place 5 has the category Rock",
            "place 5 has the category Science",
        ),
        ("Then Chet is on place 4", "Chet is on place 0"),
        ("Then Chet is in the winning place", "Chet is on place 0"),
        ("Then Chet is in the penalty box", "Chet is on place 0"),
        (
            "And Chet starts in the penalty box\nThen Chet is not in the penalty box",
            "Chet is in the penalty box",
        ),
        (
            "And Chet starts in the penalty box\nThen Chet is on place 0",
            "Chet is in the penalty box",
        ),
        ("Then Chet has 1 gold coin", "Chet has 0 gold coins"),
        (
            "Then Chet is asked a Rock question",
            "Chet is not asked a question",
        ),
        (
            "When Chet rolls a 3\nThen Chet is not asked a question",
            "Chet is asked a Rock question",
        ),
        ("Then Chet wins the game", "nobody won"),
        (
            "And Chet starts with 6 gold coins\nWhen Chet answers correctly\nThen nobody has won",
            "Chet won",
        ),
        (
            "When Sue tries to join the game\nThen it is refused",
            "it was allowed",
        ),
        (
            "When Pat tries to roll a 1\nThen it is refused because the game has started",
            "it was refused because Chet has the turn",
        ),
        ("Then the game has started", "the game has not started"),
        ("Then the game has 3 players", "the game has 2 players"),
    ] {
        steps(sentence)
            .run("build")
            .exits(1)
            .says("Expected: ")
            .says(&format!("Found: {found}."));
    }
}

#[test]
fn a_refused_when_or_a_stranger_fails_its_step() {
    steps("When Pat rolls a 1")
        .run("build")
        .exits(1)
        .says("Pat cannot roll a 1 because Chet has the turn.");
    steps("When Sue tries to leave the game\nThen it is refused")
        .run("build")
        .exits(1)
        .says("Sue is not in the game");
    steps("And Chet starts on place 12")
        .run("build")
        .exits(1)
        .says("numbered 0 to 11");
    steps("When Chet rolls a 99999999999999999999")
        .run("build")
        .exits(1)
        .says("not a whole number");
}

#[test]
fn a_failing_scenario_is_drawn_up_to_its_failure() {
    let project =
        steps("When Chet rolls a 4\nThen Chet is on place 5\nWhen Chet answers correctly");
    project.run("build").exits(1);
    let page = project.read("target/rulebook/markdown/a.md");
    holds(&page, "⚃ Chet rolls a 4");
    holds(
        &page,
        "Expected: Chet is on place 5.<br>Found: Chet is on place 4.",
    );
    holds(&page, "Chet answers correctly — *skipped*");
    lacks(&page, "✔");
}

#[test]
fn a_turn_has_its_boards_and_signs_in_both_formats() {
    let project = steps(
        "And Chet starts with 3 gold coins\nAnd Pat starts with 2 gold coins\nAnd Pat starts in the penalty box\nWhen Chet rolls a 4\nAnd Chet answers correctly\nThen nobody has won",
    );
    project.run("build").exits(0);
    let (markdown, html) = (
        project.read("target/rulebook/markdown/a.md"),
        project.read("target/rulebook/html/a.html"),
    );
    [
        "### Turn 1",
        "**✔ Pop**",
        "place 4 · Pop<br>**Chet** ➃",
        "[Pat] ➁",
    ]
    .iter()
    .for_each(|words| holds(&markdown, words));
    ["⚃", "✔", "Chet ➃", "[Pat] ➁"]
        .iter()
        .for_each(|words| holds(&html, words));
    assert_eq!(
        (
            markdown.matches("| | | | |\n").count(),
            html.matches("role=\"img\"").count()
        ),
        (3, 3)
    );
}

#[test]
fn every_outline_row_keeps_its_own_pictures_at_any_jobs() {
    let rows: String = (0..240)
        .map(|row| format!("| P{row} | {} |\n", row % 6 + 1))
        .collect();
    let outline = "Feature: F\nScenario Outline: S\nGiven a classic trivia game with <who>\nWhen <who> rolls a <n>\nThen <who> is on place <n>\nExamples:\n| who | n |\n";
    let project = Project::with(&[
        ("a.feature", &format!("{outline}{rows}")),
        ("b/c.feature", ROLL),
    ]);
    project
        .run("build --jobs 1 --out one --emit-messages one/run.ndjson")
        .exits(0);
    project
        .run("build --jobs 7 --out many --emit-messages many/run.ndjson")
        .exits(0);
    let [one, many] = ["one", "many"].map(|out| {
        project
            .files(out)
            .into_iter()
            .map(|(path, text)| (path, untimed(&text)))
    });
    assert!(one.eq(many));
    let page = project.read("many/markdown/a.md");
    let sections: Vec<&str> = page.split("\n## ").skip(1).collect();
    assert_eq!(sections.len(), 240);
    sections.iter().enumerate().for_each(|(row, section)| {
        holds(section, &format!("P{row} rolls a {}, moves", row % 6 + 1))
    });
}

#[test]
fn every_sentence_is_listed_with_an_example() {
    Project::with(&[])
        .run("steps")
        .exits(0)
        .says("Given <player> starts on place <number>\n    Given Chet starts on place")
        .omits("no scenario uses");
}
