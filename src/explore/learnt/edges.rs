//! Finds the exact numbers at which a scenario's outcome jumps or bends, by halving.
//!
//! A scenario that returns a book after 10 days, and another after 40, say nothing of day 28. With
//! both sides of that edge in the record, a limit that moves by one is seen.

use std::collections::BTreeMap;

use super::{lesson::Lesson, quantity::Quantity, variations::NumberSlot, wording::Wording};
use crate::model::exploration::{
    Plays, Position,
    sentences::{numbers_in, template},
};

/// An outcome that is a curve has an edge everywhere, so the search has to stop somewhere.
const MOST_PLAYS_OF_A_SLOT: usize = 45;

/// The search along one number of one scenario.
pub struct EdgeSearch<'a> {
    slot: NumberSlot<'a>,
    own: Quantity,
    outcomes: BTreeMap<i64, Outcome>,
    /// The stretches that may hold an edge. The last is looked at first.
    stretches: Vec<(i64, i64)>,
}

/// The facts after each move of a play, with their numbers set apart.
#[derive(Default)]
struct Outcome {
    words: Vec<String>,
    numbers: Vec<f64>,
}

/// A play that the search needs.
pub struct Wanted {
    count: i64,
    pub moves: Vec<Wording>,
}

impl<'a> EdgeSearch<'a> {
    pub fn new(lesson: &Lesson, slot: NumberSlot<'a>) -> Option<Self> {
        let range = lesson.values.range_for(slot.wording(), slot.number)?;
        let landmarks = range.landmarks();
        let stretches = landmarks.array_windows().map(|&[low, high]| (low, high));
        Some(Self {
            own: slot.wording().quantity(slot.number)?,
            slot,
            outcomes: BTreeMap::new(),
            stretches: stretches.rev().collect(),
        })
    }

    /// `None` once every edge is found.
    pub fn next_play(&mut self) -> Option<Wanted> {
        while self.outcomes.len() < MOST_PLAYS_OF_A_SLOT {
            let &(low, high) = self.stretches.last()?;
            let middle = low.midpoint(high);
            let mut unplayed = [low, high, middle].into_iter();
            if let Some(count) = unplayed.find(|count| !self.outcomes.contains_key(count)) {
                let moves = self.slot.moves_with(self.own.with_count(count));
                return Some(Wanted { count, moves });
            }
            self.stretches.pop();
            if high - low > 2 && !self.is_smooth(low, middle, high) {
                self.stretches.extend([(middle, high), (low, middle)]);
            }
        }
        None
    }

    /// `end` is the position after the last move that passed.
    pub fn note(&mut self, wanted: &Wanted, plays: &Plays, end: Position) {
        let mut outcome = Outcome::default();
        for position in plays.way_to(end) {
            for sentence in plays.facts_at(position).into_values() {
                outcome.words.push(template(sentence));
                outcome
                    .numbers
                    .extend(numbers_in(sentence).iter().map(|it| it.value));
            }
            // Even with no facts, a play that stops sooner is another outcome.
            outcome.words.push(String::new());
        }
        self.outcomes.insert(wanted.count, outcome);
    }

    /// Whether the three outcomes have the same words, and numbers that lie on straight lines.
    fn is_smooth(&self, low: i64, middle: i64, high: i64) -> bool {
        let [first, between, last] = [low, middle, high].map(|count| &self.outcomes[&count]);
        if first.words != between.words || between.words != last.words {
            return false;
        }
        let share = (middle - low) as f64 / (high - low) as f64;
        let mut numbers = first
            .numbers
            .iter()
            .zip(&between.numbers)
            .zip(&last.numbers);
        numbers.all(|((&first, &between), &last)| is_on_the_line([first, between, last], share))
    }
}

/// `share` says how far along the line the second number should be.
fn is_on_the_line([first, between, last]: [f64; 3], share: f64) -> bool {
    if first == last || between == first || between == last {
        return first == between && between == last;
    }
    // The system may round, to a whole number or to a cent.
    let are_whole = [first, between, last].iter().all(|it| it.fract() == 0.0);
    let rounding = if are_whole { 1.0 } else { 0.011 };
    (first + (last - first) * share - between).abs() < rounding
}
