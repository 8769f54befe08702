//! Specs that no run of ours plays: `--no-run`, and those beside an imported run.

use crate::{
    foreign::passed,
    project::{Project, Ran, holds, lacks, shared},
};

const NEAR_MISSES: [&str; 7] = [
    "Scenario: S\ngiven a lamp\nThen it shines",
    "scenario: S\nGiven a lamp",
    "Scenario: S\nFeature: another\nBackground: late\nThen it shines",
    "Scenario Outline: S\nThen <colour> shines\nExamples:\n| rows() |",
    "Scenario Outline: S\nThen it shines\nExample:\n| a |\n| 1 |",
    "@story7\nScenario: S\nThen it shines",
    "![plan](missing.png)\nScenario: S\nThen it shines",
];

#[test]
fn books_are_published_with_no_steps() {
    let lamp =
        "Feature: Lamp\nScenario: On\nThen it shines\n@pending\nScenario: Off\nThen it is dark\n";
    let project = Project::with(&[
        ("lamp.feature", lamp),
        ("README.md", "| Story |\n|-|\n| 1 |\n"),
    ]);
    project.write("rulebook.toml", "results = ['absent.json']\nwhole = true");
    project
        .run("build --no-run")
        .exits(0)
        .says("1 pending, 1 not run")
        .says("warning: features/README.md:3: story 1");
    let page = project.read("target/rulebook/html/lamp.html");
    holds(&page, "None has been run.");
    lacks(&page, "come from running");
    project.run("check --no-run").exits(2);
    project.run("build --no-run --results run.json").exits(2);
    project.remove("features");
    project
        .run("build --no-run")
        .exits(2)
        .says("no such folder");
}

#[test]
fn near_misses_are_warnings_unless_we_run_them() {
    for body in NEAR_MISSES {
        let project = Project::with(&[("lamp.feature", &format!("Feature: Lamp\n{body}\n"))]);
        project.run("build").exits(2);
        project
            .run("build --no-run")
            .exits(0)
            .says("warning: features/lamp.feature");
        project
            .has_run(&[("shop", &[passed("A")])])
            .run("approve")
            .exits(0);
        project.run("check --whole").omits("cannot be read in full");
    }
    Project::with(&[("a.feature", "Feature: F\nScenario: S\nThen a\nstray\n")])
        .run("build --no-run")
        .exits(2);
}

#[test]
#[ignore = "reads outside data from ../shared"]
fn whatever_the_official_parser_accepts_is_published() {
    Ran::of(
        Project::with(&[])
            .command()
            .args(["build", "--no-run", "--features"])
            .arg(shared("gherkin/good")),
    )
    .exits(0);
}

#[test]
fn a_rule_with_no_scenario_yet_is_in_the_search_wherever_it_stands() {
    let project = Project::with(&[
        (
            "a.feature",
            "Feature: A\nRule: First\nRule: Middle\nScenario: S\nGiven x\nRule: Last\n",
        ),
        ("b.feature", "Feature: B\nRule: Only\n"),
    ]);
    project.run("build --no-run").exits(0);
    let index = project.read("target/rulebook/html/_rulebook/search.js");
    for title in ["First", "Middle", "Last", "Only"] {
        assert_eq!(
            index.matches(&format!(r#"["Rule","{title}""#)).count(),
            1,
            "{title} in {index}"
        );
    }
}
