//! The log of runs, and what the site makes of it.

use std::{process::Command, thread};

use serde_json::{Value, json};

use crate::{
    project::{Project, ROLL, holds, lacks},
    staged::text_of_page,
};

const LOG: &str = "past/runs.jsonl";
const SETTINGS: &str = "runs = 'past/runs.jsonl'\n";

fn live_project() -> Project {
    let project = Project::approved(&[("roll.feature", ROLL)]);
    project.write("rulebook.toml", SETTINGS);
    project
}

fn lines(project: &Project) -> Vec<String> {
    project.read(LOG).lines().map(String::from).collect()
}

/// Builds from Cucumber JSON, with each scenario's title, status and milliseconds.
fn build(project: &Project, scenarios: &[(&str, &str, u64)]) {
    let mut elements = Vec::new();
    for (index, (name, status, time)) in scenarios.iter().enumerate() {
        let result = json!({"status": status, "duration": time * 1_000_000});
        let line = 2 + 2 * index;
        let step =
            json!({"keyword": "Then ", "name": "it works", "line": line + 1, "result": result});
        elements.push(json!({"keyword": "Scenario", "name": name, "line": line, "steps": [step]}));
    }
    let run = json!([{"uri": "shop.feature", "name": "Shop", "elements": elements}]);
    project.write("run.json", run.to_string());
    project.write("rulebook.toml", SETTINGS);
    let fails = scenarios.iter().any(|(_, status, _)| *status == "failed");
    project.run("build --results run.json").exits(fails.into());
}

fn trends_page(project: &Project) -> String {
    project.read("target/rulebook/html/_rulebook/trends.html")
}

/// The words of the Trends page's list that has this title.
fn list(project: &Project, title: &str) -> String {
    let page = trends_page(project);
    let (_, rest) = page.split_once(&format!("<h3>{title}")).expect(title);
    text_of_page(rest.split("</section>").next().unwrap())
}

fn commit(project: &Project) {
    let identity = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
    for arguments in ["init -q", "commit -q --allow-empty -m Next"] {
        let mut git = Command::new("git");
        git.current_dir(project.path("")).args(identity.split(' '));
        assert!(git.args(arguments.split(' ')).status().unwrap().success());
    }
}

#[test]
fn only_a_whole_build_or_check_is_logged_and_no_page_changes() {
    let project = live_project();
    project.run("build").exits(0);
    project.run("check --about build=7").exits(0);
    project.run("approve").exits(0);
    project.run("build --no-run").exits(0);
    project.write("features/more.feature", ROLL.replace("moves", "takes"));
    let partial = project.run("build --name moves").exits(0);
    partial.says("not logged, because it is partial");
    assert_eq!(lines(&project).len(), 2);
    holds(&trends_page(&project), "build: 7");
}

#[test]
fn the_page_tells_what_broke_what_was_fixed_and_what_slowed() {
    let project = Project::with(&[]);
    build(
        &project,
        &[
            ("Pay", "passed", 10),
            ("Ship", "failed", 10),
            ("Wrap", "failed", 10),
        ],
    );
    // A scenario keeps its past when it moves within its file.
    build(
        &project,
        &[
            ("Wrap", "failed", 9),
            ("Bill", "passed", 900),
            ("Pay", "failed", 9),
            ("Ship", "passed", 9),
        ],
    );
    holds(&list(&project, "Newly failing"), "1\nPay");
    holds(&list(&project, "Fixed"), "1\nShip");
    holds(&list(&project, "Still failing"), "for 2 runs");
    holds(&list(&project, "Slowest"), "Bill Shop · 900 ms");
    let feature = project.read("target/rulebook/html/shop.html");
    holds(&feature, "Last results: 1 failed, then 1 passed");
    holds(&feature, "failing since this run");

    build(
        &project,
        &[("Bill", "passed", 910), ("Ship", "passed", 300)],
    );
    let slower = list(&project, "Slower than usual");
    holds(&slower, "Ship Shop · 300 ms, usually 9 ms");
    lacks(&slower, "Bill");
}

#[test]
fn a_scenario_is_flaky_only_if_it_went_both_ways_on_one_commit() {
    let project = Project::with(&[]);
    commit(&project);
    build(&project, &[("Pay", "passed", 1), ("Ship", "failed", 1)]);
    commit(&project);
    build(&project, &[("Pay", "failed", 2), ("Ship", "passed", 2)]);
    holds(&list(&project, "Flaky"), "None has been flaky");
    build(&project, &[("Pay", "passed", 3), ("Ship", "passed", 3)]);
    let flaky = list(&project, "Flaky");
    holds(&flaky, "Pay Shop · went both ways on 1 commit");
    lacks(&flaky, "Ship");
}

#[test]
fn a_scenario_that_passed_on_retry_is_flaky() {
    let project = Project::with(&[]);
    let feature = "Feature: Shop\nScenario: Pay\nThen it works\n";
    project.stage(&[("shop.feature", &format!("{feature}# fails: no"))]);
    project.write("first.json", project.read("run.json"));
    project.stage(&[("shop.feature", feature)]);
    project.write("rulebook.toml", SETTINGS);
    project
        .run("build --results first.json --rerun run.json")
        .exits(0);
    holds(&list(&project, "Flaky"), "passed on retry in 1 run");
}

#[test]
fn the_same_results_are_logged_once() {
    let project = Project::with(&[]);
    for time in [5, 5, 6, 5] {
        build(&project, &[("Pay", "passed", time)]);
    }
    assert_eq!(lines(&project).len(), 2);

    let project = live_project();
    project.run("build --emit-messages run.ndjson").exits(0);
    let again = project.run("check --results run.ndjson").exits(0);
    again.says("already has these results");
    assert_eq!(lines(&project).len(), 1);
}

#[test]
fn a_damaged_line_costs_one_run_and_other_lines_are_kept() {
    let project = live_project();
    project.run("build").exits(0);
    let run = lines(&project).remove(0);
    let newer = r#"{"format":"rulebook-runs","version":2}"#;
    // The last line is what a kill leaves.
    project.write(LOG, format!("{run}\n{newer}\nA note\n{}", &run[..60]));
    let ran = project.run("check").exits(0);
    ran.says("runs.jsonl:4: this line of the log is damaged")
        .says("newer format");
    assert_eq!(lines(&project)[..3], [run.as_str(), newer, "A note"]);
    assert_eq!(lines(&project).len(), 4);
    holds(&trends_page(&project), "2 runs");
}

#[test]
fn writers_at_once_lose_no_run_and_a_full_log_drops_its_oldest() {
    let project = live_project();
    project.run("build").exits(0);
    let mut run: Value = serde_json::from_str(&project.read(LOG)).unwrap();
    let mut log = String::new();
    for number in 0..198 {
        run["run"]["id"] = json!(format!("old-{number}"));
        log += &format!("{run}\n");
    }
    project.write(LOG, log);

    thread::scope(|scope| {
        for writer in 0..5 {
            let arguments = format!("build --out out-{writer} --about writer={writer}");
            let project = &project;
            scope.spawn(move || project.run(&arguments).exits(0));
        }
    });
    let lines = lines(&project);
    assert_eq!(lines.len(), 200);
    holds(&lines[0], "\"old-3\"");
    for writer in 0..5 {
        holds(&lines[195..].concat(), &format!(r#"["writer","{writer}"]"#));
    }
}

#[test]
fn a_file_that_is_no_log_is_refused_and_left_alone() {
    let project = live_project();
    project.write(LOG, "{\"order\":1}\n");
    project.run("check").exits(2).says("no log of runs");
    assert_eq!(project.read(LOG), "{\"order\":1}\n");
}

#[test]
fn a_site_without_a_log_has_nothing_of_the_trends() {
    let project = live_project();
    project.run("build").exits(0);
    project.remove("rulebook.toml");
    project.run("build").exits(0);
    for text in project.files("target/rulebook/html").values() {
        lacks(&text.to_lowercase(), "trends");
        lacks(text, "Last results");
    }
}

#[test]
fn a_log_of_which_a_crash_left_no_whole_line_begins_again() {
    for remains in ["{\"for", "\0\0\0\0"] {
        let project = live_project();
        project.write(LOG, remains);
        project.run("build").exits(0).says("is damaged");
        assert_eq!(lines(&project).len(), 1);
    }
}

#[test]
fn mending_a_background_is_not_flaky() {
    let project = Project::with(&[]);
    project.write("rulebook.toml", SETTINGS);
    commit(&project);
    for (players, code) in [("Sue and Pat", 1), ("Chet and Pat", 0)] {
        let background = format!("Background:\nGiven a trivia game with {players}");
        let feature = format!("Feature: F\n{background}\nScenario: S\nThen it is Chet's turn\n");
        project.write("features/new.feature", feature);
        project.run("build").exits(code);
    }
    holds(&list(&project, "Flaky"), "None has been flaky");
}
