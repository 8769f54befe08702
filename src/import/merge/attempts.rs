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

/// Names a scenario in a way that stays true when the suite is narrowed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScenarioKey {
    path: String,
    title: String,
}

impl ScenarioKey {
    pub fn new(feature_path: &str, scenario: &Scenario) -> Self {
        Self {
            path: feature_path.into(),
            title: scenario.title.clone(),
        }
    }
}

#[derive(Default)]
pub struct Attempts {
    by_scenario: HashMap<ScenarioKey, Vec<Attempt>>,
    /// What `--rerun` adds waits here, by the number of its file, until every first attempt is known.
    reruns: BTreeMap<usize, BTreeMap<ScenarioKey, Vec<Attempt>>>,
}

impl Attempts {
    pub fn is_empty(&self) -> bool {
        self.by_scenario.is_empty()
    }

    pub fn any_scenario_fails(&self) -> bool {
        let mut last_attempts = self.by_scenario.values().filter_map(|it| it.last());
        last_attempts.any(Attempt::fails)
    }

    pub fn has_run(&self, feature_path: &str, scenario: &Scenario) -> bool {
        let key = ScenarioKey::new(feature_path, scenario);
        self.by_scenario.contains_key(&key)
    }

    /// The attempts at a scenario, in the order in which they were made.
    pub fn at(&self, key: &ScenarioKey) -> &[Attempt] {
        self.by_scenario.get(key).map_or(&[], Vec::as_slice)
    }

    /// Removes and gives the attempts at a scenario, in the order in which they were made.
    pub fn take(&mut self, key: &ScenarioKey) -> Vec<Attempt> {
        self.by_scenario.remove(key).unwrap_or_default()
    }

    /// Adds one run's attempts at a scenario. `line` is where the results have its feature.
    pub fn add(
        &mut self,
        key: ScenarioKey,
        attempts: Vec<Attempt>,
        runs: &[Run],
        line: usize,
    ) -> Result {
        let Some(first) = attempts.first() else {
            return Ok(());
        };
        let run = &runs[first.run];
        if run.is_rerun {
            let of_file = self.reruns.entry(run.file_number).or_default();
            keep_worse(of_file.entry(key).or_default(), attempts);
            return Ok(());
        }

        if let Some(known) = self.by_scenario.get(&key)
            && let Some(other) = other_run_with_result(known, &attempts, runs)
        {
            let cause = format!(
                "the scenario \"{}\" is repeated: it also ran in {}",
                key.title, other.file
            );
            let help = "Name each run once. Put later attempts after --rerun, and tell browsers apart by LABEL=FILE.";
            return Err(Problem::new(cause, help).at(&run.file, line).into());
        }
        keep_worse(self.by_scenario.entry(key).or_default(), attempts);
        Ok(())
    }

    /// Puts the attempts of the reruns after those that they repeat. Gives a warning for each outdated file.
    pub fn add_reruns(&mut self, runs: &[Run]) -> Vec<Problem> {
        if self.reruns.is_empty() {
            return Vec::new();
        }
        let start_of_run = self.earliest_moment(runs);

        let mut outdated_files = BTreeSet::new();
        for (key, attempts) in mem::take(&mut self.reruns).into_values().flatten() {
            // Some runners list what they did not rerun as skipped, and that is no attempt.
            let Some(last) = attempts.iter().rfind(|attempt| !attempt.is_skipped()) else {
                continue;
            };
            let repeated = match self.at(&key).last() {
                Some(known) => Moment::of(known, runs),
                None => start_of_run,
            };
            if repeated.outdates(last, runs) {
                outdated_files.insert(&runs[last.run].file);
                continue;
            }

            let known = self.by_scenario.entry(key).or_default();
            known.pop_if(|last| !last.fails());
            known.extend(attempts);
        }
        outdated_files.into_iter().map(outdated_warning).collect()
    }

    fn earliest_moment(&self, runs: &[Run]) -> Moment {
        let mut earliest = Moment::default();
        for attempt in self.by_scenario.values().flatten() {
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
