//! Plays moves from an exploration's start, each time on a new World.

use super::{Guidance, draft};
use crate::{
    model::{Fact, Feature, Frame, Move, Scenario, Status, Step, StepKind, StepResult},
    run::{Cancel, Play, Player, Record},
};

pub const NOT_REPEATABLE: &str = "This exploration is not repeatable: the same steps do not \
    always have the same outcome. Keep clocks, chance and shared state out of the World.";

/// Why an exploration stopped.
pub struct Failure {
    /// The steps after the start that led there.
    pub path: Vec<Step>,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            message: message.into(),
        }
    }
}

/// The position that an exploration starts from.
pub struct Start<'a> {
    pub player: &'a Player,
    pub guidance: &'a Guidance,
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    /// The steps that lead there.
    pub steps: Vec<&'a Step>,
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
    play: Play<'a>,
    /// The steps after the start.
    pub path: Vec<Step>,
}

impl Start<'_> {
    /// Plays the start and `path` between the hooks, and lets `then` go on from there.
    pub async fn play<T>(
        &self,
        path: &[Step],
        then: impl AsyncFnOnce(&mut PlayFromStart<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.cancel.is_requested() {
            return Err(Failure::new("The run was cancelled."));
        }
        let play = self
            .player
            .unseen_play(self.feature, self.scenario, self.record);
        let mut from_start = PlayFromStart {
            play,
            path: Vec::new(),
        };
        let outcome = match from_start.reach(&self.steps, path).await {
            Ok(()) => then(&mut from_start).await,
            Err(failure) => Err(failure),
        };

        let PlayFromStart { mut play, path } = from_start;
        if let Err(failure) = &outcome {
            play.fail(&failure.message);
        }
        let closed = play.close().await;
        let message = match outcome {
            Ok(value) if closed.status == Status::Passed => return Ok(value),
            Ok(_) => format!(
                "Afterwards, the after hook or dropping the World fails: {}",
                closed.message
            ),
            Err(failure) => failure.message,
        };
        Err(Failure { path, message })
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
        let steps = self.steps.iter().copied().chain(&failure.path);
        for step in draft::with_keywords(steps) {
            text += &format!("\n  {}", step.sentence());
        }
        text
    }
}

impl PlayFromStart<'_> {
    /// Opens the World, and plays the start and the path as one batch.
    async fn reach(&mut self, start: &[&Step], path: &[Step]) -> Result<(), Failure> {
        require_passed(self.play.open().await)?;
        let steps: Vec<&Step> = start.iter().copied().chain(path).collect();
        let mut results = self.play.steps(&steps).await;
        let played_of_path = results.len().saturating_sub(start.len());
        self.path.extend_from_slice(&path[..played_of_path]);
        if let Some(last) = results.pop() {
            require_passed(last)?;
        }
        Ok(())
    }

    /// Plays a step, and gives the frames that it showed.
    pub async fn step(&mut self, step: Step) -> Result<Vec<Frame>, Failure> {
        let result = self.play.step(&step).await;
        self.path.push(step);
        Ok(require_passed(result)?.frames)
    }

    pub async fn moves(&mut self) -> Result<Vec<Move>, Failure> {
        self.play
            .moves()
            .await
            .map_err(|reason| cannot_list("moves", &reason))
    }

    /// In the order of their topics, so that the World's own order makes no difference.
    pub async fn facts(&mut self) -> Result<Vec<Fact>, Failure> {
        let mut facts = self
            .play
            .facts()
            .await
            .map_err(|reason| cannot_list("facts", &reason))?;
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

fn require_passed(result: StepResult) -> Result<StepResult, Failure> {
    if result.status == Status::Passed {
        Ok(result)
    } else {
        Err(Failure::new(result.message))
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
