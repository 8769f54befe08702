//! Takes the walks of a learnt exploration. A move that fails is an outcome, and the walk goes on.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{experience::Experience, lesson::Lesson, route::Route, wording::Wording};
use crate::{
    explore::{
        play::{Failure, PlayFromStart, Start},
        recording::{Place, Recording},
    },
    model::{Move, Step, StepKind, exploration::Position},
};

/// The chance in a hundred that a free move is one of the World's own, where it offers any.
const CHANCE_OF_A_HINT: usize = 50;

pub struct Walker<'a> {
    start: &'a Start<'a>,
    lesson: &'a Lesson,
    pub recording: Recording<'a>,
    /// The phrase of each step that was played, by the step's kind and text.
    phrases: HashMap<(StepKind, String), Arc<str>>,
    /// No walk goes on from a position that breaks a rule.
    dead_ends: HashSet<Position>,
    experience: Experience,
}

/// The next move of a walk.
struct Choice {
    step: Step,
    /// `None` if the World offered it.
    wording: Option<Wording>,
}

/// Why a World cannot be played on.
enum Halt {
    WalkIsOver,
    MoveFailed { step: Step, message: String },
    DeadEnd,
}

impl<'a> Walker<'a> {
    pub fn new(start: &'a Start<'a>, lesson: &'a Lesson, recording: Recording<'a>) -> Self {
        Self {
            start,
            lesson,
            recording,
            phrases: HashMap::default(),
            dead_ends: HashSet::default(),
            experience: Experience::default(),
        }
    }

    pub fn phrase_of(&self, step: &Step) -> Option<&Arc<str>> {
        self.phrases.get(&(step.kind, step.text.clone()))
    }

    /// Gives the position after the last move that passed.
    pub async fn walk(&mut self, mut route: Route<'_>) -> Result<Position, Failure> {
        let start = self.start;
        let mut place = self.recording.place(Position::START);
        // A step that fails may leave its World in any state, so the walk goes on in a new one.
        while !route.is_over() {
            let path = self.recording.plays.path_to(place.position);
            let halt = start.play(&path, async |play| {
                self.walk_on(play, &mut route, &mut place).await
            });
            match halt.await? {
                Halt::WalkIsOver => break,
                Halt::MoveFailed { step, message } => {
                    self.recording
                        .add_failure(place.position, &step, &message)
                        .await?;
                }
                Halt::DeadEnd => {}
            }
        }
        Ok(place.position)
    }

    async fn walk_on(
        &mut self,
        play: &mut PlayFromStart<'_>,
        route: &mut Route<'_>,
        place: &mut Place,
    ) -> Result<Halt, Failure> {
        while !route.is_over() {
            let Some(choice) = self.choose(play, route, place).await? else {
                break;
            };
            if !self.is_worth_playing(&choice, place.position) {
                route.note_failed(choice.wording.as_ref());
                continue;
            }
            let before = place.facts.clone();
            let halt = self.play_move(play, place, choice.step).await?;
            // The refusal of an extreme number says nothing about the situation.
            if let Some(wording) = choice
                .wording
                .as_ref()
                .filter(|_| route.has_usual_numbers())
            {
                let after = halt.is_none().then_some(&place.facts[..]);
                self.experience.note(wording, &before, after);
            }
            if let Some(halt) = halt {
                route.note_failed(choice.wording.as_ref());
                return Ok(halt);
            }
            route.note_passed(choice.wording);
        }
        Ok(Halt::WalkIsOver)
    }

    async fn choose(
        &mut self,
        play: &mut PlayFromStart<'_>,
        route: &mut Route<'_>,
        place: &Place,
    ) -> Result<Option<Choice>, Failure> {
        if let Some(lots) = route.free_choice()
            && lots.chance("hint", CHANCE_OF_A_HINT)
        {
            let mut hints = play.moves().await?;
            hints.retain(|hint| hint.kind == StepKind::When);
            let weight = |hint: &Move| u64::from(hint.weight);
            if let Some(hint) = lots.pick_weighted(hints, |hint| &hint.sentence, weight) {
                let step = hint.into_step();
                return Ok(Some(Choice {
                    step,
                    wording: None,
                }));
            }
        }

        let Some(wording) = route.next(&place.facts, &self.experience) else {
            return Ok(None);
        };
        let step = self
            .lesson
            .step_for(&wording, &self.start.player.vocabulary);
        let key = (step.kind, step.text.clone());
        self.phrases.insert(key, Arc::clone(&wording.phrase));
        let recorded = &mut self.recording.plays.phrases;
        recorded.insert(step.text.clone(), wording.phrase_without_keyword().into());
        let wording = Some(wording);
        Ok(Some(Choice { step, wording }))
    }

    /// New values may make a sentence that is barred, undefined, or another definition's.
    fn is_worth_playing(&self, choice: &Choice, from: Position) -> bool {
        let plays = &self.recording.plays;
        if let Some(known) = plays.after(from, &choice.step) {
            return plays.played(known).failure.is_none() && !self.dead_ends.contains(&known);
        }
        let vocabulary = &self.start.player.vocabulary;
        let means_the_same =
            |wording: &Wording| vocabulary.definition_of(&choice.step) == Some(wording.definition);
        self.start.may_play(&choice.step) && choice.wording.as_ref().is_none_or(means_the_same)
    }

    /// Moves `place` on, unless the move halts the World.
    async fn play_move(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: &mut Place,
        step: Step,
    ) -> Result<Option<Halt>, Failure> {
        if let Some(known) = self.recording.plays.after(place.position, &step) {
            play.step(step).await?;
            *place = self.recording.place(known);
            return Ok(None);
        }

        let mut next = place.clone();
        if let Some(message) = self.recording.try_move(play, &mut next, &step).await? {
            return Ok(Some(Halt::MoveFailed { step, message }));
        }
        if !has_late_given(&play.path) {
            let broken = self.recording.check_rules(play, next.position).await?;
            if !broken.is_empty() {
                // A Given with new values may set up what no play can reach, which is no bug.
                if step.kind != StepKind::Given {
                    self.recording.rules.note_broken(&broken, next.position);
                }
                self.dead_ends.insert(next.position);
                return Ok(Some(Halt::DeadEnd));
            }
        }
        *place = next;
        Ok(None)
    }
}

/// A Given after a When may overwrite what play has done, so no rule need hold after it.
fn has_late_given(path: &[Step]) -> bool {
    let mut after_set_up = path.iter().skip_while(|step| step.kind == StepKind::Given);
    after_set_up.any(|step| step.kind == StepKind::Given)
}
