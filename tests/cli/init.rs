//! `init` in projects of each kind, and a team that forgets `--results`.

use crate::project::{Project, ROLL, holds, lacks};

const FOREIGN: &str =
    "Feature: Lending\nScenario: A loan\nGiven a registered member\nThen 2 volumes are out\n";

#[test]
fn it_fits_the_project_that_it_finds() {
    for (manifest, text, specs, command) in [
        (
            "package.json",
            r#"{"devDependencies": {"@cucumber/cucumber": "12"}}"#,
            "features",
            "npx --no-install cucumber-js --format message:",
        ),
        (
            "package.json",
            r#"{"devDependencies": {"playwright-bdd": "9"}}"#,
            "e2e/features",
            "npx --no-install bddgen -c playwright.rulebook",
        ),
        (
            "features/steps/all.py",
            "from behave import *",
            "features",
            "behave -f json -o",
        ),
        (
            "requirements-dev.txt",
            "pytest_bdd>=8",
            "tests/features",
            "pytest --cucumberjson=",
        ),
        (
            "pom.xml",
            "io.cucumber",
            "src/test/resources",
            "mvn -B test -Dcucumber.plugin=message:",
        ),
        (
            "pom.xml",
            "karate-junit5",
            "src/test/java",
            "karate-reports/*.json",
        ),
        (
            "build.gradle.kts",
            "io.cucumber",
            "app/src/test/resources",
            "gradle cleanTest test",
        ),
        (
            "Cargo.toml",
            "[[test]]\nname = 'my-rules'\nharness = false",
            "tests/features",
            "cargo test --test my-rules -- rulebook check",
        ),
    ] {
        let project = Project::with(&[]);
        project.write(manifest, text);
        project.write(&format!("{specs}/loans/a.feature"), FOREIGN);
        project.write("node_modules/other/features/b.feature", FOREIGN);
        project.run("init").exits(0).omits("rulebook steps");
        let settings = project.read("rulebook.toml");
        holds(
            &(project.read(".github/workflows/rulebook.yml") + &settings),
            command,
        );
        for words in [
            &format!("features = \"{specs}\"\n"),
            "whole = true",
            "kinds = [\"uuid\", \"timestamp\"]",
        ] {
            holds(&settings, words);
        }
        holds(&project.read(".prettierignore"), "docs/rules/\n");
        project.run("build --no-run").exits(0).says("1 scenario:");
    }
}

#[test]
fn it_only_adds_to_what_is_there() {
    let project = Project::with(&[("a.feature", FOREIGN)]);
    project.write("behave.ini", "");
    project.write("rulebook.toml", "approved = 'book'");
    project.write(".prettierignore", "dist\r\n*.lock");
    project.write(".gitignore", "/target\n");
    project.run("init").exits(0).says("Put results = ");
    assert_eq!(project.read("rulebook.toml"), "approved = 'book'");
    assert_eq!(
        project.read(".prettierignore"),
        "dist\r\n*.lock\r\nbook/\r\ntarget/rulebook/\r\n"
    );
    lacks(&project.read(".gitignore"), "target/rulebook");
    let before = project.files("");
    project.run("init").exits(0);
    assert!(project.files("") == before);
}

#[test]
fn a_team_that_forgets_its_results_is_told_so() {
    Project::with(&[("a.feature", FOREIGN)])
        .run("check")
        .exits(1)
        .says("--results FILE")
        .omits("The nearest are");
    let project = Project::with(&[]);
    project.write("pom.xml", "");
    project.run("check").exits(2).says("--results FILE");
    let mistyped = ROLL.replace("trivia game", "trivia gaem");
    Project::with(&[("a.feature", &mistyped)])
        .run("check")
        .exits(1)
        .says("The nearest are")
        .omits("--results");
}

#[test]
fn the_specs_may_be_in_several_places() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project.write("shared/b.feature", ROLL);
    project.write("README.md", "| Story |\n|-|\n| 1 |\n");
    project
        .run("approve --features features --features shared --features shared/b.feature")
        .exits(0)
        .says("2 scenarios");
    project.write("rulebook.toml", "features = ['features', './shared']");
    project.run("check").exits(0);
    holds(&project.read("docs/rules/shared/b.md"), "A roll moves Chet");
    project.remove("shared");
    project.run("check").exits(2).says("no such folder");
}
