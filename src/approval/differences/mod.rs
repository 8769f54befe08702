//! Finds every difference between two recordings of a scenario. It knows no game.

mod board;
pub mod image;
mod json;
pub mod outcome;
pub mod scenario;
pub mod steps;
pub mod table;
mod text;

use super::Finding;

pub struct Differences {
    pub findings: Vec<Finding>,
    /// How many more pictures differ, only as a consequence of those.
    pub consequences: usize,
}
