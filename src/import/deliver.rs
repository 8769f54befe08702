//! Turns the recorded attempts of an imported run into outcomes, with their attachments.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{attachment::Attached, test_cases::Recorded};
use crate::{
    model::{Hook, Outcome, Scenario, ScenarioId, Suite},
    problem::{Problem, Result},
    run::Cancel,
    store::{Attachments, Spool},
};

/// A run's results, waiting to be drawn.
pub struct Imported {
    pub(super) spool: Spool,
    /// The name of each stream.
    pub(super) files: Vec<String>,
    /// By feature file and scenario title: the stream that ran it, and its attempts.
    pub(super) runs: HashMap<(String, String), (usize, Vec<Recorded>)>,
    pub(super) run_hooks: Vec<(usize, Hook, Vec<Attached>)>,
    /// Whether the runner was told to leave scenarios out, which it may then have done with pending ones too.
    pub(super) is_filtered: bool,
}

/// What a run has besides its outcomes.
#[derive(Default)]
pub struct Delivered {
    pub run_hooks: Vec<Hook>,
    /// The attachments that a page should hold, but that cannot be read.
    pub unreadable: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Imported {
    pub(super) fn has_run(&self, path: &str, title: &str) -> bool {
        self.runs.contains_key(&(path.into(), title.into()))
    }

    /// Hands every outcome to `accept`.
    pub fn hand_over(
        mut self,
        suite: &Suite,
        store: &Attachments,
        cancel: &Cancel,
        accept: &(dyn Fn(ScenarioId, Outcome) + Sync),
    ) -> Result<Delivered> {
        let mut jobs = Vec::new();
        for (id, scenario) in suite.scenarios() {
            jobs.push((
                id,
                scenario,
                self.runs.remove(&(suite.features[id.feature].path.clone(), scenario.title.clone())),
            ));
        }
        // Taken in order, so that only a few parts are in memory at a time.
        let jobs = jobs.into_iter().par_bridge().filter(|_| !cancel.is_requested());
        let of_scenarios: Vec<Delivered> = jobs
            .map(|(id, scenario, run)| {
                let mut found = Delivered::default();
                accept(id, self.outcome(scenario, run, store, &mut found)?);
                Ok(found)
            })
            .collect::<Result<_>>()?;
        let mut all = Delivered::default();
        for found in of_scenarios {
            all.unreadable.extend(found.unreadable);
            all.warnings.extend(found.warnings);
        }
        for (stream, mut hook, attachments) in std::mem::take(&mut self.run_hooks) {
            for attached in attachments {
                all.warnings.extend(attached.add_to(&mut hook.result, &self.files[stream], &self.spool, store)?);
            }
            all.run_hooks.push(hook);
        }
        all.warnings.extend(all.unreadable.clone());
        all.warnings.sort();
        all.unreadable.sort();
        Ok(all)
    }

    fn outcome(
        &self,
        scenario: &Scenario,
        run: Option<(usize, Vec<Recorded>)>,
        store: &Attachments,
        found: &mut Delivered,
    ) -> Result<Outcome> {
        let Some((stream, attempts)) = run else {
            return Ok(Outcome {
                is_missing: self.is_filtered || !scenario.is_pending(),
                ..Outcome::skipped(scenario)
            });
        };
        // Other runners do not know @pending, and may have run the scenario.
        if scenario.is_pending() {
            return Ok(Outcome::skipped(scenario));
        }
        let (mut outcomes, count) = (Vec::new(), attempts.len());
        for Recorded { mut outcome, attachments } in attempts {
            let problems = if outcomes.len() + 1 == count { &mut found.unreadable } else { &mut found.warnings };
            let mut results: Vec<_> = outcome.results_mut().collect();
            for (position, attached) in attachments {
                if let Some(result) = results.get_mut(position) {
                    problems.extend(attached.add_to(result, &self.files[stream], &self.spool, store)?);
                }
            }
            outcomes.push(outcome);
        }
        let last = outcomes.pop().unwrap_or_default();
        Ok(Outcome { retried: outcomes, ..last })
    }
}
