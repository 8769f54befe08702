//! Playing steps. [`Backend`] and [`Session`] are the one way to reach a system under test.

mod advice;
mod backend;
mod play;
mod pool;
mod record;
mod sentence;
mod suggestions;
mod vocabulary;
pub mod worker;
pub mod world;

pub use advice::Advice;
pub use backend::{
    Backend, Definition, Ending, Match, Matches, Session, Setting, StepText, WorldCopy,
};
pub use play::{Play, Player};
pub use pool::{Cancel, Plan, PlayScenario, play_all, runtime};
pub use record::{GivenUp, Phase, Record, is_stuck};
pub use sentence::readable;
pub use suggestions::Suggestions;
pub use vocabulary::Vocabulary;
