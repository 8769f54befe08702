//! Retries, reruns and repeated hooks in Messages.

use serde_json::{Value, json};

use super::{import, without};
use crate::{
    foreign::{failed, messages, passed},
    project::{Project, holds},
};

/// A run of one scenario by this runner, with these messages in the place of its attempt.
fn run_with(runner: &str, attempts: &[Vec<Value>]) -> Vec<Value> {
    let meta = json!({"meta": {"implementation": {"name": runner}}});
    let mut run = without(&messages(&[("shop", &[passed("A")])]), "try-shop-0");
    run.splice(0..0, [vec![meta], attempts.concat()].concat());
    run
}

fn started(id: &str, number: usize) -> Value {
    json!({"testCaseStarted": {"id": id, "testCaseId": "case-shop-0", "attempt": number}})
}

fn result(id: &str, step: &str, status: &str) -> Value {
    json!({"testStepFinished": {"testCaseStartedId": id, "testStepId": step, "testStepResult": {"status": status}}})
}

/// The attempt is finished under the id `ended_as`.
fn attempt(number: usize, status: &str, ended_as: usize, will_be_retried: bool) -> Vec<Value> {
    let id = format!("try-{number}");
    let ending =
        json!({"testCaseStartedId": format!("try-{ended_as}"), "willBeRetried": will_be_retried});
    vec![
        started(&id, number),
        result(&id, "test-shop-0", status),
        json!({"testCaseFinished": ending}),
    ]
}

#[test]
fn only_the_numbers_of_rubys_attempts_show_its_retries() {
    let project = Project::with(&[]);
    for (last, code) in [("PASSED", 0), ("FAILED", 1), ("SKIPPED", 1)] {
        let of_version_9 = [attempt(1, "FAILED", 1, false), attempt(2, last, 2, false)];
        let of_version_11 = [
            attempt(1, "FAILED", 1, true),
            attempt(2, last, 1, last == "FAILED"),
        ];
        for attempts in [&of_version_9, &of_version_11] {
            let ran = import(&project, "build", &run_with("cucumber-ruby", attempts)).exits(code);
            assert_eq!(ran.text.contains("only on retry"), code == 0);
        }
        import(&project, "build", &run_with("another", &of_version_9)).exits(1);
    }
}

#[test]
fn another_run_of_a_pickle_is_not_the_retry_that_was_promised() {
    let mut other = attempt(0, "PASSED", 0, false);
    other[0]["testCaseStarted"]["testCaseId"] = json!("other-case");
    let steps = json!([{"id": "test-shop-0", "pickleStepId": "pickle-step-shop-0"}]);
    other.push(
        json!({"testCase": {"id": "other-case", "pickleId": "pickle-shop-0", "testSteps": steps}}),
    );
    let first = crate::foreign::edited(&attempt(0, "FAILED", 0, true), "try-0", "first");
    import(
        &Project::with(&[]),
        "build",
        &run_with("any", &[first, other]),
    )
    .exits(2)
    .says("was to be retried, but never is");
}

#[test]
fn a_rerun_that_started_before_the_run_is_ignored() {
    let at = |seconds: u64, cases: &[_]| {
        let mut run = messages(&[("shop", cases)]);
        run.insert(
            0,
            json!({"testRunStarted": {"timestamp": {"seconds": seconds}}}),
        );
        run
    };
    let project = Project::with(&[]);
    for first in [failed("B"), passed("B").left_out()] {
        let first = at(2000, &[passed("A"), first]);
        for (seconds, code) in [(1999, 1), (2001, 0)] {
            let rerun = at(seconds, &[passed("A").left_out(), passed("B")]);
            project.write_messages("again.ndjson", &rerun);
            let ran = import(&project, "build --whole --rerun again.ndjson", &first).exits(code);
            assert_eq!(ran.text.contains("this rerun is older"), code == 1);
        }
    }
}

/// A hook passes before the step, and then runs once for each status. All those runs have one id.
fn with_repeated_hook(kind: Value, statuses: &[&str]) -> Vec<Value> {
    let mut attempt = vec![
        json!({"hook": {"id": "hook", "type": kind}}),
        started("try", 0),
        result("try", "first-run", "PASSED"),
        result("try", "test-shop-0", "PASSED"),
        json!({"attachment": {"testCaseStartedId": "try", "testStepId": "first-run", "body": "Afterwards"}}),
    ];
    attempt.extend(
        statuses
            .iter()
            .map(|status| result("try", "first-run", status)),
    );
    attempt.push(json!({"testCaseFinished": {"testCaseStartedId": "try"}}));

    let mut run = run_with("Reqnroll", &[attempt]);
    let test_case = run.iter_mut().find(|it| it["testCase"].is_object());
    let steps = test_case.unwrap()["testCase"]["testSteps"]
        .as_array_mut()
        .unwrap();
    steps.insert(0, json!({"id": "first-run", "hookId": "hook"}));
    steps.push(json!({"id": "second-run", "hookId": "hook"}));
    run
}

#[test]
fn reqnroll_reports_each_run_of_a_hook_under_the_id_of_the_first() {
    let project = Project::with(&[]);
    for kind in [
        json!("BEFORE_TEST_STEP"),
        json!("AFTER_TEST_CASE"),
        Value::Null,
    ] {
        import(
            &project,
            "build",
            &with_repeated_hook(kind.clone(), &["PASSED"]),
        )
        .exits(0);
        let page = project.read("target/rulebook/markdown/shop.md");
        holds(page.split_once("A works").unwrap().1, "Afterwards");

        for statuses in [
            &["FAILED"][..],
            &["FAILED", "PASSED"],
            &["PASSED", "FAILED"],
        ] {
            import(
                &project,
                "build",
                &with_repeated_hook(kind.clone(), statuses),
            )
            .exits(1);
        }
        import(&project, "build", &with_repeated_hook(kind, &[])).exits(2);
    }
}
