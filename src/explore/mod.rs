//! Plays what no scenario was written for: every case of some facts, and random walks.
//!
//! It knows no game. Every move is a real step, so whatever it finds is already a scenario.

mod cases;
pub mod changes;
mod draft;
mod explorer;
mod facts;
mod instruction;
mod play;
mod replayer;
mod shorten;
mod trial;
mod unshown;
mod walks;

pub use draft::Draft;
pub use explorer::{Explorer, Memory};
pub use instruction::{mark_instructions, sentences};
pub use replayer::{ExploringStep, Replayer};
pub use trial::{Offered, Trials};
pub use unshown::UnshownOutcome;

/// A sentence without its names and numbers, which is equal for sentences of one kind.
pub fn shape(sentence: &str) -> String {
    let mut words = Vec::new();
    for word in sentence.split(|c: char| !c.is_alphanumeric()) {
        // "s" is what is left of a possessive, as in "Pat's".
        let is_filler = ["a", "an", "s"].contains(&word);
        if word.starts_with(char::is_lowercase) && !is_filler {
            words.push(word.trim_end_matches('s'));
        }
    }
    words.join(" ")
}
