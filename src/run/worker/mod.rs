//! The backend for a suite in another language. Its steps are played by workers, which are
//! processes that load the team's own runner. Their sources are in the folders beside this file.

mod channel;
mod child;
mod connection;
mod invocation;
mod jvm;
mod launch;
mod protocol;
mod seats;
mod session;
mod sides;
mod slot;
#[cfg(all(test, unix))]
mod tests;

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use self::{
    connection::{Connection, Patience},
    launch::Recipe,
    protocol::{Matched, Request},
    seats::Seats,
    session::WorkerSession,
    slot::{Attempt, Exchange, LIMIT_FOR_SETTING_UP, Slot},
};
pub use self::{
    launch::{Project, why_no_live_steps},
    protocol::Attachment,
};
use super::{Backend, Cancel, Definition, Matches, Session, Setting, StepText};
use crate::{
    locked,
    model::{Status, StepKind, StepResult},
    problem::Result,
};

/// The time that a step may take, where nobody has said.
const USUAL_LIMIT: Duration = Duration::from_secs(30);
/// This lets a runner's own timeout come first, after which its after hooks can still run.
const MARGIN_OVER_THE_RUNNER: Duration = Duration::from_secs(1);

/// Adds an attachment to the result of its step, as frames or as a log.
pub type Draw = fn(&Attachment, &mut StepResult);

/// How the workers are used.
pub struct Options {
    pub count: usize,
    /// The time that the project's settings give each step, whatever its runner's say.
    pub timeout: Option<Duration>,
    pub draw: Draw,
}

/// The workers of one state of a project's code. Each is started when it is first needed.
pub struct Workers {
    recipe: Recipe,
    definitions: Vec<Definition>,
    has_hints: bool,
    timeout: Option<Duration>,
    runners_timeout: Duration,
    draw: Draw,
    seats: Seats,
    slots: Vec<Mutex<Slot>>,
    remembered: Mutex<HashMap<(StepKind, String), Matches>>,
    sessions: AtomicUsize,
    kills: AtomicUsize,
}

impl Workers {
    /// Starts the first worker, which lists the step definitions. No hook runs yet.
    pub fn start(project: &Project, options: &Options, cancel: &Cancel) -> Result<Self> {
        let patience = Patience {
            limit: LIMIT_FOR_SETTING_UP,
            keep_waiting: &|| !cancel.is_requested(),
        };
        Self::start_from(Recipe::of(project, patience)?, options, patience)
    }

    fn start_from(recipe: Recipe, options: &Options, patience: Patience) -> Result<Self> {
        let (connection, greeting) = Connection::start(&recipe, patience)?;
        let mut slots = vec![Mutex::new(Slot::with(connection, 0))];
        slots.resize_with(options.count, Mutex::default);
        Ok(Self {
            has_hints: recipe.has_hints(),
            recipe,
            definitions: greeting.definitions.into_iter().map(Into::into).collect(),
            timeout: options.timeout,
            runners_timeout: Duration::from_millis(greeting.longest_timeout),
            draw: options.draw,
            seats: Seats::new(options.count),
            slots,
            remembered: Mutex::default(),
            sessions: AtomicUsize::new(0),
            kills: AtomicUsize::new(0),
        })
    }

    /// Ends every worker in good order, and gives the failures of their closing hooks.
    ///
    /// A later play starts a worker again.
    pub fn stop(&self) -> Vec<StepResult> {
        let mut failures = Vec::new();
        for position in 0..self.slots.len() {
            let result = self.exchange(position, |exchange| exchange.stop());
            if result.status != Status::Passed {
                failures.push(result);
            }
        }
        failures
    }

    fn kills(&self) -> usize {
        self.kills.load(Ordering::Relaxed)
    }

    fn limit_for_a_step(&self, wanted: Option<Duration>) -> Duration {
        if let Some(timeout) = self.timeout {
            return timeout;
        }
        let limit = wanted.unwrap_or(USUAL_LIMIT);
        limit.max(self.runners_timeout.saturating_add(MARGIN_OVER_THE_RUNNER))
    }

    fn exchange<T>(&self, position: usize, work: impl FnOnce(&mut Exchange) -> T) -> T {
        work(&mut Exchange {
            workers: self,
            slot: &mut locked(&self.slots[position]),
            limit: self.limit_for_a_step(None).max(USUAL_LIMIT),
            while_waiting: &|| {},
        })
    }

    /// Asks the first worker, which may be asked even while it holds a World.
    fn learn_matches(&self, steps: &[StepText]) -> Attempt<()> {
        let matched: Matched = self.exchange(0, |exchange| {
            exchange.fill()?;
            exchange.send(&Request::Match {
                steps: steps.iter().map(|&step| step.into()).collect(),
            })?;
            exchange.receive()
        })?;
        let mut remembered = locked(&self.remembered);
        for (step, found) in steps.iter().zip(matched.matches) {
            let checked = found
                .into_iter()
                .filter_map(|found| found.checked(step.text, self.definitions.len()));
            remembered.insert(key_of(step), checked.collect());
        }
        Ok(())
    }
}

impl Backend for Workers {
    fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    fn matches(&self, steps: &[StepText]) -> Vec<Matches> {
        let mut unknown = steps.to_vec();
        unknown.retain(|step| !locked(&self.remembered).contains_key(&key_of(step)));
        if !unknown.is_empty() {
            // If no worker answers, the steps match nothing, and playing them says why.
            _ = self.learn_matches(&unknown);
        }
        let remembered = locked(&self.remembered);
        steps
            .iter()
            .map(|step| remembered.get(&key_of(step)).cloned().unwrap_or_default())
            .collect()
    }

    fn takes_argument(&self, _text: &str) -> bool {
        true
    }

    fn explores(&self) -> bool {
        self.has_hints
    }

    fn is_in_process(&self) -> bool {
        false
    }

    fn session<'a>(&'a self, setting: Setting<'a>) -> Box<dyn Session + 'a> {
        let number = self.sessions.fetch_add(1, Ordering::Relaxed);
        Box::new(WorkerSession::new(self, setting, number))
    }

    /// Each thread that waits for a worker sees the new count, and kills that worker.
    fn kill(&self) {
        self.kills.fetch_add(1, Ordering::Relaxed);
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.stop();
    }
}

fn key_of(step: &StepText) -> (StepKind, String) {
    (step.kind, step.text.into())
}
