//! Random walks in words: what was played, what was compared, and the start of one walk.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::cases::change_in_words;
use crate::{
    model::{
        Frame,
        exploration::{Plays, Position, sentences::shape},
    },
    text::counted,
};

const MOST_KINDS_OF_MOVE: usize = 10;
const MOST_MOVES_OF_THE_SAMPLE: usize = 5;

pub fn frames(plays: &Plays, ends: &[Position]) -> Vec<Frame> {
    let move_count = ends.iter().map(|&end| plays.depth(end)).sum();
    let extent = format!(
        "Walked: {}, in {}.",
        counted(move_count, "move"),
        counted(ends.len(), "random walk")
    );
    let mut frames = vec![
        Frame::new(extent),
        compared(plays),
        kinds_of_move(plays, ends),
    ];
    frames.extend(sample(plays, ends));
    frames
}

fn compared(plays: &Plays) -> Frame {
    let topics = Vec::from_iter(plays.topics());
    if topics.is_empty() {
        return Frame::new("After each move, the words of its pictures were compared.");
    }
    Frame::new(format!(
        "After each move, the words of its pictures were compared, and these facts: {}.",
        topics.join(", ")
    ))
}

/// Moves that differ only in their names and numbers.
struct KindOfMove<'a> {
    count: usize,
    example: &'a str,
}

fn kinds_of_move(plays: &Plays, ends: &[Position]) -> Frame {
    let mut counts = HashMap::<&str, usize>::default();
    for &end in ends {
        for position in plays.way_to(end) {
            *counts.entry(&plays.played(position).step.text).or_default() += 1;
        }
    }

    let mut kinds = BTreeMap::<String, KindOfMove>::new();
    for (text, count) in counts {
        let kind = kinds.entry(shape(text)).or_insert(KindOfMove {
            count: 0,
            example: text,
        });
        kind.count += count;
        kind.example = kind.example.min(text);
    }
    let mut kinds: Vec<KindOfMove> = kinds.into_values().collect();
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.count));

    let mut rows = vec![["a move such as".to_owned(), "times".to_owned()]];
    for kind in kinds.iter().take(MOST_KINDS_OF_MOVE) {
        rows.push([kind.example.into(), kind.count.to_string()]);
    }
    if let Some(rare) = kinds
        .get(MOST_KINDS_OF_MOVE..)
        .filter(|rare| !rare.is_empty())
    {
        let count: usize = rare.iter().map(|kind| kind.count).sum();
        rows.push([counted(rare.len(), "rarer kind"), count.to_string()]);
    }
    Frame::new("What was played.").table(rows)
}

/// The first walk that is long enough to be worth reading, or else the longest.
pub(super) fn sample(plays: &Plays, ends: &[Position]) -> Option<Frame> {
    let shown_length = |&end: &Position| plays.depth(end).min(MOST_MOVES_OF_THE_SAMPLE);
    let end = ends.iter().copied().rev().max_by_key(shown_length)?;

    let mut rows = vec![["move".to_owned(), "what changed".to_owned()]];
    let mut facts = plays.facts_at(Position::START);
    for position in plays.way_to(end).into_iter().take(MOST_MOVES_OF_THE_SAMPLE) {
        let played = plays.played(position);
        let mut lines = Vec::new();
        for change in &played.changes {
            let before = facts.get(change.topic.as_str()).copied();
            lines.push(change_in_words(change.sentence.as_deref(), before));
        }
        if let Some(failure) = &played.failure {
            lines.push(format!("it fails: {failure}"));
        }
        if lines.is_empty() {
            lines.push("nothing".into());
        }
        rows.push([played.step.sentence(), lines.join("\n")]);
        played.apply_to(&mut facts);
    }
    Some(Frame::new("How one walk began.").table(rows))
}
