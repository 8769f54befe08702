//! Cuts two lists where they part and where they meet again.
//!
//! The work is bounded, and the time is not, so a slow machine finds the same spans as a fast one.

use std::{hash::Hash, ops::Range};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag};

use crate::model::OldAndNew;

/// Longer lists are compared this many items at a time, which keeps the work linear.
const WINDOW: usize = 4000;

/// A range of each list. Spans in which the lists differ alternate with those in which they agree.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub differs: bool,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn between<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Span> {
    // The diff takes seconds to compile for each type of item, so it is given only numbers.
    let mut numbers = HashMap::default();
    let old = numbered(old, &mut numbers);
    let new = numbered(new, &mut numbers);
    between_numbers(&old, &new)
}

/// Equal items get the same number.
fn numbered<'a, T: Hash + Eq>(items: &'a [T], numbers: &mut HashMap<&'a T, usize>) -> Vec<usize> {
    let mut list = Vec::with_capacity(items.len());
    for item in items {
        let next = numbers.len();
        list.push(*numbers.entry(item).or_insert(next));
    }
    list
}

fn between_numbers(old: &[usize], new: &[usize]) -> Vec<Span> {
    if old.len().max(new.len()) <= WINDOW {
        return in_one_window(old, new);
    }
    let lengths = OldAndNew { old, new }.map(<[usize]>::len);
    around_matches(&matches_in_long_lists(old, new), lengths)
}

fn in_one_window(old: &[usize], new: &[usize]) -> Vec<Span> {
    let mut spans = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        spans.push(Span {
            differs: operation.tag() != DiffTag::Equal,
            old: operation.old_range(),
            new: operation.new_range(),
        });
    }
    spans
}

/// The positions of the items that the lists share, in rising order.
fn matches_in_long_lists(old: &[usize], new: &[usize]) -> Vec<OldAndNew<usize>> {
    // Items that one list lacks are set aside, so no insertion of them can overflow a window.
    let old_positions = positions_of_shared_items(old, new);
    let new_positions = positions_of_shared_items(new, old);
    let old_items: Vec<usize> = old_positions.iter().map(|&index| old[index]).collect();
    let new_items: Vec<usize> = new_positions.iter().map(|&index| new[index]).collect();

    let mut matches = Vec::new();
    for found in matches_by_window(&old_items, &new_items) {
        matches.push(OldAndNew {
            old: old_positions[found.old],
            new: new_positions[found.new],
        });
    }
    matches
}

fn positions_of_shared_items(items: &[usize], others: &[usize]) -> Vec<usize> {
    let others: HashSet<&usize> = others.iter().collect();
    (0..items.len())
        .filter(|&index| others.contains(&items[index]))
        .collect()
}

fn matches_by_window(old: &[usize], new: &[usize]) -> Vec<OldAndNew<usize>> {
    let mut matches = Vec::new();
    let mut start = OldAndNew::<usize>::default();
    while start.old < old.len() && start.new < new.len() {
        let old_window = &old[start.old..old.len().min(start.old + WINDOW)];
        let new_window = &new[start.new..new.len().min(start.new + WINDOW)];

        let mut settled = OldAndNew::default();
        for span in in_one_window(old_window, new_window) {
            settled.old = span.old.end;
            settled.new = span.new.end;
            if !span.differs {
                matches.extend(span.old.zip(span.new).map(|(old, new)| OldAndNew {
                    old: start.old + old,
                    new: start.new + new,
                }));
                // The far half of a window is compared again, with what follows it.
                if settled.old.max(settled.new) >= WINDOW / 2 {
                    break;
                }
            }
        }
        start.old += settled.old;
        start.new += settled.new;
    }
    matches
}

fn around_matches(matches: &[OldAndNew<usize>], lengths: OldAndNew<usize>) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut reached = OldAndNew::default();
    for run in matches.chunk_by(|one, next| one.map(|index| index + 1) == *next) {
        let start = run[0];
        if reached != start {
            spans.push(Span::differing(reached, start));
        }
        reached = start.map(|index| index + run.len());
        spans.push(Span {
            differs: false,
            old: start.old..reached.old,
            new: start.new..reached.new,
        });
    }
    if reached != lengths {
        spans.push(Span::differing(reached, lengths));
    }
    spans
}

impl Span {
    fn differing(start: OldAndNew<usize>, end: OldAndNew<usize>) -> Self {
        Self {
            differs: true,
            old: start.old..end.old,
            new: start.new..end.new,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many items of each list each differing span has.
    fn edits(old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
        let spans = between(old, new);
        assert!(
            spans
                .iter()
                .flat_map(|span| span.old.clone())
                .eq(0..old.len())
        );
        assert!(
            spans
                .iter()
                .flat_map(|span| span.new.clone())
                .eq(0..new.len())
        );
        let mut edits = Vec::new();
        for span in spans {
            if span.differs {
                edits.push((span.old.len(), span.new.len()));
            } else {
                assert_eq!(old[span.old], new[span.new]);
            }
        }
        edits
    }

    #[test]
    fn an_insertion_longer_than_a_window_is_one_insertion() {
        let old: Vec<usize> = (0..3 * WINDOW).collect();
        let mut new = old.clone();
        new.swap_remove(3 * WINDOW - 2);
        new.splice(10..10, 5 * WINDOW..7 * WINDOW);
        assert_eq!(edits(&old, &new), [(0, 2 * WINDOW), (1, 0)]);
    }

    #[test]
    fn the_edge_of_a_window_is_no_edit() {
        let old: Vec<usize> = (0..5 * WINDOW).map(|index| index % 7).collect();
        let mut new = old.clone();
        new.remove(4 * WINDOW - 100);
        new.insert(20, 3);
        assert_eq!(edits(&old, &new), [(0, 1), (1, 0)]);
    }
}
