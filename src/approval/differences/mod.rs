//! Finds every difference between two recordings of a scenario. It knows no game.

mod board;
mod frame;
pub mod image;
mod json;
mod outcome;
pub mod parting;
pub mod pictures;
pub mod scenario;
pub mod steps;
pub mod table;
mod text;

use super::{Finding, Kind};

#[derive(Default)]
pub struct Differences {
    pub findings: Vec<Finding>,
    /// How many more pictures differ, only as a consequence of the findings.
    pub consequences: usize,
}

fn all_of_kind(kind: Kind, mut findings: Vec<Finding>) -> Vec<Finding> {
    for finding in &mut findings {
        finding.kind = kind;
    }
    findings
}
