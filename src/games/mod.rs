//! The games that ship with Rulebook. They use only the library's public API.

#[path = "../decode.rs"]
mod decode;
mod dice;
mod name;
mod planet;
mod play;
mod shared_steps;
mod trivia;
mod words;
mod world;

pub use play::play;
pub use world::GameWorld;
