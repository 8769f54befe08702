//! The moves that one exploration has learnt, and the ways in which scenarios string them together.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{corpus::Script, values::Values, wording::Wording};
use crate::{
    model::{Step, StepKind},
    run::Vocabulary,
};

pub struct Lesson {
    pub openings: Vec<Opening>,
    /// By their phrase.
    pub moves: BTreeMap<Arc<str>, KindOfMove>,
    pub values: Values,
    /// Every word of the scenarios.
    words: BTreeSet<String>,
}

/// The moves of a written scenario, as they are played from the exploration's start.
pub struct Opening {
    pub name: String,
    pub moves: Vec<Wording>,
    pub is_borrowed: bool,
}

/// The steps of one phrase.
#[derive(Default)]
pub struct KindOfMove {
    /// No two are the same.
    pub examples: Vec<Wording>,
    /// Whether the exploration's own scenarios have it.
    pub is_own: bool,
    /// The phrases that it comes straight after in some scenario.
    pub follows: BTreeSet<Arc<str>>,
}

impl Lesson {
    /// `start` are the steps that lead to the exploration's start.
    pub fn of(scripts: &[Script], start: &[&Step]) -> Self {
        let mut lesson = Self {
            openings: Vec::new(),
            moves: BTreeMap::new(),
            values: Values::of(scripts),
            words: BTreeSet::new(),
        };
        for script in scripts {
            for wording in script.wordings() {
                let words = wording.step.text.split(' ').map(str::to_owned);
                lesson.words.extend(words);
                lesson.words.extend(wording.step.table().concat());
            }
            lesson.add(Opening {
                name: script.name.clone(),
                moves: script.moves_after(start),
                is_borrowed: script.is_borrowed,
            });
        }
        lesson
    }

    fn add(&mut self, opening: Opening) {
        let mut previous = None;
        for wording in &opening.moves {
            let kind = self.moves.entry(Arc::clone(&wording.phrase)).or_default();
            kind.is_own |= !opening.is_borrowed;
            kind.follows.extend(previous);
            if kind.examples.iter().all(|known| known.step != wording.step) {
                kind.examples.push(wording.clone());
            }
            previous = Some(Arc::clone(&wording.phrase));
        }
        self.openings.push(opening);
    }

    /// A Given as a When, if some scenario has its sentence as one.
    pub fn as_action(&self, given: &Wording) -> Option<Wording> {
        let phrase = format!(
            "{}{}",
            StepKind::When.keyword(),
            given.phrase_without_keyword()
        );
        let when = &self.moves.get(phrase.as_str())?.examples[0];
        let step = Step {
            kind: StepKind::When,
            ..given.step.clone()
        };
        Some(Wording {
            step: step.bare(),
            slots: given.slots.clone(),
            ..when.clone()
        })
    }

    /// The step to play, with "1 pens" and "2 pen" put right where its definition allows that.
    pub fn step_for(&self, wording: &Wording, vocabulary: &Vocabulary) -> Step {
        let mut examples = self
            .moves
            .get(&wording.phrase)
            .into_iter()
            .flat_map(|it| &it.examples);
        if examples.any(|written| written.step == wording.step) {
            return wording.step.clone();
        }
        let mut step = wording.step.clone();
        for slot in (0..wording.slots.len()).rev() {
            if let Some(text) = self.with_agreeing_noun(wording, slot, &step.text) {
                let agreeing = Step {
                    text,
                    ..step.clone()
                };
                if vocabulary.definition_of(&agreeing) == Some(wording.definition) {
                    step = agreeing;
                }
            }
        }
        step
    }

    /// `None` unless the slot holds a number, and the word after it should gain or lose an "s".
    fn with_agreeing_noun(&self, wording: &Wording, slot: usize, text: &str) -> Option<String> {
        let count: u64 = wording.value(slot).parse().ok()?;
        let noun_start = wording.range(slot)?.end + 1;
        let noun = text[noun_start - 1..]
            .strip_prefix(' ')?
            .split(' ')
            .next()?;
        let agreeing = match noun.strip_suffix('s') {
            Some(singular) if count == 1 => singular.to_owned(),
            None if count != 1 => format!("{noun}s"),
            _ => return None,
        };

        // A definition accepts any value in a slot, but the system knows only the written ones.
        let mut ranges = (0..wording.slots.len()).filter_map(|other| wording.range(other));
        if ranges.any(|range| range.contains(&noun_start)) && !self.words.contains(&agreeing) {
            return None;
        }
        let mut text = text.to_owned();
        text.replace_range(noun_start..noun_start + noun.len(), &agreeing);
        Some(text)
    }

    /// Some of the steps that a phrase makes: as written, with other words, and with other numbers.
    pub fn samples(&self, kind: &KindOfMove, vocabulary: &Vocabulary) -> Vec<Step> {
        let first = &kind.examples[0];
        let mut wordings = kind.examples.clone();
        for slot in first.word_slots() {
            let words = self.values.words_for(first, slot).iter();
            wordings.extend(words.map(|word| first.with_value(slot, word)));
        }
        for slot in 0..first.slots.len() {
            if let Some(range) = self.values.range_for(first, slot) {
                let [nearest, ..] = range.likely_limits();
                let values = nearest.iter().map(ToString::to_string);
                wordings.extend(values.map(|value| first.with_value(slot, &value)));
            }
        }

        let mut steps = Vec::new();
        for wording in &wordings {
            let step = self.step_for(wording, vocabulary);
            if !steps.contains(&step) && vocabulary.definition_of(&step).is_some() {
                steps.push(step);
            }
        }
        steps
    }
}
