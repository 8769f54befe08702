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
            skip_steps_after_failure(element);
        }
    }

    fn tells_runs_apart_by_id(&self) -> bool {
        true
    }

    fn may_end_early(&self) -> bool {
        true
    }

    fn first_unlisted_step(&self, _scenario: &Scenario) -> StepResult {
        let message = "The results stop before this step. \
            pytest-bdd does that if it is undefined, or if the step before it skips.";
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

/// In an attempt that pytest goes on to repeat, the failed step has a result with no status.
fn has_failed(step: &wire::Step) -> bool {
    step.result.is_some() && matches!(step.status(), Some("failed") | None)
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
