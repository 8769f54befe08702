//! Finds where a long play goes out of step, after which its turns no longer answer to each other.

use std::ops::Range;

use foldhash::HashSet;

use super::pictures::{Picture, paired};
use crate::{
    approval::align::Pair,
    model::{Frame, OldAndNew},
};

/// Fewer stray pictures than this can still be read one by one.
const LEAST_STRAYS: usize = 8;
/// A play is out of step where at least one pair of pictures in this many is a stray.
const STRAYS_ARE_ONE_IN: usize = 3;
/// A lone stray is no parting, so this many must stand within this many pairs from where it starts.
const STRAYS_AT_THE_START: usize = 3;
const PAIRS_AT_THE_START: usize = 6;

/// The turn in which two plays part, and the pictures after it that are out of step.
pub struct Parting {
    /// The positions of the turn's pairs, among the pairs that are kept.
    pub turn: Range<usize>,
    /// The positions of each side's pictures that are not paired, and not compared.
    pub out_of_step: OldAndNew<Range<usize>>,
}

/// Takes the pairs that are out of step out of `pairs`, if there are any.
pub fn cut_out(pairs: &mut Vec<Pair>, pictures: OldAndNew<&[Picture]>) -> Option<Parting> {
    let strays = stretch_of_strays(pairs, pictures)?;
    let turn_start = pictures_before(&pairs[..strays.start]);
    let end = pictures_before(&pairs[..strays.end]);

    let first_stray = pairs[strays.start].items(pictures.old, pictures.new);
    let heading = &first_stray.latest().frame.group;
    let turn = OldAndNew {
        old: first_turn(&pictures.old[turn_start.old..end.old], heading),
        new: first_turn(&pictures.new[turn_start.new..end.new], heading),
    };
    let out_of_step = OldAndNew {
        old: turn_start.old + turn.old.len()..end.old,
        new: turn_start.new + turn.new.len()..end.new,
    };
    if out_of_step.old.is_empty() || out_of_step.new.is_empty() {
        return None;
    }

    // The turn is lined up anew, so that none of its pictures is paired with a later turn's.
    let mut turn_pairs = Vec::new();
    for pair in paired(turn.old, turn.new) {
        turn_pairs.push(pair.moved_by(turn_start));
    }
    let turn = strays.start..strays.start + turn_pairs.len();
    pairs.splice(strays, turn_pairs);
    Some(Parting { turn, out_of_step })
}

/// How many pictures of each side these pairs hold.
fn pictures_before(pairs: &[Pair]) -> OldAndNew<usize> {
    let mut counts = OldAndNew::default();
    for pair in pairs {
        counts.old += usize::from(pair.sides().old.is_some());
        counts.new += usize::from(pair.sides().new.is_some());
    }
    counts
}

/// The first pictures, for as long as they stand under `heading`. With none, a turn is one picture.
fn first_turn<'p, 'a>(pictures: &'p [Picture<'a>], heading: &str) -> &'p [Picture<'a>] {
    if heading.is_empty() {
        return &pictures[..pictures.len().min(1)];
    }
    let turn = pictures
        .iter()
        .take_while(|picture| picture.frame.group == heading);
    &pictures[..turn.count()]
}

/// The positions of the pairs from the first stray of a dense run of them, to the last stray.
fn stretch_of_strays(pairs: &[Pair], pictures: OldAndNew<&[Picture]>) -> Option<Range<usize>> {
    if pairs.len() < LEAST_STRAYS {
        return None;
    }
    let old_headings: HashSet<&str> = pictures
        .old
        .iter()
        .map(|picture| picture.frame.group.as_str())
        .collect();

    // The pairs are read backwards, so the last stretch that is found starts earliest.
    let mut stretch = None;
    let mut positions = Vec::new();
    let mut strays = Strays::default();
    for (index, pair) in pairs.iter().enumerate().rev() {
        if !strays.add(pair.items(pictures.old, pictures.new), &old_headings) {
            continue;
        }
        positions.push(index);
        let candidate = index..positions[0] + 1;
        let is_dense = strays.count() * STRAYS_ARE_ONE_IN >= candidate.len();
        let nearest = positions.iter().rev();
        let near = nearest.take_while(|&&position| position < index + PAIRS_AT_THE_START);
        if strays.count() >= LEAST_STRAYS && is_dense && near.count() >= STRAYS_AT_THE_START {
            stretch = Some(candidate);
        }
    }
    stretch
}

/// Counts the pictures of a play that have no true counterpart on the other side.
#[derive(Default)]
struct Strays {
    added: usize,
    removed: usize,
    mismatched: usize,
}

impl Strays {
    /// Returns whether the pair is a stray.
    fn add(&mut self, pair: Pair<&Picture>, old_headings: &HashSet<&str>) -> bool {
        let frame = pair.latest().frame;
        let is_of_a_play = !frame.group.is_empty() || frame.as_board().is_some();
        match pair {
            _ if !is_of_a_play => return false,
            Pair::Added(_) => self.added += 1,
            Pair::Removed(_) => self.removed += 1,
            Pair::Both { old, new } if are_other_turns(old.frame, new.frame, old_headings) => {
                self.mismatched += 1;
            }
            Pair::Both { .. } => return false,
        }
        true
    }

    /// Pictures that only come, or only go, leave the others in step.
    fn count(&self) -> usize {
        self.mismatched + 2 * self.added.min(self.removed)
    }
}

/// A turn that was only renumbered, or whose heading was reworded, is still the same turn.
fn are_other_turns(old: &Frame, new: &Frame, old_headings: &HashSet<&str>) -> bool {
    let shows_the_same = old.caption == new.caption && old.figure == new.figure;
    let has_another_turns_heading = old.group != new.group && old_headings.contains(&*new.group);
    old.dice != new.dice || (has_another_turns_heading && !shows_the_same)
}
