//! Keeps the summary's changes from repeating a message that its list of failures tells once.

use foldhash::HashSet;

use super::causes::ByCause;
use crate::approval::{Change, Finding, Group, Kind, Review};

/// Fewer scenarios than this each keep their own sentence, with its step and its values.
const LEAST_GATHERED: usize = 6;

/// The review with one group for each message that many scenarios now fail with, if there is any.
pub fn gathered(review: &Review) -> Option<Review> {
    let changes: Vec<&Change> = review.changes().collect();
    let mut positions: Vec<usize> = (0..changes.len()).collect();
    positions.retain(|&position| only_fails(changes[position]));
    let mut causes = ByCause::of(&positions, |position| first_message(changes[position])).causes;
    causes.retain(|cause| cause.cases.len() >= LEAST_GATHERED);
    if causes.is_empty() {
        return None;
    }

    let cases = causes.iter().flat_map(|cause| &cause.cases);
    let mut groups = groups_without(review, &cases.map(|case| case.failure).collect());
    for cause in &causes {
        let count = cause.cases.len();
        let words = format!("{count} scenarios now fail with one message. See “Failures” below.");
        let mut alike = Vec::new();
        for case in &cause.cases {
            alike.push(Change {
                findings: vec![Finding::behaviour(&words)],
                consequences: 0,
                ..changes[case.failure].clone()
            });
        }
        groups.push(Group { changes: alike });
    }
    groups.sort_by_key(Group::kind);
    Some(Review { groups })
}

/// A change that has anything else to tell is told in full.
fn only_fails(change: &Change) -> bool {
    let is_all_failures = change.findings.iter().all(|it| it.failure.is_some());
    is_all_failures && change.kind == Kind::Behaviour && !change.is_explored
}

fn first_message(change: &Change) -> &str {
    change.findings[0].failure.as_deref().unwrap_or_default()
}

/// `taken` has positions among all the review's changes.
fn groups_without(review: &Review, taken: &HashSet<usize>) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut position = 0;
    for group in &review.groups {
        let mut changes = Vec::new();
        for change in &group.changes {
            if !taken.contains(&position) {
                changes.push(change.clone());
            }
            position += 1;
        }
        if !changes.is_empty() {
            groups.push(Group { changes });
        }
    }
    groups
}
