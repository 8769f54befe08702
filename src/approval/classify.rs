//! Sorts what changed between two sets of pages into kinds.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Change, Kind, PageChange,
    difference::{self, Difference, quoted},
    pairing::{self, Entry},
    wording::{differing_middle, index_changes, reworded},
};
use crate::{
    model::{Scenario, Status, Step},
    page::{self, Format, Page, Reader, Section, escape::unescaped, is_index, unnumbered},
};

/// Each change's `book` is left for the caller.
pub fn changes(pages: &[PageChange]) -> Vec<Change<'_>> {
    let (damaged, sound): (Vec<_>, Vec<_>) =
        pages.par_iter().map(|page| (page, damage(page))).partition(|(_, damage)| damage.is_some());
    let parsed: Vec<[Option<Page>; 2]> = sound
        .par_iter()
        .map(|(page, _)| page.sides().map(|text| Page::parse(text.filter(|_| !is_index(&page.page))?).ok()))
        .collect();
    let [old, new] = [0, 1].map(|side| {
        let pages =
            sound.iter().zip(&parsed).filter_map(|((change, _), sides)| Some((&*change.page, sides[side].as_ref()?)));
        let scenarios: Vec<_> =
            pages.flat_map(|(name, page)| page.scenarios().map(move |section| (name, page.title, *section))).collect();
        scenarios
            .into_par_iter()
            .map(|(page, feature, section)| Entry { page, feature, section, steps: section.steps_key() })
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
        let own = match (was, now, page.sides()) {
            (Some(was), Some(now), ..) => page_changes(was, now),
            (_, _, [Some(was), Some(now)]) => index_changes(was, now),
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
        is_explored: false,
        draft: None,
    }
}

fn damage(change: &PageChange) -> Option<Difference> {
    let damage = [&change.old, &change.new].into_iter().flatten().find_map(|text| page::damage(text))?;
    let advice = if change.old.as_deref().is_some_and(|old| Format::of(old).is_none()) {
        "Move it away"
    } else {
        "Restore it, or approve it again"
    };
    Some(Difference::plain(format!("{}:{} cannot be compared: {}. {advice}.", change.page, damage.line, damage.cause)))
}

fn fallback(change: &PageChange) -> String {
    match change.sides() {
        [None, _] => format!("The page {} is new.", change.page),
        [_, None] => format!("The page {} is gone.", change.page),
        [old, new] if old == new => format!("An approved image of {} is missing or altered.", change.page),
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
            is_explored: false,
            draft: None,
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

    let continued: HashSet<usize> = partners.iter().flatten().copied().collect();
    // An Outline's prose stands on its first row, so it comes and goes with a row added or removed there.
    let added = new.iter().zip(partners).filter(|(_, partner)| partner.is_none()).map(|(entry, _)| entry);
    let unpaired =
        added.chain(old.iter().enumerate().filter(|(index, _)| !continued.contains(index)).map(|(_, entry)| entry));
    let carried: HashSet<&str> = unpaired.flat_map(|entry| entry.section.prose()).collect();

    let mut changes: Vec<Change> = new
        .par_iter()
        .zip(partners)
        .enumerate()
        .map_init(Reader::default, |reader, (index, (now, partner))| {
            let was = partner.map(|partner| &old[partner]);
            let (kind, difference) = match was {
                Some(was) => classify(reader, was, now, displaced.contains(&index), &carried)?,
                None if now.section.status == Some(Status::Passed) => (Kind::Added, Difference::plain("Added.")),
                None => {
                    (Kind::Added, Difference::plain(format!("Added, with the result {}.", now.section.status?.word())))
                }
            };
            change(kind, difference, was, Some(now))
        })
        .flatten()
        .collect();

    let removed = old.iter().enumerate().filter(|(index, _)| !continued.contains(index));
    changes
        .extend(removed.filter_map(|(_, was)| change(Kind::Removed, Difference::plain("Removed."), Some(was), None)));
    changes
}

/// The weightiest change gives the kind, and the others go with it as details.
fn classify(
    reader: &mut Reader,
    was: &Entry,
    now: &Entry,
    is_displaced: bool,
    carried: &HashSet<&str>,
) -> Option<(Kind, Difference)> {
    let (old_status, new_status) = was.section.status.zip(now.section.status)?;
    let is_edited = was.steps != now.steps;
    let [old, new] = if was.section.text == now.section.text {
        Default::default()
    } else {
        [was, now].map(|entry| entry.section.read(reader))
    };
    let pending = match (old_status == Status::Pending, new_status == Status::Pending) {
        (true, false) => Some(Difference::plain(format!("No longer pending: the result is {}.", new_status.word()))),
        (false, true) => Some(Difference::plain("Now pending, so it no longer runs.")),
        _ => None,
    };
    let outcome = if pending.is_none() { difference::in_outcome((&old, old_status), (&new, new_status)) } else { None };
    let [old_prose, new_prose] =
        [was, now].map(|entry| entry.section.prose().filter(|line| !carried.contains(line)).collect::<Vec<_>>());
    let keyword =
        old.scenario.steps.iter().zip(&new.scenario.steps).find(|(was, now)| !is_edited && was.keyword != now.keyword);
    let found = [
        (Kind::Edited, is_edited.then(|| edited_steps(&old.scenario, &new.scenario))),
        (Kind::Edited, pending),
        (Kind::Behaviour, outcome),
        (Kind::Edited, retagged(&was.section, &now.section)),
        (Kind::Moved, movement(was, now, is_displaced).map(Difference::plain)),
        (Kind::Wording, reworded(&old_prose, &new_prose)),
        (
            Kind::Wording,
            keyword.map(|(was, now)| {
                Difference::plain(format!("Now {}; was {}.", quoted(&now.sentence()), quoted(&was.sentence())))
            }),
        ),
    ];
    let mut found = found.into_iter().filter_map(|(kind, difference)| Some((kind, difference?)));
    let (kind, mut first) = found.next()?;
    for (kind, other) in found {
        // An edit that changed an outcome must not hide in a group of edits that changed none.
        if kind <= Kind::Edited {
            first.pattern += &other.pattern;
        }
        first.others.push(if kind == Kind::Behaviour {
            format!("Outcome: {}", other.sentence)
        } else {
            other.sentence
        });
    }
    Some((kind, first))
}

fn movement(was: &Entry, now: &Entry, is_displaced: bool) -> Option<String> {
    let mut sentences = Vec::new();
    if unnumbered(was.section.title) != unnumbered(now.section.title) {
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

fn argument_lines(step: &Step) -> Vec<String> {
    let rows = step.table().iter().map(|row| format!("| {} |", row.join(" | ")));
    let doc_string = step.doc_string().map(|doc| format!("```{}\n{}", doc.media_type, doc.content)).unwrap_or_default();
    rows.chain(doc_string.lines().map(str::to_owned)).collect()
}

fn edited_steps(old: &Scenario, new: &Scenario) -> Difference {
    let is_same = |was: &Step, now: &Step| (&was.text, &was.argument) == (&now.text, &now.argument);
    Difference::plain(match differing_middle(&old.steps, &new.steps, is_same) {
        ([was, ..], [now, ..]) if was.text == now.text => {
            let [old_lines, new_lines] = [was, now].map(argument_lines);
            let (old_lines, new_lines) = differing_middle(&old_lines, &new_lines, |a, b| a == b);
            let [was_line, now_line] =
                [old_lines, new_lines].map(|lines| lines.first().map_or("nothing".into(), |line| quoted(line)));
            format!("Under {}: now {now_line}; was {was_line}.", quoted(&now.sentence()))
        }
        ([was, ..], [now, ..]) => format!("Now {}; was {}.", quoted(&now.sentence()), quoted(&was.sentence())),
        ([was, ..], []) => format!("The step {} is gone.", quoted(&was.sentence())),
        ([], [now, ..]) => format!("The step {} is new.", quoted(&now.sentence())),
        ([], []) => "Its steps changed.".into(),
    })
}

fn retagged(was: &Section, now: &Section) -> Option<Difference> {
    let only_on = |section: &Section, other: &Section, label: &str| {
        let tags: Vec<&str> = section
            .tag_names()
            .filter(|tag| *tag != "@pending" && other.tag_names().all(|other| other != *tag))
            .collect();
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
