//! Writes `junit.xml`: a test case for each scenario, and a failed one for whatever else fails the
//! run.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use rayon::prelude::*;

use crate::{
    model::{Failure, Feature, Results, Status, Suite, Verdict, total_time, with_label},
    problem::Problem,
    text::visible,
};

/// `pages` has a problem for each page that differs from its approved copy.
pub fn report(suite: &Suite, results: &Results, faults: &[Problem], pages: &[Problem]) -> Vec<u8> {
    let features = suite.features.par_iter().zip(&results.verdicts);
    let mut suites: Vec<TestSuite> = features
        .map(|(feature, verdicts)| feature_suite(feature, verdicts))
        .collect();
    suites.push(problem_suite("specs", faults, NonSuccessKind::Failure));
    suites.push(problem_suite(
        "approved pages",
        pages,
        NonSuccessKind::Failure,
    ));
    serialise(suites, total_time(results.verdicts.iter().flatten()))
}

/// The report of a run that could not be made.
pub fn errors(problems: &[Problem]) -> Vec<u8> {
    let suite = problem_suite("rulebook", problems, NonSuccessKind::Error);
    serialise(vec![suite], Duration::ZERO)
}

fn serialise(mut suites: Vec<TestSuite>, time: Duration) -> Vec<u8> {
    suites.retain(|suite| !suite.test_cases.is_empty());
    let mut report = Report::new("rulebook");
    report.set_time(time);
    report.add_test_suites(suites);

    let mut xml = Vec::new();
    report
        .serialize(&mut xml)
        .expect("writing to memory cannot fail");
    xml
}

fn feature_suite(feature: &Feature, verdicts: &[Verdict]) -> TestSuite {
    let mut suite = TestSuite::new(with_label(&feature.title, &visible(&feature.label)));
    suite.set_time(total_time(verdicts));

    let class = class_name(&feature.path);
    for (scenario, verdict) in feature.scenarios.iter().zip(verdicts) {
        let mut case = TestCase::new(&scenario.title, case_status(&feature.file, verdict));
        case.set_classname(&class);
        case.set_time(verdict.duration);
        suite.add_test_case(case);
    }
    suite
}

fn case_status(file: &str, verdict: &Verdict) -> TestCaseStatus {
    if let Some(Failure {
        line,
        step,
        message,
        ..
    }) = verdict.failure.as_deref()
    {
        let detail = format!("{file}:{line}: {step}\n{message}");
        let mut status = non_success(NonSuccessKind::Failure, message, &detail);
        status.set_type(verdict.status.word());
        return status;
    }
    if verdict.status == Status::Passed {
        return TestCaseStatus::success();
    }
    let mut status = TestCaseStatus::skipped();
    status.set_message(verdict.status.word());
    status
}

/// Jenkins takes what follows the last dot as the class, and the rest as its package.
fn class_name(path: &str) -> String {
    let stem = path.strip_suffix(".feature").unwrap_or(path);
    visible(stem).replace('.', "_").replace('/', ".")
}

fn problem_suite(name: &str, problems: &[Problem], kind: NonSuccessKind) -> TestSuite {
    let mut suite = TestSuite::new(name);
    for problem in problems {
        let title = if problem.file.is_empty() {
            problem.cause.clone()
        } else {
            problem.place()
        };
        let status = non_success(kind, &problem.cause, &problem.to_string());
        let mut case = TestCase::new(visible(&title), status);
        case.set_classname(name);
        suite.add_test_case(case);
    }
    suite
}

fn non_success(kind: NonSuccessKind, message: &str, detail: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(visible(message).replace('\n', " "))
        .set_description(visible(detail));
    status
}
