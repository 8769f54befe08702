//! Plays what no scenario was written for: every case of some facts, and random walks.
//!
//! It knows no game. Every move is a real step, so whatever it finds is already a scenario.

mod always;
mod cases;
pub mod changes;
mod draft;
mod explorer;
mod facts;
mod failure;
mod guidance;
mod instruction;
mod learnt;
mod play;
mod probing;
mod recording;
mod replayer;
mod shorten;
mod trial;
mod unshown;
mod walks;

pub use draft::Draft;
pub use explorer::{Explorer, Memory};
pub use guidance::{ExploreSettings, Guidance, GuidanceSettings};
pub use instruction::{mark_instructions, sentences};
pub use learnt::{Listing, add_scenarios};
pub use replayer::{ExploringStep, Replayed, Replayer};
pub use trial::{Offered, Trials};
pub use unshown::{ExploredStep, UnshownOutcome};
