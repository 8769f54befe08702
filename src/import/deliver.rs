//! Turns the recorded attempts of an imported run into outcomes, with their attachments.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    attachment::{Attached, Context},
    reading::{Recorded, Run},
};
use crate::{
    model::{Hook, HookKind, Outcome, Scenario, ScenarioId, Status, Suite},
    page,
    problem::{Problem, Result},
    run::Cancel,
    store::{Attachments, Spool},
};

/// A run's results, waiting to be drawn.
pub struct Imported {
    pub(super) spool: Spool,
    pub(super) runs: Vec<Run>,
    /// By feature file and scenario title.
    pub(super) attempts: HashMap<(String, String), Vec<Recorded>>,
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
        self.attempts.contains_key(&(path.into(), title.into()))
    }

    pub fn has_run_of_ours(&self) -> bool {
        self.runs.iter().any(|run| run.id.is_some())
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
                self.attempts.remove(&(
                    suite.features[id.feature].path.clone(),
                    scenario.title.clone(),
                )),
            ));
        }
        // Taken in order, so that only a few parts are in memory at a time.
        let jobs = jobs
            .into_iter()
            .par_bridge()
            .filter(|_| !cancel.is_requested());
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
        for run in &mut self.runs {
            let context = Context {
                file: &run.file,
                spool: &self.spool,
                store,
            };
            for (mut hook, attachments) in std::mem::take(&mut run.hooks) {
                for attached in attachments {
                    all.warnings
                        .extend(attached.add_to(&mut hook.result, false, &context)?);
                }
                all.run_hooks.push(hook);
            }
        }
        all.warnings.extend(all.unreadable.clone());
        all.warnings.sort();
        all.unreadable.sort();
        Ok(all)
    }

    fn outcome(
        &self,
        scenario: &Scenario,
        attempts: Option<Vec<Recorded>>,
        store: &Attachments,
        found: &mut Delivered,
    ) -> Result<Outcome> {
        let Some(attempts) = attempts else {
            return Ok(Outcome {
                is_missing: self.is_filtered || !scenario.is_pending(),
                ..Outcome::skipped(scenario)
            });
        };
        // Other runners do not know @pending, and may have run the scenario.
        if scenario.is_pending() {
            return Ok(Outcome::skipped(scenario));
        }
        let (mut outcomes, count, diagnostics) =
            (Vec::new(), attempts.len(), diagnostics(&attempts));
        for Recorded {
            run,
            mut outcome,
            attachments,
        } in attempts
        {
            let (is_last, context) = (
                outcomes.len() + 1 == count,
                Context {
                    file: &self.runs[run].file,
                    spool: &self.spool,
                    store,
                },
            );
            let problems = if is_last {
                &mut found.unreadable
            } else {
                &mut found.warnings
            };
            let mut results: Vec<_> = outcome.results_mut().collect();
            for (index, (position, attached)) in attachments.into_iter().enumerate() {
                if let Some(result) = results.get_mut(position) {
                    problems.extend(attached.add_to(
                        result,
                        is_last && diagnostics.contains(&index),
                        &context,
                    )?);
                }
            }
            if self.runs[run].id.is_some() {
                page::exploration::recognise(scenario, &mut outcome);
            }
            outcomes.push(outcome);
        }
        let last = outcomes.pop().unwrap_or_default();
        Ok(Outcome {
            retried: outcomes,
            ..last
        })
    }
}

/// The attachments of the last attempt that only the retry brought, such as a trace: the first attempt got as far,
/// and has none like them.
fn diagnostics(attempts: &[Recorded]) -> HashSet<usize> {
    let [first, .., last] = attempts else {
        return HashSet::default();
    };
    let usual: HashSet<_> = first
        .attachments
        .iter()
        .map(|(position, attached)| (Owner::at(first, *position), attached.sort()))
        .collect();
    let is_diagnostic = |(position, attached): &(usize, Attached)| {
        let (owner, sort) = (Owner::at(last, *position), attached.sort());
        let mut failed_hooks = first
            .outcome
            .hooks
            .iter()
            .filter(|hook| hook.result.status.fails());
        let got_as_far = match owner {
            Owner::Step(step) => first
                .outcome
                .steps
                .get(step)
                .is_some_and(|result| result.status == Status::Passed),
            Owner::BeforeHooks => !failed_hooks.any(|hook| hook.position == 0),
            Owner::AfterHooks => !failed_hooks.any(|hook| hook.position > 0),
        };
        sort.is_some() && got_as_far && !usual.contains(&(owner, sort))
    };
    (0..last.attachments.len())
        .filter(|&index| is_diagnostic(&last.attachments[index]))
        .collect()
}

/// What an attachment belongs to. A hook around one step counts as that step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    BeforeHooks,
    Step(usize),
    AfterHooks,
}

impl Owner {
    /// `position` counts the attempt's steps, and then its hooks.
    fn at(attempt: &Recorded, position: usize) -> Self {
        let Some(hook) = position.checked_sub(attempt.outcome.steps.len()) else {
            return Self::Step(position);
        };
        match attempt.outcome.hooks.get(hook) {
            Some(Hook {
                kind: HookKind::BeforeStep,
                position,
                ..
            }) => Self::Step(*position),
            Some(Hook {
                kind: HookKind::AfterStep,
                position,
                ..
            }) => Self::Step(position.saturating_sub(1)),
            Some(Hook { position: 0, .. }) => Self::BeforeHooks,
            _ => Self::AfterHooks,
        }
    }
}
