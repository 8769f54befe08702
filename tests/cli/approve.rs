//! `approve` and `review` lose nothing.

use crate::project::{Project, ROLL, Ran, holds, lacks};

fn scenario(title: &str, roll: u8) -> String {
    format!(
        "  Scenario: {title}\n    Given a trivia game with Chet and Pat\n    When Chet rolls a {roll}\n    Then nobody has won\n"
    )
}

fn two_changed_pages() -> Project {
    let project = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    ["a", "b"]
        .iter()
        .for_each(|name| project.edit(&format!("features/{name}.feature"), "4", "5"));
    project
}

#[test]
fn a_failing_run_is_not_approved() {
    let project = Project::with(&[("a.feature", &ROLL.replace("place 4", "place 5"))]);
    project.run("approve").exits(1).says("Nothing was approved");
    assert!(!project.path("docs").exists());
}

#[test]
fn hand_written_files_are_never_replaced_or_deleted() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write("docs/rules/notes.md", "mine");
    project.run("check").exits(0);
    project.write("docs/rules/b.md", "mine too");
    project.write("features/b.feature", ROLL);
    let before = project.files("docs");
    project
        .run("approve --force")
        .exits(2)
        .says("docs/rules/b.md:1: this file is in the way");
    assert_eq!(project.files("docs"), before);
}

#[test]
fn orphans_are_listed_and_deleting_every_page_needs_force() {
    let project = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    project.remove("features/b.feature");
    project
        .run("approve")
        .exits(0)
        .says("deleted  docs/rules/b.md");
    project.write("other/c.feature", ROLL);
    project
        .run("approve --features other")
        .exits(2)
        .says("--force")
        .says("a.md");
    assert!(project.path("docs/rules/a.md").exists());
    project.run("approve --features other --force").exits(0);
    assert_eq!(
        project.files("docs/rules").keys().collect::<Vec<_>>(),
        ["README.md", "c.md"]
    );
}

#[test]
fn only_the_named_pages_are_approved() {
    let project = two_changed_pages();
    project.write("docs/rules/.rulebook-Killed.tmp", "left by a killed run");
    project.run("approve nothing.md").exits(2).says("b.md");
    project.run("approve docs/rules/a.md").exits(0);
    project
        .run("check")
        .exits(1)
        .says("changed  docs/rules/b.md")
        .omits("changed  docs/rules/a.md");
    project.run("approve b").exits(0);
    assert_eq!(project.files("docs/rules").len(), 3);
    project.run("check").exits(0);
}

#[test]
fn a_partial_run_is_compared_and_approved_on_its_own_scenarios() {
    let feature = |scenarios: &[(&str, u8)]| {
        format!(
            "Feature: F\n{}",
            scenarios
                .iter()
                .map(|(title, roll)| scenario(title, *roll))
                .collect::<String>()
        )
    };
    let project = Project::approved(&[
        (
            "a.feature",
            &feature(&[("First", 1), ("Gone", 2), ("Last", 3)]),
        ),
        ("b.feature", ROLL),
    ]);
    project.write(
        "features/a.feature",
        feature(&[("First", 1), ("Fresh", 4), ("Last", 6)]),
    );
    project.remove("features/b.feature");
    project
        .run("check --name First")
        .exits(0)
        .says("partial run");
    project
        .run("check --name Fresh")
        .exits(1)
        .says("Scenarios added (1)")
        .omits("› Last");
    project.run("approve --name Fresh").exits(0);
    project.run("check --name Fresh").exits(0);
    let page = project.read("docs/rules/a.md");
    assert_eq!(
        page.lines()
            .filter(|line| line.starts_with("## "))
            .collect::<Vec<_>>(),
        ["## First", "## Gone", "## Fresh", "## Last"]
    );
    lacks(&page, "rolls a 6");
    project.run("approve --only a.feature").exits(0);
    holds(&project.read("docs/rules/a.md"), "## Gone");
    assert!(project.path("docs/rules/b.md").exists());
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_every_page_as_it_was() {
    let project = two_changed_pages();
    project.write("features/z/c.feature", ROLL);
    std::os::unix::fs::symlink("nowhere", project.path("docs/rules/z")).unwrap();
    let before = project.files("docs");
    project.run("approve").exits(2).says("docs/rules/z");
    assert_eq!(project.files("docs"), before);
}

#[test]
fn a_page_of_a_newer_format_is_left_alone() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.edit("docs/rules/a.md", "format 3", "format 99");
    project
        .run("approve --force")
        .exits(2)
        .says("Upgrade Rulebook");
    holds(&project.read("docs/rules/a.md"), "format 99");
}

#[test]
fn an_image_in_prose_is_approved_by_its_content() {
    let project = Project::with(&[
        (
            "a.feature",
            &ROLL.replace("Rolling\n", "Rolling\n  ![A die](die.svg)\n"),
        ),
        ("die.svg", "<svg>1</svg>"),
    ]);
    project.run("approve").exits(0);
    project.write("features/die.svg", "<svg>2</svg>");
    project.run("check").exits(1);
    project.run("approve").exits(0);
    assert_eq!(
        project
            .files("docs/rules/_images")
            .into_values()
            .collect::<Vec<_>>(),
        ["<svg>2</svg>"]
    );
    project.remove("docs/rules/_images");
    project
        .run("check")
        .exits(1)
        .says("image of a.md is missing");
}

#[test]
fn review_stops_cleanly_at_the_end_of_its_input() {
    let project = two_changed_pages();
    project.write("answers", "what\nr\n");
    let before = project.files("docs");
    Ran::of(
        project
            .command()
            .arg("review")
            .stdin(std::fs::File::open(project.path("answers")).unwrap()),
    )
    .exits(1)
    .says("Type a, r, s or q")
    .says("0 accepted, 1 rejected, 1 skipped");
    assert_eq!(project.files("docs"), before);
}

#[cfg(unix)]
#[test]
fn review_at_a_terminal_keeps_what_was_accepted_before_an_interrupt() {
    let project = two_changed_pages();
    let review = || {
        let mut command = project.command();
        command.arg("review");
        crate::terminal::start(command)
    };
    let mut terminal = review();
    holds(
        &terminal.exp_string("[q]uit? ").unwrap(),
        "Behaviour changed",
    );
    terminal.send_line("a").unwrap();
    terminal.exp_string("[q]uit? ").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    holds(&project.read("docs/rules/a.md"), "rolls a 5");
    holds(&project.read("docs/rules/b.md"), "rolls a 4");

    for (answer, tally) in [
        ("s", "0 accepted, 0 rejected, 1 skipped"),
        ("accept", "1 accepted"),
    ] {
        let mut terminal = review();
        terminal.exp_string("Page 1 of 1: b.md").unwrap();
        terminal.send_line(answer).unwrap();
        holds(&terminal.exp_eof().unwrap(), tally);
    }
    project.run("check").exits(0);
}

#[test]
fn one_file_as_the_root_does_not_delete_the_other_pages() {
    let project = two_changed_pages();
    project
        .run("approve --features features/a.feature")
        .exits(2)
        .says("use --only");
    project
        .run("approve --features features/a.feature a.md")
        .exits(0);
    assert!(project.path("docs/rules/b.md").exists());
}

#[test]
fn a_partial_run_keeps_a_namesake_and_a_deleted_rule() {
    let project = Project::approved(&[(
        "a.feature",
        &format!(
            "Feature: F\n{}Rule: Old\n{}",
            scenario("X", 1),
            scenario("Y", 3)
        ),
    )]);
    project.write(
        "features/a.feature",
        format!("Feature: F\n@new\n{}{}", scenario("X", 2), scenario("X", 1)),
    );
    project.run("approve --tags @new").exits(0);
    let page = project.read("docs/rules/a.md");
    ["rolls a 1", "rolls a 2", "## X (2)", "## Old\n\n### Y"]
        .iter()
        .for_each(|words| holds(&page, words));
    project.run("check --name X").exits(0);
}
