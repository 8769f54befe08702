//! Lines up two lists, so that an insertion is one insertion and not a change to all that follows.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
};

use foldhash::fast::FixedState;

use super::spans::{self, Span};
use crate::model::OldAndNew;

/// How many differing items of each side are weighed against each other at once. This keeps the
/// work linear.
const WINDOW: usize = 48;
/// Items that have nothing in common are still paired, where that keeps no better pair apart.
const GAIN_OF_ANY_PAIR: f32 = 0.01;

/// An item of the old list and the one that continues it, or an item that only one list has.
/// Unless it says otherwise, it holds their positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pair<T = usize> {
    Both { old: T, new: T },
    Removed(T),
    Added(T),
}

impl<T: Copy> Pair<T> {
    pub fn sides(self) -> OldAndNew<Option<T>> {
        let (old, new) = match self {
            Self::Both { old, new } => (Some(old), Some(new)),
            Self::Removed(old) => (Some(old), None),
            Self::Added(new) => (None, Some(new)),
        };
        OldAndNew { old, new }
    }

    /// The new item, or the old one if it was removed.
    pub fn latest(self) -> T {
        match self {
            Self::Both { new: item, .. } | Self::Removed(item) | Self::Added(item) => item,
        }
    }

    pub fn has_both(self) -> bool {
        matches!(self, Self::Both { .. })
    }
}

impl Pair {
    /// The same pair in lists that have this many more items before it.
    pub fn moved_by(self, offset: OldAndNew<usize>) -> Self {
        match self {
            Self::Both { old, new } => Self::Both {
                old: old + offset.old,
                new: new + offset.new,
            },
            Self::Removed(old) => Self::Removed(old + offset.old),
            Self::Added(new) => Self::Added(new + offset.new),
        }
    }

    /// The items at these positions.
    pub fn items<'a, T>(self, old_items: &'a [T], new_items: &'a [T]) -> Pair<&'a T> {
        match self {
            Self::Both { old, new } => Pair::Both {
                old: &old_items[old],
                new: &new_items[new],
            },
            Self::Removed(old) => Pair::Removed(&old_items[old]),
            Self::Added(new) => Pair::Added(&new_items[new]),
        }
    }
}

/// The same value has the same hash in every run, which keeps the review's order the same.
pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Pairs the items with equal keys first, and those between them by the likeness of their texts.
pub fn align<T>(
    old: &[T],
    new: &[T],
    key: impl Fn(&T) -> u64,
    text: impl Fn(&T) -> String,
) -> Vec<Pair> {
    let keys = OldAndNew { old, new }.map(|items| items.iter().map(&key).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for span in spans::between(&keys.old, &keys.new) {
        if !has_a_choice(&span) {
            pair_in_order(&mut pairs, span.old, span.new);
            continue;
        }
        let items = OldAndNew {
            old: &old[span.old.clone()],
            new: &new[span.new.clone()],
        };
        let words = items.map(|items| items.iter().map(|item| Words::of(&text(item))).collect());
        pair_by_likeness(&mut pairs, span, &words);
    }
    pairs
}

/// Lines up two lists of plain texts.
pub fn texts<T: AsRef<str>>(old: &[T], new: &[T]) -> Vec<Pair> {
    align(
        old,
        new,
        |text| hash(text.as_ref()),
        |text| text.as_ref().into(),
    )
}

/// Whether there is more than one way to pair the span's items.
fn has_a_choice(span: &Span) -> bool {
    span.differs
        && !span.old.is_empty()
        && !span.new.is_empty()
        && span.old.len() + span.new.len() > 2
}

/// Pairs the first with the first, and so on. What is left over was removed or added.
pub fn pair_in_order(pairs: &mut Vec<Pair>, old: Range<usize>, new: Range<usize>) {
    let shared = old.len().min(new.len());
    for (old, new) in old.clone().zip(new.clone()) {
        pairs.push(Pair::Both { old, new });
    }
    pairs.extend(old.skip(shared).map(Pair::Removed));
    pairs.extend(new.skip(shared).map(Pair::Added));
}

/// `words` has those of each item of the span.
fn pair_by_likeness(pairs: &mut Vec<Pair>, span: Span, words: &OldAndNew<Vec<Words>>) {
    let Span {
        mut old, mut new, ..
    } = span;
    while !old.is_empty() && !new.is_empty() {
        let old_words = &words.old[words.old.len() - old.len()..];
        let new_words = &words.new[words.new.len() - new.len()..];
        let window = Window::weigh(old_words, new_words);

        // The far half of a window is weighed again, with what follows it.
        let is_last = old.len().max(new.len()) <= WINDOW;
        let settled = if is_last { WINDOW } else { WINDOW / 2 };
        let mut row = 0;
        let mut column = 0;
        while row < old.len().min(settled) && column < new.len().min(settled) {
            let best = window.best[row][column];
            if best == window.total_if_paired(row, column) {
                pairs.push(Pair::Both {
                    old: old.start + row,
                    new: new.start + column,
                });
                row += 1;
                column += 1;
            } else if best == window.best[row + 1][column] {
                pairs.push(Pair::Removed(old.start + row));
                row += 1;
            } else {
                pairs.push(Pair::Added(new.start + column));
                column += 1;
            }
        }
        old.start += row;
        new.start += column;
    }
    pair_in_order(pairs, old, new);
}

/// The next few items of each side. A row stands for an old item, and a column for a new one.
struct Window<'a> {
    old: &'a [Words],
    new: &'a [Words],
    /// The greatest total likeness that pairing the items from this row and column on can reach.
    best: Vec<Vec<f32>>,
}

impl<'a> Window<'a> {
    fn weigh(old: &'a [Words], new: &'a [Words]) -> Self {
        let rows = old.len().min(WINDOW);
        let columns = new.len().min(WINDOW);
        let best = vec![vec![0.0; columns + 1]; rows + 1];
        let mut window = Self { old, new, best };
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                let if_paired = window.total_if_paired(row, column);
                let if_removed = window.best[row + 1][column];
                let if_added = window.best[row][column + 1];
                window.best[row][column] = if_paired.max(if_removed).max(if_added);
            }
        }
        window
    }

    fn total_if_paired(&self, row: usize, column: usize) -> f32 {
        let likeness = self.old[row].likeness(&self.new[column]);
        self.best[row + 1][column + 1] + (GAIN_OF_ANY_PAIR + likeness * likeness)
    }
}

/// Joins each added item to a removed one that it matches. Returns the new positions of those
/// that so moved. Only the first few of each are tried.
pub fn join_moves(pairs: &mut Vec<Pair>, matches: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut removed = Vec::new();
    for pair in pairs.iter() {
        if let Pair::Removed(old) = *pair {
            removed.push(old);
        }
    }
    removed.truncate(WINDOW);

    let mut joined = Vec::new();
    let mut moved = Vec::new();
    let added = pairs
        .iter_mut()
        .filter(|pair| matches!(pair, Pair::Added(_)));
    for pair in added.take(WINDOW) {
        let new = pair.latest();
        if let Some(found) = removed.iter().position(|&old| matches(old, new)) {
            let old = removed.remove(found);
            *pair = Pair::Both { old, new };
            joined.push(Pair::Removed(old));
            moved.push(new);
        }
    }
    pairs.retain(|pair| !joined.contains(pair));
    moved
}

/// Whether it is a letter of a script with no spaces between its words: Thai, Japanese or Chinese.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// The set of a text's words, as sorted hashes. Each letter of an unspaced script is a word.
pub struct Words(pub Vec<u64>);

impl Words {
    pub fn of(text: &str) -> Self {
        let spaced = text
            .split(|character: char| !character.is_alphanumeric() || is_unspaced(character))
            .filter(|word| !word.is_empty());
        let unspaced = text.chars().filter(|character| is_unspaced(*character));

        let mut hashes: Vec<u64> = spaced.map(hash).collect();
        hashes.extend(unspaced.map(hash));
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// From 0 for no word in common, to 1 for all.
    pub fn likeness(&self, other: &Self) -> f32 {
        let own = self.0.iter();
        let shared = own.filter(|word| other.0.binary_search(word).is_ok());
        let total = self.0.len() + other.0.len();
        2.0 * shared.count() as f32 / total.max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn price_list(price: u32) -> Vec<String> {
        (0..200)
            .map(|item| format!("item i{item} costs {price}"))
            .collect()
    }

    #[test]
    fn an_insertion_is_found_even_where_every_other_line_changed() {
        let mut new = price_list(11);
        new.insert(70, "a gift".into());

        let mut expected = Vec::new();
        pair_in_order(&mut expected, 0..70, 0..71);
        pair_in_order(&mut expected, 70..200, 71..201);
        assert_eq!(texts(&price_list(10), &new), expected);
    }
}
