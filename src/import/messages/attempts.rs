//! Gathers the attempts at each pickle, and tells its retries from other runs of it.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    Stream,
    by_file::Plan,
    compact::Id,
    stream::{AtLine, AttemptMessages},
    test_case, wire,
};
use crate::{
    import::reading::{Attempt, keep_worse},
    problem::Result,
};

const NEVER_FINISHES: &str = "this test case never finishes";
/// Fewer attempts than this are not worth handing to another core.
const LEAST_SHARE: usize = 200;

/// Says where an attempt stands among those at its pickle.
#[derive(Clone, Copy)]
struct Sequence {
    number: usize,
    /// The line of its `testCaseStarted`.
    line: usize,
    will_be_retried: bool,
}

struct FinishedAttempt<'a> {
    test_case: &'a AtLine<wire::TestCase>,
    sequence: Sequence,
    messages: AttemptMessages,
}

struct RecordedAttempt<'a> {
    test_case_id: &'a Id,
    pickle_id: &'a Id,
    sequence: Sequence,
    attempt: Attempt,
}

/// Gives the attempts at each pickle, in the order in which they were made. `run` is the stream's number.
pub fn by_pickle(
    stream: &Stream,
    plan: &Plan,
    messages: Vec<(Id, AttemptMessages)>,
    run: usize,
) -> Result<HashMap<Id, Vec<Attempt>>> {
    require_pickles(stream, plan)?;
    let all_recorded: Vec<Result<RecordedAttempt>> = finished_attempts(stream, plan, messages)?
        .into_par_iter()
        .with_min_len(LEAST_SHARE)
        .map(|finished| finished.record(stream, plan, run))
        .collect();

    let mut recorded_by_pickle: HashMap<&Id, Vec<RecordedAttempt>> = HashMap::default();
    for recorded in all_recorded {
        let recorded = recorded?;
        // Nearly every pickle has one attempt, and a `Vec` would make room for four.
        let of_pickle = recorded_by_pickle
            .entry(recorded.pickle_id)
            .or_insert_with(|| Vec::with_capacity(1));
        of_pickle.push(recorded);
    }

    let mut attempts = HashMap::default();
    for (pickle_id, recorded) in recorded_by_pickle {
        attempts.insert(pickle_id.clone(), in_order(stream, recorded)?);
    }
    Ok(attempts)
}

fn require_pickles(stream: &Stream, plan: &Plan) -> Result {
    let first_without_pickle = plan
        .test_cases
        .values()
        .filter(|case| !plan.pickles.contains_key(&case.message.pickle_id))
        .min_by_key(|case| case.line);
    match first_without_pickle {
        Some(case) => Err(stream.dangling(case.line, "pickle", &case.message.pickle_id)),
        None => Ok(()),
    }
}

/// An attempt may be left unfinished only if it has not failed, and a later one at its pickle finishes.
/// A runner in a browser starts a scenario anew when the page that it visits makes it load the spec again.
fn finished_attempts<'a>(
    stream: &Stream,
    plan: &'a Plan,
    mut in_order: Vec<(Id, AttemptMessages)>,
) -> Result<Vec<FinishedAttempt<'a>>> {
    in_order.sort_by_key(|(_, messages)| messages.first_line);

    let mut finished = Vec::with_capacity(in_order.len());
    let mut unfinished_lines = HashMap::default();
    for (id, messages) in in_order {
        let Some(started) = &messages.started else {
            return Err(stream.dangling(messages.first_line, "testCaseStarted", &id));
        };
        let test_case_id = &started.message.test_case_id;
        let Some(test_case) = plan.test_cases.get(test_case_id) else {
            return Err(stream.dangling(started.line, "testCase", test_case_id));
        };

        let pickle_id = &test_case.message.pickle_id;
        let Some(ending) = messages.endings.first() else {
            if messages.has_failed() {
                return Err(stream.incomplete(started.line, NEVER_FINISHES));
            }
            unfinished_lines.insert(pickle_id, started.line);
            continue;
        };
        unfinished_lines.remove(pickle_id);

        let sequence = Sequence {
            number: started.message.attempt,
            line: started.line,
            will_be_retried: ending.message.will_be_retried,
        };
        finished.push(FinishedAttempt {
            test_case,
            sequence,
            messages,
        });
    }

    match unfinished_lines.into_values().min() {
        Some(line) => Err(stream.incomplete(line, NEVER_FINISHES)),
        None => Ok(finished),
    }
}

impl AttemptMessages {
    pub fn has_failed(&self) -> bool {
        self.results.iter().any(|step| step.result.has_failed())
    }
}

impl<'a> FinishedAttempt<'a> {
    fn record(mut self, stream: &Stream, plan: &Plan, run: usize) -> Result<RecordedAttempt<'a>> {
        let case = &self.test_case.message;
        stream.dialect().normalise_attempt(&mut self.messages, case);
        let pickle = &plan.pickles[&case.pickle_id].message;
        Ok(RecordedAttempt {
            test_case_id: &case.id,
            pickle_id: &case.pickle_id,
            sequence: self.sequence,
            attempt: test_case::record(stream, run, pickle, self.test_case, self.messages)?,
        })
    }
}

/// Gives the attempts that were retried, and then the worst of those that were not.
fn in_order(stream: &Stream, mut recorded: Vec<RecordedAttempt>) -> Result<Vec<Attempt>> {
    recorded.sort_by_key(|recorded| (recorded.sequence.number, recorded.sequence.line));
    if let Some(line) = line_of_missing_retry(&recorded) {
        let cause = "this test case was to be retried, but never is";
        return Err(stream.incomplete(line, cause));
    }

    let mut attempts = Vec::with_capacity(recorded.len());
    let mut deciding = Vec::new();
    for recorded in recorded {
        if recorded.sequence.will_be_retried {
            attempts.push(recorded.attempt);
        } else {
            keep_worse(&mut deciding, vec![recorded.attempt]);
        }
    }

    // A retry that was skipped has not made up for the failure.
    let has_failed = attempts.last().is_some_and(Attempt::fails);
    if !has_failed || !deciding.iter().all(Attempt::is_skipped) {
        attempts.extend(deciding);
    }
    Ok(attempts)
}

/// Finds an attempt that was to be retried, and is not. Another run of the same pickle is no retry.
fn line_of_missing_retry(recorded: &[RecordedAttempt]) -> Option<usize> {
    let mut waiting: Vec<&RecordedAttempt> = Vec::new();
    for next in recorded {
        // A runner may make a new test case for each attempt, which then has a higher number.
        let of_same_case = waiting
            .iter()
            .rposition(|earlier| earlier.test_case_id == next.test_case_id);
        let with_lower_number = waiting
            .iter()
            .position(|earlier| earlier.sequence.number < next.sequence.number);
        if let Some(retried) = of_same_case.or(with_lower_number) {
            waiting.remove(retried);
        }
        if next.sequence.will_be_retried {
            waiting.push(next);
        }
    }
    waiting.first().map(|attempt| attempt.sequence.line)
}
