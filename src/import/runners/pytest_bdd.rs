//! Reads the Cucumber JSON of pytest-bdd.

use super::Advice;
use crate::{
    import::json::{dialect::Dialect, wire},
    model::{Scenario, Status, StepResult},
};

pub(super) const ADVICE: Advice = Advice {
    signs: &[r#"name="pytest""#],
    text: "With pytest-bdd, add --cucumberjson=FILE.",
};

pub struct PytestBdd;

/// A scenario's id is the name of its test function, and no step says where it is defined.
pub fn wrote(feature: &wire::Feature) -> bool {
    let names_a_test = feature
        .elements()
        .any(|element| element.id().starts_with("test") && !element.id().contains(';'));
    names_a_test && (feature.has_definition_at("") || feature.id == feature.uri)
}

impl Dialect for PytestBdd {
    fn normalise(&self, feature: &mut wire::Feature) {
        feature.add_spaces_to_keywords();
        for element in feature.elements_mut() {
            let is_retried = element.steps().any(is_to_be_repeated);
            element.is_last_attempt = !is_retried;
            fail_unfinished_step(element);
            skip_steps_after_failure(element);
        }
    }

    /// It fills those of a Background.
    fn fills_more_placeholders(&self) -> bool {
        true
    }

    fn tells_runs_apart_by_id(&self) -> bool {
        true
    }

    fn may_end_early(&self) -> bool {
        true
    }

    fn first_unlisted_step(&self, _scenario: &Scenario) -> StepResult {
        let message = "The results stop before this step. pytest-bdd does that if it is undefined.";
        StepResult::ended(Status::Undefined, message)
    }

    fn blind_spot_without_files(&self) -> Option<&'static str> {
        Some(
            "pytest-bdd does not report an undefined step, and only the feature files can show one",
        )
    }
}

/// Every step after a failed one is called failed too, although it never ran.
fn skip_steps_after_failure(element: &mut wire::Element) {
    let from_failure = element.steps_mut().skip_while(|step| !has_failed(step));
    for step in from_failure.skip(1) {
        step.result = Some(wire::StepResult {
            status: Some("skipped".into()),
            ..wire::StepResult::default()
        });
    }
}

fn has_failed(step: &wire::Step) -> bool {
    step.status() == Some("failed") || is_to_be_repeated(step)
}

/// In an attempt that pytest goes on to repeat, the failed step has a result with no status.
/// Any other failure is final, and what comes again is another test of the same scenario.
fn is_to_be_repeated(step: &wire::Step) -> bool {
    step.result.is_some() && step.status().is_none()
}

/// A step that ends its test in a way that pytest-bdd does not catch is called passed, and takes no time at all.
fn fail_unfinished_step(element: &mut wire::Element) {
    let Some((last, earlier)) = element.steps.as_mut().and_then(|it| it.split_last_mut()) else {
        return;
    };
    if last.has_passed() && nanos(last) == Some(0.0) && !earlier.iter().any(shows_frozen_clock) {
        let message = "This step never finished. \
            pytest-bdd does not say why: it may have called pytest.skip or sys.exit.";
        last.result = Some(wire::StepResult {
            status: Some("failed".into()),
            error_message: Some(wire::Text(message.into())),
            duration: None,
        });
    }
}

/// While a suite freezes time, every step takes none. The step that freezes it takes years, or less than none.
fn shows_frozen_clock(step: &wire::Step) -> bool {
    const NANOS_IN_A_YEAR: f64 = 365.0 * 86_400.0 * 1e9;
    nanos(step).is_some_and(|nanos| nanos <= 0.0 || nanos > NANOS_IN_A_YEAR)
}

fn nanos(step: &wire::Step) -> Option<f64> {
    step.result.as_ref()?.duration
}

/// pytest's report of a failure shows the source, and marks the lines of the reason with `E`.
pub fn marked_reason(report: &str) -> Option<String> {
    if !report.lines().any(|line| line.starts_with(">   ")) {
        return None;
    }
    let marked: Vec<&str> = report
        .lines()
        .filter_map(|line| line.strip_prefix("E   "))
        .map(str::trim_start)
        .collect();
    if marked.is_empty() {
        return None;
    }
    Some(marked.join("\n"))
}
