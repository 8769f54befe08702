//! One run of one scenario, and how its retries are told from other runs.

use foldhash::HashMap;

use super::{attempt::ListedAttempt, dialect::Dialect, wire::RowNumber};
use crate::spec::ast::Head;

/// One run of one scenario, with its retries.
pub struct ScenarioRun {
    pub head: Head,
    pub id: String,
    pub row_number: Option<RowNumber>,
    pub dialect: &'static dyn Dialect,
    /// The run that it is part of.
    pub run: usize,
    pub is_rerun: bool,
    /// There is at least one.
    pub attempts: Vec<ListedAttempt>,
}

/// What a scenario run has in common with every other run of the same scenario.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity {
    line: usize,
    id: String,
    name: String,
    /// This is filled only where the rows of an Outline may share all the rest.
    step_texts: Vec<Box<str>>,
}

impl ScenarioRun {
    /// Gives the attempt that lists the most steps.
    pub fn fullest_attempt(&self) -> &ListedAttempt {
        self.attempts
            .iter()
            .max_by_key(|attempt| attempt.steps.len())
            .expect("a scenario run has an attempt")
    }

    pub fn identity(&self) -> Identity {
        let mut step_texts = Vec::new();
        if !self.dialect.lists_retries() || self.head.line == 0 {
            let steps = &self.fullest_attempt().steps;
            step_texts.extend(steps.iter().map(|step| step.text.clone()));
        }
        Identity {
            line: self.head.line,
            id: self.id.clone(),
            name: self.head.name.clone(),
            step_texts,
        }
    }

    fn may_be_retried(&self) -> bool {
        let last = self.attempts.last();
        last.is_some_and(|attempt| attempt.fails() && !attempt.is_last)
    }

    /// A retry that was skipped has not made up for the failure.
    fn can_be_retry_of(&self, failed: &Self) -> bool {
        !self.is_skipped()
            && self
                .fullest_attempt()
                .has_steps_of(failed.fullest_attempt())
    }

    fn is_skipped(&self) -> bool {
        self.attempts
            .iter()
            .all(|attempt| attempt.has_stopped() && !attempt.fails())
    }
}

/// Takes a scenario that comes again after it failed as a retry, and joins it to the failure.
pub fn join_retries(scenarios: Vec<ScenarioRun>) -> Vec<ScenarioRun> {
    let mut joined: Vec<ScenarioRun> = Vec::with_capacity(scenarios.len());
    let mut failed_positions: HashMap<Identity, usize> = HashMap::default();
    for scenario in scenarios {
        let may_be_retried = scenario.may_be_retried();
        if !scenario.dialect.lists_retries() || (failed_positions.is_empty() && !may_be_retried) {
            joined.push(scenario);
            continue;
        }

        let identity = scenario.identity();
        let position = match failed_positions.remove(&identity) {
            Some(position) if scenario.can_be_retry_of(&joined[position]) => {
                joined[position].attempts.extend(scenario.attempts);
                position
            }
            _ => {
                joined.push(scenario);
                joined.len() - 1
            }
        };
        if may_be_retried {
            failed_positions.insert(identity, position);
        }
    }
    joined
}
