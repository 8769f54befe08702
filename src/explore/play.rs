//! Plays moves from an exploration's start, each time on a new World.

use std::panic::{self, AssertUnwindSafe};

use cucumber::{World, codegen::WorldInventory, event::ScenarioFinished};

use super::Instruction;
use crate::{
    model::{Fact, Feature, Frame, Move, Scenario, Status, Step, StepKind, StepResult},
    run::{Cancel, HookArguments, Offers, Phase, Player, Record, ending, panic_message},
};

/// Why an exploration stopped, and the steps after the start that led there.
pub struct Failure {
    pub play: Vec<Step>,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            play: Vec::new(),
            message: message.into(),
        }
    }
}

/// The position that an exploration starts from.
pub struct Start<'a, W> {
    player: &'a Player<W>,
    offers: &'a Offers<W>,
    for_hooks: Option<HookArguments>,
    pub steps: Vec<&'a Step>,
    /// Whose clock each step restarts, since the timeout is for one step.
    record: Option<&'a Record>,
    cancel: &'a Cancel,
}

/// A World on which moves are being played.
pub struct Play<'a, W> {
    start: &'a Start<'a, W>,
    world: W,
    /// The steps after the start.
    pub steps: Vec<Step>,
}

impl<'a, W: World + WorldInventory> Start<'a, W> {
    /// `None` if the World does not explore.
    pub fn new(
        player: &'a Player<W>,
        (feature, scenario): (&Feature, &'a Scenario),
        record: Option<&'a Record>,
        cancel: &'a Cancel,
    ) -> Option<Self> {
        let steps = scenario
            .steps
            .iter()
            .take_while(|step| Instruction::of(step).is_none());
        let steps = steps.filter(|step| step.kind != StepKind::Then).collect();
        Some(Self {
            player,
            offers: player.offers()?,
            for_hooks: player.hook_arguments(feature, scenario),
            steps,
            record,
            cancel,
        })
    }

    /// Plays the start and `path` between the hooks, and hands the World to `then`.
    pub async fn play<T>(
        &self,
        path: &[Step],
        then: impl AsyncFnOnce(&mut Play<'_, W>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.cancel.is_requested() {
            return Err(Failure::new("The run was cancelled."));
        }
        self.restart_clock();
        let (world, opened) = self.player.open(self.for_hooks.as_ref()).await;
        let mut play = world.map(|world| Play {
            start: self,
            world,
            steps: Vec::with_capacity(path.len() + 1),
        });
        let outcome = match &mut play {
            Some(play) if opened.status == Status::Passed => match play.reach(path).await {
                Ok(()) => then(play).await,
                Err(failure) => Err(failure),
            },
            _ => Err(Failure::new(opened.message)),
        };
        let ending = match &outcome {
            Ok(_) => ScenarioFinished::StepPassed,
            Err(failure) => ending(
                Phase::Step(0),
                &StepResult::ended(Status::Failed, &failure.message),
            ),
        };
        let (world, steps) = play.map(|play| (play.world, play.steps)).unzip();
        self.restart_clock();
        let closed = self
            .player
            .close(world, self.for_hooks.as_ref(), &ending)
            .await;
        let message = match outcome {
            Ok(value) if closed.status == Status::Passed => return Ok(value),
            Ok(_) => format!(
                "Afterwards, the after hook or dropping the World fails: {}",
                closed.message
            ),
            Err(failure) => failure.message,
        };
        Err(Failure {
            play: steps.unwrap_or_default(),
            message,
        })
    }

    fn restart_clock(&self) {
        if let Some(record) = self.record {
            record.restart_clock();
        }
    }

    /// Checks that a play gives the same facts again, and that they pass as Thens.
    pub async fn verify(&self, path: &[Step], facts: &[Fact]) -> Result<(), Failure> {
        self.play(path, async |play| {
            require_same(facts, &play.facts()?)?;
            for fact in facts {
                play.step(Step::new(StepKind::Then, fact.sentence.clone()))
                    .await?;
                play.steps.pop();
            }
            Ok(())
        })
        .await
    }

    /// Leaves out of `play` every move that can go while `still_shows` holds of its last one.
    ///
    /// `still_shows` gets the facts before that move, and those after it or why it failed.
    pub async fn shorten(
        &self,
        mut play: Vec<Step>,
        still_shows: impl Fn(&[Fact], Result<&[Fact], &str>) -> bool,
    ) -> Vec<Step> {
        const MOST_TRIES: usize = 2000;
        let shows = async |candidate: &[Step]| {
            let outcome = self.play(&[], async |play| {
                let mut before = Vec::new();
                for (index, step) in candidate.iter().enumerate() {
                    // A move that the World would not offer there proves nothing.
                    if play
                        .moves()?
                        .iter()
                        .all(|offered| offered.sentence != step.text)
                    {
                        return Ok(false);
                    }
                    if index + 1 == candidate.len() {
                        before = play.facts()?;
                    }
                    if let Err(failure) = play.step(step.clone()).await {
                        return Ok(index + 1 == candidate.len()
                            && still_shows(&before, Err(&failure.message)));
                    }
                }
                let after = play.moves().and_then(|_| play.facts());
                Ok(still_shows(
                    &before,
                    after.as_deref().map_err(|failure| failure.message.as_str()),
                ))
            });
            outcome.await.unwrap_or(false)
        };
        let mut tries = 0;
        loop {
            let length = play.len();
            // Long stretches go first. Short ones of every size follow, since a round of turns goes only as a whole.
            let halves = std::iter::successors(Some(length / 2), |size| Some(size / 2))
                .take_while(|size| *size > 12);
            for size in halves.chain((1..=12).rev()) {
                let mut from = 0;
                while from + size < play.len() && tries < MOST_TRIES {
                    let candidate = [&play[..from], &play[from + size..]].concat();
                    tries += 1;
                    if shows(&candidate).await {
                        play = candidate;
                    } else {
                        from += if size > 12 { size } else { 1 };
                    }
                }
            }
            if play.len() == length {
                return play;
            }
        }
    }

    /// What to tell the author: the reason, and the play as steps that can be pasted.
    pub fn explain(&self, failure: &Failure) -> String {
        if failure.play.is_empty() {
            return failure.message.clone();
        }
        let steps = super::draft::with_keywords(self.steps.iter().copied().chain(&failure.play));
        let lines: Vec<String> = steps
            .iter()
            .map(|step| format!("  {}", step.sentence()))
            .collect();
        format!(
            "{}\nThe shortest play found that causes this is:\n{}",
            failure.message,
            lines.join("\n")
        )
    }
}

pub fn require_same(first: &[Fact], again: &[Fact]) -> Result<(), Failure> {
    if first == again {
        return Ok(());
    }
    let only_in = |facts: &[Fact], others: &[Fact]| {
        facts
            .iter()
            .find(|fact| !others.contains(fact))
            .map_or("nothing".into(), |fact| format!("\"{}\"", fact.sentence))
    };
    let (first, again) = (only_in(first, again), only_in(again, first));
    Err(Failure::new(format!(
        "{NOT_REPEATABLE} One time it gave {first}, and another {again}."
    )))
}

pub const NOT_REPEATABLE: &str = "This exploration is not repeatable: the same steps do not always have the same \
                                  outcome. Keep clocks, chance and shared state out of the World.";

impl<W: World + WorldInventory> Play<'_, W> {
    async fn reach(&mut self, path: &[Step]) -> Result<(), Failure> {
        for step in &self.start.steps {
            self.run(step).await?;
        }
        for step in path {
            self.step(step.clone()).await?;
        }
        Ok(())
    }

    async fn run(&mut self, step: &Step) -> Result<Vec<Frame>, Failure> {
        self.start.restart_clock();
        let result = self.start.player.play_step(&mut self.world, step).await;
        if result.status == Status::Passed {
            Ok(result.frames)
        } else {
            Err(Failure::new(result.message))
        }
    }

    pub async fn step(&mut self, step: Step) -> Result<Vec<Frame>, Failure> {
        let frames = self.run(&step).await;
        self.steps.push(step);
        frames
    }

    pub fn moves(&self) -> Result<Vec<Move>, Failure> {
        self.ask("moves", &self.start.offers.moves)
    }

    /// In the order of their topics, so that the World's own order makes no difference.
    pub fn facts(&self) -> Result<Vec<Fact>, Failure> {
        let mut facts = self.ask("facts", &self.start.offers.facts)?;
        facts.sort_unstable_by(|a, b| a.topic.cmp(&b.topic));
        match facts.array_windows().find(|[a, b]| a.topic == b.topic) {
            Some([fact, _]) => Err(Failure::new(format!(
                "The World gives two facts about \"{}\".",
                fact.topic
            ))),
            None => Ok(facts),
        }
    }

    fn ask<T>(&self, what: &str, list: impl Fn(&W) -> T) -> Result<T, Failure> {
        panic::catch_unwind(AssertUnwindSafe(|| list(&self.world))).map_err(|payload| {
            Failure::new(format!(
                "Listing the World's {what} fails: {}",
                panic_message(&*payload)
            ))
        })
    }
}

/// The facts that a move brought about.
pub fn changed<'f>(before: &[Fact], after: &'f [Fact]) -> impl Iterator<Item = &'f Fact> {
    after
        .iter()
        .filter(|fact| about(before, &fact.topic) != Some(&fact.sentence))
}

/// `facts` are in the order of their topics.
pub fn about<'f>(facts: &'f [Fact], topic: &str) -> Option<&'f String> {
    facts
        .binary_search_by(|fact| (*fact.topic).cmp(topic))
        .ok()
        .map(|found| &facts[found].sentence)
}
