//! A changed move with both its sides, as the review's page draws it.

use std::collections::BTreeSet;

use crate::{
    explore::changes::{Cause, Difference, FactDifference, outcome},
    model::{OldAndNew, Step},
};

const MOST_OTHERS: usize = 8;

/// It comes from the records alone, so the history has it too.
#[derive(Clone)]
pub struct Example {
    /// From the first Given to the move that differs.
    pub steps: Vec<Step>,
    pub facts: Vec<FactDifference>,
    pub captions: OldAndNew<Vec<String>>,
    pub failure: OldAndNew<Option<String>>,
    /// Every fact before the move.
    pub situation: Vec<String>,
    /// More moves with the same cause.
    pub others: Vec<OtherMove>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OtherMove {
    /// What the facts that differ were before it.
    pub before: String,
    pub action: String,
    pub outcome: String,
}

impl Example {
    pub(super) fn of(cause: &Cause) -> Self {
        let Difference {
            plays,
            position,
            played,
            facts,
            ..
        } = cause.example;
        let situation = plays.facts_before(*position).into_values();
        Self {
            steps: [plays.start.clone(), plays.path_to(*position)].concat(),
            facts: facts.clone(),
            captions: played.map(|side| side.captions()),
            failure: played.map(|side| side.failure.clone()),
            situation: situation.map(str::to_owned).collect(),
            others: others(cause),
        }
    }
}

/// A few that are spread over all the different ones, so that they show the range of the change.
fn others(cause: &Cause) -> Vec<OtherMove> {
    let mut distinct = BTreeSet::new();
    for difference in &cause.differences {
        distinct.insert(OtherMove::of(difference));
    }
    distinct.remove(&OtherMove::of(cause.example));
    let stride = distinct.len().div_ceil(MOST_OTHERS).max(1);
    distinct.into_iter().step_by(stride).collect()
}

impl OtherMove {
    fn of(difference: &Difference) -> Self {
        let facts = difference.facts.iter();
        let before: Vec<&str> = facts.filter_map(|fact| fact.before.as_deref()).collect();
        Self {
            before: before.join(", "),
            action: difference.step().text.clone(),
            outcome: outcome(difference),
        }
    }
}
