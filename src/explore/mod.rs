//! Plays what no scenario was written for: every case of some facts, and random walks.
//!
//! It knows no game. Every move is a real step, so whatever it finds is already a scenario.

mod cases;
pub mod changes;
mod draft;
mod explorer;
mod facts;
mod guidance;
mod instruction;
mod play;
mod recording;
mod replayer;
mod shorten;
mod trial;
mod unshown;
mod walks;

pub use draft::{Draft, with_keywords};
pub use explorer::{Explorer, Memory};
pub use guidance::Guidance;
pub use instruction::{mark_instructions, sentences};
pub use replayer::{ExploringStep, Replayer};
pub use trial::{Offered, Trials};
pub use unshown::UnshownOutcome;
