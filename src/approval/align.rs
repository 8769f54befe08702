//! Lines up two lists, so that an insertion is one insertion and not a change to all that follows.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
    time::{Duration, Instant},
};

use foldhash::fast::FixedState;
use similar::{Algorithm, DiffTag};

/// How many differing items of each side are weighed against each other at once. It keeps the time linear.
const WINDOW: usize = 48;
/// After this, a vast list is lined up more roughly.
const PATIENCE: Duration = Duration::from_secs(1);

/// The position of an item in the old list and in the new. It lacks one if it was added or removed.
pub type Pair = [Option<usize>; 2];

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Items with equal keys are paired first. Those between them are paired by the likeness of their texts.
pub fn align<T>(
    old: &[T],
    new: &[T],
    key: impl Fn(&T) -> u64,
    text: impl Fn(&T) -> String,
) -> Vec<Pair> {
    let [old_keys, new_keys] = [old, new].map(|items| items.iter().map(&key).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + PATIENCE);
    let mut pairs = Vec::with_capacity(new.len());
    for operation in
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline)
    {
        match operation.as_tag_tuple() {
            (DiffTag::Replace, was, now) if was.len() + now.len() > 2 => {
                let sides = [&old[was.clone()], &new[now.clone()]];
                let [was_words, now_words] = sides.map(|items| {
                    items
                        .iter()
                        .map(|item| words(&text(item)))
                        .collect::<Vec<_>>()
                });
                let likeness = |a: usize, b: usize| {
                    likeness(&was_words[a - was.start], &now_words[b - now.start])
                };
                by_likeness(&mut pairs, was.clone(), now.clone(), likeness);
            }
            (_, mut was, mut now) => {
                pairs.extend((0..was.len().max(now.len())).map(|_| [was.next(), now.next()]))
            }
        }
    }
    pairs
}

/// For lists of plain texts.
pub fn texts<T: AsRef<str>>(old: &[T], new: &[T]) -> Vec<Pair> {
    align(
        old,
        new,
        |text| hash(text.as_ref()),
        |text| text.as_ref().into(),
    )
}

fn by_likeness(
    pairs: &mut Vec<Pair>,
    mut old: Range<usize>,
    mut new: Range<usize>,
    likeness: impl Fn(usize, usize) -> f32,
) {
    while !old.is_empty() && !new.is_empty() {
        let (rows, columns) = (old.len().min(WINDOW), new.len().min(WINDOW));
        // Items that have nothing in common are still paired, where that keeps no better pair apart.
        let gain = |row: usize, column: usize| {
            0.01 + likeness(old.start + row, new.start + column).powi(2)
        };
        let mut best = vec![vec![0.0_f32; columns + 1]; rows + 1];
        for (row, column) in (0..rows)
            .rev()
            .flat_map(|row| (0..columns).rev().map(move |column| (row, column)))
        {
            best[row][column] = (best[row + 1][column + 1] + gain(row, column))
                .max(best[row + 1][column])
                .max(best[row][column + 1]);
        }
        // The far half of a window is weighed again, with what follows it.
        let reach = if old.len().max(new.len()) > WINDOW {
            WINDOW / 2
        } else {
            WINDOW
        };
        let (mut row, mut column) = (0, 0);
        while row < rows.min(reach) && column < columns.min(reach) {
            let (was, now) = (Some(old.start + row), Some(new.start + column));
            if best[row][column] == best[row + 1][column + 1] + gain(row, column) {
                pairs.push([was, now]);
                row += 1;
                column += 1;
            } else if best[row][column] == best[row + 1][column] {
                pairs.push([was, None]);
                row += 1;
            } else {
                pairs.push([None, now]);
                column += 1;
            }
        }
        (old.start, new.start) = (old.start + row, new.start + column);
    }
    pairs.extend(
        old.map(|was| [Some(was), None])
            .chain(new.map(|now| [None, Some(now)])),
    );
}

/// Joins each added item to a removed one that it matches, and gives the new positions of those that so moved.
pub fn join_moves(pairs: &mut Vec<Pair>, matches: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut removed: Vec<usize> = pairs
        .iter()
        .filter(|pair| pair[1].is_none())
        .filter_map(|pair| pair[0])
        .take(WINDOW)
        .collect();
    let (mut joined, mut moved) = (Vec::new(), Vec::new());
    for pair in pairs
        .iter_mut()
        .filter(|pair| pair[0].is_none())
        .take(WINDOW)
    {
        if let Some(found) = removed
            .iter()
            .position(|was| pair[1].is_some_and(|now| matches(*was, now)))
        {
            pair[0] = Some(removed.remove(found));
            joined.push([pair[0], None]);
            moved.extend(pair[1]);
        }
    }
    pairs.retain(|pair| !joined.contains(pair));
    moved
}

/// Whether it is a letter of a script that has no spaces between its words, as Chinese, Japanese and Thai have none.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// The set of a text's words, as sorted hashes.
pub fn words(text: &str) -> Vec<u64> {
    let spaced = text
        .split(|c: char| !c.is_alphanumeric() || is_unspaced(c))
        .filter(|word| !word.is_empty());
    let mut words: Vec<u64> = spaced
        .map(hash)
        .chain(text.chars().filter(|c| is_unspaced(*c)).map(hash))
        .collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// From 0 for no word in common, to 1 for all.
pub fn likeness(old: &[u64], new: &[u64]) -> f32 {
    let shared = old
        .iter()
        .filter(|word| new.binary_search(word).is_ok())
        .count();
    2.0 * shared as f32 / (old.len() + new.len()).max(1) as f32
}

#[cfg(test)]
#[test]
fn an_insertion_is_found_even_where_every_other_line_changed() {
    let lines = |price: u32| {
        (0..200)
            .map(|item| format!("item i{item} costs {price}"))
            .collect::<Vec<_>>()
    };
    let mut new = lines(11);
    new.insert(70, "a gift".into());
    let shifted = |was: usize| [Some(was), Some(was + usize::from(was >= 70))];
    let mut expected: Vec<Pair> = (0..200).map(shifted).collect();
    expected.insert(70, [None, Some(70)]);
    assert_eq!(texts(&lines(10), &new), expected);
}
