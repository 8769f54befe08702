//! The written scenarios, each with one number changed to where a rule is likely to have an edge.

use std::collections::BTreeSet;

use super::{
    lesson::{Lesson, Opening},
    lots::Lots,
    wording::Wording,
};

/// One value for one slot of an opening.
struct Variation<'a> {
    opening: &'a Opening,
    position: usize,
    slot: usize,
    value: String,
    /// The lower it is, the sooner it is tried.
    rank: (usize, u64),
}

/// The moves of the likeliest variations, up to `most` of them.
pub fn likeliest(lesson: &Lesson, most: usize) -> Vec<Vec<Wording>> {
    let mut variations = Vec::new();
    let mut shapes = BTreeSet::new();
    for opening in lesson.openings.iter().filter(|it| !it.is_borrowed) {
        let is_new_shape = shapes.insert(shape_of(opening));
        for position in 0..opening.moves.len() {
            for slot in 0..opening.moves[position].slots.len() {
                let mut of_slot = of_slot(lesson, opening, position, slot);
                // The rows of an Outline would only sweep the same values again.
                of_slot.retain(|variation| is_new_shape || variation.rank.0 == 0);
                variations.extend(of_slot);
            }
        }
    }
    variations.sort_by_key(|variation| variation.rank);
    variations.truncate(most);
    variations.iter().map(Variation::moves).collect()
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

fn of_slot<'a>(
    lesson: &Lesson,
    opening: &'a Opening,
    position: usize,
    slot: usize,
) -> Vec<Variation<'a>> {
    let wording = &opening.moves[position];
    let Some(range) = lesson.values.range_for(wording, slot) else {
        return Vec::new();
    };
    let lots = Lots::default().named(&opening.name);
    let lots = lots.numbered(position).numbered(slot);

    let mut variations = Vec::new();
    let mut seen = BTreeSet::from_iter(wording.quantity(slot));
    for (group, quantities) in range.edges().into_iter().enumerate() {
        for quantity in quantities {
            if seen.insert(quantity) {
                let value = quantity.to_string();
                variations.push(Variation {
                    opening,
                    position,
                    slot,
                    rank: (group, lots.named(&value).value()),
                    value,
                });
            }
        }
    }
    variations
}

impl Variation<'_> {
    fn moves(&self) -> Vec<Wording> {
        let mut moves = self.opening.moves.clone();
        moves[self.position].set(self.slot, &self.value);
        moves
    }
}
