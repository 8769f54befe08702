//! Gherkin means here what it means everywhere.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use crate::project::{Project, Ran, holds, lacks, shared};

/// The envelopes of one kind in a stream of Cucumber Messages.
fn envelopes(stream: &str, kind: &str) -> Vec<Value> {
    stream
        .lines()
        .filter_map(|line| {
            serde_json::from_str::<Value>(line)
                .unwrap()
                .get(kind)
                .cloned()
        })
        .collect()
}

/// A pickle without its ids and its file.
fn essence(pickle: &Value) -> Value {
    let each = |key: &str, part: fn(&Value) -> Value| {
        pickle[key]
            .as_array()
            .unwrap()
            .iter()
            .map(part)
            .collect::<Value>()
    };
    json!({
        "name": pickle["name"],
        "language": pickle["language"],
        "tags": each("tags", |tag| tag["name"].clone()),
        "steps": each("steps", |step| json!([step["text"], step["type"], step["argument"]])),
    })
}

/// The official files of one folder, and a project that holds them all.
fn official(folder: &str) -> (Vec<(String, PathBuf)>, Project) {
    let project = Project::with(&[]);
    let mut files = Vec::new();
    for entry in fs::read_dir(shared(folder)).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".feature") {
            project.write(&format!("features/{name}"), fs::read(entry.path()).unwrap());
            files.push((name, entry.path()));
        }
    }
    (files, project)
}

#[test]
#[ignore = "reads ../shared"]
fn the_official_valid_files_expand_to_their_pickles() {
    let (files, project) = official("gherkin/good");
    // Their steps are undefined here, which is exit 1.
    project.run("build --emit-messages run.ndjson").exits(1);
    let ours = envelopes(&project.read("run.ndjson"), "pickle");
    assert_eq!(files.len(), 50);
    for (name, path) in files {
        let expected = envelopes(
            &fs::read_to_string(path.with_added_extension("pickles.ndjson")).unwrap(),
            "pickle",
        );
        let found = ours
            .iter()
            .filter(|pickle| pickle["uri"].as_str().unwrap().rsplit('/').next() == Some(&name));
        assert_eq!(
            found.map(essence).collect::<Value>(),
            expected.iter().map(essence).collect::<Value>(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_official_invalid_files_are_refused_at_their_lines() {
    let (files, project) = official("gherkin/bad");
    assert_eq!(files.len(), 12);
    for (name, path) in files {
        let errors = envelopes(
            &fs::read_to_string(path.with_added_extension("errors.ndjson")).unwrap(),
            "parseError",
        );
        let expected: Vec<_> = errors
            .iter()
            .map(|error| error["source"]["location"]["line"].to_string())
            .collect();
        let ran =
            Ran::of(
                project
                    .command()
                    .args(["build", "--features", &format!("features/{name}")]),
            )
            .exits(2);
        let start = format!("error: features/{name}:");
        let found: Vec<_> = ran
            .text
            .lines()
            .filter_map(|line| line.strip_prefix(&start)?.split(':').next())
            .collect();
        assert_eq!(found, expected, "{}", ran.text);
    }
}

#[test]
fn a_feature_in_another_language_runs() {
    let french =
        "# language: fr\nFonctionnalité: Lancer\n  Scénario: Un quatre\n    Soit a trivia game with Chet and Pat
    Quand Chet rolls a 4\n    Alors Chet is on place 4\n    Et qu’Pat is on place 0\n";
    let project = Project::with(&[("fr.feature", french)]);
    project.run("build").exits(0);
    holds(
        &project.read("target/rulebook/markdown/fr.md"),
        "**Alors** Chet is on place 4",
    );
}

#[test]
fn a_star_takes_any_definition_and_a_conjunction_takes_the_last_keyword() {
    let feature = |steps: &str| {
        format!(
            "Feature: F\n  Background:\n    Given a trivia game with Chet and Pat\n  Scenario: S\n{steps}"
        )
    };
    let sound = feature(
        "And Chet starts on place 1\n* Chet rolls a 4\n* Chet is on place 5\nBut Pat is on place 0\n",
    );
    Project::with(&[("a.feature", &sound)])
        .run("build")
        .exits(0);
    let unsound = feature("When Chet rolls a 4\nAnd Chet is on place 4\n");
    Project::with(&[("a.feature", &unsound)])
        .run("build")
        .exits(1)
        .says("Start it with Then");
}

#[test]
fn backgrounds_rules_and_several_examples_nest() {
    let feature = "@all\nFeature: F
  Background:\n    Given a trivia game with Chet and Pat
  Rule: From place 2
    Background:\n      Given Chet starts on place 2
    Scenario: A <roll>
      When Chet rolls a <roll>\n      Then Chet is on place <place>
      Examples:\n        | roll | place |\n        | 1 | 3 |
      @high\n      Examples:\n        | place | roll |\n        | 8 | 6 |
  Rule: From the start
    Scenario: No <placeholder>\n      When <roll> joins the game\n      Then the players are Chet, Pat and <roll>
";
    let project = Project::with(&[("a.feature", feature)]);
    project
        .run("build --emit-messages run.ndjson")
        .exits(0)
        .omits("warning");
    let pickles = envelopes(&project.read("run.ndjson"), "pickle");
    let outline = |pickle: Value| {
        json!([
            pickle["name"],
            pickle["tags"],
            pickle["steps"].as_array().unwrap().len()
        ])
    };
    assert_eq!(
        pickles.iter().map(essence).map(outline).collect::<Value>(),
        json!([
            ["A 1", ["@all"], 4],
            ["A 6", ["@all", "@high"], 4],
            ["No <placeholder>", ["@all"], 3]
        ])
    );
}

#[test]
fn a_description_keeps_its_shape_without_its_comments() {
    let prose =
        "Feature: Rolling\n  Heading\n  -------\n  # a comment\n\n  - a *list*\n    - nested\n";
    let project = Project::with(&[(
        "a.feature",
        &crate::project::ROLL.replace("Feature: Rolling\n", prose),
    )]);
    project.run("build").exits(0);
    let page = project.read("target/rulebook/markdown/a.md");
    holds(
        &page,
        "> Heading\n> -------\n>\n> - a *list*\n>   - nested\n",
    );
    lacks(&page, "a comment");
}
