//! What a timeline shows: what broke and what was fixed, what is flaky, and what is slow.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{LoggedRun, Mark, Timeline};
use crate::model::ScenarioId;

/// A scenario's usual time is its median in this many runs before the last.
pub const RUNS_FOR_A_USUAL_TIME: usize = 10;
/// To have become slower, a scenario must take this many times as long, and this much longer.
const SLOWER_BY_FACTOR: f64 = 1.5;
const SLOWER_BY_MILLISECONDS: u32 = 50;

/// How the last run differs from an earlier one.
#[derive(Default)]
pub struct Changes {
    pub newly_failing: Vec<ScenarioId>,
    pub fixed: Vec<ScenarioId>,
    pub still_failing: Vec<ScenarioId>,
}

pub struct Flaky {
    pub id: ScenarioId,
    /// In how many runs it passed only on retry.
    pub retried_count: usize,
    /// On how many commits it both passed and failed.
    pub both_ways_count: usize,
    /// The position of the last run that showed either.
    pub last_run: usize,
}

/// How long a scenario took in the last run, in milliseconds.
pub struct Timed {
    pub id: ScenarioId,
    pub time: u32,
    /// `None` if it has no earlier pass with a time.
    pub usual: Option<u32>,
}

/// All that is known of the code that a run was made on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Code<'a> {
    commit: &'a str,
    edits: &'a str,
    specs: &'a str,
}

impl Timeline {
    pub fn changes_since(&self, earlier: &LoggedRun) -> Changes {
        let mut changes = Changes::default();
        let Some(last) = self.runs.last() else {
            return changes;
        };
        for (position, &id) in self.ids.iter().enumerate() {
            match (earlier.marks[position], last.marks[position]) {
                (Mark::Failed, Mark::Failed) => changes.still_failing.push(id),
                (_, Mark::Failed) => changes.newly_failing.push(id),
                (Mark::Failed, now) if now.passes() => changes.fixed.push(id),
                _ => {}
            }
        }
        changes
    }

    /// Those that were flaky most lately come first, and of those, the most often.
    pub fn flaky(&self) -> Vec<Flaky> {
        let mut found = BTreeMap::new();
        for (number, run) in self.runs.iter().enumerate() {
            for position in positions_of(Mark::PassedOnRetry, &run.marks) {
                self.note(&mut found, position, number).retried_count += 1;
            }
        }
        for numbers in self.runs_on_the_same_code() {
            for position in self.went_both_ways(&numbers) {
                let last_run = numbers[numbers.len() - 1];
                self.note(&mut found, position, last_run).both_ways_count += 1;
            }
        }

        let mut flaky: Vec<Flaky> = found.into_values().collect();
        flaky.sort_by_key(|it| Reverse((it.last_run, it.retried_count + it.both_ways_count)));
        flaky
    }

    fn note<'a>(
        &self,
        found: &'a mut BTreeMap<usize, Flaky>,
        position: usize,
        run: usize,
    ) -> &'a mut Flaky {
        let flaky = found.entry(position).or_insert(Flaky {
            id: self.ids[position],
            retried_count: 0,
            both_ways_count: 0,
            last_run: run,
        });
        flaky.last_run = flaky.last_run.max(run);
        flaky
    }

    /// Each group has the positions of two runs or more.
    fn runs_on_the_same_code(&self) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<Code, Vec<usize>>::new();
        for (number, run) in self.runs.iter().enumerate() {
            let code = Code {
                commit: &run.heading.commit,
                edits: &run.heading.edits,
                specs: &run.heading.specs,
            };
            if !code.commit.is_empty() {
                groups.entry(code).or_default().push(number);
            }
        }
        groups.into_values().filter(|it| it.len() > 1).collect()
    }

    /// The positions of the scenarios that failed in one of these runs, and passed in another.
    fn went_both_ways(&self, numbers: &[usize]) -> Vec<usize> {
        let mut has_failed = vec![false; self.ids.len()];
        let mut has_passed = vec![false; self.ids.len()];
        for &number in numbers {
            let marks = &self.runs[number].marks;
            for (flag, &mark) in has_failed.iter_mut().zip(marks) {
                *flag |= mark == Mark::Failed;
            }
            for (flag, &mark) in has_passed.iter_mut().zip(marks) {
                *flag |= mark.passes();
            }
        }
        let positions = 0..self.ids.len();
        positions
            .filter(|&position| has_failed[position] && has_passed[position])
            .collect()
    }

    /// The scenarios of the last run that took a millisecond or more, the slowest first.
    pub fn slowest(&self, most: usize) -> Vec<Timed> {
        let Some(last) = self.runs.last() else {
            return Vec::new();
        };
        let mut positions: Vec<usize> = (0..last.times.len()).collect();
        positions.retain(|&position| last.times[position] > 0);
        positions.sort_by_key(|&position| Reverse(last.times[position]));
        positions.truncate(most);
        positions.iter().map(|&it| self.timed(last, it)).collect()
    }

    /// The scenarios that passed the last run in far more than their usual time, the worst first.
    pub fn slower(&self) -> Vec<Timed> {
        let Some(last) = self.runs.last() else {
            return Vec::new();
        };
        let mut slower = Vec::new();
        for (position, &time) in last.times.iter().enumerate() {
            // A failure may have waited for a timeout.
            if time >= SLOWER_BY_MILLISECONDS && last.marks[position].passes() {
                slower.push(self.timed(last, position));
            }
        }
        slower.retain(Timed::has_become_slower);
        slower.sort_by_key(|timed| Reverse(timed.time - timed.usual.unwrap_or_default()));
        slower
    }

    fn timed(&self, last: &LoggedRun, position: usize) -> Timed {
        let mut earlier_times = Vec::with_capacity(RUNS_FOR_A_USUAL_TIME);
        for run in self.runs.iter().rev().skip(1).take(RUNS_FOR_A_USUAL_TIME) {
            // A run whose results had no times says nothing of what is usual.
            if run.heading.milliseconds > 0 && run.marks[position].passes() {
                earlier_times.extend(run.times.get(position));
            }
        }
        earlier_times.sort_unstable();
        Timed {
            id: self.ids[position],
            time: last.times[position],
            usual: earlier_times.get(earlier_times.len() / 2).copied(),
        }
    }
}

impl Timed {
    fn has_become_slower(&self) -> bool {
        let Some(usual) = self.usual else {
            return false;
        };
        self.time.saturating_sub(usual) >= SLOWER_BY_MILLISECONDS
            && f64::from(self.time) >= f64::from(usual) * SLOWER_BY_FACTOR
    }
}

fn positions_of(wanted: Mark, marks: &[Mark]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(move |&position| marks[position] == wanted)
}
