//! Removes the scenarios that a runner takes for no part of the suite, such as helpers that only others call.

use crate::spec::ast::{Block, Document, Head};

/// Removes whatever has one of `tags`, with or without a value. Gives whether there was any.
pub fn remove(document: &mut Document, tags: &[&str]) -> bool {
    let size_before = size(document);
    let feature = document.groups.first();
    let is_all = feature.is_some_and(|feature| has_any(&feature.head, tags));
    for group in &mut document.groups {
        if is_all || has_any(&group.head, tags) {
            group.scenarios.clear();
        }
        group.scenarios.retain_mut(|block| keep_part(block, tags));
    }
    size(document) < size_before
}

/// Gives whether anything is left of the block.
fn keep_part(block: &mut Block, tags: &[&str]) -> bool {
    let had_examples = !block.examples.is_empty();
    block.examples.retain(|it| !has_any(&it.head, tags));
    let has_lost_all_examples = had_examples && block.examples.is_empty();
    !has_any(&block.head, tags) && !has_lost_all_examples
}

fn has_any(head: &Head, tags: &[&str]) -> bool {
    head.tags.iter().any(|tag| {
        let name = tag.name.split('=').next().unwrap_or_default();
        tags.contains(&name)
    })
}

/// Counts the blocks and their Examples.
fn size(document: &Document) -> usize {
    document.blocks().map(|it| 1 + it.examples.len()).sum()
}
