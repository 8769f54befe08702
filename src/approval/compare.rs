//! Sorts what changed between two sets of pages into kinds.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Change, Kind, PageChange,
    difference::{self, Difference, quoted},
    is_index,
    page::{self, Item, Page, Section},
    pairing::{self, Entry},
};
use crate::{
    book::Status,
    render::markdown::{self, escape::unescaped},
    spec::prose,
};

/// Each change's `book` is left for the caller.
pub fn changes(pages: &[PageChange]) -> Vec<Change<'_>> {
    let (damaged, sound): (Vec<_>, Vec<_>) =
        pages.par_iter().map(|page| (page, damage(page))).partition(|(_, damage)| damage.is_some());
    let parsed: Vec<[Option<Page>; 2]> = sound
        .par_iter()
        .map(|(page, _)| {
            [&page.old, &page.new].map(|text| Page::parse(text.as_ref().filter(|_| !is_index(&page.page))?).ok())
        })
        .collect();
    let [old, new] = [0, 1].map(|side| {
        let pages =
            sound.iter().zip(&parsed).filter_map(|((change, _), sides)| Some((&*change.page, sides[side].as_ref()?)));
        let scenarios: Vec<_> =
            pages.flat_map(|(name, page)| page.scenarios().map(move |section| (name, page.title, *section))).collect();
        scenarios
            .into_par_iter()
            .map(|(page, feature, section)| {
                let telling = section.telling();
                Entry { page, feature, section, script: telling.script(), telling }
            })
            .collect::<Vec<_>>()
    });
    let partners = pairing::pair(&old, &new);
    let mut changes = scenario_changes(&old, &new, &partners);

    // A renamed file's own text is compared with that of the page that its scenarios came from.
    let moves = new.iter().zip(&partners).filter_map(|(now, partner)| Some((now.page, old[(*partner)?].page)));
    let origins: HashMap<&str, &str> = moves.collect();
    let orphans: HashMap<&str, &Page> = sound
        .iter()
        .zip(&parsed)
        .filter(|((page, _), _)| page.new.is_none())
        .filter_map(|((page, _), sides)| Some((&*page.page, sides[0].as_ref()?)))
        .collect();
    let explained: HashSet<&str> = changes
        .iter()
        .map(|change| change.page)
        .chain(origins.iter().filter(|(to, from)| to != from).map(|(_, from)| *from))
        .collect();
    let mut unexplained = Vec::new();
    for ((page, _), [was, now]) in sound.iter().zip(&parsed) {
        let was = was.as_ref().or_else(|| orphans.get(origins.get(&*page.page)?).copied());
        let own = match (was, now, &page.old, &page.new) {
            (Some(was), Some(now), ..) => page_changes(was, now),
            (_, _, Some(was), Some(now)) => {
                Vec::from_iter(reworded(&index_wording(was), &index_wording(now)).map(|found| (Kind::Wording, found)))
            }
            _ => Vec::new(),
        };
        let feature = now.as_ref().or(was).map_or("", |page| page.title);
        if own.is_empty() && !explained.contains(&*page.page) {
            unexplained.push(page_change(page, feature, Kind::Wording, Difference::plain(fallback(page))));
        }
        changes.extend(own.into_iter().map(|(kind, difference)| page_change(page, feature, kind, difference)));
    }
    changes.extend(
        damaged.into_iter().filter_map(|(page, damage)| Some(page_change(page, "", Kind::Unreadable, damage?))),
    );
    // An index follows its book's scenarios, so it is worth a line only when nothing else changed.
    let is_quiet = changes.is_empty();
    changes.extend(unexplained.into_iter().filter(|change| is_quiet || !is_index(change.page)));
    changes
}

fn page_change<'a>(page: &'a PageChange, feature: &str, kind: Kind, difference: Difference) -> Change<'a> {
    Change {
        kind,
        page: &page.page,
        book: String::new(),
        feature: unescaped(feature),
        difference,
        old: None,
        new: None,
    }
}

fn damage(change: &PageChange) -> Option<Difference> {
    let damage = [&change.old, &change.new].into_iter().flatten().find_map(|text| page::damage(text))?;
    let advice = if change.old.as_deref().is_some_and(|old| markdown::version_of(old).is_none()) {
        "Move it away"
    } else {
        "Restore it, or approve it again"
    };
    Some(Difference::plain(format!("{}:{} cannot be compared: {}. {advice}.", change.page, damage.line, damage.cause)))
}

fn fallback(change: &PageChange) -> String {
    match (&change.old, &change.new) {
        (None, _) => format!("The page {} is new.", change.page),
        (_, None) => format!("The page {} is gone.", change.page),
        (old, new) if old == new => format!("An approved image of {} is missing or altered.", change.page),
        _ => format!("The page {} differs in its layout or its lists.", change.page),
    }
}

fn scenario_changes<'a>(old: &[Entry<'a>], new: &[Entry<'a>], partners: &[Option<usize>]) -> Vec<Change<'a>> {
    let change = |kind, difference, was: Option<&Entry<'a>>, now: Option<&Entry<'a>>| {
        let entry = now.or(was)?;
        let [old, new] = [was, now].map(|entry| entry.map(|entry| entry.section));
        Some(Change {
            kind,
            page: entry.page,
            book: String::new(),
            feature: unescaped(entry.feature),
            difference,
            old,
            new,
        })
    };
    let stayed: Vec<(usize, usize)> = partners
        .iter()
        .enumerate()
        .filter_map(|(now, was)| Some((now, (*was)?)))
        .filter(|&(now, was)| new[now].page == old[was].page)
        .collect();
    let is_displaced = pairing::displaced(&stayed.iter().map(|pair| pair.1).collect::<Vec<_>>());
    let displaced: HashSet<usize> =
        stayed.iter().zip(is_displaced).filter(|pair| pair.1).map(|(pair, _)| pair.0).collect();

    let mut changes: Vec<Change> = new
        .par_iter()
        .zip(partners)
        .enumerate()
        .filter_map(|(index, (now, partner))| {
            let was = partner.map(|partner| &old[partner]);
            let (kind, difference) = match was {
                Some(was) => classify(was, now, displaced.contains(&index))?,
                None if now.section.status == Some(Status::Passed) => (Kind::Added, Difference::plain("Added.")),
                None => {
                    (Kind::Added, Difference::plain(format!("Added, with the result {}.", now.section.status?.word())))
                }
            };
            change(kind, difference, was, Some(now))
        })
        .collect();
    let continued: HashSet<usize> = partners.iter().flatten().copied().collect();
    let removed = old.iter().enumerate().filter(|(index, _)| !continued.contains(index));
    changes
        .extend(removed.filter_map(|(_, was)| change(Kind::Removed, Difference::plain("Removed."), Some(was), None)));
    changes
}

fn classify(was: &Entry, now: &Entry, is_displaced: bool) -> Option<(Kind, Difference)> {
    let (old_status, new_status) = was.section.status.zip(now.section.status)?;
    let outcome = || difference::in_outcome((&was.telling, old_status), (&now.telling, new_status));
    let moved = movement(was, now, is_displaced);
    let (kind, mut difference) = if was.script != now.script {
        let mut edit = edited_steps(was, now);
        edit.details.extend(outcome().map(|outcome| ("Outcome", outcome.sentence)));
        (Kind::Edited, edit)
    } else if (old_status == Status::Pending) != (new_status == Status::Pending) {
        let sentence = if old_status == Status::Pending {
            format!("No longer pending: the result is {}.", new_status.word())
        } else {
            "Now pending, so it no longer runs.".into()
        };
        (Kind::Edited, Difference::plain(sentence))
    } else if let Some(outcome) = outcome() {
        (Kind::Behaviour, outcome)
    } else if let Some(tags) = retagged(&was.section, &now.section) {
        (Kind::Edited, tags)
    } else if let Some(sentence) = &moved {
        return Some((Kind::Moved, Difference::plain(sentence)));
    } else if let Some(wording) = reworded(&was.telling.prose, &now.telling.prose) {
        (Kind::Wording, wording)
    } else {
        let (was, now) = was.telling.steps().zip(now.telling.steps()).find(|(was, now)| was.keyword != now.keyword)?;
        (Kind::Wording, Difference::plain(format!("Now {}; was {}.", quoted(&now.sentence()), quoted(&was.sentence()))))
    };
    difference.details.extend(moved.map(|sentence| ("Also", sentence)));
    Some((kind, difference))
}

fn movement(was: &Entry, now: &Entry, is_displaced: bool) -> Option<String> {
    let mut sentences = Vec::new();
    if was.section.title != now.section.title {
        sentences.push(format!("Renamed from {}.", quoted(&unescaped(was.section.title))));
    }
    if was.page != now.page {
        sentences.push(format!("Moved from {} to {}.", was.page, now.page));
    } else if was.section.rule != now.section.rule {
        let under = |rule: &str| if rule.is_empty() { "no rule".into() } else { quoted(&unescaped(rule)) };
        sentences.push(format!("Now under {}; was under {}.", under(now.section.rule), under(was.section.rule)));
    } else if is_displaced {
        sentences.push("Moved within its page.".into());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn edited_steps(was: &Entry, now: &Entry) -> Difference {
    let [old, new] = [was, now].map(|entry| entry.telling.steps().collect::<Vec<_>>());
    let is_same = |was: &&Item, now: &&Item| (was.text, &was.argument) == (now.text, &now.argument);
    Difference::plain(match differing_middle(&old, &new, is_same) {
        ([was, ..], [now, ..]) if was.text == now.text => {
            let (old_lines, new_lines) = differing_middle(&was.argument, &now.argument, |a, b| a == b);
            let [was_line, now_line] = [old_lines, new_lines]
                .map(|lines| lines.first().map_or("nothing".into(), |line| quoted(&unescaped(line))));
            format!("Under {}: now {now_line}; was {was_line}.", quoted(&now.sentence()))
        }
        ([was, ..], [now, ..]) => format!("Now {}; was {}.", quoted(&now.sentence()), quoted(&was.sentence())),
        ([was, ..], []) => format!("The step {} is gone.", quoted(&was.sentence())),
        ([], [now, ..]) => format!("The step {} is new.", quoted(&now.sentence())),
        ([], []) => "Its steps changed.".into(),
    })
}

/// Both lists without the start and the end that they share.
fn differing_middle<'l, T>(old: &'l [T], new: &'l [T], is_same: impl Fn(&T, &T) -> bool) -> (&'l [T], &'l [T]) {
    let start = old.iter().zip(new).take_while(|(was, now)| is_same(was, now)).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(was, now)| is_same(was, now)).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

fn retagged(was: &Section, now: &Section) -> Option<Difference> {
    let only_on = |section: &Section, other: &Section, label: &str| {
        let tags: Vec<&str> = section.tag_names().filter(|tag| other.tag_names().all(|other| other != *tag)).collect();
        (!tags.is_empty()).then(|| format!("{label} {}.", crate::text::shortened(&tags.join(" "), 200)))
    };
    let sentences: Vec<String> =
        only_on(now, was, "Now tagged").into_iter().chain(only_on(was, now, "No longer tagged")).collect();
    (!sentences.is_empty()).then(|| Difference::plain(sentences.join(" ")))
}

fn page_changes(was: &Page, now: &Page) -> Vec<(Kind, Difference)> {
    let renamed = (was.title != now.title)
        .then(|| Difference::plain(format!("The feature was renamed from {}.", quoted(&unescaped(was.title)))));
    let wording = reworded(&was.wording(), &now.wording());
    renamed.map(|found| (Kind::Moved, found)).into_iter().chain(wording.map(|found| (Kind::Wording, found))).collect()
}

/// An index without what follows from its scenarios: the legend, the results and the lists.
fn index_wording(index: &str) -> Vec<&str> {
    let (mut is_past_opening, mut in_legend) = (false, false);
    let lines = index.lines().skip(1).filter_map(|line| {
        in_legend = line.starts_with(markdown::FRAME) || (in_legend && !line.starts_with('#'));
        is_past_opening |= line.starts_with(markdown::ASSURANCE);
        let is_listing =
            is_past_opening && (line.starts_with("### Story ") || (line.starts_with("- ") && line.contains("](")));
        let story =
            line.starts_with(markdown::STORY_LINE).then(|| line.trim_end_matches('|').rsplit_once('|')).flatten();
        (!in_legend && !is_listing && !line.is_empty())
            .then(|| story.map_or(line, |(without_result, _)| without_result))
    });
    lines.collect()
}

fn reworded(old: &[&str], new: &[&str]) -> Option<Difference> {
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
        _ if was == now => "The text is laid out or linked differently.".into(),
        (true, _) => format!("New text: {now_part}."),
        (_, true) => format!("Text removed: {was_part}."),
        _ => format!("Now {now_part}; was {was_part}."),
    }))
}
