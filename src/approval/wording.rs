//! Changes to prose, and to a book's index.

use foldhash::HashSet;

use super::{
    Kind,
    difference::{Difference, quoted},
};
use crate::{
    page::{escape::unescaped, images_in, index},
    spec::prose,
    text::shortened,
};

pub fn index_changes(old: &str, new: &str) -> Vec<(Kind, Difference)> {
    let [old, new] = [old, new].map(index::wording);
    let [old_stories, new_stories]: [HashSet<&str>; 2] =
        [&old, &new].map(|lines| lines.iter().filter_map(|line| index::story_of(line)).collect());
    let mut changes = Vec::new();
    let mut kept = [Vec::new(), Vec::new()];
    let sides = [
        (old, new_stories, "No longer in the catalogue, and so not checked"),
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
            changes.push((Kind::Stories, Difference::plain(format!("{label}: {}.", shortened(&ids.join(", "), 300)))));
        }
    }
    changes.extend(reworded(&kept[0], &kept[1]).map(|found| (Kind::Wording, found)));
    changes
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
