//! Compares texts, by line and word.

use super::json;
use crate::approval::{
    Finding,
    align::{self, Pair},
    contrast::contrasted,
    number::Number,
    quote::quoted,
    shift::Shift,
};

/// How many lines or rows are quoted of those that came or went together.
const MOST_QUOTED: usize = 3;

/// Compares by path if both texts are JSON and a value differs, and otherwise by line.
pub fn findings(old: &str, new: &str) -> Vec<Finding> {
    if old.trim_start().starts_with(['{', '['])
        && let Some(by_path) = json::findings(old, new)
        && !by_path.is_empty()
    {
        return by_path;
    }
    by_line(old, new)
}

fn by_line(old: &str, new: &str) -> Vec<Finding> {
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let mut findings = Vec::new();
    for run in runs(&align::texts(&old_lines, &new_lines)) {
        match run[0] {
            Pair::Both { old, new } if old_lines[old] == new_lines[new] => {}
            Pair::Both { old, new } => {
                let opening = format!("line {} reads", new + 1);
                findings.extend(contrasted(&opening, old_lines[old], new_lines[new]));
            }
            Pair::Removed(first) => {
                let lines = &old_lines[first..first + run.len()];
                findings.push(came_or_went("line", "gone", first + 1, lines));
            }
            Pair::Added(first) => {
                let lines = &new_lines[first..first + run.len()];
                findings.push(came_or_went("line", "new", first + 1, lines));
            }
        }
    }
    findings
}

/// Gives each pair by itself, but neighbours that were all added, or all removed, together.
pub fn runs(pairs: &[Pair]) -> impl Iterator<Item = &[Pair]> {
    pairs.chunk_by(|one, next| {
        matches!(
            (one, next),
            (Pair::Added(_), Pair::Added(_)) | (Pair::Removed(_), Pair::Removed(_))
        )
    })
}

/// A finding such as "lines 3 to 4 are gone: “a”, “b”."
pub fn came_or_went(
    noun: &str,
    state: &str,
    first_number: usize,
    items: &[impl AsRef<str>],
) -> Finding {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    let quotes: Vec<String> = items
        .iter()
        .copied()
        .take(MOST_QUOTED)
        .map(quoted)
        .collect();
    let mut list = quotes.join(", ");
    if items.len() > MOST_QUOTED {
        list += &format!(" and {} more", items.len() - MOST_QUOTED);
    }

    let last_number = first_number + items.len() - 1;
    let words = match items.len() {
        1 => format!("{noun} {first_number} is {state}: {list}."),
        _ => format!("{noun}s {first_number} to {last_number} are {state}: {list}."),
    };
    let count = Shift::appearance_of(Number::whole(items.len()));
    let mut shifts = vec![count.named(format!("the number of {noun}s that are {state}"))];
    if let [item] = items[..] {
        shifts.extend(Shift::of_new_numbers_in(item));
    }
    Finding::behaviour(words)
        .about((noun, state), &items)
        .with_words_of(&items.join(" "))
        .with_shifts(shifts)
}
