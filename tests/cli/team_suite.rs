//! `command` and `runner`, with shell scripts that stand in for a team's suite.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::Command,
    time::{Duration, SystemTime},
};

use crate::{
    process::Running,
    project::{Project, Ran, holds, lacks},
    serving::Serving,
};

const ROLLS: &str = "Feature: Rolling
  Scenario: A roll moves Chet
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    Then Chet is on place 4

  @slow
  Scenario Outline: Far rolls
    Given a trivia game with Chet and Pat
    When Chet rolls a <roll>
    Then Chet is on place <roll>

    Examples:
      | roll |
      | 5    |
      | 6    |
";

const COPY: &str = "cp recorded run.ndjson";

/// A project with the results of its specs in the file `recorded`.
fn recorded(feature: &str) -> Project {
    let project = Project::with(&[("rolls.feature", feature)]);
    project.run("build --emit-messages recorded");
    project
}

fn set_command(project: &Project, command: &str) {
    let settings = format!("command = '''{command}'''\nresults = [\"*.ndjson\"]\n");
    project.write("rulebook.toml", settings);
}

fn with_command(command: &str) -> Project {
    let project = recorded(ROLLS);
    set_command(&project, command);
    project
}

fn write_program(project: &Project, path: &str, script: &str) {
    project.write(path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Its `cucumber-js` keeps the list of what to leave out, and reports what was recorded.
fn with_runner() -> Project {
    let project = recorded(ROLLS);
    project.write("rulebook.toml", "runner = \"cucumber-js\"\n");
    let script = "cut -f 1-3 \"$RULEBOOK_EXCHANGE/left-out.tsv\" > left-out
        cp recorded \"$RULEBOOK_EXCHANGE/results/1.ndjson\"";
    write_program(&project, "node_modules/.bin/cucumber-js", script);
    project
}

#[test]
fn a_command_runs_in_the_folder_of_its_settings_and_is_judged() {
    let project = with_command(&format!("echo \"hello $GREETED\"; {COPY}"));
    project.run("approve").exits(0).says("3 passed");

    let mut elsewhere = project.command();
    elsewhere.current_dir(project.path("features"));
    elsewhere.env("GREETED", "team");
    Ran::of(elsewhere.args(["check", "--config", "../rulebook.toml"]))
        .exits(0)
        .says("hello team")
        .omits(" old.");
}

#[test]
fn results_that_this_run_did_not_write_are_refused_and_kept() {
    let project = with_command(COPY);
    project.run("approve").exits(0);

    set_command(&project, "true");
    let ran = project.run("check").exits(2);
    ran.says("run.ndjson: this run did not write these results");
    assert_eq!(project.read("run.ndjson"), project.read("recorded"));

    set_command(&project, "cp recorded other.ndjson");
    project.run("check").exits(2).says("run.ndjson: this run");

    set_command(&project, "rm *.ndjson; echo no database; exit 3");
    let ran = project.run("check").exits(2).says("exit code 3");
    ran.says("wrote no such file");
    holds(&project.read("target/rulebook/summary.md"), "no database");
}

#[test]
fn a_command_that_fails_beside_passing_results_fails_the_run() {
    let project = with_command(COPY);
    project.run("approve").exits(0);

    set_command(&project, &format!("{COPY}; seq 100 >&2; exit 7"));
    project.run("check").exits(1).says("exit code 7");
    let report = project.read("target/rulebook/junit.xml");
    holds(&report, "100");
    lacks(&report, "\n50\n");
    project.run("approve").exits(1);
}

#[test]
fn a_failed_scenario_accounts_for_the_exit_code_and_is_in_the_books() {
    let project = recorded(&ROLLS.replace("place 4", "place 3"));
    set_command(&project, &format!("{COPY}; exit 1"));
    let ran = project.run("build").exits(1).says("1 failed");
    ran.omits("exit code");
    holds(&project.read("target/rulebook/html/index.html"), "1 failed");

    // The options narrow the results of a command.
    project.run("build --tags @slow").exits(0).says("2 passed");
    project.run("build --shard 2/3").exits(0).says("1 passed");
    project.run("build --shard 1/3").exits(1);
}

#[test]
fn what_cannot_start_exits_2_with_the_next_step() {
    let project = with_command("no-such-runner --all");
    let ran = project.run("check").exits(2);
    ran.says("`no-such-runner --all` cannot be started")
        .says("correct `command`");

    project.write("rulebook.toml", "title = \"T\"\ncommand = \"true\"");
    let ran = project.run("check").exits(2);
    ran.says("rulebook.toml:2: `command` needs `results` or `runner`");

    project.write("rulebook.toml", "runner = \"cucumberjs\"");
    let ran = project.run("check").exits(2);
    ran.says("there is no runner").says("is \"cucumber-js\"");

    project.write("rulebook.toml", "runner = \"cucumber-jvm\"");
    project.run("check").exits(2).says("no pom.xml");

    set_command(
        &project,
        &format!("{} check --out inner", env!("CARGO_BIN_EXE_rulebook")),
    );
    project
        .run("check")
        .exits(2)
        .says("start that command again");
}

#[test]
fn results_on_the_command_line_no_run_and_diff_start_nothing() {
    let project = with_command("touch started");
    project.run("approve --results recorded").exits(0);
    project.run("build --no-run").exits(0);
    commit_all(&project);
    project.run("diff --base HEAD").exits(0);
    assert!(!project.path("started").exists());
}

#[test]
fn a_suites_output_cannot_steer_the_terminal_or_the_ci_runner() {
    let print = r"printf '\033[31mred\033[0m\n::error::made up\n1%%\r99%%\n'";
    let project = with_command(&format!("{print}; {COPY}"));
    let ran = Ran::of(project.command().env("GITHUB_ACTIONS", "true")).exits(0);
    ran.says("\nred\n: :error::made up\n99%\n");
}

#[test]
fn every_way_to_end_rulebook_ends_the_whole_suite() {
    for signal in ["INT", "TERM", "KILL"] {
        let project =
            with_command("(echo ready; sleep 60; echo survived) > pipe & echo begun; wait");
        let made = Command::new("mkfifo").arg(project.path("pipe")).status();
        assert!(made.unwrap().success());
        let mut running = Running::start(project.command().arg("check"));
        let mut pipe = BufReader::new(File::open(project.path("pipe")).unwrap());
        pipe.read_line(&mut String::new()).unwrap();
        // The suite can get this far before Rulebook has started its watchdog. It shows output only after that.
        running.wait_until_it_says("\nbegun\n");

        let kill = format!("kill -s {signal} {}", running.child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        // The pipe ends when the last process that holds it does.
        assert_eq!(io::read_to_string(pipe).unwrap(), "", "{signal}");
        assert_eq!(running.finish().0, -1, "{signal}");
    }
}

#[test]
fn serve_runs_the_suite_again_and_answers_meanwhile() {
    let wait = "echo run $(ls features | wc -l); while [ -e hold ]; do sleep 0.05; done";
    let project = with_command(&format!("{wait}; {COPY}"));
    let mut serving = Serving::start(project.command().arg("serve"));

    project.write("hold", "");
    project.write(
        "features/new.feature",
        "Feature: Brand new\nScenario: S\nGiven x\n",
    );
    serving.running.wait_until_it_says("run 2");
    let home = serving.page("");
    holds(&home, "Rolling");
    lacks(&home, "Brand new");

    project.remove("hold");
    serving.wait_until_it_shows("", "Brand new");
}

#[test]
fn with_a_runner_alone_the_options_reach_the_suite() {
    let project = with_runner();
    project.run("approve").exits(0).says("3 passed");
    assert_eq!(project.read("left-out"), "");

    project.run("check --tags @slow").exits(0).says("2 passed");
    assert_eq!(project.read("left-out"), "2\t2\t0\n");

    project.run("check --name MOVES").exits(0).says("1 passed");
    assert_eq!(project.read("left-out"), "15\t8\t0\n16\t8\t1\n");

    let ran = project.run("check --shard 1/2").exits(0).says("2 passed");
    ran.says("partial run (shard 1/2)");
    assert_eq!(project.read("left-out"), "15\t8\t0\n");

    project.write(
        "rulebook.toml",
        "runner = \"cucumber-js\"\ntags = \"@slow\"",
    );
    project
        .run("build")
        .exits(0)
        .says("2 passed")
        .omits("partial");
    assert_eq!(project.read("left-out"), "2\t2\t0\n");
}

#[test]
fn a_whole_run_keeps_its_orphan_check_under_options_that_leave_nothing_out() {
    let project = with_runner();
    project.run("approve").exits(0);
    project.write("docs/rules/gone.md", project.read("docs/rules/rolls.md"));
    for options in ["--shard 1/1", "--tags not(@none)"] {
        let ran = project.run(&format!("check --whole {options}")).exits(1);
        ran.says("gone.md").omits("partial");
    }
}

#[test]
fn files_that_rulebook_itself_left_out_get_no_warning() {
    let project = with_runner();
    project.write(
        "features/spare.feature",
        "Feature: Spare\nScenario: S\nGiven x\n",
    );
    project.run("build").exits(0).says("nothing of this file");
    let ran = project.run("build --only rolls.feature").exits(0);
    ran.omits("spare.feature");
    let ran = project.run("build --shard 1/4").exits(0);
    ran.omits("spare.feature");

    let ran = project.run("build --shard 1/4 --whole").exits(1);
    assert_eq!(ran.text.matches("\"S\" did not run").count(), 1);
}

#[test]
fn a_command_finds_the_programs_of_the_projects_venv() {
    let project = with_command("behave");
    write_program(&project, ".venv/bin/python", "");
    write_program(&project, ".venv/bin/behave", COPY);
    project.run("build").exits(0).says("3 passed");
}

#[test]
fn a_run_of_nothing_starts_no_suite_and_passes_only_as_a_shard() {
    let project = with_runner();
    project.run("check --shard 4/4").exits(0);
    let ran = project.run("check --name nothing").exits(1);
    ran.says("no scenario was selected");
    assert!(!project.path("left-out").exists());
}

#[test]
fn a_runner_with_a_command_is_asked_for_results_and_runs_in_full() {
    let project = with_runner();
    let settings = "runner = \"cucumber-js\"\ncommand = \"node_modules/.bin/cucumber-js\"";
    project.write("rulebook.toml", settings);
    project.run("build --tags @slow").exits(0).says("2 passed");
    assert_eq!(project.read("left-out"), "");

    project.edit("rulebook.toml", "node_modules/.bin/cucumber-js", "true");
    project
        .run("build")
        .exits(2)
        .says("cucumber-js gave no results");
}

#[test]
fn python_is_the_one_in_the_projects_venv() {
    let project = recorded(ROLLS);
    let script = "echo \"$@\" >> arguments; cp recorded \"$RULEBOOK_EXCHANGE/results/1.json\"";
    write_program(&project, ".venv/bin/python", script);
    for (runner, arguments) in [("behave", "-m behave\n"), ("pytest-bdd", "-m pytest\n")] {
        project.write("rulebook.toml", format!("runner = \"{runner}\""));
        project.write("arguments", "");
        project.run("build").exits(0).says("3 passed");
        // A worker may start after the suite, for the list of sentences.
        assert!(project.read("arguments").starts_with(arguments));
    }
}

#[test]
fn results_alone_are_told_by_their_age_and_by_newer_tracked_files() {
    let project = recorded(ROLLS);
    project.write("rulebook.toml", "results = [\"recorded\"]");
    project.write("shop.js", "");
    project.run("approve").exits(0);
    commit_all(&project);
    for path in ["features/rolls.feature", "rulebook.toml", "shop.js"] {
        set_age_in_hours(&project, path, 5);
    }
    set_age_in_hours(&project, "recorded", 3);

    // The approved pages are newer, and so is a file that git does not track.
    project.write("notes.txt", "");
    let ran = project.run("check").exits(0);
    ran.says("The results are 3 hours old.").omits("warning");

    project.write("shop.js", "broken");
    let ran = project.run("check").exits(0);
    ran.says("warning: shop.js: this file is newer than recorded");
}

#[test]
fn files_without_results_get_one_warning_between_them() {
    let project = recorded(ROLLS);
    for number in 0..60 {
        project.write(&format!("features/{number}.feature"), ROLLS);
    }
    let ran = project.run("build --results recorded").exits(0);
    assert_eq!(ran.text.matches("warning").count(), 1, "{}", ran.text);
    ran.says("nothing of this file and 59 others");
}

fn set_age_in_hours(project: &Project, path: &str, hours: u64) {
    let file = File::options().write(true).open(project.path(path));
    let time = SystemTime::now() - Duration::from_secs(hours * 3600);
    file.unwrap().set_modified(time).unwrap();
}

fn commit_all(project: &Project) {
    project.write(".gitignore", "target\n.gitignore\n");
    let commit =
        "-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -qm All";
    for arguments in ["init -q", "add -A", commit] {
        let mut git = Command::new("git");
        git.args(arguments.split(' ')).current_dir(project.path(""));
        Ran::of(&mut git).exits(0);
    }
}
