//! Turns the attempts of an imported run into outcomes, with their attachments.

use std::mem;

use rayon::prelude::*;

use super::{
    attachment::{Context, Flaw},
    diagnostics,
    merge::Attempts,
    reading::{Attempt, Run},
};
use crate::{
    model::{Hook, Outcome, Scenario, ScenarioId, Status, Suite},
    page,
    problem::{Problem, Result},
    run::Cancel,
    store::{Attachments, Spool},
};

/// A run's results, waiting to be drawn.
pub struct Imported {
    pub(super) spool: Spool,
    pub(super) runs: Vec<Run>,
    pub(super) attempts: Attempts,
    /// Whether the runner left scenarios out, which it may then have done with pending ones too.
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

impl Delivered {
    fn is_empty(&self) -> bool {
        self.run_hooks.is_empty() && self.unreadable.is_empty() && self.warnings.is_empty()
    }

    /// Notes the flaw of an attachment that is gated.
    fn note(&mut self, flaw: Flaw) {
        match flaw {
            Flaw::Odd(problem) => self.warnings.push(problem),
            Flaw::Unreadable(problem) => self.unreadable.push(problem),
        }
    }

    /// Notes the flaw of an attachment that is only shown.
    fn warn_of(&mut self, flaw: Flaw) {
        let (Flaw::Odd(problem) | Flaw::Unreadable(problem)) = flaw;
        self.warnings.push(problem);
    }
}

impl Imported {
    pub fn has_run_of_ours(&self) -> bool {
        self.runs.iter().any(Run::is_ours)
    }

    /// It is `None` if the scenario did not run, or was retried and so may be flaky.
    pub fn status_at_only_attempt(
        &self,
        feature_path: &str,
        scenario: &Scenario,
    ) -> Option<Status> {
        match self.attempts.at(feature_path, &scenario.title) {
            [attempt] => Some(attempt.outcome.status(scenario)),
            _ => None,
        }
    }

    /// Hands every outcome to `accept`, but those of the explorations that a worker is to play.
    pub fn hand_over(
        mut self,
        suite: &Suite,
        store: &Attachments,
        cancel: &Cancel,
        accept: &(dyn Fn(ScenarioId, Outcome) + Sync),
    ) -> Result<Delivered> {
        let mut waiting = Vec::new();
        for (id, scenario) in suite.scenarios() {
            if scenario.is_exploration() && scenario.is_runnable() {
                continue;
            }
            let path = &suite.features[id.feature].path;
            waiting.push((id, self.attempts.take(path, &scenario.title)));
        }

        // `par_bridge` takes the scenarios in order, so that only a few pages are in memory at a time.
        let of_scenarios: Vec<Delivered> = waiting
            .into_iter()
            .par_bridge()
            .filter(|_| !cancel.is_requested())
            .map(|(id, attempts)| {
                let mut delivered = Delivered::default();
                let outcome = self.outcome(suite.scenario(id), attempts, store, &mut delivered)?;
                accept(id, outcome);
                Ok(delivered)
            })
            .filter(|delivered| !delivered.as_ref().is_ok_and(Delivered::is_empty))
            .collect::<Result<_>>()?;

        let mut all = self.draw_run_hooks(store)?;
        for delivered in of_scenarios {
            all.unreadable.extend(delivered.unreadable);
            all.warnings.extend(delivered.warnings);
        }
        all.warnings.extend_from_slice(&all.unreadable);
        all.warnings.sort();
        all.unreadable.sort();
        Ok(all)
    }

    fn draw_run_hooks(&mut self, store: &Attachments) -> Result<Delivered> {
        let mut delivered = Delivered::default();
        for run in &mut self.runs {
            let hooks = mem::take(&mut run.hooks);
            let context = Context {
                run,
                spool: &self.spool,
                store,
            };
            for mut ran in hooks {
                for attachment in ran.attachments {
                    if let Some(flaw) = attachment.add_to(&mut ran.hook.result, &context)? {
                        delivered.warn_of(flaw);
                    }
                }
                delivered.run_hooks.push(ran.hook);
            }
        }
        Ok(delivered)
    }

    fn outcome(
        &self,
        scenario: &Scenario,
        mut attempts: Vec<Attempt>,
        store: &Attachments,
        delivered: &mut Delivered,
    ) -> Result<Outcome> {
        let Some(mut last) = attempts.pop() else {
            return Ok(Outcome {
                is_missing: self.is_filtered || !scenario.is_pending(),
                ..Outcome::skipped(scenario)
            });
        };
        // Other runners do not know @pending, and may have run the scenario.
        if scenario.is_pending() {
            return Ok(Outcome::skipped(scenario));
        }
        if let Some(first) = attempts.first() {
            diagnostics::mark(&mut last, first);
        }

        // Only the last attempt is gated, so what cannot be read of the others is a mere warning.
        let mut retried = Vec::new();
        for attempt in attempts {
            retried.push(self.draw(scenario, attempt, store, |flaw| delivered.warn_of(flaw))?);
        }
        let outcome = self.draw(scenario, last, store, |flaw| delivered.note(flaw))?;
        Ok(Outcome { retried, ..outcome })
    }

    /// Adds an attempt's attachments to its outcome.
    fn draw(
        &self,
        scenario: &Scenario,
        attempt: Attempt,
        store: &Attachments,
        mut on_flaw: impl FnMut(Flaw),
    ) -> Result<Outcome> {
        let context = Context {
            run: &self.runs[attempt.run],
            spool: &self.spool,
            store,
        };
        let mut outcome = attempt.outcome.into_full();
        let mut results: Vec<_> = outcome.results_mut().collect();
        for placed in attempt.attachments {
            if let Some(result) = results.get_mut(placed.position)
                && let Some(flaw) = placed.attachment.add_to(result, &context)?
            {
                on_flaw(flaw);
            }
        }

        if context.run.is_ours() {
            page::exploration::recognise(scenario, &mut outcome);
        }
        Ok(outcome)
    }
}
