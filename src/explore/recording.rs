//! Plays moves, and keeps what came of each.

use super::play::{Failure, NOT_REPEATABLE, PlayFromStart, Start, require_same};
use crate::model::{
    Fact, Frame, Outcome, Step, StepResult,
    exploration::{FactChange, PictureWords, PlayedMove, Plays, Position, WentDifferently},
};

pub struct Recording<'a> {
    start: &'a Start<'a>,
    pub plays: Plays,
    pictures: Pictures,
}

/// How the words of a move's pictures are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Pictures {
    /// Walks have always had to repeat exactly, and their released checksums are of these words.
    AsShown,
    Scrubbed,
}

/// Where a play has got to.
#[derive(Clone)]
pub struct Place {
    pub position: Position,
    pub facts: Vec<Fact>,
}

impl<'a> Recording<'a> {
    pub async fn begin(start: &'a Start<'a>, pictures: Pictures) -> Result<Self, Failure> {
        let facts = start.play(&[], async |play| play.facts().await).await?;
        let steps = start.steps.iter().map(|&step| step.clone()).collect();
        Ok(Self::resume(start, Plays::new(steps, &facts), pictures))
    }

    pub fn resume(start: &'a Start<'a>, plays: Plays, pictures: Pictures) -> Self {
        Self {
            start,
            plays,
            pictures,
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

    /// Plays a move, which must pass, and moves `place` on.
    pub async fn play_move(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: &mut Place,
        step: Step,
    ) -> Result<(), Failure> {
        let (played, facts) = self.outcome_of(play, &place.facts, step).await?;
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

    /// Plays a move without keeping it. Gives what came of it, and the facts after it.
    pub async fn outcome_of(
        &self,
        play: &mut PlayFromStart<'_>,
        before: &[Fact],
        step: Step,
    ) -> Result<(PlayedMove, Vec<Fact>), Failure> {
        let mut played = PlayedMove::of(&step);
        let frames = play.step(step).await?;
        let after = play.facts().await?;
        played.changes = FactChange::between(before, &after);
        played.pictures = self.words_of(frames);
        Ok((played, after))
    }

    fn words_of(&self, mut frames: Vec<Frame>) -> Vec<PictureWords> {
        if self.pictures == Pictures::Scrubbed && !frames.is_empty() {
            let mut outcome = Outcome::default();
            outcome.steps.push(StepResult {
                frames,
                ..StepResult::default()
            });
            let scrub = &self.start.guidance.scrub;
            scrub.apply(self.start.scenario, &mut outcome);
            frames = outcome.steps.remove(0).frames;
        }
        frames.into_iter().map(PictureWords::of).collect()
    }
}
