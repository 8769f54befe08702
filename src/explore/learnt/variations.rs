//! The written scenarios, each with one number changed to a value that a rule is likely to name.

use std::collections::BTreeSet;

use super::{
    lesson::{Lesson, Opening},
    lots::Lots,
    quantity::Quantity,
    wording::Wording,
};

/// One number in one move of a written scenario.
#[derive(Clone, Copy)]
pub struct NumberSlot<'a> {
    opening: &'a Opening,
    position: usize,
    /// Among the move's slots.
    pub number: usize,
    /// Whether an earlier scenario differs from this one only in its numbers, as an Outline's rows do.
    pub is_repeat: bool,
}

impl<'a> NumberSlot<'a> {
    /// Those of the exploration's own scenarios, in an order that a new scenario hardly changes.
    pub fn all_of(lesson: &'a Lesson) -> Vec<Self> {
        let mut slots = Vec::new();
        let mut shapes = BTreeSet::new();
        for opening in lesson.openings.iter().filter(|it| !it.is_borrowed) {
            let is_repeat = !shapes.insert(shape_of(opening));
            for (position, wording) in opening.moves.iter().enumerate() {
                let numbers = (0..wording.slots.len()).filter(|&it| wording.quantity(it).is_some());
                slots.extend(numbers.map(|number| Self {
                    opening,
                    position,
                    number,
                    is_repeat,
                }));
            }
        }
        slots.sort_by_cached_key(|slot| slot.lots().value());
        slots
    }

    pub fn wording(&self) -> &'a Wording {
        &self.opening.moves[self.position]
    }

    pub fn moves_with(&self, quantity: Quantity) -> Vec<Wording> {
        let mut moves = self.opening.moves.clone();
        moves[self.position].set(self.number, &quantity.to_string());
        moves
    }

    fn lots(&self) -> Lots {
        let lots = Lots::default().named(&self.opening.name);
        lots.numbered(self.position).numbered(self.number)
    }
}

/// Equal for openings that differ only in their numbers.
fn shape_of(opening: &Opening) -> Vec<&str> {
    let mut shape = Vec::new();
    for wording in &opening.moves {
        shape.push(&*wording.phrase);
        let slots = wording.word_slots().into_iter();
        shape.extend(slots.map(|slot| wording.value(slot)));
    }
    shape
}

struct Variation<'a> {
    slot: NumberSlot<'a>,
    quantity: Quantity,
    /// The lower it is, the sooner it is tried.
    rank: (usize, u64),
}

/// The moves of the likeliest variations, up to `most` of them.
pub fn likeliest(lesson: &Lesson, most: usize) -> Vec<Vec<Wording>> {
    let mut variations = Vec::new();
    for slot in NumberSlot::all_of(lesson) {
        variations.extend(of_slot(lesson, slot));
    }
    variations.sort_by_key(|variation| variation.rank);
    variations.truncate(most);
    variations
        .iter()
        .map(|it| it.slot.moves_with(it.quantity))
        .collect()
}

fn of_slot<'a>(lesson: &Lesson, slot: NumberSlot<'a>) -> Vec<Variation<'a>> {
    let Some(range) = lesson.values.range_for(slot.wording(), slot.number) else {
        return Vec::new();
    };
    let mut variations = Vec::new();
    let mut seen = BTreeSet::from_iter(slot.wording().quantity(slot.number));
    for (group, quantities) in range.likely_limits().into_iter().enumerate() {
        for quantity in quantities {
            if (group == 0 || !slot.is_repeat) && seen.insert(quantity) {
                let lot = slot.lots().named(&quantity.to_string()).value();
                let rank = (group, lot);
                variations.push(Variation {
                    slot,
                    quantity,
                    rank,
                });
            }
        }
    }
    variations
}
