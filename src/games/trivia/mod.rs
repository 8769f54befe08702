//! Trivia, under the standard and the classic rules.

mod always;
mod captions;
mod dialogue;
mod engine;
mod exploring;
mod facts;
mod moves;
mod pictures;
#[cfg(test)]
mod properties;
mod questions;
mod recording;
mod steps;
mod table;
mod turn_table;
mod unusual_moves;

pub use dialogue::TriviaDialogue;
pub use engine::Rules;
pub use questions::QuestionBank;
