//! A failure is excused only by a later attempt at the same thing.

use std::{
    fs::File,
    time::{Duration, SystemTime},
};

use serde_json::{Value, json};

use super::{failure, import, report, till};

/// A run of the first scenario alone, once for each test id and the result of its last step.
fn tests(writer: &str, runs: &[(&str, Value)]) -> Value {
    let mut report = report(writer);
    let mut elements = Vec::new();
    for (id, result) in runs {
        let mut element = report[0]["elements"][0].clone();
        element["id"] = json!(id);
        element["steps"][2]["result"] = result.clone();
        elements.push(element);
    }
    report[0]["elements"] = json!(elements);
    report
}

fn pass() -> Value {
    json!({"status": "passed", "duration": 900})
}

#[test]
fn pytest_bdd_repeats_only_an_attempt_that_it_gives_no_verdict() {
    let two_modules = [("test_a", failure("It held 2.")), ("test_a", pass())];
    import(&till(), "build", &tests("pytest-bdd", &two_modules))
        .exits(1)
        .says("It held 2.");
    let retried = [("test_a", json!({"duration": 900})), ("test_a", pass())];
    import(&till(), "build", &tests("pytest-bdd", &retried))
        .exits(0)
        .says("only on retry");
}

#[test]
fn godog_never_retries() {
    let mut run = tests("godog", &[("a", failure("It held 2.")), ("a", pass())]);
    run[0]["elements"][0]["steps"][0]["match"] = json!({"location": "till_test.go:9"});
    import(&till(), "build", &run).exits(1);
}

#[test]
fn a_rerun_makes_up_only_for_the_tests_that_it_repeats() {
    let project = till();
    let first = [
        ("test_a[web]", failure("No.")),
        ("test_a[app]", failure("No.")),
    ];
    let first = tests("pytest-bdd", &first);
    for device in ["web", "app"] {
        let rerun = tests("pytest-bdd", &[(&format!("test_a[{device}]"), pass())]);
        project.write(&format!("{device}.json"), rerun.to_string());
    }
    import(&project, "build --rerun web.json", &first).exits(1);
    import(&project, "build --rerun web.json app.json", &first)
        .exits(0)
        .says("only on retry");
}

#[test]
fn a_step_of_pytest_bdd_that_took_no_time_never_finished() {
    let timeless = json!({"status": "passed", "duration": 0});
    let mut run = tests("pytest-bdd", &[("test_a", timeless.clone())]);
    import(&till(), "build", &run)
        .exits(1)
        .says("This step never finished");

    // That says nothing while the clock is frozen.
    run[0]["elements"][0]["steps"][1]["result"] = timeless;
    import(&till(), "build", &run).exits(0);
}

#[test]
fn a_rerun_from_before_the_run_is_ignored() {
    let project = till();
    let mut first = tests("godog", &[("a", failure("It held 2."))]);
    let mut rerun = tests("godog", &[("a", pass())]);
    let write_old_file = |rerun: &Value| {
        project.write("rerun.json", rerun.to_string());
        let file = File::options().write(true).open(project.path("rerun.json"));
        let yesterday = SystemTime::now() - Duration::from_secs(86_400);
        file.unwrap().set_modified(yesterday).unwrap();
    };
    write_old_file(&rerun);
    import(&project, "build --rerun rerun.json", &first)
        .exits(1)
        .says("rerun.json: this rerun is older");

    // The times in the results count for more than those of their files.
    first[0]["elements"][0]["start_timestamp"] = json!("2026-03-01T10:00:00.500Z");
    for (start, code) in [
        ("2026-03-01T10:00:00.400Z", 1),
        ("2026-03-01T10:00:01.000Z", 0),
    ] {
        rerun[0]["elements"][0]["start_timestamp"] = json!(start);
        write_old_file(&rerun);
        import(&project, "build --rerun rerun.json", &first).exits(code);
    }
}
