//! Plays a scenario while it is being written, and asks the World what could come next.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use cucumber::{World, codegen::WorldInventory};

use super::{
    Instruction,
    play::{Start, changed},
};
use crate::{
    locked,
    model::{Fact, Feature, Move, Outcome, Scenario, Status, Step, StepResult, Suite},
    problem::Result,
    run::{self, Cancel, GivenUp, Phase, Plan, Player, Plays, Record, Vocabulary},
};

/// What the World offers at the end of a scenario.
#[derive(Default)]
pub struct Offered {
    pub moves: Vec<Move>,
    pub facts: Vec<Fact>,
    /// Those of the facts that the last step brought about.
    pub new_facts: Vec<Fact>,
}

/// A [`Trial`], with the World's type erased.
pub trait Trier: Send + Sync {
    fn vocabulary(&self) -> &Vocabulary;

    /// An outcome for each scenario, in order.
    fn play(&self, suite: &Arc<Suite>) -> Result<Vec<Outcome>>;

    /// For a suite of one scenario. Nothing is offered if the World does not explore, or if a Given or a When fails.
    fn offers(&self, suite: &Arc<Suite>) -> Result<Offered>;
}

pub struct Trial<W> {
    pub player: Arc<Player<W>>,
    pub timeout: Duration,
}

impl<W: World + WorldInventory> Trier for Trial<W> {
    fn vocabulary(&self) -> &Vocabulary {
        self.player.vocabulary()
    }

    fn play(&self, suite: &Arc<Suite>) -> Result<Vec<Outcome>> {
        self.on_pool(Playing(Arc::clone(&self.player)), suite)
    }

    fn offers(&self, suite: &Arc<Suite>) -> Result<Offered> {
        let offered = Arc::default();
        self.on_pool(
            Asking {
                player: Arc::clone(&self.player),
                offered: Arc::clone(&offered),
            },
            suite,
        )?;
        Ok(std::mem::take(&mut locked(&offered)))
    }
}

impl<W> Trial<W> {
    /// The pool gives up a thread that a step blocks, which the caller could not.
    fn on_pool(&self, player: impl Plays, suite: &Arc<Suite>) -> Result<Vec<Outcome>> {
        let (outcomes, cancel) = (Arc::new(Mutex::new(BTreeMap::new())), Cancel::default());
        let (delivered, stop, timeout) = (Arc::clone(&outcomes), cancel.clone(), self.timeout);
        let deliver = Box::new(move |id, outcome: Outcome| {
            // The other rows of an Outline would only hang too.
            if outcome.duration() >= timeout {
                stop.request();
            }
            locked(&delivered).insert(id, outcome);
        });
        let plan = Plan {
            suite: Arc::clone(suite),
            jobs: 1,
            at_once: 1,
            timeout: Some(timeout),
            cancel,
            deliver,
        };
        run::play_all(player, plan, &|_| {})?;
        let mut outcomes = locked(&outcomes);
        Ok(suite
            .scenarios()
            .map(|(id, scenario)| outcomes.remove(&id).unwrap_or(Outcome::skipped(scenario)))
            .collect())
    }
}

struct Playing<W>(Arc<Player<W>>);

impl<W: World + WorldInventory> Plays for Playing<W> {
    async fn play(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Outcome, GivenUp> {
        let skip_exploring = async |step: &Step| {
            let is_exploring = Instruction::of(step).is_some()
                && self.0.offers().is_some()
                && !self.0.defines(step);
            is_exploring.then(|| {
                StepResult::ended(
                    Status::Skipped,
                    "This is explored once the scenario is saved.",
                )
            })
        };
        self.0
            .play_scenario(feature, scenario, record, skip_exploring)
            .await
    }
}

struct Asking<W> {
    player: Arc<Player<W>>,
    offered: Arc<Mutex<Offered>>,
}

impl<W: World + WorldInventory> Plays for Asking<W> {
    async fn play(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Outcome, GivenUp> {
        let cancel = Cancel::default();
        let ask = async |mut start: Start<'_, W>| {
            let last = start.steps.pop();
            let asked = start.play(&[], async |play| {
                let before = play.facts().unwrap_or_default();
                if let Some(last) = last {
                    play.step(last.clone()).await?;
                }
                let facts = play.facts()?;
                Ok(Offered {
                    moves: play.moves()?,
                    new_facts: changed(&before, &facts).cloned().collect(),
                    facts,
                })
            });
            let offered = asked.await.unwrap_or_default();
            *locked(&self.offered) = offered;
            StepResult::ended(Status::Passed, "")
        };
        if let Some(start) = Start::new(&self.player, (feature, scenario), Some(record), &cancel) {
            record.keep(Phase::Before, ask(start)).await?;
        }
        record.finish()
    }
}
