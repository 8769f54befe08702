//! Says in words how the old and the new plays of some explorations differ, one rule at a time.
//!
//! It needs no World: both sides come from records.

mod comparison;
mod grouping;
mod neighbours;
mod observations;
mod scope;
mod trigger;
mod wording;

use std::collections::BTreeSet;

pub use self::{
    comparison::{Comparison, Difference, FactDifference},
    grouping::connected,
    scope::change_of_scope,
    trigger::Trigger,
    wording::{outcome, way_there},
};
use self::{neighbours::Neighbour, observations::Observations, trigger::Reach};

/// How many triggers are looked for in one change of rule.
const MOST_TRIGGERS: usize = 4;
/// With fewer differences than this, what they have in common is likely to be chance.
const FEWEST_TO_GENERALISE: usize = 3;
/// Finding a trigger takes a moment, so in a change to nearly everything only the first get one.
const MOST_RULES_WITH_TRIGGERS: usize = 12;

/// Moves whose outcome changed in one way.
pub struct RuleChange<'a> {
    /// One for each situation that sets it off. The first is the easiest to show.
    pub causes: Vec<Cause<'a>>,
    /// The shortest first.
    pub differences: Vec<&'a Difference<'a>>,
    /// How many of the differences no cause accounts for.
    pub unexplained: usize,
    /// Two changes that share one of these are one change of rule, even in different books.
    pub traits: BTreeSet<String>,
}

/// A situation in which a move's outcome changed.
pub struct Cause<'a> {
    pub example: &'a Difference<'a>,
    pub trigger: Trigger,
    /// The differences that it accounts for, the shortest first.
    pub differences: Vec<&'a Difference<'a>>,
    pub reach: Reach,
    neighbours: Vec<Neighbour>,
}

/// The changes of rule that these explorations show, with the one that touches most moves first.
pub fn rule_changes<'a>(comparisons: &'a [Comparison<'a>]) -> Vec<RuleChange<'a>> {
    let mut differences: Vec<_> = comparisons.iter().flat_map(|it| &it.differences).collect();
    differences.sort_by_key(|difference| difference.difficulty());

    let with_traits = differences.iter().map(|&it| (it, grouping::traits(it)));
    let mut groups = connected(with_traits.collect());
    groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));

    let mut changes = Vec::new();
    for group in groups {
        let mut change = RuleChange {
            causes: Vec::new(),
            unexplained: group.members.len(),
            differences: group.members,
            traits: group.traits,
        };
        if changes.len() < MOST_RULES_WITH_TRIGGERS {
            change.find_causes(comparisons);
        } else {
            change
                .causes
                .push(Cause::unexplained(change.differences[0]));
            change.unexplained -= 1;
        }
        changes.push(change);
    }
    changes
}

impl<'a> RuleChange<'a> {
    /// Explains the easiest difference, then the easiest that this leaves unexplained, and so on.
    fn find_causes(&mut self, comparisons: &'a [Comparison<'a>]) {
        let observations = self.observations(comparisons);
        let mut unexplained: Vec<usize> = (0..self.differences.len()).collect();
        let mut told = BTreeSet::new();
        while !unexplained.is_empty() && self.causes.len() < MOST_TRIGGERS {
            // A difference of a kind that is not told yet may be a second change of rule.
            let mut candidates = unexplained.iter().copied();
            let untold = candidates.find(|&it| !told.contains(&self.differences[it].kind()));
            let example = untold.unwrap_or(unexplained[0]);
            told.insert(self.differences[example].kind());

            let found = trigger::find(&observations, example, &unexplained);
            // What one or two more moves of a known kind have in common is chance.
            if untold.is_none() && found.explained.len() < FEWEST_TO_GENERALISE {
                break;
            }
            unexplained.retain(|number| found.explained.binary_search(number).is_err());
            self.causes.push(Cause {
                example: self.differences[example],
                trigger: found.trigger,
                differences: found
                    .explained
                    .iter()
                    .map(|&it| self.differences[it])
                    .collect(),
                reach: found.reach,
                neighbours: neighbours::nearest_unchanged(self.differences[example], comparisons),
            });
        }
        self.unexplained = unexplained.len();
    }

    /// Those of the moves that differ, and of the moves of the same kinds that do not.
    fn observations(&self, comparisons: &'a [Comparison<'a>]) -> Observations {
        let mut observations = Observations::default();
        let mut kinds = BTreeSet::new();
        for difference in &self.differences {
            observations.add_differing(difference);
            kinds.insert(difference.kind_of_move());
        }
        for comparison in comparisons {
            for position in comparison.agreeing_moves_like(&kinds) {
                observations.add_agreeing(comparison.plays.new, position);
            }
        }
        observations
    }
}

impl<'a> Cause<'a> {
    fn unexplained(example: &'a Difference<'a>) -> Self {
        Self {
            example,
            trigger: Trigger::default(),
            differences: vec![example],
            reach: Reach::default(),
            neighbours: Vec::new(),
        }
    }
}
