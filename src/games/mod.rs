//! The games that ship with Rulebook. They use only the library's public API.

mod dice;
pub mod exploring;
mod name;
mod planet;
mod play;
mod shared_steps;
mod trivia;
mod words;
mod world;

pub use play::play;
pub use world::GameWorld;

pub const TURN_TABLE_NOTE: &str = "The columns player, roll and answer play each turn. \
    The columns turn, category, place, coins (or points) and penalty box (or jailed) are checked, if they are there. \
    A column note may hold anything.";

/// Whether a step's sentence is one of those that read a table or a doc string.
pub fn takes_argument(text: &str) -> bool {
    let text = text.trim_end_matches(':');
    ["these turns are played", "a planet game in teams"].contains(&text)
        || text.starts_with("the file of slot ")
}
