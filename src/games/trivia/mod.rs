//! Trivia, under the standard and the classic rules.

mod captions;
mod engine;
mod facts;
mod pictures;
#[cfg(test)]
mod properties;
mod steps;
mod table;
mod turn_table;
