//! What a stream says of its run as a whole, beyond each scenario's result.

use super::{
    GATE_FAILED,
    attachment::Attached,
    stream::{Attempt, Stream},
    wire::{self, Timestamp},
};
use crate::{model::Hook, problem::Problem, spec::select::Tags};

/// What came of a stream's attempts. Only those at scenarios that the gate judges count, but for `others_failed`.
#[derive(Default)]
pub struct Activity {
    steps_ran: bool,
    failed: bool,
    /// Attempts in which no code ran, as in a dry run or after a failure that stopped the run.
    idle: usize,
    /// Attempts in which some code chose to skip every step.
    skipped: usize,
    /// Whether a scenario failed that is pending, or outside the standing selection.
    others_failed: bool,
    all_started: bool,
}

impl Activity {
    pub fn of(stream: &Stream, selection: &Tags) -> Self {
        let (mut activity, mut started) = (Self::default(), foldhash::HashSet::default());
        for attempt in stream.attempts.values().filter(|attempt| attempt.will_be_retried != Some(true)) {
            let case = attempt.started.as_ref().and_then(|(_, started)| stream.cases.get(&started.test_case_id));
            let Some((case, (_, pickle))) =
                case.and_then(|(_, case)| Some((case, stream.pickles.get(&case.pickle_id)?)))
            else {
                continue;
            };
            started.insert(&case.id);
            let mut tags = pickle.tags.iter().map(|tag| tag.name.as_str());
            let fails = pickle.steps.is_empty()
                || results(attempt).any(|result| !["PASSED", "SKIPPED"].contains(&result.status.as_str()));
            if !selection.admits(tags.clone()) || tags.any(|tag| tag == "@pending") {
                activity.others_failed |= fails;
            } else {
                activity.add(attempt, case, fails);
            }
        }
        Self { all_started: started.len() >= stream.cases.len(), ..activity }
    }

    fn add(&mut self, attempt: &Attempt, case: &wire::TestCase, fails: bool) {
        let is_hook = |id: &String| {
            case.test_steps
                .iter()
                .any(|step| step.id == *id && step.pickle_step_id.as_ref().is_none_or(String::is_empty))
        };
        let has_run = |result: &wire::StepResult| {
            result.status == "PASSED" || result.message.is_some() || Timestamp::order(result.duration.as_ref()) > (0, 0)
        };
        if fails {
            self.failed = true;
        } else if attempt.results.iter().any(|(_, (id, result))| result.status == "PASSED" && !is_hook(id)) {
            self.steps_ran = true;
        } else if results(attempt).any(has_run) {
            self.skipped += 1;
        } else {
            self.idle += 1;
        }
    }

    pub fn has_outcome(&self) -> bool {
        self.steps_ran || self.failed
    }

    /// Whether the stream says nothing of the system. Beside a real run, one that chose to skip does.
    pub fn is_dry(&self, beside_a_real_run: bool) -> bool {
        !self.has_outcome()
            && if beside_a_real_run { self.idle > 0 && self.skipped == 0 } else { self.idle + self.skipped > 0 }
    }

    /// Whether the scenarios account for a run that says it failed. One that the gate does not judge does,
    /// unless its failure may have kept others from running.
    pub fn explains_failure(&self, stream: &Stream) -> bool {
        // Our own streams also fail for what is judged again here: the stories, and the approved pages.
        let message = stream.finished.as_ref().and_then(|(_, finished)| finished.message.as_deref());
        let is_judged_again =
            stream.run_id.is_some() && message.is_some_and(|message| message.starts_with(GATE_FAILED));
        is_judged_again || self.failed || (self.others_failed && self.all_started && self.idle == 0)
    }
}

fn results(attempt: &Attempt) -> impl Iterator<Item = &wire::StepResult> {
    attempt.results.iter().map(|(_, (_, result))| result)
}

pub fn faults(stream: &Stream, run_hooks: &[(Hook, Vec<Attached>)], is_explained: bool) -> Vec<Problem> {
    let failed_hooks = run_hooks.iter().map(|(hook, _)| hook).filter(|hook| hook.result.status.fails());
    let mut faults: Vec<_> = failed_hooks
        .map(|hook| Problem::new(format!("the {} failed", hook.title()), &hook.result.message).at(&stream.file, 0))
        .collect();
    if let Some((line, finished)) = &stream.finished
        && (finished.exception.is_some() || (finished.success == Some(false) && !is_explained && faults.is_empty()))
    {
        let reason = finished
            .exception
            .as_ref()
            .and_then(|exception| exception.message.as_deref())
            .or(finished.message.as_deref());
        faults.push(
            Problem::new("the run itself says that it failed", reason.unwrap_or("See that run's own output."))
                .at(&stream.file, *line),
        );
    }
    faults
}
