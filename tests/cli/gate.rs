//! `check` is never green by accident.

use crate::project::{Project, ROLL, Ran, holds, lacks};

const CATALOGUE: &str = "# Book\n\n| Story | Rule |\n|---|---|\n| 1 | Rolls move. |\n";

fn build(feature: &str) -> Ran {
    Project::with(&[("a.feature", feature)]).run("build")
}

#[test]
fn an_undefined_step_fails_and_suggests_the_nearest_sentence() {
    build(&ROLL.replace("Chet rolls a 4", "Chet rols a 4"))
        .exits(1)
        .says("features/a.feature:4")
        .says("nearest are:\n      When <player> rolls a");
}

#[test]
fn a_sentence_under_the_wrong_keyword_says_which_is_right() {
    build(&ROLL.replace("When Chet", "And Chet"))
        .exits(1)
        .says("Start it with When");
}

#[test]
fn an_ambiguous_step_fails() {
    build(&ROLL.replace("Chet is on place 4", "the players are Chet is on place 4"))
        .exits(1)
        .says("More than one sentence");
}

#[test]
fn no_cucumber_tag_excuses_a_failure() {
    build(&format!(
        "@allow.skipped\n{}",
        ROLL.replace("rolls", "flips")
    ))
    .exits(1);
    build(&format!(
        "@retry(3)\n{}",
        ROLL.replace("place 4", "place 5")
    ))
    .exits(1)
    .says("1 scenario: 1 failed");
}

#[test]
fn checking_nothing_is_no_pass() {
    build("Feature: Empty\n")
        .exits(1)
        .says("no scenario was found");
    build(&format!("{ROLL}  Scenario: Empty\n"))
        .exits(1)
        .says("a.feature:6")
        .says("has no steps");
    let outline =
        "  Scenario Outline: No rows\n    Then Chet is on place <n>\n    Examples:\n      | n |\n";
    build(&format!("{ROLL}{outline}"))
        .exits(1)
        .says("a.feature:6: this Outline has no rows");
}

#[test]
fn a_filter_that_matches_nothing_fails() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project
        .run("check --tags @nothing")
        .exits(1)
        .says("no scenario was selected");
    project
        .run("check --name nothing")
        .exits(1)
        .says("no scenario was selected");
    project
        .run("check --only nothing")
        .exits(2)
        .says("no such file or folder");
    project
        .run("check --tags nothing")
        .exits(2)
        .says("with their @");
}

#[test]
fn cucumbers_environment_variable_hides_nothing() {
    let project = Project::with(&[
        ("a.feature", &format!("@ok\n{ROLL}")),
        ("b.feature", &ROLL.replace("place 4", "place 5")),
    ]);
    Ran::of(
        project
            .command()
            .arg("build")
            .env("CUCUMBER_FILTER_TAGS", "@ok"),
    )
    .exits(1)
    .says("1 failed, 1 passed");
}

#[test]
fn only_build_falls_back_to_the_embedded_specs() {
    let project = Project::with(&[]);
    for command in ["check", "approve", "build --features tests/features"] {
        project.run(command).exits(2).says("no such folder");
    }
    // The acceptance test plays the explorations, which are slow in a debug build.
    project
        .run("--tags not(@explore)")
        .exits(0)
        .says("embedded specs");
    assert!(
        project
            .path("target/rulebook/html/trivia/index.html")
            .exists()
    );
}

#[test]
fn the_approved_folder_cannot_be_the_output() {
    Project::with(&[("a.feature", ROLL)])
        .run("check --approved target/../target/rulebook/markdown")
        .exits(2)
        .says("overlap");
}

#[test]
fn stories_and_tags_must_agree() {
    let project = Project::with(&[
        ("README.md", CATALOGUE),
        ("a.feature", &format!("@story-2\n{ROLL}")),
    ]);
    project
        .run("build")
        .exits(1)
        .says("README.md:5: story 1 has no scenario")
        .says("a.feature:1: @story-2 names an unknown story");
    project
        .run("build --name roll")
        .exits(0)
        .says("partial run");
    project.remove("features/README.md");
    project.run("build").exits(0);
}

#[test]
fn a_pending_scenario_is_not_run_and_shows_as_pending() {
    let project = Project::approved(&[
        ("README.md", CATALOGUE),
        (
            "a.feature",
            &format!("@story-1 @pending\n{}", ROLL.replace("rolls", "flips")),
        ),
    ]);
    holds(&project.read("docs/rules/a.md"), "⏳ pending");
    holds(
        &project.read("docs/rules/README.md"),
        "| Rolls move. | ⏳ pending |",
    );
}

#[test]
fn a_changed_page_fails_with_its_diff_and_the_command_that_accepts_it() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project
        .run("check --approved kept")
        .exits(1)
        .says("new  kept/a.md");
    assert!(!project.path("kept").exists());
    project.run("approve --approved kept").exits(0);
    project.run("check --approved kept").exits(0);
    project.edit("kept/a.md", "a Pop question", "a Rock question");
    let before = project.files("kept");
    project
        .run("check --approved kept --diff")
        .exits(1)
        .says("@@ -")
        .says("+▸ ⚃ Chet rolls a 4")
        .says("rulebook approve --approved kept");
    project
        .run("check --approved kept")
        .exits(1)
        .says("a Pop question")
        .omits("@@ -");
    assert_eq!(project.files("kept"), before);
}

#[test]
fn text_added_to_the_end_of_an_approved_page_fails() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write(
        "docs/rules/a.md",
        project.read("docs/rules/a.md") + "\nMore.\n",
    );
    project.run("check").exits(1);
}

#[test]
fn a_crlf_checkout_passes() {
    let project = Project::approved(&[
        ("README.md", CATALOGUE),
        ("a.feature", &format!("@story-1\n{ROLL}")),
    ]);
    for folder in ["features", "docs/rules"] {
        project.files(folder).iter().for_each(|(path, text)| {
            project.write(&format!("{folder}/{path}"), text.replace('\n', "\r\n"))
        });
    }
    project.run("check").exits(0);
}

#[test]
fn a_renamed_feature_leaves_an_orphan_and_no_double() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.remove("features/a.feature");
    project.write("features/b.feature", ROLL);
    project
        .run("check")
        .exits(1)
        .says("orphaned  docs/rules/a.md")
        .says("new  docs/rules/b.md");
    assert!(
        !project.path("target/rulebook/markdown/a.md").exists()
            && !project.path("target/rulebook/html/a.html").exists()
    );
}

#[test]
fn a_run_that_cannot_be_made_leaves_no_pass_behind() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.run("check").exits(0);
    project.edit("features/a.feature", "Then", "then");
    project.run("check").exits(2);
    holds(&project.read("target/rulebook/junit.xml"), "<error");
    holds(
        &project.read("target/rulebook/summary.md"),
        "could not be made",
    );
    lacks(&project.read("target/rulebook/html/index.html"), "1 passed");
}

#[test]
fn a_users_file_in_the_output_folder_is_safe() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project.write("html/index.html", "mine");
    project.run("build --out .").exits(2).says("in the way");
    project.run("build --out .").exits(2);
    assert_eq!(project.read("html/index.html"), "mine");
    project.write("site/html/notes.html", "mine");
    project.run("build --out site").exits(0);
    assert_eq!(project.read("site/html/notes.html"), "mine");
}
