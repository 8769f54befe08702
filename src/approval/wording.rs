//! Changes to prose, and to a book's index.

use foldhash::HashSet;

use super::{
    Finding, Kind, align, formatter,
    quote::{contrasted, quoted},
};
use crate::{
    page::{escape::unescaped, images_in, index},
    spec::prose,
    text::shortened,
};

pub fn index_changes(old: &str, new: &str) -> Vec<Finding> {
    let [old, new] = [old, new].map(index::wording);
    let [old_stories, new_stories]: [HashSet<&str>; 2] = [&old, &new].map(|lines| {
        lines
            .iter()
            .filter_map(|line| index::story_of(line))
            .collect()
    });
    let mut changes = Vec::new();
    let mut kept = [Vec::new(), Vec::new()];
    let sides = [
        (
            old,
            new_stories,
            "No longer in the catalogue, and so not checked",
        ),
        (new, old_stories, "New in the catalogue"),
    ];
    for ((lines, other_stories, label), kept) in sides.into_iter().zip(&mut kept) {
        let mut ids = Vec::new();
        for line in lines {
            match index::story_of(line) {
                Some(id) if !other_stories.contains(id) => ids.push(unescaped(id)),
                _ => kept.push(line),
            }
        }
        if !ids.is_empty() {
            let named = |ids: &[String]| {
                Finding::new(
                    Kind::Stories,
                    format!("{label}: {}.", shortened(&ids.join(", "), 1000)),
                )
            };
            changes.extend(ids.chunks(30).map(named));
        }
    }
    changes.extend(reworded(&kept[0], &kept[1]));
    changes
}

/// A finding for each paragraph, list item or row that differs.
pub fn reworded(old: &[&str], new: &[&str]) -> Vec<Finding> {
    if old == new || formatter::shows_the_same(&old.join("\n"), &new.join("\n")) {
        return Vec::new();
    }
    let [old, new] = [old, new].map(paragraphs);
    let mut findings = Vec::new();
    for [was, now] in align::texts(&old, &new) {
        let [was, now] = [
            was.map_or("", |was| &old[was]),
            now.map_or("", |now| &new[now]),
        ];
        if was == now || formatter::shows_the_same(was, now) {
            continue;
        }
        let [was_words, now_words] = [was, now].map(prose::plain);
        let told = |words: String| Finding::new(Kind::Wording, words);
        if was_words == now_words {
            if images_in(was).eq(images_in(now)) {
                let words = |now: &str, was: &str| {
                    format!("The text is laid out or linked differently: now {now}; was {was}.")
                };
                findings.extend(contrasted(was, now, words));
            } else {
                findings.push(told("An image in the text changed.".into()));
            }
        } else if was_words.is_empty() {
            findings.push(told(format!("New text: {}.", quoted(&now_words))));
        } else if now_words.is_empty() {
            findings.push(told(format!("Text removed: {}.", quoted(&was_words))));
        } else {
            findings.extend(contrasted(&was_words, &now_words, |now, was| {
                format!("Now {now}; was {was}.")
            }));
        }
    }
    findings
        .into_iter()
        .map(|finding| finding.of_kind(Kind::Wording))
        .collect()
}

/// Lines are joined where they only wrap.
fn paragraphs(lines: &[&str]) -> Vec<String> {
    let content = |line: &&str| line.trim_start_matches(['>', ' ']).to_owned();
    let stands_alone =
        |line: &&str| content(line).is_empty() || content(line).starts_with(['|', '#', '`', '▸']);
    let wraps = |a: &&str, b: &&str| {
        !stands_alone(a)
            && !stands_alone(b)
            && a.starts_with('>') == b.starts_with('>')
            && !content(b).starts_with(['-', '*'])
    };
    lines
        .chunk_by(wraps)
        .map(|lines| lines.join("\n"))
        .collect()
}
