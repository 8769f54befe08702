//! Gathers the attempts at each scenario from all runs and reruns, and decides which of them count.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use foldhash::HashMap;

use super::moment::Moment;
use crate::{
    import::reading::{Attempt, Run, keep_worse},
    model::Scenario,
    problem::{Problem, Result},
};

/// Scenarios go by their file's path and their title, which stay true when the suite is narrowed.
#[derive(Default)]
pub struct Attempts {
    by_path_and_title: HashMap<String, HashMap<String, Vec<Attempt>>>,
    /// What `--rerun` adds waits here, until every first attempt is known.
    reruns: BTreeMap<RerunKey, Vec<Attempt>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RerunKey {
    file_number: usize,
    path: String,
    title: String,
}

impl Attempts {
    fn of_each_scenario(&self) -> impl Iterator<Item = &Vec<Attempt>> {
        self.by_path_and_title.values().flat_map(HashMap::values)
    }

    pub fn is_empty(&self) -> bool {
        self.by_path_and_title.is_empty()
    }

    pub fn any_scenario_fails(&self) -> bool {
        let mut last_attempts = self.of_each_scenario().filter_map(|it| it.last());
        last_attempts.any(Attempt::fails)
    }

    pub fn has_run(&self, path: &str, scenario: &Scenario) -> bool {
        !self.at(path, &scenario.title).is_empty()
    }

    /// The attempts at a scenario, in the order in which they were made.
    pub fn at(&self, path: &str, title: &str) -> &[Attempt] {
        let of_file = self.by_path_and_title.get(path);
        of_file
            .and_then(|it| it.get(title))
            .map_or(&[], Vec::as_slice)
    }

    /// Removes and gives the attempts at a scenario, in the order in which they were made.
    pub fn take(&mut self, path: &str, title: &str) -> Vec<Attempt> {
        let of_file = self.by_path_and_title.get_mut(path);
        of_file.and_then(|it| it.remove(title)).unwrap_or_default()
    }

    fn list_for(&mut self, path: String, title: String) -> &mut Vec<Attempt> {
        let of_file = self.by_path_and_title.entry(path).or_default();
        of_file.entry(title).or_default()
    }

    /// Adds one run's attempts at a scenario. `line` is where the results have its feature.
    pub fn add(
        &mut self,
        path: &str,
        title: &str,
        attempts: Vec<Attempt>,
        runs: &[Run],
        line: usize,
    ) -> Result {
        let Some(first) = attempts.first() else {
            return Ok(());
        };
        let run = &runs[first.run];
        if run.is_rerun {
            let key = RerunKey {
                file_number: run.file_number,
                path: path.into(),
                title: title.into(),
            };
            keep_worse(self.reruns.entry(key).or_default(), attempts);
            return Ok(());
        }

        let known = self.list_for(path.into(), title.into());
        if let Some(other) = other_run_with_result(known, &attempts, runs) {
            let cause = format!(
                "the scenario \"{title}\" is repeated: it also ran in {}",
                other.file
            );
            let help = "Name each run once. Put later attempts after --rerun, and tell browsers apart by LABEL=FILE.";
            return Err(Problem::new(cause, help).at(&run.file, line).into());
        }
        keep_worse(known, attempts);
        Ok(())
    }

    /// Puts the attempts of the reruns after those that they repeat. Gives a warning for each outdated file.
    pub fn add_reruns(&mut self, runs: &[Run]) -> Vec<Problem> {
        if self.reruns.is_empty() {
            return Vec::new();
        }
        let start_of_run = self.earliest_moment(runs);

        let mut outdated_files = BTreeSet::new();
        for (key, attempts) in mem::take(&mut self.reruns) {
            // Some runners list what they did not rerun as skipped, and that is no attempt.
            let Some(last) = attempts.iter().rfind(|attempt| !attempt.is_skipped()) else {
                continue;
            };
            let repeated = match self.at(&key.path, &key.title).last() {
                Some(known) => Moment::of(known, runs),
                None => start_of_run,
            };
            if repeated.outdates(last, runs) {
                outdated_files.insert(&runs[last.run].file);
                continue;
            }

            let known = self.list_for(key.path, key.title);
            known.pop_if(|last| !last.fails());
            known.extend(attempts);
        }
        outdated_files.into_iter().map(outdated_warning).collect()
    }

    fn earliest_moment(&self, runs: &[Run]) -> Moment {
        let mut earliest = Moment::default();
        for attempt in self.of_each_scenario().flatten() {
            earliest = earliest.earliest(Moment::of(attempt, runs));
        }
        earliest
    }
}

fn outdated_warning(file: &String) -> Problem {
    let cause = "this rerun is older than the attempts that it would repeat, so it is ignored";
    let help = "Delete the last rerun's file before each run.";
    Problem::new(cause, help).at(file, 0)
}

/// Gives the run of the `known` attempts, if it is an error that another run has `new` ones.
fn other_run_with_result<'a>(
    known: &[Attempt],
    new: &[Attempt],
    runs: &'a [Run],
) -> Option<&'a Run> {
    let known = known.last()?;
    let new_run = new.first()?.run;
    // Some runners shard a suite by listing the other shards' scenarios as skipped.
    if known.run == new_run || known.is_skipped() || new.iter().all(Attempt::is_skipped) {
        return None;
    }

    // Another runner may write a run for each spec into one file, and may run a spec twice.
    let known_run = &runs[known.run];
    if known_run.file_number == runs[new_run].file_number && !known_run.is_ours() {
        return None;
    }
    Some(known_run)
}
