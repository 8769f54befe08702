//! `rulebook.toml`, `--config` and the standing selection.

use crate::project::{Project, ROLL, holds, lacks};

fn scenario(tags: &str, title: &str) -> String {
    format!("{tags}\nScenario: {title}\nGiven a new trivia game\nThen nobody has won\n")
}

fn with_settings(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("rulebook.toml", settings);
    project
}

#[test]
fn a_flag_beats_the_file_which_beats_the_default() {
    let settings = "title = 'Acme <shop>'\napproved = 'kept'\nout = 'site'\njobs = 1\ntimeout = '1h'\nrepo-url = 'https://example.com/x'";
    let project = with_settings(settings, &[("a.feature", ROLL)]);
    project.run("approve").exits(0);
    holds(&project.read("kept/a.md"), "Rolling");
    holds(
        &project.read("site/html/index.html"),
        "<h1>Acme &lt;shop&gt;</h1>",
    );
    holds(
        &project.read("site/html/a.html"),
        "https://example.com/x/features/a.feature#L2",
    );
    project
        .run("check --approved other --out there --repo-url https://example.com/y")
        .exits(1)
        .says("new  other/a.md");
    holds(&project.read("there/html/a.html"), "https://example.com/y/");
}

#[test]
fn paths_start_from_the_file() {
    let project = Project::with(&[("a.feature", &ROLL.replace("place 4", "place 5"))]);
    project.write(
        "my ci/settings.toml",
        "features = '../features'\nout = 'site'",
    );
    project.write("rulebook.toml", "not = 'read'");
    let check = crate::project::Ran::of(project.command().args([
        "check",
        "--config",
        "my ci/settings.toml",
    ]));
    check
        .exits(1)
        .says("✘ features/a.feature:5")
        .says("new  my ci/docs/rules/a.md")
        .says("approve --config 'my ci/settings.toml'");
    assert!(project.path("my ci/site/junit.xml").exists());
    project
        .run("check --config absent.toml")
        .exits(2)
        .says("absent.toml: cannot read");
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_nearest_key() {
    for (line, words) in [
        ("aproved = 'x'", "there is no key \"aproved\""),
        (
            "repo_url = 'https://example.com'",
            "The nearest is \"repo-url\"",
        ),
        ("Tags = '@a'", "The nearest is \"tags\""),
        ("[job]", "The nearest is \"jobs\""),
        (
            "jobs = 0",
            "\"jobs\" cannot be read: invalid value: integer `0`, expected a whole number from 1",
        ),
        ("timeout = 'soon'", "write a time such as 30"),
        ("tags = 'not wip'", "write tags with their @"),
        ("repo-url = 'example.com'", "starts with https://"),
        ("results = 'run.ndjson'", "expected a list in [ ]"),
        ("out = “site”", "straight quotes"),
        ("title = 'Twice'", "duplicate key"),
    ] {
        let project = with_settings(
            &format!("title = 'Shop'\n\n{line}\n"),
            &[("a.feature", ROLL)],
        );
        project
            .run("build")
            .exits(2)
            .says("rulebook.toml:3: ")
            .says(words);
    }
}

#[test]
fn the_file_may_be_saved_as_windows_saves_it() {
    let project = Project::with(&[("a.feature", ROLL)]);
    let text = "\u{feff}title = 'Café'\r\ntimeout = 600\r\n";
    for bytes in [
        text.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"title = 'Caf\xe9'".to_vec(),
    ] {
        project.write("rulebook.toml", bytes);
        project.run("build").exits(0);
        holds(
            &project.read("target/rulebook/html/index.html"),
            "<h1>Café</h1>",
        );
    }
}

#[test]
fn specs_that_the_file_names_must_be_there() {
    with_settings("features = 'specs'", &[])
        .run("build")
        .exits(2)
        .says("specs: there is no such folder");
}

#[test]
fn what_the_standing_selection_leaves_out_has_no_place_in_the_pages() {
    let outline = |more: &str| {
        format!(
            "Scenario Outline: Row <n>\nProse.\nGiven a classic trivia game with P<n>\nThen nobody has won\n{more}Examples:\n|n|\n|1|\n"
        )
    };
    let kept = format!("Feature: F\n{}{}", scenario("", "Same"), outline(""));
    let clean = Project::approved(&[("a.feature", &kept)]);
    let unfinished = format!(
        "Feature: F\n{}{}{}@wip\nRule: Later\nScenario: Undefined\nThen nonsense\n",
        scenario("@wip", "Same"),
        scenario("", "Same"),
        outline("@wip\nExamples:\n|n|\n|2|\n")
    );
    let project = with_settings(
        "tags = 'not @wip'",
        &[
            ("a.feature", &unfinished),
            ("b.feature", &format!("@wip\n{ROLL}")),
        ],
    );
    project
        .run("approve --emit-messages selected.ndjson")
        .exits(0)
        .omits("partial");
    assert_eq!(project.files("docs"), clean.files("docs"));
    project
        .run("check --results selected.ndjson")
        .exits(0)
        .omits("partial");

    // Another runner knows nothing of the selection, and runs and fails the rest.
    project.write("none.toml", "");
    project
        .run("build --config none.toml --emit-messages all.ndjson")
        .exits(1);
    project
        .run("check --results all.ndjson")
        .exits(0)
        .omits("partial");
}

#[test]
fn a_run_under_the_standing_selection_is_whole_until_a_flag_narrows_it() {
    let feature = format!(
        "Feature: F\n{}{}{}",
        scenario("@a", "Stays"),
        scenario("@story-1", "Goes"),
        scenario("@wip @a @story-1", "Later")
    );
    let files = [
        ("a.feature", &*feature),
        ("b.feature", ROLL),
        ("README.md", "| Story |\n|---|\n| 1 |\n"),
    ];
    let project = with_settings("tags = 'not @wip'", &files);
    project.run("approve").exits(0);
    lacks(&project.read("docs/rules/a.md"), "Later");
    project.edit("features/a.feature", &scenario("@story-1", "Goes"), "");
    project.remove("features/b.feature");
    project
        .run("check")
        .exits(1)
        .says("Scenarios removed (2)")
        .says("story 1 has no scenario")
        .says("orphaned");
    project
        .run("check --tags @a")
        .exits(0)
        .says("1 scenario: 1 passed")
        .says("partial run");
    project
        .run("check --tags @wip")
        .exits(1)
        .says("no scenario was selected");
}

#[test]
fn results_in_the_file_are_found_by_their_pattern() {
    let project = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    for shard in 1..=2 {
        project
            .run(&format!(
                "build --shard {shard}/2 --emit-messages [ci]/run-{shard}.ndjson"
            ))
            .exits(0);
    }
    project.write("rulebook.toml", "results = ['[ci]/run-*.ndjson']");
    project.run("check").exits(0).says("2 passed");
    project
        .run("check --results [ci]/run-1.ndjson")
        .exits(2)
        .says("shard 2/2 is missing");
    project
        .run("check --results [ci]/*.json")
        .exits(2)
        .says("no file matches");
    project
        .run("build --shard 1/2")
        .exits(2)
        .says("need a live run");
}
