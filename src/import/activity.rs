//! Judges a run as a whole by what its scenarios did: whether it was a dry run, and whether it has faults of its own.

use super::reading::{Attempt, Run};
use crate::{
    model::{Status, StepResult},
    problem::Problem,
};

/// A summary of the last attempt at each of a run's scenarios.
#[derive(Clone, Default)]
pub struct Activity {
    has_passed_step: bool,
    has_failure: bool,
    /// No code ran in some attempt, as in a dry run or after a failure that stopped the run.
    has_idle_attempt: bool,
    /// In some attempt, code ran and chose to skip every step.
    has_chosen_skip: bool,
    /// A scenario failed that is pending, or outside the standing selection.
    has_unjudged_failure: bool,
}

impl Activity {
    /// Notes the last attempt at a scenario that the gate judges.
    pub fn add_judged(&mut self, attempt: &Attempt) {
        let outcome = &attempt.outcome;
        if is_failure(attempt) {
            self.has_failure = true;
        } else if outcome.has_step(Status::Passed) {
            self.has_passed_step = true;
        } else if outcome.to_full().results().any(shows_that_code_ran) {
            self.has_chosen_skip = true;
        } else {
            self.has_idle_attempt = true;
        }
    }

    /// Notes the last attempt at a scenario that is pending, or outside the standing selection.
    pub fn add_unjudged(&mut self, attempt: &Attempt) {
        self.has_unjudged_failure |= is_failure(attempt);
    }

    fn absorb(&mut self, other: &Self) {
        self.has_passed_step |= other.has_passed_step;
        self.has_failure |= other.has_failure;
        self.has_idle_attempt |= other.has_idle_attempt;
        self.has_chosen_skip |= other.has_chosen_skip;
        self.has_unjudged_failure |= other.has_unjudged_failure;
    }

    fn is_real_run(&self) -> bool {
        self.has_passed_step || self.has_failure
    }

    /// Whether this file says nothing about the system. `all_files` includes it.
    fn is_dry_run(&self, all_files: &Self) -> bool {
        if self.is_real_run() {
            false
        } else if self.has_chosen_skip {
            // One shard may well hold only scenarios that skip themselves.
            !all_files.is_real_run()
        } else {
            self.has_idle_attempt
        }
    }

    /// Whether the scenarios account for a run that says it failed.
    fn explains_failure_of(&self, run: &Run) -> bool {
        let may_have_stopped_others = run.was_cut_short || self.has_idle_attempt;
        self.has_failure || (self.has_unjudged_failure && !may_have_stopped_others)
    }
}

fn is_failure(attempt: &Attempt) -> bool {
    attempt.fails() || attempt.outcome.steps.is_empty()
}

fn shows_that_code_ran(result: &StepResult) -> bool {
    result.status == Status::Passed || !result.message.is_empty() || !result.duration.is_zero()
}

/// Gives a problem for each file in which no step ran. A file that holds several runs is judged as a whole.
pub fn dry_runs(runs: &[Run]) -> Vec<Problem> {
    let first_runs: Vec<&Run> = runs.iter().filter(|run| !run.is_rerun).collect();
    let all_files = combined(&first_runs);

    let mut problems = Vec::new();
    for runs_of_file in first_runs.chunk_by(|run, next| run.file_number == next.file_number) {
        if combined(runs_of_file).is_dry_run(&all_files) {
            let cause = "no step ran in these results: all were skipped";
            let help = "Run the suite for real, not as a dry run.";
            problems.push(Problem::new(cause, help).at(&runs_of_file[0].file, 0));
        }
    }
    problems
}

fn combined(runs: &[&Run]) -> Activity {
    let mut activity = Activity::default();
    for run in runs {
        activity.absorb(&run.activity);
    }
    activity
}

/// Gives what fails a run besides its scenarios.
pub fn faults(run: &Run) -> Vec<Problem> {
    let mut faults = Vec::new();
    for hook in run.hooks.iter().map(|ran| &ran.hook) {
        if hook.result.status.fails() {
            let cause = format!("the {} failed", hook.title());
            faults.push(Problem::new(cause, &hook.result.message).at(&run.file, 0));
        }
    }
    faults.extend_from_slice(&run.faults);

    if faults.is_empty() && !run.activity.explains_failure_of(run) {
        faults.extend(run.failure.clone());
    }
    faults
}
