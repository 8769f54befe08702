//! Plays a scenario while it is being written, and asks the World what could come next.

mod plain_moves;

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use super::{
    Explorer, Guidance,
    facts::changed,
    learnt,
    play::{Failure, Start, steps_leading_to},
};
use crate::{
    locked,
    model::{
        Fact, Feature, Move, Outcome, Scenario, Status, StepResult, Suite,
        exploration::{Probe, is_then},
    },
    problem::Result,
    run::{self, Cancel, Phase, Plan, PlayScenario, Player, Record, Vocabulary},
};

/// What the World offers at the end of a scenario.
#[derive(Default)]
pub struct Offered {
    pub moves: Vec<Move>,
    pub facts: Vec<Fact>,
    /// Those of the facts that the last step brought about.
    pub new_facts: Vec<Fact>,
}

/// Plays the editor's trials. Its player should have a timeout, since a typed step may hang.
pub struct Trials {
    player: Arc<Player>,
    guidance: Arc<Guidance>,
    /// The probes of each Rule of the open file, once they have been learnt.
    probes: Mutex<BTreeMap<Option<usize>, Vec<Probe>>>,
}

impl Trials {
    /// Where the World lists no moves and facts, they are learnt as `guidance` says.
    pub fn new(player: Player, guidance: Guidance) -> Arc<Self> {
        Arc::new(Self {
            player: Arc::new(player),
            guidance: Arc::new(guidance),
            probes: Mutex::default(),
        })
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.player.vocabulary
    }

    /// An outcome for each scenario, in order. Exploring steps are skipped.
    pub fn play(&self, suite: &Arc<Suite>) -> Result<Vec<Outcome>> {
        let player = Arc::clone(&self.player);
        self.on_the_pool(
            suite,
            Cancel::default(),
            async move |feature: &Feature, scenario: &Scenario, record: &Record| {
                let skip_exploring = async |_, _| not_explored();
                player
                    .play_scenario(feature, scenario, record, skip_exploring)
                    .await
            },
        )
    }

    /// Like [`Self::play`], but it explores too. Whatever is not done within `time` is skipped.
    pub fn play_for(&self, time: Duration, suite: &Arc<Suite>) -> Result<Vec<Outcome>> {
        let cancel = Cancel::default();
        let explorer = Explorer {
            player: Arc::clone(&self.player),
            guidance: Arc::clone(&self.guidance),
            cancel: cancel.clone(),
            memory: None,
        };
        let play = async move |feature: &Feature, scenario: &Scenario, record: &Record| {
            let mut outcome = explorer.play_scenario(feature, scenario, record).await?;
            if explorer.cancel.is_requested() {
                forget_explorations(scenario, &mut outcome);
            }
            Ok(outcome)
        };

        let (_until_played, played) = mpsc::channel::<()>();
        let timer_cancel = cancel.clone();
        thread::spawn(move || {
            if played.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                timer_cancel.request();
            }
        });
        self.on_the_pool(suite, cancel, play)
    }

    /// For a suite of one scenario. Nothing is offered if a Given or a When fails.
    pub fn offers(self: &Arc<Self>, suite: &Arc<Suite>) -> Result<Offered> {
        let trials = Arc::clone(self);
        let answer = Arc::<Mutex<Offered>>::default();
        let answer_to_fill = Arc::clone(&answer);
        self.on_the_pool(
            suite,
            Cancel::default(),
            async move |feature: &Feature, scenario: &Scenario, record: &Record| {
                record.start(Phase::Before)?;
                if let Ok(offered) = trials.offered_after(feature, scenario, record).await {
                    *locked(&answer_to_fill) = offered;
                }
                record.finish()
            },
        )?;
        Ok(std::mem::take(&mut locked(&answer)))
    }

    /// The pool gives up a thread that a step blocks, which the caller could not.
    fn on_the_pool(
        &self,
        suite: &Arc<Suite>,
        cancel: Cancel,
        play: impl PlayScenario,
    ) -> Result<Vec<Outcome>> {
        let delivered = Arc::new(Mutex::new(BTreeMap::new()));
        let deliver = {
            let delivered = Arc::clone(&delivered);
            let cancel = cancel.clone();
            move |id, outcome: Outcome| {
                // The other rows of an Outline would only hang too.
                if outcome.results().any(run::is_stuck) {
                    cancel.request();
                }
                locked(&delivered).insert(id, outcome);
            }
        };
        let plan = Plan {
            player: Arc::clone(&self.player),
            suite: Arc::clone(suite),
            includes: |_| true,
            jobs: 1,
            at_once: 1,
            cancel,
            deliver: Box::new(deliver),
        };
        run::play_all(plan, play, &|_| {})?;

        let mut outcomes = Vec::new();
        for (id, scenario) in suite.scenarios() {
            let outcome = locked(&delivered).remove(&id);
            outcomes.push(outcome.unwrap_or_else(|| Outcome::skipped(scenario)));
        }
        Ok(outcomes)
    }

    async fn offered_after(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Offered, Failure> {
        let mut start = Start {
            player: &self.player,
            guidance: &self.guidance,
            feature,
            scenario,
            steps: steps_leading_to(scenario, scenario.steps.len()),
            probes: None,
            record,
            cancel: &Cancel::default(),
        };
        let learnt_moves = learnt::editor_moves(&start);
        let probes = self.probes_for(&start).await;
        start.probes = Some(&probes);

        let mut before_last_step = start.clone();
        let last_step = before_last_step.steps.pop();
        let offered = before_last_step.play(&[], async |play| {
            let before = play.facts().await.unwrap_or_default();
            if let Some(step) = last_step {
                play.step(step.clone()).await?;
            }
            let mut facts = play.facts_after(&before).await?;
            facts.retain(|fact| is_then(&fact.sentence));
            Ok(Offered {
                moves: play.moves().await?,
                new_facts: changed(&before, &facts).cloned().collect(),
                facts,
            })
        });
        let mut offered = offered.await?;
        plain_moves::say_plainly(&start, &mut offered.moves).await;
        offered.moves.extend(learnt_moves);
        Ok(offered)
    }

    async fn probes_for(&self, start: &Start<'_>) -> Vec<Probe> {
        let rule = start.scenario.rule;
        if let Some(known) = locked(&self.probes).get(&rule) {
            return known.clone();
        }
        let probes = learnt::editor_probes(start).await;
        locked(&self.probes).insert(rule, probes.clone());
        probes
    }
}

fn not_explored() -> StepResult {
    StepResult::ended(Status::Skipped, "This has not been explored yet.")
}

/// An exploration that is cut short fails, which says nothing about it.
fn forget_explorations(scenario: &Scenario, outcome: &mut Outcome) {
    for (step, result) in scenario.steps.iter().zip(&mut outcome.steps) {
        if step.instruction.is_some() {
            *result = not_explored();
        }
    }
}
