//! Sorts what changed between two sets of pages into kinds.

use std::{slice, sync::Arc};

use foldhash::HashSet;
use rayon::{iter::Either, prelude::*};

use super::{
    Change, Finding, Images, Kind, PageChange,
    align::hash,
    comparison::order_of_page,
    differences::{
        image::LFS_ADVICE,
        scenario::{self, RenamedRule},
    },
    feature_text::{Feature, TextChanges},
    formatter,
    moves::Moves,
    page_change::PageTexts,
    pairing::{PageScenario, Pairing},
    wording::{index_changes, new_index},
};
use crate::{
    model::OldAndNew,
    model::naming::is_record_name,
    page::{self, Format, Page, escape::unescaped, images_in, is_index},
    store::{SpooledText, packed},
};

/// A changed page whose texts have been read.
struct OpenPage<'a> {
    change: &'a PageChange,
    texts: PageTexts,
}

/// A changed page that can be compared.
pub struct SoundPage<'a> {
    pub change: &'a PageChange,
    pub texts: &'a PageTexts,
    /// A side is `None` if it lacks the page. Both are `None` for a book's index.
    pub parsed: OldAndNew<Option<Page<'a>>>,
}

/// What was found on some pages.
struct Found {
    changes: Vec<Change>,
    /// A change for each page that differs though nothing was found on it.
    unexplained: Vec<Change>,
}

/// The changes in the order of their pages. Each one's `book` is left for the caller to fill in.
pub fn changes(pages: &[PageChange], images: &Images) -> Vec<Change> {
    // Only the pages between which a scenario may have moved have to be in memory together.
    let (mut of_pages, rearranged): (Vec<Found>, Vec<OpenPage>) =
        pages.par_iter().partition_map(|change| {
            let texts = change.read();
            let page = OpenPage { change, texts };
            if page.has_kept_its_scenarios() {
                Either::Left(compare_together(slice::from_ref(&page), images))
            } else {
                Either::Right(page)
            }
        });
    of_pages.push(compare_together(&rearranged, images));
    drop(rearranged);

    let mut changes = Vec::with_capacity(of_pages.iter().map(Found::count).sum());
    let mut unexplained = Vec::new();
    for found in of_pages {
        changes.extend(found.changes);
        unexplained.extend(found.unexplained);
    }
    // An index follows its book's scenarios, so it is worth a line only when nothing else changed.
    if !changes.is_empty() {
        unexplained.retain(|change| !is_index(&change.page));
    }
    changes.extend(unexplained);
    changes.sort_by_cached_key(|change| order_of_page(&change.page));
    changes
}

impl Found {
    fn count(&self) -> usize {
        self.changes.len() + self.unexplained.len()
    }
}

impl OpenPage<'_> {
    fn has_kept_its_scenarios(&self) -> bool {
        let titles = self.texts.in_one_format().map(|text| {
            let page = Page::parse(text?).ok()?;
            Some(Vec::from_iter(page.scenarios().map(|it| it.title)))
        });
        titles.old.is_some() && titles.old == titles.new
    }
}

fn compare_together(pages: &[OpenPage], images: &Images) -> Found {
    let parsed: Vec<_> = pages.par_iter().map(SoundPage::parse).collect();
    let mut sound = Vec::new();
    let mut unsound = Vec::new();
    for (page, result) in pages.iter().zip(parsed) {
        match result {
            Ok(page) => sound.push(page),
            Err(reason) => unsound.push(page_change(page.change, "", vec![*reason])),
        }
    }

    let OldAndNew { old, new } = scenarios(&sound);
    let pairing = Pairing::of(&old, &new);
    let moves = Moves::of(&pairing, &sound);

    let mut own_changes = Vec::new();
    let mut renamed_rules = HashSet::default();
    for page in &sound {
        let found = page.own_changes(&moves);
        own_changes.extend(found.changes);
        for titles in found.renamed_rules {
            renamed_rules.insert(RenamedRule {
                page: page.path(),
                titles,
            });
        }
    }
    let mut changes = scenario::changes(&pairing, &renamed_rules, images);
    changes.extend(own_changes);

    let mut explained: HashSet<&str> = changes.iter().map(|change| &*change.page).collect();
    explained.extend(moves.pages_moved_from());
    let mut unexplained = Vec::new();
    for page in sound.iter().filter(|page| !explained.contains(page.path())) {
        let finding = last_resort(page.texts, images);
        unexplained.push(page_change(page.change, page.title(), vec![finding]));
    }
    changes.extend(unsound);
    changes.shrink_to_fit();
    Found {
        changes,
        unexplained,
    }
}

impl<'a> SoundPage<'a> {
    /// The error says why the page is not compared.
    fn parse(page: &'a OpenPage) -> Result<Self, Box<Finding>> {
        let OpenPage { change, texts } = page;
        if let Some(finding) = damage(texts) {
            return Err(Box::new(finding));
        }
        if is_only_reformatted(texts) {
            return Err(Box::new(formatter_advice()));
        }
        let parsed = if is_index(&change.page) {
            OldAndNew::default()
        } else {
            texts.in_one_format().map(|text| Page::parse(text?).ok())
        };
        Ok(Self {
            change,
            texts,
            parsed,
        })
    }

    pub fn path(&self) -> &'a str {
        &self.change.page
    }

    fn title(&self) -> &'a str {
        let latest = self.parsed.new.as_ref().or(self.parsed.old.as_ref());
        latest.map_or("", |page| page.title)
    }

    /// The changes to whatever belongs to none of the page's scenarios.
    fn own_changes(&self, moves: &Moves<'_, 'a>) -> TextChanges<'a> {
        if is_index(self.path()) {
            return TextChanges {
                changes: self.index_changes(moves),
                ..TextChanges::default()
            };
        }
        let mut found = TextChanges::default();
        if !moves.is_former_page(self.path()) {
            let feature = Feature {
                path: self.path(),
                pages: OldAndNew {
                    old: self.parsed.old.as_ref().or(moves.former_page(self.path())),
                    new: self.parsed.new.as_ref(),
                },
                scenarios: moves.scenarios_kept_on(self.path()),
            };
            found = feature.compare();
        }
        let approved = self.texts.old.as_deref();
        if approved.is_some_and(formatter::has_padded_tables) {
            let advice = page_change(self.change, self.title(), vec![formatter_advice()]);
            found.changes.push(advice);
        }
        found
    }

    fn index_changes(&self, moves: &Moves) -> Vec<Change> {
        let texts = self.texts.in_one_format();
        let Some(new) = texts.new else {
            return Vec::new();
        };
        let findings = match texts.old.or(moves.former_index(new)) {
            Some(old) => index_changes(old, new),
            None => new_index(new),
        };
        findings
            .chunk_by(|one, next| one.kind == next.kind)
            .map(|findings| page_change(self.change, "", findings.to_vec()))
            .collect()
    }
}

fn scenarios<'a>(pages: &[SoundPage<'a>]) -> OldAndNew<Vec<PageScenario<'a>>> {
    let mut scenarios = OldAndNew::<Vec<_>>::default();
    for page in pages {
        let texts = page.change.in_one_format();
        if let (Some(parsed), Some(text)) = (&page.parsed.old, texts.old) {
            add_scenarios(&mut scenarios.old, page.path(), text, parsed);
        }
        if let (Some(parsed), Some(text)) = (&page.parsed.new, texts.new) {
            add_scenarios(&mut scenarios.new, page.path(), text, parsed);
        }
    }
    // Finding the steps is most of the work, so it is shared among the threads.
    let all = scenarios.old.par_iter_mut().chain(&mut scenarios.new);
    all.for_each(PageScenario::hash_steps);
    scenarios
}

/// A title may be long, so each is read once, and not for every scenario under it.
fn add_scenarios<'a>(
    scenarios: &mut Vec<PageScenario<'a>>,
    path: &'a str,
    page_text: &'a SpooledText,
    page: &Page<'a>,
) {
    let feature: Arc<str> = unescaped(page.title).into();
    let mut rule = hash("");
    for &section in &page.sections {
        if section.status.is_none() || section.rule.is_empty() {
            rule = hash(section.rule);
        }
        if section.status.is_some() {
            scenarios.push(PageScenario {
                page: path,
                page_text,
                feature: Arc::clone(&feature),
                section,
                rule,
                steps: None,
            });
        }
    }
}

fn page_change(page: &PageChange, feature: &str, findings: Vec<Finding>) -> Change {
    let mut change = Change::new(&page.page, unescaped(feature).into(), findings);
    change.names_its_page = change.kind == Kind::Reformatted;
    change
}

fn formatter_advice() -> Finding {
    Finding::new(Kind::Reformatted, formatter::ADVICE)
}

fn is_only_reformatted(change: &PageTexts) -> bool {
    let texts = change.in_one_format();
    match (texts.old, texts.new) {
        (Some(old), Some(new)) => old != new && formatter::shows_the_same(old, new),
        _ => false,
    }
}

fn damage(change: &PageTexts) -> Option<Finding> {
    let mut texts = change.old.iter().chain(&change.new);
    let damage = texts.find_map(|text| page::damage(text))?;
    let advice = match &change.old {
        Some(approved) if Format::of(approved).is_none() => "Move it away",
        _ => "Restore it, or approve it again",
    };
    let words = format!(
        "{}:{} cannot be compared: {}. {advice}.",
        change.page, damage.line, damage.cause
    );
    Some(Finding::new(Kind::Unreadable, words))
}

/// Says something of a page that differs though no other finding is about it.
fn last_resort(change: &PageTexts, images: &Images) -> Finding {
    let page = &change.page;
    let texts = change.in_one_format();
    let words = match (texts.old, texts.new) {
        (None, _) => format!("The page {page} is new."),
        (_, None) => format!("The page {page} is gone."),
        (Some(old), Some(new)) if old == new => return image_fault(page, old, images),
        _ => format!("The page {page} differs in its layout or its lists."),
    };
    Finding::new(Kind::Wording, words)
}

/// A sound record has two whole copies: the run's, and the approved one.
fn is_lost_record(name: &str, images: &Images) -> bool {
    let copies = images.loader()(name);
    let whole = copies
        .iter()
        .filter(|copy| packed::unpack(name, copy).is_some());
    is_record_name(name) && whole.count() < 2
}

/// A page whose text is the same can differ only in the files of its images.
fn image_fault(page: &str, text: &str, images: &Images) -> Finding {
    let words = if images_in(text).any(|name| images.has_pointer(name)) {
        format!("An approved image {LFS_ADVICE}")
    } else if let Some(name) = images_in(text).find(|name| is_lost_record(name, images)) {
        format!(
            "The record {name}, which {page} names, is missing or damaged. Restore it, or approve again."
        )
    } else {
        format!("An approved image of {page} is missing or altered.")
    };
    Finding::new(Kind::Unreadable, words)
}
