//! Gathers the differences that come from one change of rule.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Difference;
use crate::model::exploration::sentences::{only_differing_number, shape};

pub struct Group<T> {
    /// In the order in which they were given.
    pub members: Vec<T>,
    pub traits: BTreeSet<String>,
}

/// The same kind of move differing on the same kind of fact is one change. So is the very same
/// difference after any move, and a number that is off by the same amount.
pub fn traits(difference: &Difference) -> BTreeSet<String> {
    let action = difference.kind_of_move();
    let mut traits = BTreeSet::new();
    for fact in &difference.facts {
        traits.insert(format!("{action}: {}", shape(&fact.topic)));
        traits.insert(format!("{:?}", fact.after));
        if let (Some(old), Some(new)) = (&fact.after.old, &fact.after.new)
            && let Some((old, new)) = only_differing_number(old, new)
        {
            let amount = new.value - old.value;
            // Two different changes are often both off by one, but seldom by the same other amount.
            let topic = if amount.abs() == 1.0 {
                shape(&fact.topic)
            } else {
                String::new()
            };
            traits.insert(format!("{topic}: {amount:.3}"));
        }
        traits.extend(fact.after.new.as_deref().and_then(quoted_in).map(shape));
    }

    let failures = difference
        .played
        .map(|side| side.failure.as_deref().map(shape));
    if failures.old.is_some() || failures.new.is_some() {
        traits.insert(format!("{action}: fails"));
        traits.insert(format!("{failures:?}"));
        traits.extend(failures.new);
    }
    if difference.pictures_differ {
        traits.insert(format!("{action}: pictures"));
    }
    if difference.pictures_differ && difference.facts.is_empty() {
        let statements = difference.own_statements();
        let first_shapes = statements.map(|own| own.first().map(|statement| shape(statement)));
        traits.insert(format!("{first_shapes:?}"));
    }
    traits
}

/// A refusal may be a step's failure in one play, and a quoted message in the next.
fn quoted_in(sentence: &str) -> Option<&str> {
    sentence
        .split('"')
        .nth(1)
        .filter(|quoted| quoted.contains(' '))
}

/// Gathers items into groups, in which each shares a trait with some other.
pub fn connected<T>(items: Vec<(T, BTreeSet<String>)>) -> Vec<Group<T>> {
    // Each item points to an earlier one of its group. The first of a group points to itself.
    let mut links: Vec<usize> = (0..items.len()).collect();
    let mut first_with = HashMap::<&str, usize>::default();
    for (number, (_, traits)) in items.iter().enumerate() {
        for shared in traits {
            let earlier = *first_with.entry(shared).or_insert(number);
            let theirs = first_of_group(&links, earlier);
            let ours = first_of_group(&links, number);
            links[theirs.max(ours)] = theirs.min(ours);
        }
    }

    let mut groups: Vec<Group<T>> = Vec::new();
    let mut group_numbers = HashMap::default();
    for (number, (item, traits)) in items.into_iter().enumerate() {
        let first = first_of_group(&links, number);
        if first == number {
            group_numbers.insert(first, groups.len());
            groups.push(Group {
                members: Vec::new(),
                traits: BTreeSet::new(),
            });
        }
        let group = &mut groups[group_numbers[&first]];
        group.members.push(item);
        group.traits.extend(traits);
    }
    groups
}

fn first_of_group(links: &[usize], mut number: usize) -> usize {
    while links[number] != number {
        number = links[number];
    }
    number
}
