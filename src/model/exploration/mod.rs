//! What an exploring step finds.

pub(crate) mod cell;
mod played_move;
mod plays;
mod probe;
mod report;
pub(crate) mod rows;
pub(crate) mod sentences;
mod table;

pub(crate) use played_move::{FactChange, PictureWords, PlayedMove};
pub(crate) use plays::{Facts, Plays, Position, WentDifferently};
pub(crate) use probe::{Probe, is_then};
pub(crate) use report::{BrokenRule, ExplorationReport, HeldRule, Unused, WhyUnused};
pub(crate) use table::{Case, CaseTable, MOST_CASES, NO_FACT, NumberedCases};

/// What the result of an exploring step holds besides its frames.
#[derive(Debug)]
pub enum Exploration {
    /// A table in which a reader can look a case up.
    Cases(CaseTable),
    /// The frames sum it up, and nothing more is shown.
    Summarised,
    /// The same, for an exploration that no file holds.
    Learnt,
    /// It fails, because these rules do not always hold.
    Broken(Vec<BrokenRule>),
}

/// All that an exploration played. It is stored beside the page, so that a change has an old side.
#[derive(Clone, Debug)]
pub struct ExplorationRecord {
    pub plays: Plays,
    pub purpose: Purpose,
}

/// What the plays of a record are.
#[derive(Clone, Debug)]
pub enum Purpose {
    Cases {
        /// The topics of the facts that make a situation.
        columns: Vec<String>,
        /// The position after the move of each case.
        cases: Vec<Position>,
        /// Why there may be more, if there may.
        limit: Option<String>,
    },
    Walks {
        /// Where each walk ends.
        ends: Vec<Position>,
    },
    Learnt {
        /// Where each random walk ends.
        ends: Vec<Position>,
        variation_count: usize,
        /// The Thens that its facts were read with.
        probes: Vec<Probe>,
    },
}

impl ExplorationRecord {
    /// `None` unless it is a record of cases.
    pub fn table(&self) -> Option<CaseTable> {
        match &self.purpose {
            Purpose::Cases { columns, cases, .. } => {
                Some(CaseTable::of(&self.plays, columns, cases))
            }
            Purpose::Walks { .. } | Purpose::Learnt { .. } => None,
        }
    }

    /// `None` unless its facts were read with the suite's own Thens.
    pub fn probes(&self) -> Option<&[Probe]> {
        match &self.purpose {
            Purpose::Learnt { probes, .. } => Some(probes),
            Purpose::Cases { .. } | Purpose::Walks { .. } => None,
        }
    }
}
