//! Playing scenarios, by calling cucumber's step functions.

mod frames;
mod gherkin;
mod matcher;
pub mod panics;
mod play;
mod pool;
mod record;
mod sentence;
mod suggestions;
mod vocabulary;

pub use frames::log;
pub use gherkin::HookArguments;
pub use matcher::Matcher;
pub use play::{Hooks, Offers, Player, ending, panic_message};
pub use pool::{Cancel, Plan, Plays, play_all, runtime};
pub use record::{GivenUp, Phase, Record};
pub use sentence::readable;
pub use suggestions::Suggestions;
pub use vocabulary::Vocabulary;
