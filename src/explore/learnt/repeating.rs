//! Plays a walk again, and finds the move or the fact that is to blame if it goes differently.

use std::collections::BTreeSet;

use super::walker::Walker;
use crate::{
    explore::play::{Failure, Start},
    model::{
        Fact, Step,
        exploration::{FactChange, Position},
    },
};

/// A difference may be rare, so the play that showed one is repeated this often to find its source.
const REPEATS_OF_A_SUSPECT: usize = 12;
const READINGS_OF_ONE_WORLD: usize = 40;
const REPEATS_OF_A_WITNESS: usize = 4;
const MOST_WITNESSES: usize = 3;

/// What does not have the same outcome every time.
pub enum Culprit {
    Move(Step),
    /// With its topic.
    Fact(String),
}

/// Where a play first goes differently.
struct Parting {
    position: Position,
    /// `None` if the move there fails.
    topic: Option<String>,
}

pub struct Repeater<'a> {
    pub start: &'a Start<'a>,
    pub walker: &'a Walker<'a>,
}

impl Repeater<'_> {
    /// `None` if the walk to `end` gives the same facts again.
    ///
    /// No Then is played on the way, as none is in a draft.
    pub async fn culprit(&self, end: Position) -> Result<Option<Culprit>, Failure> {
        let Some(topic) = self.differing_topic_at(end).await? else {
            return Ok(None);
        };
        let mut soonest = Parting {
            position: end,
            topic: Some(topic),
        };
        for _ in 0..REPEATS_OF_A_SUSPECT {
            if let Some(parting) = self.parting_on_the_way_to(soonest.position).await? {
                soonest = parting;
            }
        }
        self.blame(soonest).await.map(Some)
    }

    fn facts_at(&self, position: Position) -> Vec<Fact> {
        self.walker.recording.place(position).facts
    }

    async fn differing_topic_at(&self, position: Position) -> Result<Option<String>, Failure> {
        let path = self.walker.recording.plays.path_to(position);
        let recorded = self.facts_at(position);
        let again = self
            .start
            .play(&path, async |play| play.facts_after(&recorded).await);
        Ok(first_differing_topic(&recorded, &again.await?))
    }

    async fn parting_on_the_way_to(&self, end: Position) -> Result<Option<Parting>, Failure> {
        let plays = &self.walker.recording.plays;
        let mut way = vec![Position::START];
        way.extend(plays.way_to(end));
        let parting = self.start.play(&[], async |play| {
            for position in way {
                let step = plays.played(position).step.clone();
                if position != Position::START && play.step(step).await.is_err() {
                    return Ok(Some(Parting {
                        position,
                        topic: None,
                    }));
                }
                let topic = first_differing_topic(&self.facts_at(position), &play.facts().await?);
                if topic.is_some() {
                    return Ok(Some(Parting { position, topic }));
                }
            }
            Ok(None)
        });
        parting.await
    }

    /// A fact that repeats after other moves is sound, so it is this move that involves chance.
    async fn blame(&self, parting: Parting) -> Result<Culprit, Failure> {
        let step = &self.walker.recording.plays.played(parting.position).step;
        let Some(topic) = parting.topic else {
            return Ok(Culprit::Move(step.clone()));
        };
        if parting.position != Position::START
            && !self.wavers_in_one_world(parting.position, &topic).await?
            && self.repeats_after_other_moves(&topic, step).await?
        {
            return Ok(Culprit::Move(step.clone()));
        }
        Ok(Culprit::Fact(topic))
    }

    async fn wavers_in_one_world(&self, position: Position, topic: &str) -> Result<bool, Failure> {
        let path = self.walker.recording.plays.path_to(position);
        let wavers = self.start.play(&path, async |play| {
            let first = play.facts().await?;
            for _ in 0..READINGS_OF_ONE_WORLD {
                let changes = FactChange::between(&first, &play.facts().await?);
                if changes.iter().any(|change| change.topic == topic) {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        wavers.await
    }

    async fn repeats_after_other_moves(
        &self,
        topic: &str,
        suspect: &Step,
    ) -> Result<bool, Failure> {
        for witness in self.witnesses(topic, suspect) {
            let mut repeats = 0;
            while repeats < REPEATS_OF_A_WITNESS
                && self.differing_topic_at(witness).await?.is_none()
            {
                repeats += 1;
            }
            if repeats == REPEATS_OF_A_WITNESS {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Positions at which other kinds of move give the fact a value, with no suspect on the way.
    fn witnesses(&self, topic: &str, suspect: &Step) -> Vec<Position> {
        let plays = &self.walker.recording.plays;
        let suspects_phrase = self.walker.phrase_of(suspect);
        let mut phrases = BTreeSet::new();
        let mut witnesses = Vec::new();
        for position in plays.positions() {
            let played = plays.played(position);
            if played
                .change_of(topic)
                .is_none_or(|it| it.sentence.is_none())
            {
                continue;
            }
            let path = plays.path_to(position);
            if path
                .iter()
                .all(|step| self.walker.phrase_of(step) != suspects_phrase)
                && phrases.insert(self.walker.phrase_of(&played.step))
            {
                witnesses.push(position);
            }
        }
        witnesses.truncate(MOST_WITNESSES);
        witnesses
    }
}

fn first_differing_topic(recorded: &[Fact], again: &[Fact]) -> Option<String> {
    let changes = FactChange::between(recorded, again);
    changes.into_iter().next().map(|change| change.topic)
}
