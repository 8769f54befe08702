//! What a run's scenarios say of the run as a whole.

use super::reading::{Recorded, Run};
use crate::{
    model::{Status, StepResult},
    problem::Problem,
};

/// What came of a run's last attempts. Only those at scenarios that the gate judges count, but for `others_failed`.
#[derive(Clone, Default)]
pub struct Activity {
    steps_ran: bool,
    failed: bool,
    /// Attempts in which no code ran, as in a dry run or after a failure that stopped the run.
    idle: usize,
    /// Attempts in which some code chose to skip every step.
    skipped: usize,
    /// Whether a scenario failed that is pending, or outside the standing selection.
    others_failed: bool,
}

impl Activity {
    pub fn add(&mut self, attempt: &Recorded, is_judged: bool) {
        let has_run = |result: &StepResult| {
            result.status == Status::Passed
                || !result.message.is_empty()
                || !result.duration.is_zero()
        };
        let fails = attempt.fails() || attempt.outcome.steps.is_empty();
        if !is_judged {
            self.others_failed |= fails;
        } else if fails {
            self.failed = true;
        } else if attempt
            .outcome
            .steps
            .iter()
            .any(|result| result.status == Status::Passed)
        {
            self.steps_ran = true;
        } else if attempt.outcome.results().any(has_run) {
            self.skipped += 1;
        } else {
            self.idle += 1;
        }
    }

    fn has_outcome(&self) -> bool {
        self.steps_ran || self.failed
    }

    /// Whether the run says nothing of the system. Beside a real run, one that chose to skip does.
    fn is_dry(&self, beside_a_real_run: bool) -> bool {
        !self.has_outcome()
            && if beside_a_real_run {
                self.idle > 0 && self.skipped == 0
            } else {
                self.idle + self.skipped > 0
            }
    }

    fn and(&self, other: &Self) -> Self {
        Self {
            steps_ran: self.steps_ran || other.steps_ran,
            failed: self.failed || other.failed,
            idle: self.idle + other.idle,
            skipped: self.skipped + other.skipped,
            others_failed: self.others_failed || other.others_failed,
        }
    }
}

/// A problem for each file in which no step ran. One that holds a run for each spec is taken as a whole.
pub fn dry_runs(runs: &[Run], activities: &[Activity]) -> Vec<Problem> {
    let firsts: Vec<_> = runs
        .iter()
        .zip(activities)
        .filter(|(run, _)| !run.is_rerun)
        .collect();
    let has_real_run = firsts.iter().any(|(_, activity)| activity.has_outcome());
    let mut problems = Vec::new();
    for of_file in firsts.chunk_by(|one, other| one.0.file_number == other.0.file_number) {
        if of_file
            .iter()
            .fold(Activity::default(), |sum, (_, activity)| sum.and(activity))
            .is_dry(has_real_run)
        {
            let cause = "no step ran in these results: all were skipped";
            problems.push(
                Problem::new(cause, "Run the suite for real, not as a dry run.")
                    .at(&of_file[0].0.file, 0),
            );
        }
    }
    problems
}

/// What fails a run besides its scenarios.
pub fn faults(run: &Run, activity: &Activity) -> Vec<Problem> {
    let failed_hooks = run
        .hooks
        .iter()
        .map(|(hook, _)| hook)
        .filter(|hook| hook.result.status.fails());
    let mut faults: Vec<_> = failed_hooks
        .map(|hook| {
            Problem::new(format!("the {} failed", hook.title()), &hook.result.message)
                .at(&run.file, 0)
        })
        .chain(run.faults.iter().cloned())
        .collect();
    // A scenario that the gate does not judge accounts for a failed run, unless it may have kept others from running.
    let is_explained =
        activity.failed || (activity.others_failed && !run.was_cut_short && activity.idle == 0);
    if faults.is_empty() && !is_explained {
        faults.extend(run.failure.clone());
    }
    faults
}
