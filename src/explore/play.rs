//! Plays moves from an exploration's start, each time on a new World.

use std::mem;

use super::{Guidance, probing};
use crate::{
    model::{
        Fact, Feature, Frame, Move, Scenario, Status, Step, StepKind, StepResult, as_gherkin,
        exploration::Probe,
    },
    run::{self, Cancel, Play, Player, Record, WorldCopy},
};

pub const NOT_REPEATABLE: &str = "This exploration is not repeatable: the same steps do not \
    always have the same outcome. Keep clocks, chance and shared state out of the World.";

/// Why an exploration stopped.
pub struct Failure {
    /// The steps after the start that led there.
    pub path: Vec<Step>,
    pub message: String,
    /// Whether it is the last step of the path, or of the start, that failed.
    pub is_of_a_step: bool,
    /// A step that ran out of time, or ended its process.
    pub stuck_step: Option<Box<Step>>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            message: message.into(),
            is_of_a_step: false,
            stuck_step: None,
        }
    }

    pub fn of_step(message: impl Into<String>, path: Vec<Step>) -> Self {
        Self {
            path,
            is_of_a_step: true,
            ..Self::new(message)
        }
    }

    fn of_result(step: &Step, result: StepResult) -> Self {
        Self {
            stuck_step: run::is_stuck(&result).then(|| Box::new(step.clone())),
            ..Self::of_step(result.message, Vec::new())
        }
    }
}

/// The position that an exploration starts from.
#[derive(Clone)]
pub struct Start<'a> {
    pub player: &'a Player,
    pub guidance: &'a Guidance,
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    /// The steps that lead there.
    pub steps: Vec<&'a Step>,
    /// The Thens that facts are read with, where they are learnt from the suite.
    pub probes: Option<&'a [Probe]>,
    pub record: &'a Record,
    pub cancel: &'a Cancel,
}

/// The steps before `position` that change the World: all but Thens and other explorations.
pub fn steps_leading_to(scenario: &Scenario, position: usize) -> Vec<&Step> {
    let earlier = scenario.steps[..position].iter();
    earlier
        .filter(|step| step.kind != StepKind::Then && step.instruction.is_none())
        .collect()
}

/// A World that has reached the start, and on which moves are being played.
pub struct PlayFromStart<'a> {
    pub start: &'a Start<'a>,
    play: Play<'a>,
    /// The steps after the start, or after the copy that it began with.
    pub path: Vec<Step>,
}

/// How a new World gets to where a play goes on.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    /// It plays the start, and then these steps.
    Steps(&'a [Step]),
    Copy(&'a WorldCopy),
}

impl Start<'_> {
    /// Plays the start and `path` between the hooks, and lets `then` go on from there.
    pub async fn play<T>(
        &self,
        path: &[Step],
        then: impl AsyncFnOnce(&mut PlayFromStart<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.play_by(Way::Steps(path), then).await
    }

    /// Takes a World along this way between the hooks, and lets `then` go on from there.
    pub async fn play_by<T>(
        &self,
        way: Way<'_>,
        then: impl AsyncFnOnce(&mut PlayFromStart<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.cancel.is_requested() {
            return Err(Failure::new("The run was cancelled."));
        }
        let play = self
            .player
            .unseen_play(self.feature, self.scenario, self.record);
        let mut from_start = PlayFromStart {
            start: self,
            play,
            path: Vec::new(),
        };
        let outcome = match from_start.reach(way).await {
            Ok(()) => then(&mut from_start).await,
            Err(failure) => Err(failure),
        };

        let PlayFromStart { mut play, path, .. } = from_start;
        if let Err(failure) = &outcome {
            play.fail(&failure.message);
        }
        let closed = play.close().await;
        // A team's after hook may well expect what only its written scenarios have made.
        let has_closed = closed.status == Status::Passed || self.scenario.is_learnt();
        let failure = match outcome {
            Ok(value) if has_closed => return Ok(value),
            Ok(_) => Failure::new(format!(
                "Afterwards, the after hook or dropping the World fails: {}",
                closed.message
            )),
            Err(failure) => failure,
        };
        Err(Failure { path, ..failure })
    }

    /// The World as the before hooks leave it.
    pub fn blank(&self) -> Self {
        Self {
            steps: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether the settings allow this step.
    pub fn may_play(&self, step: &Step) -> bool {
        self.guidance.may_play(step)
    }

    /// Whether the settings allow this step, and the suite defines it.
    pub fn can_play(&self, step: &Step) -> bool {
        self.may_play(step) && self.player.vocabulary.defines(step.into())
    }

    /// The step that checks a fact.
    pub fn then_for(&self, fact: &Fact) -> Step {
        let mut probes = self.probes.into_iter().flatten();
        let probe = probes.find(|probe| probe.topic() == fact.topic);
        Step {
            argument: probe.and_then(|probe| probe.step.argument.clone()),
            ..Step::new(StepKind::Then, fact.sentence.clone())
        }
    }

    /// Scrubs what a play gave. A value that one of `steps` gives is kept, as in a scenario.
    pub fn scrubbed(&self, text: String, steps: &[Step]) -> String {
        let scrub = &self.guidance.settings.scrub;
        if !scrub.scrubs_text() {
            return text;
        }
        let scenario = Scenario {
            steps: self.steps.iter().copied().chain(steps).cloned().collect(),
            ..Scenario::default()
        };
        scrub.sentence(&scenario, text)
    }

    /// Checks that a play gives the same facts again, and that they pass as Thens.
    pub async fn verify(&self, path: &[Step], facts: &[Fact]) -> Result<(), Failure> {
        self.play(path, async |play| {
            require_same(facts, &play.facts().await?)?;
            for fact in facts {
                play.step(Step::new(StepKind::Then, fact.sentence.clone()))
                    .await?;
                // A Then that passes is no part of the way to one that fails.
                play.path.pop();
            }
            Ok(())
        })
        .await
    }

    /// What to tell the author: the reason, and the play as steps that can be pasted.
    pub fn explain(&self, failure: &Failure) -> String {
        let mut text = failure.message.clone();
        if failure.path.is_empty() {
            return text;
        }
        text += "\nThe shortest play found that causes this is:";
        text + &as_gherkin(self.steps.iter().copied().chain(&failure.path))
    }
}

impl PlayFromStart<'_> {
    async fn reach(&mut self, way: Way<'_>) -> Result<(), Failure> {
        let opened = self.play.open().await;
        if opened.status != Status::Passed {
            return Err(Failure::new(opened.message));
        }
        match way {
            Way::Steps(path) => self.play_start_and(path).await?,
            Way::Copy(copy) => self.play.restore(copy),
        }
        Ok(())
    }

    /// `None` unless the suite allows copies of its World.
    pub fn copy(&self) -> Option<WorldCopy> {
        self.play.copy()
    }

    /// Plays the start and the path as one batch.
    async fn play_start_and(&mut self, path: &[Step]) -> Result<(), Failure> {
        let start = &self.start.steps;
        let steps: Vec<&Step> = start.iter().copied().chain(path).collect();
        let mut results = self.play.steps(&steps).await;
        let played_of_path = results.len().saturating_sub(start.len());
        self.path.extend_from_slice(&path[..played_of_path]);
        if let Some(last) = results.pop() {
            require_passed(steps[results.len()], last)?;
        }
        Ok(())
    }

    /// Plays a step, and gives the frames that it showed.
    pub async fn step(&mut self, step: Step) -> Result<Vec<Frame>, Failure> {
        if self.start.probes.is_some() {
            self.start.record.note_explored_step(&step.text);
        }
        let result = self.play.step(&step).await;
        let passed = require_passed(&step, result);
        self.path.push(step);
        Ok(passed?.frames)
    }

    /// A move that the World would not offer here proves nothing. A learnt move is always on offer.
    pub async fn require_offered(&mut self, step: &Step) -> Result<(), Failure> {
        if self.start.probes.is_some() {
            return Ok(());
        }
        let moves = self.moves().await?;
        if moves.iter().any(|offered| offered.sentence == step.text) {
            return Ok(());
        }
        Err(Failure::new("The World does not offer this move here."))
    }

    pub async fn step_if_offered(&mut self, step: &Step) -> Result<(), Failure> {
        self.require_offered(step).await?;
        self.step(step.clone()).await?;
        Ok(())
    }

    /// Plays Thens that may well fail, and gives a result for each. They are no part of the path.
    pub async fn try_each(&mut self, thens: &[&Step]) -> Result<Vec<StepResult>, Failure> {
        if thens.is_empty() {
            return Ok(Vec::new());
        }
        let mut results = self.play.try_each(thens).await;
        match results.iter().position(run::is_stuck) {
            Some(stuck) => Err(Failure::of_result(
                thens[stuck],
                mem::take(&mut results[stuck]),
            )),
            None => Ok(results),
        }
    }

    /// Scrubs what this Then gave.
    pub fn scrubbed(&self, sentence: String, then: &Step) -> String {
        if !self.start.guidance.settings.scrub.scrubs_text() {
            return sentence;
        }
        let mut steps = self.path.clone();
        steps.push(then.clone());
        self.start.scrubbed(sentence, &steps)
    }

    pub async fn moves(&mut self) -> Result<Vec<Move>, Failure> {
        self.play
            .moves()
            .await
            .map_err(|reason| cannot_list("moves", &reason))
    }

    pub async fn facts(&mut self) -> Result<Vec<Fact>, Failure> {
        self.facts_after(&[]).await
    }

    /// In the order of their topics, so that the World's own order makes no difference.
    ///
    /// `earlier` are the facts that held last, from which probes start.
    pub async fn facts_after(&mut self, earlier: &[Fact]) -> Result<Vec<Fact>, Failure> {
        let mut facts = self
            .play
            .facts()
            .await
            .map_err(|reason| cannot_list("facts", &reason))?;
        if let Some(probes) = self.start.probes {
            let mut read = probing::read(self, probes, earlier).await?;
            read.retain(|fact| facts.iter().all(|listed| listed.sentence != fact.sentence));
            facts.extend(read);
        }
        facts.sort_unstable_by(|a, b| a.topic.cmp(&b.topic));
        for [fact, next] in facts.array_windows() {
            if fact.topic == next.topic {
                let topic = &fact.topic;
                return Err(Failure::new(format!(
                    "The World gives two facts about \"{topic}\"."
                )));
            }
        }
        Ok(facts)
    }

    /// The facts, if the World can list both its moves and its facts here.
    pub async fn facts_if_sound(&mut self) -> Result<Vec<Fact>, Failure> {
        self.moves().await?;
        self.facts().await
    }
}

fn require_passed(step: &Step, result: StepResult) -> Result<StepResult, Failure> {
    if result.status == Status::Passed {
        Ok(result)
    } else {
        Err(Failure::of_result(step, result))
    }
}

fn cannot_list(what: &str, reason: &str) -> Failure {
    Failure::new(format!("Listing the World's {what} fails: {reason}"))
}

/// Fails unless two plays of the same steps gave the same facts.
pub fn require_same(first: &[Fact], again: &[Fact]) -> Result<(), Failure> {
    if first == again {
        return Ok(());
    }
    Err(Failure::new(format!(
        "{NOT_REPEATABLE} One time it gave {}, and another {}.",
        first_not_among(first, again),
        first_not_among(again, first)
    )))
}

fn first_not_among(facts: &[Fact], others: &[Fact]) -> String {
    match facts.iter().find(|fact| !others.contains(fact)) {
        Some(fact) => format!("\"{}\"", fact.sentence),
        None => "nothing".into(),
    }
}
