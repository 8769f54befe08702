//! Reads the Messages of Reqnroll.

use foldhash::HashMap;

use super::Advice;
use crate::import::messages::{
    Dialect,
    stream::{AttemptMessages, FinishedStep, Id},
    wire::TestCase,
};

pub const NAME: &str = "Reqnroll";

pub(super) const ADVICE: Advice = Advice {
    signs: &["Reqnroll", "SpecFlow", "<TestRun "],
    text: "With Reqnroll, turn on the message formatter in reqnroll.json.",
};

pub struct Reqnroll;

impl Dialect for Reqnroll {
    /// A hook may run around every step, or every block of steps. The test case has a test step
    /// for each of those runs, but all are reported under the id of the first.
    fn normalise_attempt(&self, attempt: &mut AttemptMessages, test_case: &TestCase) {
        for ids in test_steps_by_hook(test_case).into_values() {
            share_out_runs(attempt, &ids);
        }
    }
}

fn test_steps_by_hook(test_case: &TestCase) -> HashMap<&Id, Vec<&Id>> {
    let mut by_hook: HashMap<&Id, Vec<&Id>> = HashMap::default();
    for test_step in &test_case.test_steps {
        if let Some(hook_id) = test_step.hook_id.as_deref()
            && !hook_id.is_empty()
        {
            by_hook.entry(hook_id).or_default().push(&test_step.id);
        }
    }
    by_hook
}

/// Gives the runs of one hook the `ids` of its test steps, in order.
///
/// The test case is that of the first attempt, so a retry that gets further has more runs than there are ids.
/// Those share the last id, and the worst of them stands for all.
fn share_out_runs(attempt: &mut AttemptMessages, ids: &[&Id]) {
    let mut runs: Vec<FinishedStep> = attempt
        .results
        .extract_if(.., |result| result.test_step_id == *ids[0])
        .collect();
    let last = ids.len() - 1;

    for attached in &mut attempt.attachments {
        if attached.test_step_id.as_ref() == Some(ids[0]) && runs.len() > 1 {
            let earlier_runs = runs.partition_point(|run| run.line < attached.attachment.line);
            attached.test_step_id = Some(ids[earlier_runs.min(last)].clone());
        }
    }

    for (index, run) in runs.iter_mut().enumerate() {
        run.test_step_id = ids[index.min(last)].clone();
    }
    for surplus in runs.split_off(ids.len().min(runs.len())) {
        if runs[last].result.status.as_str() == "PASSED" || surplus.result.has_failed() {
            runs[last] = surplus;
        }
    }
    attempt.results.extend(runs);
}
