//! Sorts what changed between two sets of pages into kinds.

use foldhash::{HashMap, HashSet};
use rayon::{iter::Either, prelude::*};

use super::{
    Change, Finding, Images, Kind, PageChange,
    differences::{
        Differences,
        image::LFS_ADVICE,
        scenario::{added, compare},
    },
    formatter,
    pairing::{self, Entry},
    quote::contrasted,
    wording::{index_changes, reworded},
};
use crate::page::{self, Format, Page, Reader, escape::unescaped, images_in, is_index};

/// Each change's `book` is left for the caller.
pub fn changes<'a>(pages: &'a [PageChange], images: &Images) -> Vec<Change<'a>> {
    let (damaged, sound): (Vec<(&PageChange, Finding)>, Vec<&PageChange>) =
        pages.par_iter().partition_map(|page| {
            match damage(page).or_else(|| only_reformatted(page)) {
                Some(finding) => Either::Left((page, finding)),
                None => Either::Right(page),
            }
        });
    let parsed: Vec<[Option<Page>; 2]> = sound
        .par_iter()
        .map(|page| {
            if is_index(&page.page) {
                [None, None]
            } else {
                page.sides().map(|text| Page::parse(text?).ok())
            }
        })
        .collect();
    let [old, new] = [0, 1].map(|side| {
        let pages = sound
            .iter()
            .zip(&parsed)
            .filter_map(|(change, sides)| Some((&*change.page, sides[side].as_ref()?)));
        let scenarios: Vec<_> = pages
            .flat_map(|(name, page)| {
                page.scenarios()
                    .map(move |section| (name, page.title, *section))
            })
            .collect();
        scenarios
            .into_par_iter()
            .map(|(page, feature, section)| Entry {
                page,
                feature,
                section,
                steps: section.steps_key(),
            })
            .collect::<Vec<_>>()
    });
    let partners = pairing::pair(&old, &new);
    let mut changes = scenario_changes(&old, &new, &partners, images);

    // A renamed file's own text is compared with that of the page that its scenarios came from.
    let moves = new
        .iter()
        .zip(&partners)
        .filter_map(|(now, partner)| Some((now.page, old[(*partner)?].page)));
    let origins: HashMap<&str, &str> = moves.collect();
    let orphans: HashMap<&str, &Page> = sound
        .iter()
        .zip(&parsed)
        .filter(|(page, _)| page.new.is_none())
        .filter_map(|(page, [was, _])| Some((&*page.page, was.as_ref()?)))
        .collect();
    let explained: HashSet<&str> = changes
        .iter()
        .map(|change| change.page)
        .chain(
            origins
                .iter()
                .filter(|(to, from)| to != from)
                .map(|(_, from)| *from),
        )
        .collect();
    let mut unexplained = Vec::new();
    for (page, [was, now]) in sound.iter().zip(&parsed) {
        let was = was
            .as_ref()
            .or_else(|| orphans.get(origins.get(&*page.page)?).copied());
        let own = match (was, now, page.sides()) {
            (Some(was), Some(now), ..) => page_changes(was, now),
            (_, _, [Some(was), Some(now)]) => index_changes(was, now),
            _ => Vec::new(),
        };
        let feature = now.as_ref().or(was).map_or("", |page| page.title);
        let is_reformatted = page
            .old
            .as_deref()
            .is_some_and(formatter::has_padded_tables)
            && !is_index(&page.page);
        if is_reformatted {
            changes.push(page_change(
                page,
                feature,
                vec![Finding::new(Kind::Reformatted, formatter::ADVICE)],
            ));
        } else if own.is_empty() && !explained.contains(&*page.page) {
            unexplained.push(page_change(page, feature, vec![fallback(page, images)]));
        }
        changes.extend(
            own.chunk_by(|a, b| a.kind == b.kind)
                .map(|findings| page_change(page, feature, findings.to_vec())),
        );
    }
    changes.extend(
        damaged
            .into_iter()
            .map(|(page, damage)| page_change(page, "", vec![damage])),
    );
    // An index follows its book's scenarios, so it is worth a line only when nothing else changed.
    let is_quiet = changes.is_empty();
    changes.extend(
        unexplained
            .into_iter()
            .filter(|change| is_quiet || !is_index(change.page)),
    );
    changes
}

fn page_change<'a>(page: &'a PageChange, feature: &str, findings: Vec<Finding>) -> Change<'a> {
    let change = Change::new(&page.page, unescaped(feature), findings);
    Change {
        names_its_page: change.kind == Kind::Reformatted,
        ..change
    }
}

fn only_reformatted(change: &PageChange) -> Option<Finding> {
    let [Some(old), Some(new)] = change.sides() else {
        return None;
    };
    (old != new && formatter::shows_the_same(old, new))
        .then(|| Finding::new(Kind::Reformatted, formatter::ADVICE))
}

fn damage(change: &PageChange) -> Option<Finding> {
    let damage = [&change.old, &change.new]
        .into_iter()
        .flatten()
        .find_map(|text| page::damage(text))?;
    let advice = if change
        .old
        .as_deref()
        .is_some_and(|old| Format::of(old).is_none())
    {
        "Move it away"
    } else {
        "Restore it, or approve it again"
    };
    Some(Finding::new(
        Kind::Unreadable,
        format!(
            "{}:{} cannot be compared: {}. {advice}.",
            change.page, damage.line, damage.cause
        ),
    ))
}

fn fallback(change: &PageChange, images: &Images) -> Finding {
    let (kind, words) = match change.sides() {
        [None, _] => (Kind::Wording, format!("The page {} is new.", change.page)),
        [_, None] => (Kind::Wording, format!("The page {} is gone.", change.page)),
        [Some(old), new]
            if Some(old) == new && images_in(old).any(|name| images.has_pointer(name)) =>
        {
            (Kind::Unreadable, format!("An approved image {LFS_ADVICE}"))
        }
        [old, new] if old == new => (
            Kind::Unreadable,
            format!(
                "An approved image of {} is missing or altered.",
                change.page
            ),
        ),
        _ => (
            Kind::Wording,
            format!(
                "The page {} differs in its layout or its lists.",
                change.page
            ),
        ),
    };
    Finding::new(kind, words)
}

fn scenario_changes<'a>(
    old: &[Entry<'a>],
    new: &[Entry<'a>],
    partners: &[Option<usize>],
    images: &Images,
) -> Vec<Change<'a>> {
    let change = |found: Differences, was: Option<&Entry<'a>>, now: Option<&Entry<'a>>| {
        let Differences {
            findings,
            consequences,
        } = found;
        let entry = now.or(was).filter(|_| !findings.is_empty())?;
        let [old, new] = [was, now].map(|entry| entry.map(|entry| entry.section));
        Some(Change {
            old,
            new,
            consequences,
            ..Change::new(entry.page, unescaped(entry.feature), findings)
        })
    };
    let stayed: Vec<(usize, usize)> = partners
        .iter()
        .enumerate()
        .filter_map(|(now, was)| Some((now, (*was)?)))
        .filter(|&(now, was)| new[now].page == old[was].page)
        .collect();
    let is_displaced = pairing::displaced(&stayed.iter().map(|pair| pair.1).collect::<Vec<_>>());
    let displaced: HashSet<usize> = stayed
        .iter()
        .zip(is_displaced)
        .filter(|pair| pair.1)
        .map(|(pair, _)| pair.0)
        .collect();

    let continued: HashSet<usize> = partners.iter().flatten().copied().collect();
    let removed = old
        .iter()
        .enumerate()
        .filter(|(index, _)| !continued.contains(index))
        .map(|(_, entry)| entry);
    // An Outline's prose stands on its first row, so it comes and goes with a row added or removed there.
    let fresh = new
        .iter()
        .zip(partners)
        .filter(|(_, partner)| partner.is_none())
        .map(|(entry, _)| entry);
    let carried: HashSet<&str> = fresh
        .chain(removed.clone())
        .flat_map(|entry| entry.section.prose())
        .collect();

    let mut changes: Vec<Change> = new
        .par_iter()
        .zip(partners)
        .enumerate()
        .map_init(Reader::default, |reader, (index, (now, partner))| {
            let was = partner.map(|partner| &old[partner]);
            let found = match was {
                Some(was) => compare(
                    reader,
                    was,
                    now,
                    displaced.contains(&index),
                    &carried,
                    images,
                ),
                None => Differences {
                    findings: added(reader, &now.section),
                    consequences: 0,
                },
            };
            change(found, was, Some(now))
        })
        .flatten()
        .collect();

    for was in removed {
        let found = Differences {
            findings: vec![Finding::new(Kind::Removed, "Removed.")],
            consequences: 0,
        };
        changes.extend(change(found, Some(was), None));
    }
    changes
}

fn page_changes(was: &Page, now: &Page) -> Vec<Finding> {
    let [old_title, new_title] = [was, now].map(|page| unescaped(page.title));
    let renamed = contrasted(&old_title, &new_title, |_, was| {
        format!("The feature was renamed from {was}.")
    });
    renamed
        .into_iter()
        .map(|finding| finding.of_kind(Kind::Moved))
        .chain(reworded(&was.wording(), &now.wording()))
        .collect()
}
