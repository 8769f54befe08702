//! Runs in their order, each lined up with the scenarios of today's suite.

use std::sync::Arc;

use super::{Heading, KEPT_RUNS, Mark};
use crate::model::{Results, ScenarioId, Suite, Tally, total_time};

pub struct LoggedRun {
    pub heading: Heading,
    /// It counts all the scenarios of that run, even those that have gone since.
    pub tally: Tally,
    /// One for each of today's scenarios.
    pub(super) marks: Vec<Mark>,
    /// The milliseconds of each of today's scenarios. Only the last few runs have them.
    pub(super) times: Vec<u32>,
}

#[derive(Clone)]
pub struct Timeline {
    /// The oldest comes first.
    pub runs: Vec<Arc<LoggedRun>>,
    /// For each feature, the position of its first scenario in the whole suite.
    first_positions: Vec<usize>,
    pub(super) ids: Arc<[ScenarioId]>,
}

/// The latest runs of a scenario, in all of which it failed.
pub struct Streak<'a> {
    pub since: &'a Heading,
    pub run_count: usize,
    /// Whether it reaches back to where a full log starts.
    pub may_be_longer: bool,
}

impl LoggedRun {
    pub(super) fn new(heading: Heading, marks: Vec<Mark>, times: Vec<u32>) -> Self {
        let tally = Tally {
            passed: count_of(Mark::Passed, &marks) + count_of(Mark::PassedOnRetry, &marks),
            failed: count_of(Mark::Failed, &marks),
            pending: count_of(Mark::Pending, &marks),
            skipped: count_of(Mark::Skipped, &marks),
            not_run: 0,
        };
        Self {
            heading,
            tally,
            marks,
            times,
        }
    }

    /// Today's run. It fills in the heading's duration.
    pub fn of_results(mut heading: Heading, suite: &Suite, results: &Results) -> Self {
        let mut marks = Vec::new();
        let mut times = Vec::new();
        for (id, scenario) in suite.scenarios() {
            let verdict = results.verdict(id);
            marks.push(Mark::of(scenario, verdict.status, verdict.retries));
            times.push(verdict.duration.as_millis().try_into().unwrap_or(u32::MAX));
        }
        let duration = total_time(results.verdicts.iter().flatten());
        heading.milliseconds = duration.as_millis().try_into().unwrap_or(u64::MAX);
        Self::new(heading, marks, times)
    }
}

/// Millions of marks are counted. In pieces whose count fits a byte, many are tested at once.
fn count_of(wanted: Mark, marks: &[Mark]) -> usize {
    let mut total = 0;
    for piece in marks.chunks(128) {
        let count: u8 = piece.iter().map(|&mark| u8::from(mark == wanted)).sum();
        total += usize::from(count);
    }
    total
}

impl Timeline {
    pub fn new(suite: &Suite, runs: Vec<LoggedRun>) -> Self {
        let mut first_positions = Vec::new();
        let mut position = 0;
        for feature in &suite.features {
            first_positions.push(position);
            position += feature.scenarios.len();
        }
        Self {
            runs: runs.into_iter().map(Arc::new).collect(),
            first_positions,
            ids: suite.scenarios().map(|(id, _)| id).collect(),
        }
    }

    /// The same with one more run at its end, and still no longer than the log.
    pub fn followed_by(&self, run: Arc<LoggedRun>) -> Self {
        let mut longer = self.clone();
        if longer.runs.len() == KEPT_RUNS {
            longer.runs.remove(0);
        }
        longer.runs.push(run);
        longer
    }

    /// A scenario's last results, the oldest first. Runs that lacked it are passed over.
    pub fn last_marks(&self, id: ScenarioId, most: usize) -> Vec<Mark> {
        let mut marks = Vec::with_capacity(most + 1);
        marks.extend(self.latest_first(id).take(most).map(|(_, mark)| mark));
        marks.reverse();
        marks
    }

    /// `None` unless the scenario failed in the last run that had it.
    pub fn failing_streak(&self, id: ScenarioId) -> Option<Streak<'_>> {
        let failures = self.latest_first(id);
        let failures = failures.take_while(|(_, mark)| *mark == Mark::Failed);
        let (index, (first, _)) = failures.enumerate().last()?;
        Some(Streak {
            since: &self.runs[first].heading,
            run_count: index + 1,
            may_be_longer: first == 0 && self.runs.len() == KEPT_RUNS,
        })
    }

    /// Gives the position of each run that had the scenario, and how it went there.
    fn latest_first(&self, id: ScenarioId) -> impl Iterator<Item = (usize, Mark)> {
        let position = self.first_positions[id.feature] + id.scenario;
        let marks = self.runs.iter().map(move |run| run.marks[position]);
        marks
            .enumerate()
            .rev()
            .filter(|(_, mark)| *mark != Mark::Absent)
    }
}
