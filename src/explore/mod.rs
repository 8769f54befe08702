//! Plays what no scenario was written for: every case of some facts, and random walks.
//!
//! It knows no game. Every move is a real step, so whatever it finds is already a scenario.

mod cases;
pub mod changes;
mod draft;
mod explorer;
mod instruction;
mod play;
mod rules;
pub mod table;
mod trial;
mod unshown;
pub mod walks;

pub use draft::Draft;
pub use explorer::{Explorer, Memory, Replay, Replayer};
pub use instruction::{Instruction, sentences};
pub use trial::{Offered, Trial, Trier};

use crate::model::Frame;

/// How the first caption of a table of cases starts, and that of some walks.
pub const TRIED: &str = "Tried: ";
pub const WALKED: &str = "Walked: ";

/// Whether a step's frames are those of an exploration.
pub fn is_exploration(frames: &[Frame]) -> bool {
    frames
        .first()
        .is_some_and(|frame| frame.caption.starts_with(TRIED) || frame.caption.starts_with(WALKED))
}

/// A sentence without its names and numbers, which is equal for sentences of one kind.
pub fn shape(sentence: &str) -> String {
    let is_common_word =
        |word: &&str| word.starts_with(char::is_lowercase) && !["a", "an", "s"].contains(word);
    let words = sentence
        .split(|c: char| !c.is_alphanumeric())
        .filter(is_common_word);
    words
        .map(|word| word.trim_end_matches('s'))
        .collect::<Vec<_>>()
        .join(" ")
}
