//! Plays moves, and keeps what came of each.

use foldhash::HashSet;

use super::{
    always::RuleWatch,
    failure,
    play::{Failure, NOT_REPEATABLE, PlayFromStart, Start, require_same},
};
use crate::model::{
    Fact, Frame, Outcome, Step, StepResult,
    exploration::{
        ExplorationRecord, ExplorationReport, FactChange, PictureWords, PlayedMove, Plays,
        Position, Purpose, WentDifferently,
    },
};

pub struct Recording<'a> {
    start: &'a Start<'a>,
    pub plays: Plays,
    pub rules: RuleWatch<'a>,
    pictures: Pictures,
    /// The messages of failing moves that are known to come again word for word.
    steady_messages: HashSet<String>,
}

/// How the words of a move's pictures are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Pictures {
    /// Walks have always had to repeat exactly, and their released checksums are of these words.
    AsShown,
    Scrubbed,
    /// The attachments of a suite that was not written for exploring are seldom the same twice.
    Ignored,
}

/// Where a play has got to.
#[derive(Clone)]
pub struct Place {
    pub position: Position,
    pub facts: Vec<Fact>,
}

impl<'a> Recording<'a> {
    /// A recording that checks no rules.
    pub async fn begin(start: &'a Start<'a>, pictures: Pictures) -> Result<Self, Failure> {
        let facts = start.play(&[], async |play| play.facts().await).await?;
        let steps = start.steps.iter().map(|&step| step.clone()).collect();
        Ok(Self::resume(start, Plays::new(steps, &facts), pictures))
    }

    pub async fn begin_with_rules(
        start: &'a Start<'a>,
        pictures: Pictures,
    ) -> Result<Self, Failure> {
        let mut recording = Self::begin(start, pictures).await?;
        recording.rules = RuleWatch::of(start);
        if !recording.rules.is_empty() {
            let checked = start.play(&[], async |play| {
                recording.check_rules(play, Position::START).await
            });
            checked.await?;
        }
        Ok(recording)
    }

    pub fn resume(start: &'a Start<'a>, plays: Plays, pictures: Pictures) -> Self {
        Self {
            start,
            plays,
            rules: RuleWatch::default(),
            pictures,
            steady_messages: HashSet::default(),
        }
    }

    /// The place of a World that has played the way to this position.
    pub fn place(&self, position: Position) -> Place {
        let mut facts = Vec::new();
        for (topic, sentence) in self.plays.facts_at(position) {
            facts.push(Fact::new(topic.to_owned(), sentence));
        }
        Place { position, facts }
    }

    /// Plays a move, which must pass, checks the rules after it, and moves `place` on.
    pub async fn play_move(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: &mut Place,
        step: Step,
    ) -> Result<(), Failure> {
        let known_count = self.plays.move_count();
        let (played, facts) = self.outcome_of(play, &place.facts, step).await?;
        self.keep(place, played, facts)?;
        if self.plays.move_count() > known_count {
            self.hold_to_the_rules(play, place.position).await?;
        }
        Ok(())
    }

    /// Plays a move that may fail, and then gives its message. If it passes, `place` moves on.
    pub async fn try_move(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: &mut Place,
        step: &Step,
    ) -> Result<Option<String>, Failure> {
        match self.outcome_of(play, &place.facts, step.clone()).await {
            Ok((played, facts)) => self.keep(place, played, facts)?,
            Err(failure) if failure.is_of_a_step && failure.stuck_step.is_none() => {
                return Ok(Some(failure.message));
            }
            Err(failure) => return Err(failure),
        }
        Ok(None)
    }

    fn keep(
        &mut self,
        place: &mut Place,
        played: PlayedMove,
        facts: Vec<Fact>,
    ) -> Result<(), Failure> {
        match self.plays.add(place.position, played) {
            Ok(position) => {
                *place = Place { position, facts };
                Ok(())
            }
            Err(WentDifferently(known)) => {
                require_same(&self.place(known).facts, &facts)?;
                Err(Failure::new(NOT_REPEATABLE))
            }
        }
    }

    /// Keeps a move that failed. A message that is new is tried again, for the words that repeat.
    pub async fn add_failure(
        &mut self,
        from: Position,
        step: &Step,
        message: &str,
    ) -> Result<(), Failure> {
        let mut path = self.plays.path_to(from);
        path.push(step.clone());
        let mut words = self.start.scrubbed(failure::in_words(message), &path);
        if !self.steady_messages.contains(&words) {
            let again = match self.start.play(&path, async |_| Ok(())).await {
                Ok(()) => return Err(Failure::of_step(NOT_REPEATABLE, path)),
                Err(failure) if failure.path != path || failure.stuck_step.is_some() => {
                    return Err(failure);
                }
                Err(failure) => self
                    .start
                    .scrubbed(failure::in_words(&failure.message), &path),
            };
            if again == words {
                self.steady_messages.insert(again);
            } else {
                words = failure::shared_words(&words, &again);
            }
        }
        let failed = PlayedMove {
            failure: Some(words),
            ..PlayedMove::of(step)
        };
        _ = self.plays.add(from, failed);
        Ok(())
    }

    /// Plays a move without keeping it. Gives what came of it, and the facts after it.
    pub async fn outcome_of(
        &self,
        play: &mut PlayFromStart<'_>,
        before: &[Fact],
        step: Step,
    ) -> Result<(PlayedMove, Vec<Fact>), Failure> {
        let mut played = PlayedMove::of(&step);
        let frames = play.step(step).await?;
        let after = play.facts_after(before).await?;
        played.changes = FactChange::between(before, &after);
        played.pictures = self.words_of(frames);
        Ok((played, after))
    }

    fn words_of(&self, mut frames: Vec<Frame>) -> Vec<PictureWords> {
        if self.pictures == Pictures::Ignored {
            return Vec::new();
        }
        if self.pictures == Pictures::Scrubbed && !frames.is_empty() {
            let mut outcome = Outcome::default();
            outcome.steps.push(StepResult {
                frames,
                ..StepResult::default()
            });
            let scrub = &self.start.guidance.settings.scrub;
            scrub.apply(self.start.scenario, &mut outcome);
            frames = outcome.steps.remove(0).frames;
        }
        frames.into_iter().map(PictureWords::of).collect()
    }

    /// Gives the numbers of the rules that the move to this position breaks.
    pub async fn check_rules(
        &mut self,
        play: &mut PlayFromStart<'_>,
        position: Position,
    ) -> Result<Vec<usize>, Failure> {
        self.rules.check(play, &self.plays, position).await
    }

    /// Takes note of the rules that the move to this position breaks.
    pub async fn hold_to_the_rules(
        &mut self,
        play: &mut PlayFromStart<'_>,
        position: Position,
    ) -> Result<(), Failure> {
        let broken = self.check_rules(play, position).await?;
        self.rules.note_broken(&broken, position);
        Ok(())
    }

    pub async fn finish(self, purpose: Purpose) -> ExplorationReport {
        ExplorationReport {
            held_rules: self.rules.held(),
            broken_rules: self.rules.broken(self.start, &self.plays).await,
            unused: Vec::new(),
            record: ExplorationRecord {
                plays: self.plays,
                purpose,
            },
        }
    }
}
