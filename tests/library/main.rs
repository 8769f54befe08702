//! The library, with a World that is no game. The tests run this same program as the suite under test.

mod suite;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, ExitCode, Stdio},
};

use libtest_mimic::{Arguments, Trial};
use tempfile::TempDir;

const ENTRY: &str = "RULEBOOK_SUITE_ENTRY";

fn main() -> ExitCode {
    match env::var(ENTRY).as_deref() {
        Ok("main") => return suite::rulebook().main(),
        Ok(_) => return suite::rulebook().test(),
        Err(_) => {}
    }
    macro_rules! trials {
        ($($test:ident),* $(,)?) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = trials![
        frames_land_on_their_step_while_scenarios_overlap,
        no_scenario_is_lost_as_the_queue_runs_out,
        serial_scenarios_run_alone,
        hooks_run_and_their_failures_fail,
        every_kind_of_figure_survives_a_round_trip,
        a_failing_step_runs_once_and_leaves_no_trace,
        a_hanging_step_fails_by_name_and_the_rest_run,
        a_killed_run_leaves_no_pass_and_shows_progress,
        as_a_test_target_it_lists_filters_and_gates,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

struct Project(TempDir);

impl Project {
    fn with(scenarios: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir(project.0.path().join("features")).unwrap();
        project.specify(scenarios);
        project
    }

    fn specify(&self, scenarios: &str) {
        fs::write(self.0.path().join("features/a.feature"), format!("Feature: F\n{scenarios}")).unwrap();
    }

    fn command(&self, entry: &str, arguments: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.env(ENTRY, entry).env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY");
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn run(&self, entry: &str, arguments: &str, code: i32) -> String {
        let output = self.command(entry, arguments).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(code), "{text}");
        text
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap_or_default()
    }

    fn page(&self) -> String {
        self.read("target/rulebook/markdown/a.md")
    }
}

fn numbered(count: usize, scenario: &str) -> String {
    (0..count).map(|number| scenario.replace('N', &number.to_string())).collect()
}

#[track_caller]
fn holds(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}

fn frames_land_on_their_step_while_scenarios_overlap() {
    let project = Project::with(&numbered(
        200,
        "Scenario: N\nWhen aN is shown slowly\nAnd bN is shown slowly\nThen nothing happens\n",
    ));
    project.run("main", "build --jobs 3", 0);
    let page = project.page();
    (0..200).for_each(|n| {
        holds(&page, &format!("a{n} is shown slowly\n\n▸ a{n}\n\n- **And** b{n} is shown slowly\n\n▸ b{n}\n"))
    });
    // These can only finish if all eight are under way at once.
    Project::with(&numbered(8, "Scenario: N\nThen 8 scenarios meet\n")).run("main", "build --jobs 2", 0);
}

/// Short scenarios after long ones leave cucumber's events far behind, which is when a last batch and the end can cross.
fn no_scenario_is_lost_as_the_queue_runs_out() {
    let scenario = |steps: usize| {
        format!("Scenario: N of {steps}\n{}Then nothing happens\n", "When nothing happens\n".repeat(steps))
    };
    for short in 60..140 {
        let project = Project::with(&(numbered(8, &scenario(150)) + &numbered(short, &scenario(0))));
        holds(&project.run("main", "build --jobs 8", 0), &format!("{} passed", short + 8));
    }
}

fn serial_scenarios_run_alone() {
    let scenarios = numbered(
        20,
        "Scenario: N\nWhen x is shown slowly\nThen nothing happens\n@serial\nScenario: Alone N\nWhen x is shown slowly\nThen no other scenario is running\n",
    );
    holds(&Project::with(&scenarios).run("main", "build --jobs 4", 0), "40 passed");
}

fn hooks_run_and_their_failures_fail() {
    let project = Project::with(
        "@funded\nScenario: A\nThen the total is 100\n@bad-start\nScenario: B\nThen nothing happens\n@bad-end\nScenario: C\nThen nothing happens\n@watched\nScenario: D\n* nonsense\n",
    );
    holds(&project.run("main", "build", 1), "3 failed, 1 passed");
    for words in [
        "*Before hook* — *failed*\n\n  > ❌ no start",
        "nothing happens — *skipped*",
        "*After hook* — *failed*",
        "▸ Ended as StepSkipped",
    ] {
        holds(&project.page(), words);
    }
}

fn every_kind_of_figure_survives_a_round_trip() {
    let project = Project::with(
        "@watched\nScenario: A\nWhen 3 dozen are added\n* nothing happens\nThen every figure is shown\n\"\"\"\nhello\n\"\"\"\n",
    );
    project.run("main", "approve --emit-messages run.ndjson", 0);
    let page = project.page();
    for words in ["⚁ ⚄ **✘ No** Marked", "| a | b |", "```text\n\n  hello\n", "![Image](_images/", "<br>Van (12)"]
    {
        holds(&page, words);
    }
    assert_eq!(page.matches("▸ Total 36").count(), 1, "an unchanged snapshot is shown once");
    project.run("main", "check --messages run.ndjson", 0);
}

fn a_failing_step_runs_once_and_leaves_no_trace() {
    let project = Project::with(&format!(
        "@retry(2)\nScenario: A\nThen it fails the first time\nScenario: B\nThen a die shows 7\n{}",
        numbered(300, "Scenario: N\nThen the total is 1\n")
    ));
    let text = project.run("main", "build --jobs 4", 1);
    ["302 failed", "a die shows 1 to 6, not 7", "the total is 0"].iter().for_each(|words| holds(&text, words));
    assert!(!text.contains("panicked"), "{text}");
}

fn a_hanging_step_fails_by_name_and_the_rest_run() {
    let project = Project::with(
        "Scenario: Blocks\nWhen x is shown slowly\nThen it blocks for ever\nScenario: Waits\nThen it waits for ever\nScenario: Fine\nThen nothing happens\n",
    );
    let text = project.run("main", "build --jobs 1 --timeout 2", 1);
    ["a.feature:4: Blocks", "a.feature:6: Waits", "timeout of 2s", "2 failed, 1 passed"]
        .iter()
        .for_each(|words| holds(&text, words));
    holds(&project.page(), "▸ x");
}

fn a_killed_run_leaves_no_pass_and_shows_progress() {
    let project = Project::with("Scenario: A\nThen nothing happens\n");
    project.run("main", "approve", 0);
    project.run("main", "check", 0);
    let approved = project.read("docs/rules/a.md");
    project.specify("Scenario: A\nThen it waits for ever\n");
    let mut child = project.command("main", "approve").stderr(Stdio::piped()).spawn().unwrap();
    let progress = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    holds(&progress.unwrap().unwrap(), "0 of 1 scenarios done");
    assert_eq!(project.read("docs/rules/a.md"), approved);
    assert_eq!(
        ["junit.xml", "summary.md", "markdown/README.md"].map(|name| project.read(&format!("target/rulebook/{name}"))),
        ["", "", ""]
    );
    holds(&project.read("target/rulebook/html/index.html"), "did not finish");
    project.specify("Scenario: A\nThen nothing happens\n");
    project.run("main", "check", 0);
}

fn as_a_test_target_it_lists_filters_and_gates() {
    let project = Project::with("Scenario: A\nThen nothing happens\n");
    assert_eq!(project.run("test", "--list --format terse", 0), "rulebook::check: test\n");
    assert_eq!(project.run("test", "--list --format terse --ignored", 0), "");
    holds(&project.run("test", "approve", 0), "1 filtered out");
    holds(&project.run("test", "--nocapture", 101), "cargo test --test library -- rulebook approve");
    project.run("test", "rulebook approve", 0);
    holds(&project.run("test", "--exact rulebook::check", 0), "1 passed");
}
