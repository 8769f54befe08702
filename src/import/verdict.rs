//! What a stream says of its run as a whole, beyond each scenario's result.

use foldhash::HashMap;

use super::{GATE_FAILED, attachment::Attached, stream::Stream, test_cases::Recorded, wire::Timestamp};
use crate::{
    model::{Hook, Status},
    problem::Problem,
    spec::select::Tags,
};

/// Whether a stream's steps were run.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Ran,
    /// It has no scenario that could have.
    Empty,
    /// Some code ran, and chose to skip every scenario.
    AllSkipped,
    DryRun,
}

pub fn activity(stream: &Stream) -> Activity {
    let results = || stream.attempts.values().flat_map(|attempt| &attempt.results).map(|(_, (_, result))| result);
    let steps: foldhash::HashSet<&str> = stream
        .cases
        .values()
        .filter(|(_, case)| {
            stream.pickles.get(&case.pickle_id).is_some_and(|(_, it)| it.tags.iter().all(|tag| tag.name != "@pending"))
        })
        .flat_map(|(_, case)| &case.test_steps)
        .filter(|step| step.pickle_step_id.as_ref().is_some_and(|id| !id.is_empty()))
        .map(|step| step.id.as_str())
        .collect();
    let mut of_steps = stream
        .attempts
        .values()
        .flat_map(|attempt| &attempt.results)
        .filter(|(_, (id, _))| steps.contains(id.as_str()));
    let has_failed = results().any(|result| !["PASSED", "SKIPPED"].contains(&result.status.as_str()));
    if steps.is_empty() {
        Activity::Empty
    } else if has_failed || of_steps.any(|(_, (_, result))| result.status != "SKIPPED") || results().next().is_none() {
        Activity::Ran
    } else if results()
        .any(|it| it.status == "PASSED" || it.message.is_some() || Timestamp::order(it.duration.as_ref()) > (0, 0))
    {
        Activity::AllSkipped
    } else {
        Activity::DryRun
    }
}

/// Whether the scenarios account for a run that says it failed. One that is pending or outside the
/// selection does, though it fails no gate, unless its failure may have kept others from running.
pub fn is_failure_explained(stream: &Stream, attempts: &HashMap<String, Vec<Recorded>>, selection: &Tags) -> bool {
    // Our own streams also fail for what is judged again here: the stories, and the approved pages.
    let message = stream.finished.as_ref().and_then(|(_, finished)| finished.message.as_deref());
    if stream.run_id.is_some() && message.is_some_and(|message| message.starts_with(GATE_FAILED)) {
        return true;
    }
    let is_pending = |pickle: &str| {
        let mut tags = stream.pickles[pickle].1.tags.iter().map(|tag| tag.name.as_str());
        !selection.admits(tags.clone()) || tags.any(|tag| tag == "@pending")
    };
    let results = attempts.iter().filter_map(|(pickle, attempts)| Some((is_pending(pickle), attempts.last()?)));
    let any_fails = |pending| {
        results
            .clone()
            .any(|(is_pending, last)| is_pending == pending && (last.fails() || last.outcome.steps.is_empty()))
    };
    let was_skipped = |last: &Recorded| last.outcome.steps.iter().all(|result| result.status == Status::Skipped);
    let all_ran = attempts.len() >= stream.cases.len()
        && !results.clone().any(|(is_pending, last)| !is_pending && was_skipped(last));
    any_fails(false) || (any_fails(true) && all_ran)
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
