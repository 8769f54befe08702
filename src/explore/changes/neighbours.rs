//! Finds the moves that are most like a changed one, and have not changed. They show where it ends.

use std::collections::BTreeSet;

use super::{Comparison, Difference};
use crate::model::{
    Step,
    exploration::{Facts, Plays, Position, sentences::only_differing_number},
};

/// With more differences than this, a reader cannot tell which one matters.
const MOST_DIFFERENCES: usize = 3;
const MOST_NEIGHBOURS: usize = 4;

/// An unchanged move, by what sets it apart from the changed one.
#[derive(Default)]
pub struct Neighbour {
    /// Each reads on from "a play where".
    pub clauses: Vec<String>,
    /// What the clauses are about: topics, or moves of the example's play.
    subjects: BTreeSet<String>,
    /// Among neighbours with one subject, the lowest is the nearest.
    gap: u64,
}

/// No two differ from the example in the same things. The nearest comes first.
pub fn nearest_unchanged(example: &Difference, comparisons: &[Comparison]) -> Vec<Neighbour> {
    let kinds = BTreeSet::from([example.kind_of_move()]);
    let plays = example.plays;
    let its_path = plays.path_to(example.position);
    let its_facts = plays.facts_before(example.position);
    let mut candidates = Vec::new();
    for comparison in comparisons.iter().filter(|it| it.is_source_of(example)) {
        for position in comparison.agreeing_moves_like(&kinds) {
            // Learnt facts leave much of a World unseen, so only the plays can be compared.
            if plays.is_learnt() {
                candidates.extend(by_moves(plays, &its_path, position));
            } else {
                candidates.extend(by_facts(example, &its_facts, position));
            }
        }
    }
    candidates.sort_by_key(|candidate| (candidate.clauses.len(), candidate.gap));

    let mut neighbours: Vec<Neighbour> = Vec::new();
    for candidate in candidates {
        let is_new = neighbours
            .iter()
            .all(|known| !known.subjects.is_subset(&candidate.subjects));
        if is_new && neighbours.len() < MOST_NEIGHBOURS {
            neighbours.push(candidate);
        }
    }
    neighbours
}

/// `None` unless a few facts, or the move, are all that differs. `theirs` held before the example.
fn by_facts(example: &Difference, theirs: &Facts, position: Position) -> Option<Neighbour> {
    let plays = example.plays;
    let mut neighbour = Neighbour::default();
    for (topic, sentence) in plays.facts_before(position) {
        let their_sentence = theirs.get(topic).copied().unwrap_or_default();
        if their_sentence != sentence {
            neighbour.add(
                topic,
                sentence.into(),
                gap_between(their_sentence, sentence),
            );
        }
    }
    let text = &plays.played(position).step.text;
    if *text != example.step().text {
        let gap = gap_between(&example.step().text, text);
        neighbour.add("", format!("the move is “{text}”"), gap);
    }
    let is_near = (1..=MOST_DIFFERENCES).contains(&neighbour.clauses.len());
    is_near.then_some(neighbour)
}

/// `None` unless the play is `theirs` with one move left out, or with other values in one.
fn by_moves(plays: &Plays, theirs: &[Step], position: Position) -> Option<Neighbour> {
    let ours = plays.path_to(position);
    let shared = theirs.iter().zip(&ours).take_while(|(a, b)| a == b).count();
    let (replaced, their_rest) = theirs[shared..].split_first()?;

    let subject = shared.to_string();
    let mut neighbour = Neighbour::default();
    if ours[shared..] == *their_rest && !their_rest.is_empty() {
        neighbour.add(
            &subject,
            format!("“{}” is left out", replaced.text),
            u64::MAX,
        );
        return Some(neighbour);
    }
    let (other, our_rest) = ours[shared..].split_first()?;
    if our_rest != their_rest || !differ_only_in_values(plays, replaced, other) {
        return None;
    }
    let clause = format!("“{}” stands for “{}”", other.text, replaced.text);
    neighbour.add(&subject, clause, gap_between(&replaced.text, &other.text));
    Some(neighbour)
}

fn differ_only_in_values(plays: &Plays, one: &Step, other: &Step) -> bool {
    one.text != other.text && plays.kind_of(&one.text) == plays.kind_of(&other.text)
}

/// How far apart their numbers are, in thousandths. Any other difference counts as a large one.
fn gap_between(one: &str, other: &str) -> u64 {
    match only_differing_number(one, other) {
        Some((one, other)) => ((one.value - other.value).abs() * 1000.0) as u64,
        None => u64::from(u32::MAX),
    }
}

impl Neighbour {
    fn add(&mut self, subject: &str, clause: String, gap: u64) {
        self.subjects.insert(subject.into());
        self.clauses.push(clause);
        self.gap = self.gap.saturating_add(gap);
    }
}
