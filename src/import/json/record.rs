//! Gives each step of a scenario its result, and accounts for those that the results leave out.

use super::{attempt::Attempt, dialect::Dialect, feature::Entry, fit};
use crate::{
    import::reading::Recorded,
    model::{HookKind, Outcome, Scenario, Status, StepResult},
};

pub fn attempts(entry: Entry, scenario: &Scenario) -> Vec<Recorded> {
    // behave lists the scenarios that its filter left out, with no results.
    let attempts = entry
        .attempts
        .into_iter()
        .filter(|attempt| attempt.has_result);
    attempts
        .map(|attempt| record(attempt, entry.dialect, entry.run, scenario))
        .collect()
}

fn record(attempt: Attempt, dialect: Dialect, run: usize, scenario: &Scenario) -> Recorded {
    // A scenario that was written from the results has their steps, in order.
    let in_order = || (0..attempt.steps.len().min(scenario.steps.len())).collect();
    let positions: Vec<usize> =
        fit::positions(&attempt, dialect, scenario).unwrap_or_else(in_order);
    let (mut outcome, mut attachments) = (Outcome::skipped(scenario), Vec::new());
    let mut has_stopped = attempt
        .hooks
        .iter()
        .any(|(hook, _)| hook.position == 0 && hook.result.status != Status::Passed);
    let has_failed_hook = attempt
        .hooks
        .iter()
        .any(|(hook, _)| hook.result.status.fails());
    let mut next = 0;
    for (mut listed, &position) in attempt.steps.into_iter().zip(&positions) {
        if !has_stopped && next < position {
            // Steps that Karate hid have passed if the run went on after them.
            if listed.result.status == Status::Skipped {
                outcome.steps[next] = unlisted(dialect);
            } else {
                outcome.steps[next..position].fill(StepResult::ended(Status::Passed, ""));
            }
        }
        let doc_string = scenario.steps[position]
            .doc_string()
            .map_or("", |doc| &doc.content);
        let log = listed
            .karate_log
            .strip_prefix(doc_string)
            .unwrap_or(&listed.karate_log)
            .trim();
        listed
            .result
            .logs
            .extend((!log.is_empty()).then(|| log.into()));
        has_stopped |= listed.result.status != Status::Passed;
        attachments.extend(
            listed
                .attachments
                .into_iter()
                .map(|attached| (position, attached)),
        );
        (outcome.steps[position], next) = (listed.result, position + 1);
    }
    if !has_stopped && !has_failed_hook && next < outcome.steps.len() {
        outcome.steps[next] = unlisted(dialect);
    }
    for (mut hook, attached) in attempt.hooks {
        let is_last = hook.position >= positions.len() && hook.kind == HookKind::After;
        let after_step = hook
            .position
            .checked_sub(1)
            .and_then(|step| positions.get(step));
        hook.position = if is_last {
            outcome.steps.len()
        } else {
            after_step.map_or(0, |position| position + 1)
        };
        attachments.extend(
            attached
                .into_iter()
                .map(|attached| (outcome.steps.len() + outcome.hooks.len(), attached)),
        );
        outcome.hooks.push(hook);
    }
    Recorded {
        run,
        outcome,
        attachments,
    }
}

/// The results stop before this step, and nothing in them says why.
fn unlisted(dialect: Dialect) -> StepResult {
    let (status, message) = match dialect {
        Dialect::PytestBdd => (
            Status::Undefined,
            "The results stop before this step. pytest-bdd does that if it is undefined, or if the step before it skips.",
        ),
        Dialect::Karate => (
            Status::Failed,
            "The results leave out this step, which may have failed. Turn on showAllSteps.",
        ),
        _ => (Status::Failed, "The results say nothing of this step."),
    };
    StepResult::ended(status, message)
}
