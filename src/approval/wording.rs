//! Changes to prose, and to a book's index.

use foldhash::HashSet;

use super::{
    Kind,
    baseline::images_in,
    difference::{Difference, quoted},
};
use crate::{
    book::Status,
    render::markdown::{self, escape::unescaped},
    spec::prose,
    text::shortened,
};

pub fn index_changes(old: &str, new: &str) -> Vec<(Kind, Difference)> {
    let [old, new] = [old, new].map(index_wording);
    let only_in = |lines: &[&str], other: &[&str], label: &str| {
        let others: HashSet<&str> = other.iter().filter_map(|line| story_of(line)).collect();
        let ids: Vec<String> =
            lines.iter().filter_map(|line| story_of(line)).filter(|id| !others.contains(id)).map(unescaped).collect();
        (!ids.is_empty())
            .then(|| (Kind::Stories, Difference::plain(format!("{label}: {}.", shortened(&ids.join(", "), 300)))))
    };
    let stories = only_in(&old, &new, "No longer in the catalogue, and so not checked").into_iter().chain(only_in(
        &new,
        &old,
        "New in the catalogue",
    ));
    let [was, now] = [(&old, &new), (&new, &old)].map(|(lines, other)| {
        let others: HashSet<&str> = other.iter().filter_map(|line| story_of(line)).collect();
        lines.iter().copied().filter(|line| story_of(line).is_none_or(|id| others.contains(id))).collect::<Vec<_>>()
    });
    stories.chain(reworded(&was, &now).map(|found| (Kind::Wording, found))).collect()
}

fn story_of(line: &str) -> Option<&str> {
    Some(line.strip_prefix(markdown::STORY_LINE)?.split_once("](#story-")?.0)
}

/// An index without what follows from its scenarios: the legend, the results and the lists.
fn index_wording(index: &str) -> Vec<&str> {
    let (mut in_legend, mut in_lists) = (false, false);
    let is_entry =
        |line: &str| Status::ALL.into_iter().any(|status| line.starts_with(&format!("- {} [", markdown::icon(status))));
    let lines = index.lines().skip(1).filter_map(|line| {
        in_legend = line.starts_with(markdown::FRAME) || (in_legend && !line.starts_with('#'));
        let opens_list = line.starts_with("### Story ") || line == "## Features";
        in_lists = opens_list || (in_lists && (line.is_empty() || is_entry(line) || line.starts_with("- [")));
        let without_result =
            story_of(line).and(line.trim_end_matches('|').rsplit_once('|')).map_or(line, |(rest, _)| rest);
        (!in_legend && !in_lists && !line.is_empty()).then_some(without_result)
    });
    lines.collect()
}

/// Both lists without the start and the end that they share.
pub fn differing_middle<'l, T>(old: &'l [T], new: &'l [T], is_same: impl Fn(&T, &T) -> bool) -> (&'l [T], &'l [T]) {
    let start = old.iter().zip(new).take_while(|(was, now)| is_same(was, now)).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(was, now)| is_same(was, now)).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

pub fn reworded(old: &[&str], new: &[&str]) -> Option<Difference> {
    let (old, new) = differing_middle(old, new, |a, b| a == b);
    if old.is_empty() && new.is_empty() {
        return None;
    }
    let [was, now] = [old, new].map(|lines| prose::plain(&lines.join("\n")));
    let [was_words, now_words] = [&was, &now].map(|text| text.split(' ').collect::<Vec<_>>());
    // A long paragraph is quoted from just before its first change.
    let start = was_words.iter().zip(&now_words).take_while(|(a, b)| a == b).count().saturating_sub(12);
    let [was_part, now_part] = [was_words, now_words]
        .map(|words| quoted(&format!("{}{}", if start > 0 { "…" } else { "" }, words[start..].join(" "))));
    Some(Difference::plain(match (was.is_empty(), now.is_empty()) {
        _ if was == now && !images_in(&old.concat()).eq(images_in(&new.concat())) => {
            "An image in the text changed.".into()
        }
        _ if was == now => "The text is laid out or linked differently.".into(),
        (true, _) => format!("New text: {now_part}."),
        (_, true) => format!("Text removed: {was_part}."),
        _ => format!("Now {now_part}; was {was_part}."),
    }))
}
