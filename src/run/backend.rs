//! The seam between Rulebook and the code that a step runs.
//!
//! Written scenarios, explorations and the editor's trials all go through these two traits. They
//! suit a backend in another process: calls take batches, the backend matches its own sentences,
//! and it can be killed.

use std::{any::Any, ops::Range, rc::Rc, sync::Arc, time::Duration};

use futures::future::LocalBoxFuture;

use super::Record;
use crate::model::{Fact, Feature, Move, Scenario, Step, StepKind, StepResult};

/// A suite's step definitions and hooks.
pub trait Backend: Send + Sync {
    /// In the order of their source.
    fn definitions(&self) -> &[Definition];

    /// For each step, the definitions that match it.
    fn matches(&self, steps: &[StepText]) -> Vec<Matches>;

    /// Whether a table or doc string under this step would be read, as far as is known.
    fn takes_argument(&self, text: &str) -> bool;

    /// Whether its sessions give moves and facts.
    fn explores(&self) -> bool;

    /// Whether its steps run in this process, where each takes far less time than in a worker.
    fn is_in_process(&self) -> bool;

    /// A session for one play of a scenario. Nothing runs until it is opened.
    fn session<'a>(&'a self, setting: Setting<'a>) -> Box<dyn Session + 'a>;

    /// Ends whatever is still being played, as far as that can be done.
    fn kill(&self);
}

/// One World, from its before hooks to its after hooks. It stays on one thread.
pub trait Session {
    /// Makes the World, and runs the before hooks.
    fn open(&mut self) -> LocalBoxFuture<'_, StepResult>;

    /// Plays the steps in order, and gives a result for each, up to the first that does not pass.
    fn play<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>>;

    /// Plays every step, whatever came of those before it, and gives a result for each.
    fn try_each<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>>;

    /// The steps that are worth trying now, or why they cannot be listed.
    fn moves(&mut self) -> LocalBoxFuture<'_, Result<Vec<Move>, String>>;

    /// The Thens that hold now, or why they cannot be listed.
    fn facts(&mut self) -> LocalBoxFuture<'_, Result<Vec<Fact>, String>>;

    /// A copy of the World as it is now. `None` unless the suite allows copies.
    fn copy(&self) -> Option<WorldCopy> {
        None
    }

    /// Gives the World the state of a copy that some session of this backend has made.
    fn restore(&mut self, _copy: &WorldCopy) {}

    /// Runs the after hooks, and drops the World. It is called even if opening failed.
    fn close<'a>(&'a mut self, ending: &'a Ending) -> LocalBoxFuture<'a, StepResult>;
}

/// Only the backend that made it knows what is inside.
pub type WorldCopy = Rc<dyn Any>;

/// What a session is for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// Hooks are given this feature and scenario, whatever steps are played.
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    /// The time that each step and hook may take.
    pub timeout: Option<Duration>,
    /// Whether to add a picture of the World to each step.
    pub takes_snapshots: bool,
    /// The session restarts this record's clock before each step and hook.
    pub record: &'a Record,
}

/// How a scenario ended, which its after hooks are told.
#[derive(Clone)]
pub enum Ending {
    Passed,
    /// A step was undefined or skipped.
    Skipped,
    BeforeHookFailed(String),
    StepFailed(String),
}

pub struct Definition {
    /// `Any` if it matches a step of any keyword.
    pub kind: StepKind,
    /// As it is written in the source.
    pub pattern: String,
    /// The pattern as a person would write it.
    pub sentence: String,
    pub file: String,
    pub line: usize,
    /// What its author adds, such as the columns of its table. It may be empty.
    pub note: String,
}

/// All that decides which definition a step means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepText<'a> {
    pub kind: StepKind,
    pub text: &'a str,
}

impl<'a> From<&'a Step> for StepText<'a> {
    fn from(step: &'a Step) -> Self {
        Self {
            kind: step.kind,
            text: &step.text,
        }
    }
}

/// A step with no match is undefined, and one with several is ambiguous.
pub type Matches = Arc<[Match]>;

pub struct Match {
    /// A position in [`Backend::definitions`].
    pub definition: usize,
    /// The part of the text that the pattern matched.
    pub span: Range<usize>,
    /// The part that each argument takes. An optional one may take none.
    pub arguments: Vec<Option<Range<usize>>>,
}
