//! Text, by line and word.

use crate::approval::{
    Finding,
    align::{self, Pair},
    quote::{contrasted, quoted},
};

pub fn findings(old: &str, new: &str) -> Vec<Finding> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let mut findings = Vec::new();
    for run in runs(&align::texts(&old, &new)) {
        match run[0] {
            [Some(was), Some(now)] if old[was] == new[now] => {}
            [Some(was), Some(now)] => {
                findings.extend(contrasted(old[was], new[now], |now_text, was_text| {
                    format!("line {} reads {now_text}; was {was_text}.", now + 1)
                }))
            }
            [Some(first), None] => findings.push(came_or_went(
                "line",
                "gone",
                first + 1,
                &old[first..][..run.len()],
            )),
            [None, Some(first)] => findings.push(came_or_went(
                "line",
                "new",
                first + 1,
                &new[first..][..run.len()],
            )),
            [None, None] => {}
        }
    }
    findings
}

/// Each pair by itself, but neighbours that were all added, or all removed, together.
pub fn runs(pairs: &[Pair]) -> impl Iterator<Item = &[Pair]> {
    pairs.chunk_by(|a, b| (a[0].is_none() && b[0].is_none()) || (a[1].is_none() && b[1].is_none()))
}

/// `number` is that of the first item.
pub fn came_or_went(noun: &str, state: &str, number: usize, items: &[impl AsRef<str>]) -> Finding {
    const MOST_QUOTED: usize = 3;
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    let mut quotes = items
        .iter()
        .take(MOST_QUOTED)
        .map(|item| quoted(item))
        .collect::<Vec<_>>()
        .join(", ");
    if items.len() > MOST_QUOTED {
        quotes += &format!(" and {} more", items.len() - MOST_QUOTED);
    }
    let words = match items.len() {
        1 => format!("{noun} {number} is {state}: {quotes}."),
        count => format!(
            "{noun}s {number} to {} are {state}: {quotes}.",
            number + count - 1
        ),
    };
    Finding::behaviour(words)
        .about((noun, state), &items)
        .with_words_of(&items.join(" "))
}
