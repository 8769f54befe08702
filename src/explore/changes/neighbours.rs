//! Finds the moves that are most like a changed one, and have not changed. They show where it ends.

use std::collections::BTreeSet;

use super::{Comparison, Difference};
use crate::model::exploration::{Facts, Plays, Position};

/// With more differences than this, a reader cannot tell which one matters.
const MOST_DIFFERENCES: usize = 3;
const MOST_NEIGHBOURS: usize = 4;

/// An unchanged move, by what sets it apart from the changed one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    /// Its facts that are different, each after its topic.
    pub facts: Vec<(String, String)>,
    /// `None` if it is the very same move.
    pub action: Option<String>,
}

/// No two differ from the example in the same things. The nearest comes first.
pub fn nearest_unchanged(example: &Difference, comparisons: &[Comparison]) -> Vec<Neighbour> {
    let kinds = BTreeSet::from([example.kind_of_move()]);
    let facts = example.plays.facts_before(example.position);
    let mut candidates = Vec::new();
    for comparison in comparisons.iter().filter(|it| it.is_source_of(example)) {
        for position in comparison.agreeing_moves_like(&kinds) {
            candidates.extend(Neighbour::at(
                comparison.plays.new,
                position,
                example,
                &facts,
            ));
        }
    }
    candidates.sort_by_key(Neighbour::distance);

    let mut neighbours: Vec<Neighbour> = Vec::new();
    for candidate in candidates {
        if neighbours.len() < MOST_NEIGHBOURS
            && !neighbours.iter().any(|it| it.explains(&candidate))
        {
            neighbours.push(candidate);
        }
    }
    neighbours
}

impl Neighbour {
    fn at(plays: &Plays, position: Position, example: &Difference, theirs: &Facts) -> Option<Self> {
        let text = &plays.played(position).step.text;
        let mut neighbour = Self {
            facts: Vec::new(),
            action: (*text != example.step().text).then(|| text.clone()),
        };
        for (topic, sentence) in plays.facts_before(position) {
            if theirs.get(topic) != Some(&sentence) {
                neighbour.facts.push((topic.into(), sentence.into()));
            }
        }
        (1..=MOST_DIFFERENCES)
            .contains(&neighbour.distance())
            .then_some(neighbour)
    }

    fn distance(&self) -> usize {
        self.facts.len() + usize::from(self.action.is_some())
    }

    /// Whether the other differs in all that this one does, and so has nothing new to tell.
    fn explains(&self, other: &Self) -> bool {
        let mut topics = self.facts.iter().map(|(topic, _)| topic);
        topics.all(|topic| other.facts.iter().any(|(theirs, _)| theirs == topic))
            && (self.action.is_none() || other.action.is_some())
    }
}
