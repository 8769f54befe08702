//! The backend for a Rust World. It calls cucumber's step functions in this process.

mod call;
mod frames;
mod gherkin;
mod matcher;
pub mod panics;
mod session;

use std::sync::Arc;

use cucumber::{
    World,
    codegen::{LocalBoxFuture, WorldInventory},
    event::ScenarioFinished,
    gherkin::{Feature, Rule, Scenario},
};
use rayon::prelude::*;

pub use self::{frames::log, gherkin::HookArguments};
use self::{matcher::Matcher, session::WorldSession};
use super::{Backend, Definition, Matches, Session, Setting, StepText};
use crate::model::{Fact, Frame, Move};

pub type BeforeHook<W> = dyn for<'a> Fn(&'a Feature, Option<&'a Rule>, &'a Scenario, &'a mut W) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type AfterHook<W> = dyn for<'a> Fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a ScenarioFinished,
        Option<&'a mut W>,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type Snapshot<W> = dyn Fn(&W) -> Option<Frame> + Send + Sync;

pub type List<W, T> = dyn Fn(&W) -> Vec<T> + Send + Sync;

pub type TakesArgument = dyn Fn(&str) -> bool + Send + Sync;

/// What a suite adds to its World and steps.
pub struct Hooks<W> {
    pub before: Option<Box<BeforeHook<W>>>,
    pub after: Option<Box<AfterHook<W>>>,
    pub snapshot: Option<Box<Snapshot<W>>>,
    pub takes_argument: Option<Box<TakesArgument>>,
    pub offers: Option<Offers<W>>,
    /// The World's `clone`, if exploring may use it.
    pub clone: Option<fn(&W) -> W>,
    pub notes: Vec<Note>,
}

/// How a World tells the explorer what to try, and what holds.
pub struct Offers<W> {
    pub moves: Box<List<W, Move>>,
    pub facts: Box<List<W, Fact>>,
}

/// A note that is listed with each sentence that holds these words.
pub struct Note {
    pub words: String,
    pub text: String,
}

impl<W> Default for Hooks<W> {
    fn default() -> Self {
        Self {
            before: None,
            after: None,
            snapshot: None,
            takes_argument: None,
            offers: None,
            clone: None,
            notes: Vec::new(),
        }
    }
}

/// Starts the backend of a program's own World. That compiles its patterns, which takes a moment.
pub type Starter = Arc<dyn Fn() -> Arc<dyn Backend> + Send + Sync>;

pub fn starter<W: World + WorldInventory>(hooks: Hooks<W>) -> Starter {
    let hooks = Arc::new(hooks);
    Arc::new(move || {
        Arc::new(WorldBackend {
            matcher: Matcher::new(&hooks.notes),
            hooks: Arc::clone(&hooks),
        })
    })
}

struct WorldBackend<W> {
    hooks: Arc<Hooks<W>>,
    matcher: Matcher<W>,
}

impl<W: World + WorldInventory> Backend for WorldBackend<W> {
    fn definitions(&self) -> &[Definition] {
        &self.matcher.definitions
    }

    fn matches(&self, steps: &[StepText]) -> Vec<Matches> {
        steps
            .par_iter()
            .map(|step| self.matcher.find(*step))
            .collect()
    }

    fn takes_argument(&self, text: &str) -> bool {
        match &self.hooks.takes_argument {
            Some(takes_argument) => takes_argument(text),
            None => true,
        }
    }

    fn explores(&self) -> bool {
        self.hooks.offers.is_some()
    }

    fn is_in_process(&self) -> bool {
        true
    }

    fn session<'a>(&'a self, setting: Setting<'a>) -> Box<dyn Session + 'a> {
        Box::new(WorldSession::new(self, setting))
    }

    /// Steps run on this process's own threads, which cannot be stopped. The pool leaves them behind.
    fn kill(&self) {}
}
