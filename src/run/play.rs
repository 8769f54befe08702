//! The life of a scenario: its before hooks, its steps until one does not pass, and its after hooks.

use std::time::Duration;

use super::{Advice, Ending, GivenUp, Phase, Record, Session, Setting, Vocabulary, WorldCopy};
use crate::model::{Fact, Feature, Instruction, Move, Outcome, Scenario, Status, Step, StepResult};

/// Plays steps on a backend.
pub struct Player {
    pub vocabulary: Vocabulary,
    pub advice: Advice,
    pub timeout: Option<Duration>,
}

/// One World in play. It remembers how its steps went, and tells the after hooks.
pub struct Play<'a> {
    player: &'a Player,
    session: Box<dyn Session + 'a>,
    ending: Ending,
}

impl Player {
    /// A play with no snapshots, for steps that no page will show.
    pub fn unseen_play<'a>(
        &'a self,
        feature: &'a Feature,
        scenario: &'a Scenario,
        record: &'a Record,
    ) -> Play<'a> {
        self.new_play(Setting {
            feature,
            scenario,
            timeout: self.timeout,
            takes_snapshots: false,
            record,
        })
    }

    fn new_play<'a>(&'a self, setting: Setting<'a>) -> Play<'a> {
        Play {
            player: self,
            session: self.vocabulary.backend().session(setting),
            ending: Ending::Passed,
        }
    }

    /// Plays a scenario as it is written. `record` lets another thread see how far it got.
    ///
    /// `explore` gives the result of each exploring step, from its position and what it asks for.
    pub async fn play_scenario(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
        explore: impl AsyncFn(usize, Instruction) -> StepResult,
    ) -> Result<Outcome, GivenUp> {
        let mut play = self.new_play(Setting {
            feature,
            scenario,
            timeout: self.timeout,
            takes_snapshots: true,
            record,
        });

        record.start(Phase::Before)?;
        record.end(play.open().await)?;

        for (position, step) in scenario.steps.iter().enumerate() {
            if !play.can_go_on() {
                break;
            }
            record.start(Phase::Step(position))?;
            let result = match step.instruction.as_deref() {
                Some(&instruction) => play.note(explore(position, instruction).await),
                None => play.step(step).await,
            };
            record.end(result)?;
        }

        record.start(Phase::After)?;
        record.end(play.close().await)?;
        record.finish()
    }
}

impl Play<'_> {
    pub async fn open(&mut self) -> StepResult {
        let result = self.session.open().await;
        if result.status != Status::Passed {
            self.ending = Ending::BeforeHookFailed(result.message.clone());
        }
        result
    }

    /// Whether every hook and step so far has passed.
    pub fn can_go_on(&self) -> bool {
        matches!(self.ending, Ending::Passed)
    }

    pub async fn step(&mut self, step: &Step) -> StepResult {
        self.steps(&[step]).await.pop().unwrap_or_default()
    }

    /// Gives a result for each step, up to the first that does not pass.
    pub async fn steps(&mut self, steps: &[&Step]) -> Vec<StepResult> {
        let mut results = self.session.play(steps).await;
        if let Some(mut last) = results.pop() {
            let step = steps[results.len()];
            self.player
                .advice
                .add_to(&mut last, step, &self.player.vocabulary);
            results.push(self.note(last));
        }
        results
    }

    /// Gives a result for every step. One that does not pass does not end the play.
    pub async fn try_each(&mut self, steps: &[&Step]) -> Vec<StepResult> {
        self.session.try_each(steps).await
    }

    /// Takes note of how a step ended, and gives its result back.
    fn note(&mut self, result: StepResult) -> StepResult {
        match result.status {
            Status::Passed => {}
            Status::Undefined | Status::Skipped => self.ending = Ending::Skipped,
            _ => self.fail(&result.message),
        }
        result
    }

    /// Ends the play as if a step had failed, unless it has already ended.
    pub fn fail(&mut self, message: &str) {
        if self.can_go_on() {
            self.ending = Ending::StepFailed(message.into());
        }
    }

    pub async fn moves(&mut self) -> Result<Vec<Move>, String> {
        self.session.moves().await
    }

    pub async fn facts(&mut self) -> Result<Vec<Fact>, String> {
        self.session.facts().await
    }

    pub fn copy(&self) -> Option<WorldCopy> {
        self.session.copy()
    }

    pub fn restore(&mut self, copy: &WorldCopy) {
        self.session.restore(copy);
    }

    pub async fn close(mut self) -> StepResult {
        self.session.close(&self.ending).await
    }
}
