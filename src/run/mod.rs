//! Driving cucumber, and collecting the frames that steps leave.

mod canvas;
mod feed;
mod pool;
mod sentence;
mod stage;
mod vocabulary;
mod worker;

use std::{sync::Arc, time::Duration};

use cucumber::{
    World,
    codegen::{LocalBoxFuture, WorldInventory},
    event::ScenarioFinished,
    gherkin,
};
pub use sentence::readable;
pub use stage::panic_message;
pub use vocabulary::{Bindings, Sentence, Vocabulary};

use crate::{
    Frame,
    book::{Outcome, Suite},
    problem::Result,
};

/// The position of a feature in its suite, and of a scenario in that feature.
pub type Job = (usize, usize);

pub type BeforeHook<W> = dyn for<'a> Fn(
        &'a gherkin::Feature,
        Option<&'a gherkin::Rule>,
        &'a gherkin::Scenario,
        &'a mut W,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type AfterHook<W> = dyn for<'a> Fn(
        &'a gherkin::Feature,
        Option<&'a gherkin::Rule>,
        &'a gherkin::Scenario,
        &'a ScenarioFinished,
        Option<&'a mut W>,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type Snapshot<W> = dyn Fn(&W) -> Option<Frame> + Send + Sync;

/// What a suite adds to its World and steps.
pub struct Hooks<W> {
    pub before: Option<Box<BeforeHook<W>>>,
    pub after: Option<Box<AfterHook<W>>>,
    pub snapshot: Option<Box<Snapshot<W>>>,
}

/// One run of a suite.
pub struct Plan {
    pub suite: Arc<Suite>,
    pub bindings: Bindings,
    pub jobs: usize,
    pub timeout: Option<Duration>,
    /// Takes each outcome, on the thread that produced it.
    pub deliver: Box<dyn Fn(Job, Outcome) + Send + Sync>,
}

/// A World and its steps with the World's type erased, so that the commands need not be generic.
pub trait System: Send + Sync {
    fn vocabulary(&self) -> Vocabulary;

    /// Runs every scenario. Now and then it tells `progress` how many are done.
    fn run(self: Arc<Self>, plan: Plan, progress: &mut dyn FnMut(usize)) -> Result;
}

impl<W: World + WorldInventory> System for Hooks<W> {
    fn vocabulary(&self) -> Vocabulary {
        Vocabulary::of::<W>()
    }

    fn run(self: Arc<Self>, plan: Plan, progress: &mut dyn FnMut(usize)) -> Result {
        let functions: Arc<[_]> = vocabulary::registered::<W>().map(|(_, (_, _, function))| function).collect();
        pool::run(plan, progress, Arc::new(move |seat| worker::work(seat, Arc::clone(&self), Arc::clone(&functions))))
    }
}
