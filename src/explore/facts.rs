//! Questions about a list of facts. Each list is in the order of its topics.

use crate::model::Fact;

/// The sentence of the fact about this topic.
pub fn about<'a>(facts: &'a [Fact], topic: &str) -> Option<&'a str> {
    let position = facts
        .binary_search_by(|fact| (*fact.topic).cmp(topic))
        .ok()?;
    Some(&facts[position].sentence)
}

/// The facts that a move brought about.
pub fn changed<'a>(before: &[Fact], after: &'a [Fact]) -> impl Iterator<Item = &'a Fact> {
    after
        .iter()
        .filter(|fact| about(before, &fact.topic) != Some(&fact.sentence))
}
