//! Nothing that did not run counts as passed, and a failure keeps its reason.

use serde_json::{Value, json};

use crate::{
    foreign::{messages, passed, source},
    project::{Project, ROLL, holds, lacks},
};

/// Two features, approved from a whole run.
fn shop() -> Project {
    let project = Project::with(&[("README.md", "| Story |\n|---|\n| 1 |\n| 2 |\n")]);
    let (pay, refund) = (
        [
            passed("Card"),
            passed("Cash").tagged("@story-1"),
            passed("Gift"),
        ],
        [passed("Refund").tagged("@story-2")],
    );
    project
        .has_run(&[("pay", &pay), ("refund", &refund)])
        .run("approve")
        .exits(0);
    project
}

fn last_message(project: &Project, stream: &str) -> Value {
    serde_json::from_str(project.read(stream).lines().last().unwrap()).unwrap()
}

#[test]
fn a_runners_filter_alone_passes_unless_the_run_must_be_whole() {
    let (project, pay) = (
        shop(),
        [
            passed("Card"),
            passed("Cash").tagged("@story-1").left_out(),
            passed("Gift"),
            passed("Soon").left_out(),
        ],
    );
    let before = project.files("docs");
    project.has_run(&[("pay", &pay)]);
    project
        .run("check")
        .exits(0)
        .says("2 passed, 3 not run")
        .says("partial run")
        .says("features/refund.feature: the results have nothing");
    holds(
        &project.read("target/rulebook/html/refund.html"),
        ">not run<",
    );
    project.run("approve").exits(0).says("Nothing to approve");
    assert_eq!(project.files("docs"), before);
    project
        .run("check --whole")
        .exits(1)
        .says("pay.feature:6: \"Cash\" did not run")
        .says("refund.feature:3: \"Refund\" did not run");
    project.write("rulebook.toml", "results = ['run.ndjson']\nwhole = true");
    project.run("build").exits(1);
    project.run("build --whole=false").exits(0);
}

#[test]
fn what_the_specs_no_longer_hold_is_removed_whatever_the_runner_selected() {
    let project = shop();
    project.remove("features/refund.feature");
    project.has_run(&[(
        "pay",
        &[passed("Card"), passed("Cash").tagged("@story-1").left_out()],
    )]);
    project
        .run("check")
        .exits(1)
        .says("orphaned  docs/rules/refund.md")
        .says("story 2 has no scenario")
        .says("Scenarios removed (2)")
        .says("› Gift")
        .omits("› Cash");
    project.edit("features/README.md", "| 2 |\n", "");
    project.run("approve").exits(0);
    project.run("check").exits(0);
    lacks(&project.read("docs/rules/README.md"), "refund");
    project
        .has_run(&[("pay", &[passed("Card"), passed("Cash").tagged("@story-1")])])
        .run("check --whole")
        .exits(0);
}

#[test]
fn a_catalogue_is_gated_in_a_filtered_run() {
    let project = shop();
    project.has_run(&[(
        "pay",
        &[
            passed("Card"),
            passed("Cash").tagged("@story-1"),
            passed("Gift").left_out(),
        ],
    )]);
    project.write(
        "features/README.md",
        format!(
            "Refunds take a week.\n\n{}",
            project.read("features/README.md")
        ),
    );
    project.run("check").exits(1).says("Refunds take a week");
}

#[test]
fn a_file_that_has_no_results_and_cannot_be_read_keeps_its_page() {
    let project = shop();
    project.has_run(&[(
        "pay",
        &[
            passed("Card"),
            passed("Cash").tagged("@story-1"),
            passed("Gift"),
        ],
    )]);
    project.write(
        "features/refund.feature",
        "@story-2\nFeature: Shop\nScenario: Refund\nThen x\nstray\n",
    );
    project.run("approve").exits(0).says("Nothing to approve");
    project.write("features/extra.feature", b"PK\x03\x04");
    project
        .run("build --whole")
        .exits(1)
        .says("extra.feature: this file did not run");
}

#[test]
fn skipped_and_pending_are_results_and_our_own_filter_leaves_some_out() {
    let cases = [
        passed("A"),
        passed("B").ended(json!({"status": "SKIPPED"})),
        passed("C").tagged("@pending").left_out(),
    ];
    Project::with(&[])
        .has_run(&[("a", &cases)])
        .run("build --whole")
        .exits(0);
    let live = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    live.run("check --whole").exits(0);
    live.run("check --whole --only a.feature")
        .exits(1)
        .says("b.feature:2: \"A roll moves Chet\" did not run");
    live.write("rulebook.toml", "whole = true");
    live.run("check --shard 1/2").exits(1);
    live.run("build --shard 1/2 --emit-messages 1.ndjson")
        .exits(0);
}

#[test]
fn results_of_other_specs_are_refused() {
    let (project, cases) = (Project::with(&[]), [passed("Card")]);
    let with_text = messages(&[("pay", &cases), ("refund", &cases)]);
    let without_text: Vec<Value> = with_text
        .iter()
        .filter(|message| message.get("source").is_none())
        .cloned()
        .collect();
    for run in [with_text, without_text] {
        project
            .has_run(&[("pay", &cases), ("refund", &cases)])
            .write_messages("run.ndjson", &run);
        project.write(
            "features/pay.feature",
            format!(
                "\u{feff}{}",
                source(&cases).trim_end().replace('\n', "\r\n")
            ),
        );
        project.run("approve").exits(0);
        project.edit("features/pay.feature", "works", "fails");
        project.remove("features/refund.feature");
        for command in ["check", "approve", "review"] {
            project
                .run(command)
                .exits(2)
                .says("features/pay.feature: this file has changed")
                .says("refund.feature: this file is gone");
        }
        project
            .run("build")
            .exits(0)
            .says("warning: features/pay.feature: this file has changed");
    }
}

#[test]
fn a_run_in_which_no_step_ran_is_refused() {
    let project = Project::with(&[]);
    let (dry, chosen) = (
        json!({"status": "SKIPPED"}),
        json!({"status": "SKIPPED", "duration": {"seconds": 0, "nanos": 900}}),
    );
    for result in [&dry, &chosen] {
        project.has_run(&[("a", &[passed("A").ended(result.clone())])]);
        project
            .run("approve")
            .exits(2)
            .says("run.ndjson: no step ran");
        project.run("check").exits(2);
        project.run("build").exits(0);
    }
    // Beside a real run, a share that chose to skip is a result, and a dry one is not.
    project.write_messages("real.ndjson", &messages(&[("b", &[passed("B")])]));
    project.write("features/b.feature", source(&[passed("B")]));
    project
        .run("approve --results run.ndjson real.ndjson")
        .exits(0);
    project
        .has_run(&[("a", &[passed("A").ended(dry)])])
        .run("approve --results run.ndjson real.ndjson")
        .exits(2);
}

#[test]
fn contradictory_input_is_refused() {
    let (project, run) = (Project::with(&[]), messages(&[("a", &[passed("A")])]));
    let position = |kind: &str| {
        run.iter()
            .position(|message| message.get(kind).is_some())
            .unwrap()
    };
    for (kind, from, to) in [
        ("testStepFinished", "PASSED", "FAILED"),
        ("testCaseFinished", "false", "true"),
        ("source", "works", "fails"),
        ("gherkinDocument", "\"A\"", "\"B\""),
    ] {
        let mut contradicted = run.clone();
        contradicted.insert(
            0,
            serde_json::from_str(&run[position(kind)].to_string().replace(from, to)).unwrap(),
        );
        project.write_messages("run.ndjson", &contradicted);
        project
            .run("build --results run.ndjson")
            .exits(2)
            .says("run.ndjson:");
    }
    let mut twice = run.clone();
    let steps = twice[position("testCase")]["testCase"]["testSteps"]
        .as_array_mut()
        .unwrap();
    steps.push(steps[0].clone());
    project.write_messages("run.ndjson", &twice);
    project
        .run("build --results run.ndjson")
        .exits(2)
        .says("twice");

    project.write_messages(
        "one.ndjson",
        &messages(&[("a", &[passed("A"), passed("B").left_out()])]),
    );
    project.write_messages(
        "two.ndjson",
        &messages(&[("a", &[passed("C").left_out(), passed("D")])]),
    );
    project
        .run("build --results one.ndjson two.ndjson")
        .exits(2)
        .says("one.ndjson has a different a.feature");
}

#[test]
fn an_emitted_run_fails_whenever_the_exit_code_does() {
    let project = Project::with(&[("a.feature", ROLL)]);
    let emits = |arguments: &str, code: i32| {
        project
            .run(&format!("{arguments} --emit-messages run.ndjson"))
            .exits(code);
        assert_eq!(
            last_message(&project, "run.ndjson")["testRunFinished"]["success"],
            code == 0,
            "{arguments}"
        );
    };
    emits("check", 1);
    // The pages are judged anew by whoever reads the stream.
    project.run("approve --results run.ndjson").exits(0);
    for (arguments, code) in [
        ("check --config absent.toml", 2),
        ("check --approved target/rulebook/html", 2),
        ("check --features absent", 2),
        ("approve absent.md", 2),
        ("build --name absent", 1),
    ] {
        emits("check", 0);
        emits(arguments, code);
    }
    project.write("features/README.md", "| Story |\n|---|\n| 1 |\n");
    emits("build", 1);
}

#[test]
fn a_message_that_names_a_host_or_a_path_keeps_its_words() {
    let reason = "no answer from db.test/main:5432";
    let result = json!({"status": "FAILED", "message": format!("{reason}\nD:\\agent\\steps.rb:3:in `pay'"), "exception": {"type": "Timeout"}});
    let project = Project::with(&[]);
    project
        .has_run(&[("a", &[passed("A").ended(result)])])
        .run("build")
        .exits(1)
        .says(reason);
    lacks(&project.read("target/rulebook/markdown/a.md"), "agent");
}

#[test]
fn a_run_that_fails_before_its_first_scenario_says_why_and_shows_them_as_not_run() {
    let (project, mut run) = (
        Project::with(&[]),
        messages(&[("a", &[passed("A").left_out()])]),
    );
    project.write_messages("run.ndjson", &run);
    project
        .run("build --results run.ndjson")
        .exits(1)
        .says("filters");
    *run.last_mut().unwrap() =
        json!({"testRunFinished": {"success": false, "message": "The database is down"}});
    project.write_messages("run.ndjson", &run);
    project
        .run("build --results run.ndjson")
        .exits(1)
        .says("The database is down")
        .omits("filter");
    holds(
        &project.read("target/rulebook/markdown/a.md"),
        "## A\n\n⚪ not run",
    );
}

#[test]
fn a_folder_that_differs_in_case_is_suggested_and_not_read() {
    let project = Project::with(&[]);
    project.write("Features/README.md", "| Story |\n|---|\n| 1 |\n");
    project.write_messages("run.ndjson", &messages(&[("a", &[passed("A")])]));
    project
        .run("build --results run.ndjson")
        .exits(0)
        .says("--features Features");
    project
        .run("build --results run.ndjson --features Features")
        .exits(1)
        .says("story 1 has no scenario");
}

#[test]
fn what_the_gate_does_not_judge_neither_hides_a_dry_run_nor_fails_a_real_one() {
    let project = Project::with(&[]);
    let run = |cases: &[crate::foreign::Case], command: &str| {
        let mut run = messages(&[("a", cases)]);
        *run.last_mut().unwrap() = json!({"testRunFinished": {"success": cases.iter().all(|case| case.title != "Broken")}});
        project
            .has_run(&[("a", cases)])
            .write_messages("run.ndjson", &run);
        project.write(
            "rulebook.toml",
            "results = ['run.ndjson']\ntags = 'not @wip'",
        );
        project.run(command)
    };
    let unfinished = |title| {
        passed(title)
            .tagged("@wip")
            .ended(json!({"status": "UNDEFINED"}))
    };
    run(
        &[
            passed("A").ended(json!({"status": "SKIPPED"})),
            unfinished("B"),
        ],
        "approve",
    )
    .exits(2)
    .says("no step ran");
    run(
        &[passed("A").left_out(), passed("B").tagged("@pending")],
        "build",
    )
    .exits(1)
    .says("no scenario was selected");
    let skips = passed("Skips").ended(json!({"status": "SKIPPED", "duration": {"seconds": 1}}));
    run(&[unfinished("Broken"), skips, passed("C")], "approve").exits(0);
}

#[test]
fn a_file_that_the_runner_did_not_load_still_loses_what_it_no_longer_holds() {
    let namesake = |step: &str| crate::foreign::Case {
        step: step.into(),
        ..passed("Twin")
    };
    for (now, words) in [
        (vec![], "2 scenarios removed"),
        (
            vec![namesake("first").tagged("@pending"), namesake("second")],
            "Now pending",
        ),
        (vec![namesake("second")], "1 scenario removed"),
    ] {
        let project = Project::with(&[]);
        project
            .has_run(&[
                ("a", &[passed("A")]),
                ("b", &[namesake("first"), namesake("second")]),
            ])
            .run("approve")
            .exits(0);
        project
            .has_run(&[("a", &[passed("A")])])
            .write("features/b.feature", source(&now));
        project.run("check").exits(1);
        holds(&project.read("target/rulebook/summary.md"), words);
        project.run("approve").exits(0);
        assert_eq!(
            project.read("docs/rules/b.md").contains("second"),
            !now.is_empty()
        );
    }
}

#[test]
fn a_stream_of_ours_keeps_what_its_selection_left_out_and_why_its_specs_failed() {
    let project = Project::with(&[(
        "a.feature",
        &format!("{ROLL}@slow\nScenario: Slow\nThen nonsense\n"),
    )]);
    project.write("fast.toml", "tags = 'not @slow'");
    project
        .run("approve --config fast.toml --emit-messages run.ndjson")
        .exits(0);
    project
        .run("check --whole --results run.ndjson")
        .exits(1)
        .says("\"Slow\" did not run");
    project.write(
        "features/a.feature",
        format!(
            "{ROLL}Scenario Outline: A roll with no rows\nThen nobody has won\nExamples:\n| a |\n"
        ),
    );
    project
        .run("build --name roll --emit-messages run.ndjson")
        .exits(1);
    project
        .run("build --results run.ndjson")
        .exits(1)
        .says("has no rows");
}
