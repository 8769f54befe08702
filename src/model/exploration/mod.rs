//! What an exploring step asks for, and what it finds.

pub(crate) mod cell;
pub(crate) mod rows;
mod table;

pub(crate) use table::{Case, CaseTable, MOST_CASES, NO_FACT, NumberedCases};

/// What an exploring step asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    /// Every move in every situation, up to this many moves from the start.
    Cases { depth: Option<usize> },
    /// This many random walks, each of at most `length` Whens.
    Walks { count: usize, length: usize },
}

/// What an exploring step found.
#[derive(Debug)]
pub enum Exploration {
    Cases(CaseTable),
    Walks(Vec<WalkChecksums>),
}

/// What is kept of one random walk. It is enough to find the first move that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkChecksums {
    /// One letter or digit for each move.
    pub signs: String,
    /// A longer checksum of the whole walk, since two moves share a sign now and then.
    pub whole: String,
}
