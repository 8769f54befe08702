//! The library, with a World that is no game. The tests run this same program as the suite under test.

mod adopting;
mod depth;
mod exploring;
mod learning;
mod lockers;
#[path = "../support/process.rs"]
mod process;
#[path = "../support/serving.rs"]
mod serving;
mod stock_runner;
mod suite;

use std::{
    env, fs,
    process::{Command, ExitCode, Stdio},
    time::Duration,
};

use libtest_mimic::{Arguments, Trial};
use process::Running;
use tempfile::TempDir;

const ENTRY: &str = "RULEBOOK_SUITE_ENTRY";

fn main() -> ExitCode {
    match env::var(ENTRY).as_deref() {
        Ok("main") => return suite::rulebook().main(),
        Ok("exploring") => return exploring::main(),
        Ok("odometer") => return depth::main(),
        Ok("lockers") => return lockers::main(),
        Ok("stock") => return stock_runner::main(),
        Ok("configured") => {
            return suite::rulebook()
                .out("built")
                .jobs(1)
                .tags("not @wip")
                .timeout(Duration::from_secs(3600))
                .main();
        }
        Ok(entry) if entry != "test" => return adopting::main(entry),
        Ok(_) => return suite::rulebook().test(),
        Err(_) => {}
    }
    macro_rules! trials {
        ($($test:path),* $(,)?) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = trials![
        frames_land_on_their_step_while_scenarios_overlap,
        verdicts_are_those_of_cucumbers_own_runner,
        data_reaches_a_step_as_under_cucumbers_own_runner,
        every_scenario_has_one_result_at_any_number_of_jobs,
        a_builder_call_beats_the_file_and_a_flag_beats_both,
        a_second_run_on_one_folder_waits_for_the_first,
        serial_scenarios_run_alone,
        hooks_run_and_their_failures_fail,
        every_kind_of_figure_survives_a_round_trip,
        a_failing_step_runs_once_and_leaves_no_trace,
        a_hanging_step_fails_by_name_and_the_rest_run,
        a_hanging_step_stops_neither_the_editor_nor_the_next_save,
        a_killed_run_leaves_no_pass,
        as_a_test_target_it_lists_filters_and_gates,
        adopting::a_closure_and_several_paths_say_what_the_suite_is,
        adopting::concurrency_can_be_limited,
        adopting::a_test_filter_runs_the_scenarios_that_it_names,
        adopting::a_panic_shows_its_place_and_what_was_logged,
        adopting::a_panic_in_a_task_or_thread_is_told,
        adopting::a_step_may_change_the_working_folder,
        adopting::set_up_on_the_callers_runtime_works_or_is_refused,
        adopting::two_test_targets_are_told_to_keep_apart,
        depth::clones_give_the_same_pages_with_steps_in_proportion_to_the_cases,
        depth::a_fact_with_no_end_meets_a_limit_that_the_page_states,
        depth::a_failure_on_a_clone_gives_the_whole_play,
        depth::a_depth_of_nothing_finds_nothing_to_try,
        exploring::a_special_case_is_told_in_words_and_drafted,
        exploring::one_rule_is_one_entry_however_many_cases_it_touches,
        exploring::a_change_that_only_a_walk_meets_is_drafted_too,
        exploring::diff_tells_an_explored_change_as_check_does,
        exploring::an_edited_draft_is_kept,
        exploring::a_new_move_is_no_change_of_behaviour_and_hides_none,
        exploring::a_damaged_or_missing_record_fails_the_gate_until_it_is_approved_again,
        exploring::explorations_of_format_2_pass_and_migrate_with_no_change,
        exploring::the_pictures_of_cases_need_not_repeat,
        exploring::pages_are_the_same_however_the_run_is_made,
        exploring::a_failure_on_the_way_comes_with_its_shortest_play,
        exploring::an_exploration_that_proves_nothing_fails,
        exploring::a_limit_is_stated_on_the_page,
        exploring::explore_drafts_what_no_scenario_shows,
        exploring::an_exploration_starts_after_the_steps_that_follow_an_earlier_one,
        exploring::a_draft_under_a_tagged_feature_reaches_the_hooks,
        learning::a_change_that_every_scenario_misses_is_told_and_drafted,
        learning::the_page_says_what_each_then_gave,
        learning::the_pages_are_the_same_however_the_run_is_made,
        learning::a_new_scenario_is_no_change_of_behaviour_and_hides_none,
        learning::what_does_not_repeat_is_left_out_and_named,
        learning::a_move_that_hangs_is_left_out_and_named,
        learning::no_move_is_played_that_the_settings_do_not_ask_for,
        learning::a_broken_rule_fails_with_its_shortest_play_and_cannot_be_approved,
        learning::a_rule_speaks_only_for_its_own_rule_and_no_given_breaks_it,
        learning::a_rule_with_a_move_is_refused,
        learning::explore_needs_no_setting_and_lists_what_it_finds,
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
        fs::write(
            self.0.path().join("features/a.feature"),
            format!("Feature: F\n{scenarios}"),
        )
        .unwrap();
    }

    fn command(&self, entry: &str, arguments: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .env(ENTRY, entry)
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_STEP_SUMMARY");
        command
            .env_remove("RUST_BACKTRACE")
            .env_remove("RUST_TEST_THREADS")
            .env_remove("CARGO_MANIFEST_DIR");
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn run(&self, entry: &str, arguments: &str, code: i32) -> String {
        let (found, text) = Running::start(&mut self.command(entry, arguments)).finish();
        assert_eq!(found, code, "{text}");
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
    (0..count)
        .map(|number| scenario.replace('N', &number.to_string()))
        .collect()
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
        holds(
            &page,
            &format!(
                "a{n} is shown slowly\n\n▸ a{n}\n\n- **And** b{n} is shown slowly\n\n▸ b{n}\n"
            ),
        )
    });
    // These can only finish if all eight are under way at once.
    Project::with(&numbered(8, "Scenario: N\nThen 8 scenarios meet\n")).run(
        "main",
        "build --jobs 2",
        0,
    );
}

const MIXED: &str = "@told
Feature: Mixed
  Background:
    When 2 are added
  Scenario: Passes
    When 3 dozen are added
    And a is shown slowly
    Then the total is 38
  Scenario: Returns an error
    Then the total is 3
    When 1 is added
  Scenario: Panics
    When 3 are taken
  Scenario: Cannot convert
    Then the total is -1
  Scenario: Undefined
    When nonsense
    And 1 is added
  Scenario: Wrong keyword
    Then 1 is added
  Scenario: Ambiguous
    When 7 are added
  @bad-start
  Scenario: Bad start
    Then nothing happens
  @bad-end
  Scenario: Bad end
    Then nothing happens
  Rule: Inner
    Background:
      When 10 are added
    @funded
    Scenario: Arguments
      When these are added:
        | ab | cde |
      And these are added:
        ```
        four
        ```
      Then nothing happens
    Scenario Outline: Row <n>
      When <n> are added
      Then the total is 13
      Examples:
        | n |
        | 1 |
        | 2 |
";

fn verdicts_are_those_of_cucumbers_own_runner() {
    let project = Project::with("");
    fs::write(
        project.0.path().join("features/a.feature"),
        MIXED.replace("```", "\"\"\""),
    )
    .unwrap();
    let (theirs, ours) = (project.run("stock", "", 0), project.run("main", "build", 1));
    let titles: Vec<&str> = theirs
        .lines()
        .filter_map(|line| line.strip_suffix(": done"))
        .collect();
    assert_eq!(titles.len(), 12, "{theirs}");
    for title in titles {
        let status = theirs
            .lines()
            .find_map(|line| line.strip_prefix(title)?.strip_prefix(": "))
            .unwrap();
        let result = if status == "done" {
            "✅ passed".into()
        } else {
            format!("❌ {status}")
        };
        holds(&project.page(), &format!("# {title}\n\n{result}"));
    }
    // The after hook sees the same rule, ending and World.
    let told = |text: &str| {
        text.lines()
            .filter(|line| line.starts_with("After ") && line.contains(" in "))
            .map(str::to_owned)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((told(&ours).len(), told(&ours)), (11, told(&theirs)));
}

fn data_reaches_a_step_as_under_cucumbers_own_runner() {
    let data = "1\u{a0}000  a\u{202f}b\tc\u{200b}d\u{ad}e\u{301}\u{2028}f \u{feff}g";
    let steps = |gap: &str| {
        format!(
            "Scenario Outline: A\nThen{gap}it{gap}echoes \"{data}\"{gap}and{gap}'{data}'{gap}or `{data}`\n| {data} |\n\
             And it echoes <cell>\n\"\"\"\n{data} \u{a0}\n\"\"\"\nExamples:\n| cell |\n| {data} |\n"
        )
    };
    let echoes = |text: String| {
        text.lines()
            .filter(|line| line.starts_with("Echo "))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let theirs = echoes(Project::with(&steps(" ")).run("stock", "", 0));
    assert_eq!(
        theirs.concat().matches(r"1\u{a0}000  a").count(),
        6,
        "{theirs:?}"
    );
    for gap in [" ", "\u{a0}", " \u{200b} "] {
        assert_eq!(
            echoes(Project::with(&steps(gap)).run("main", "build", 0)),
            theirs,
            "{gap:?}"
        );
    }
}

fn every_scenario_has_one_result_at_any_number_of_jobs() {
    let project = Project::with(&numbered(
        130,
        "Scenario: N\nWhen aN is shown slowly\nThen nothing happens\n",
    ));
    project.run("main", "approve --jobs 1", 0);
    for jobs in [2, 65, 256] {
        holds(
            &project.run("main", &format!("check --jobs {jobs}"), 0),
            "130 passed",
        );
    }
}

fn a_builder_call_beats_the_file_and_a_flag_beats_both() {
    let alone = numbered(
        20,
        "Scenario: N\nWhen x is shown slowly\nThen no other scenario is running\n",
    );
    let project = Project::with(&format!("{alone}@wip\nScenario: Later\nThen nonsense\n"));
    let settings = "out = 'filed'\napproved = 'kept'\njobs = 8\ntags = '@wip'\ntimeout = '1ms'";
    fs::write(project.0.path().join("rulebook.toml"), settings).unwrap();
    holds(&project.run("configured", "approve", 0), "20 passed");
    project.run("configured", "check --out flagged", 0);
    let exists = |path: &str| project.0.path().join(path).exists();
    assert_eq!(
        ["kept", "built", "flagged", "filed"].map(exists),
        [true, true, true, false]
    );
}

fn a_second_run_on_one_folder_waits_for_the_first() {
    let project = Project::with("Scenario: First\nThen it waits for the end of its input\n");
    let mut first = Running::start(project.command("main", "build").stdin(Stdio::piped()));
    first.wait_until_it_says("Now waiting");
    project.specify("Scenario: Second\nThen nothing happens\n");
    let mut second = Running::start(&mut project.command("main", "build"));
    second.wait_until_it_says("Waiting for another run");
    assert_eq!(project.page(), "");
    assert_eq!((first.finish().0, second.finish().0), (0, 0));
    holds(&project.page(), "## Second");
}

fn serial_scenarios_run_alone() {
    let scenarios = numbered(
        20,
        "Scenario: N\nWhen x is shown slowly\nThen nothing happens\n@serial\nScenario: Alone N\nWhen x is shown slowly\nThen no other scenario is running\n",
    );
    holds(
        &Project::with(&scenarios).run("main", "build --jobs 4", 0),
        "40 passed",
    );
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
    for words in [
        "⚁ ⚄ **✘ No** Marked",
        "| a | b |",
        "```text\n\n  hello\n",
        "![Image](_images/",
        "<br>Van (12)",
    ] {
        holds(&page, words);
    }
    assert_eq!(
        page.matches("▸ Total 36").count(),
        1,
        "an unchanged snapshot is shown once"
    );
    project.run("main", "check --messages run.ndjson", 0);
}

fn a_failing_step_runs_once_and_leaves_no_trace() {
    let project = Project::with(&format!(
        "@retry(2)\nScenario: A\nThen it fails the first time\nScenario: B\nThen a die shows 7\n{}",
        numbered(300, "Scenario: N\nThen the total is 1\n")
    ));
    let text = project.run("main", "build --jobs 4", 1);
    ["302 failed", "a die shows 1 to 6, not 7", "the total is 0"]
        .iter()
        .for_each(|words| holds(&text, words));
    assert!(!text.contains("panicked"), "{text}");
}

/// Nothing here has to beat the clock, so a slow machine cannot fail it.
fn a_hanging_step_fails_by_name_and_the_rest_run() {
    let project = Project::with(
        "Scenario: Blocks\nThen it blocks for ever\nScenario: Waits\nThen it waits for ever\nScenario: Last\nThen it blocks for ever\n",
    );
    let text = project.run("main", "build --jobs 1 --timeout 20ms", 1);
    [": Blocks", ": Waits", ": Last", "3 failed"]
        .iter()
        .for_each(|words| holds(&text, words));
    assert_eq!(text.matches("timeout of 20ms").count(), 3, "{text}");
}

fn a_hanging_step_stops_neither_the_editor_nor_the_next_save() {
    let project = Project::with("Scenario: A\nThen nothing happens\n");
    let mut server = serving::Serving::start(&mut project.command("main", "serve"));
    for (step, words) in [
        ("it blocks for ever", "timeout of 5s"),
        ("every figure is shown\n```\nA\n```", "data:image/"),
    ] {
        let request = server.editing("a.feature", "a", &format!("Scenario: B\nThen {step}"));
        holds(
            &server.ask("try", &request).unwrap()["html"].to_string(),
            words,
        );
    }
    project.specify("Scenario: Hangs\nThen it blocks for ever\n");
    server.running.wait_until_it_says("Running: 0 of 1");
    project.specify("Scenario: Mended\nThen nothing happens\n");
    server.wait_until_it_shows("a.html", "Mended");
}

fn a_killed_run_leaves_no_pass() {
    let project = Project::with("Scenario: A\nThen nothing happens\n");
    project.run("main", "approve", 0);
    project.run("main", "check", 0);
    let approved = project.read("docs/rules/a.md");
    project.specify("Scenario: A\nThen it waits for ever\n");
    Running::start(&mut project.command("main", "approve")).wait_until_it_says("Now waiting");
    assert_eq!(project.read("docs/rules/a.md"), approved);
    assert_eq!(
        ["junit.xml", "summary.md", "markdown/README.md"]
            .map(|name| project.read(&format!("target/rulebook/{name}"))),
        ["", "", ""]
    );
    holds(
        &project.read("target/rulebook/html/index.html"),
        "did not finish",
    );
    project.specify("Scenario: A\nThen nothing happens\n");
    project.run("main", "check", 0);
}

fn as_a_test_target_it_lists_filters_and_gates() {
    let project = Project::with("Scenario: A\nThen nothing happens\n");
    assert_eq!(
        project.run("test", "--list --format terse", 0),
        "rulebook::check: test\n"
    );
    assert_eq!(
        project.run("test", "--list --format terse --ignored", 0),
        ""
    );
    holds(&project.run("test", "approve", 0), "1 filtered out");
    holds(
        &project.run("test", "--nocapture", 101),
        "cargo test --test library -- rulebook approve",
    );
    project.run("test", "rulebook approve", 0);
    holds(
        &project.run("test", "--exact rulebook::check", 0),
        "1 passed",
    );
}
