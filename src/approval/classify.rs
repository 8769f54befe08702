//! Sorts what changed between two sets of pages into kinds.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Change, Finding, Images, Kind, PageChange,
    contrast::contrasted_with,
    differences::{image::LFS_ADVICE, scenario},
    formatter,
    pairing::{PageScenario, Pairing},
    wording::{index_changes, reworded},
};
use crate::{
    model::OldAndNew,
    page::{self, Format, Page, escape::unescaped, images_in, is_index},
};

/// A changed page that can be compared.
struct SoundPage<'a> {
    change: &'a PageChange,
    /// A side is `None` if it lacks the page. Both are `None` for a book's index.
    parsed: OldAndNew<Option<Page<'a>>>,
}

/// Each change's `book` is left for the caller to fill in.
pub fn changes<'a>(pages: &'a [PageChange], images: &Images) -> Vec<Change<'a>> {
    let parsed: Vec<_> = pages.par_iter().map(SoundPage::parse).collect();
    let mut sound = Vec::new();
    let mut unsound = Vec::new();
    for (page, result) in pages.iter().zip(parsed) {
        match result {
            Ok(page) => sound.push(page),
            Err(reason) => unsound.push(page_change(page, "", vec![*reason])),
        }
    }

    let old = scenarios(&sound, |page| page.parsed.old.as_ref());
    let new = scenarios(&sound, |page| page.parsed.new.as_ref());
    let pairing = Pairing::of(&old, &new);
    let mut changes = scenario::changes(&pairing, images);

    let moves = Moves::of(&pairing, &sound);
    let mut explained: HashSet<&str> = changes.iter().map(|change| change.page).collect();
    explained.extend(moves.pages_moved_from());
    let mut unexplained = Vec::new();
    for page in &sound {
        let own_changes = page.own_changes(&moves);
        if own_changes.is_empty() && !explained.contains(page.path()) {
            let finding = last_resort(page.change, images);
            unexplained.push(page_change(page.change, page.title(), vec![finding]));
        }
        changes.extend(own_changes);
    }
    changes.extend(unsound);

    // An index follows its book's scenarios, so it is worth a line only when nothing else changed.
    if !changes.is_empty() {
        unexplained.retain(|change| !is_index(change.page));
    }
    changes.extend(unexplained);
    changes
}

impl<'a> SoundPage<'a> {
    /// The error says why the page is not compared.
    fn parse(change: &'a PageChange) -> Result<Self, Box<Finding>> {
        if let Some(finding) = damage(change) {
            return Err(Box::new(finding));
        }
        if is_only_reformatted(change) {
            return Err(Box::new(formatter_advice()));
        }
        let parsed = if is_index(&change.page) {
            OldAndNew::default()
        } else {
            change.texts().map(|text| Page::parse(text?).ok())
        };
        Ok(Self { change, parsed })
    }

    fn path(&self) -> &'a str {
        &self.change.page
    }

    fn title(&self) -> &'a str {
        let latest = self.parsed.new.as_ref().or(self.parsed.old.as_ref());
        latest.map_or("", |page| page.title)
    }

    /// The changes to whatever belongs to none of the page's scenarios.
    fn own_changes(&self, moves: &Moves) -> Vec<Change<'a>> {
        let mut findings = Vec::new();
        let approved = self.change.old.as_deref().unwrap_or_default();
        if !is_index(self.path()) && formatter::has_padded_tables(approved) {
            findings.push(formatter_advice());
        }

        let texts = self.change.texts();
        let former = self.parsed.old.as_ref().or(moves.former_page(self.path()));
        if let (Some(old), Some(new)) = (former, &self.parsed.new) {
            findings.extend(in_feature(old, new));
        } else if let (Some(old), Some(new)) = (texts.old, texts.new) {
            findings.extend(index_changes(old, new));
        }

        findings
            .chunk_by(|one, next| one.kind == next.kind)
            .map(|findings| page_change(self.change, self.title(), findings.to_vec()))
            .collect()
    }
}

/// The scenarios on one side of the comparison.
fn scenarios<'p, 'a>(
    pages: &'p [SoundPage<'a>],
    side: impl Fn(&'p SoundPage<'a>) -> Option<&'p Page<'a>>,
) -> Vec<PageScenario<'a>> {
    let mut scenarios = Vec::new();
    for page in pages {
        let Some(parsed) = side(page) else { continue };
        scenarios.extend(parsed.scenarios().map(|&section| PageScenario {
            page: page.path(),
            feature: parsed.title,
            section,
            steps: Vec::new(),
        }));
    }
    // Finding the steps is most of the work, so it is shared among the threads.
    scenarios
        .par_iter_mut()
        .for_each(|scenario| scenario.steps = scenario.section.steps_key());
    scenarios
}

/// Which pages the scenarios came from.
struct Moves<'p> {
    /// For each page, the one that its last continued scenario stood on.
    origins: HashMap<&'p str, &'p str>,
    deleted_pages: HashMap<&'p str, &'p Page<'p>>,
}

impl<'p> Moves<'p> {
    fn of(pairing: &Pairing<'_, 'p>, pages: &'p [SoundPage]) -> Self {
        let mut origins = HashMap::default();
        for scenario in pairing.continued() {
            origins.insert(scenario.new.page, scenario.old.page);
        }
        let mut deleted_pages = HashMap::default();
        for page in pages {
            if page.change.new.is_none()
                && let Some(parsed) = &page.parsed.old
            {
                deleted_pages.insert(page.path(), parsed);
            }
        }
        Self {
            origins,
            deleted_pages,
        }
    }

    /// The page that a renamed file had, with which its own text is compared.
    fn former_page(&self, path: &str) -> Option<&'p Page<'p>> {
        let origin = self.origins.get(path)?;
        self.deleted_pages.get(origin).copied()
    }

    fn pages_moved_from(&self) -> impl Iterator<Item = &'p str> {
        let moves = self.origins.iter().filter(|(page, origin)| page != origin);
        moves.map(|(_, origin)| *origin)
    }
}

fn in_feature(old: &Page, new: &Page) -> Vec<Finding> {
    let renamings = contrasted_with(&unescaped(old.title), &unescaped(new.title), |titles| {
        format!("The feature was renamed from {}.", titles.old)
    });
    let mut findings = Vec::new();
    for finding in renamings {
        findings.push(finding.of_kind(Kind::Moved));
    }
    findings.extend(reworded(&old.wording(), &new.wording()));
    findings
}

fn page_change<'a>(page: &'a PageChange, feature: &str, findings: Vec<Finding>) -> Change<'a> {
    let mut change = Change::new(&page.page, unescaped(feature), findings);
    change.names_its_page = change.kind == Kind::Reformatted;
    change
}

fn formatter_advice() -> Finding {
    Finding::new(Kind::Reformatted, formatter::ADVICE)
}

fn is_only_reformatted(change: &PageChange) -> bool {
    let texts = change.texts();
    match (texts.old, texts.new) {
        (Some(old), Some(new)) => old != new && formatter::shows_the_same(old, new),
        _ => false,
    }
}

fn damage(change: &PageChange) -> Option<Finding> {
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
fn last_resort(change: &PageChange, images: &Images) -> Finding {
    let page = &change.page;
    let texts = change.texts();
    let words = match (texts.old, texts.new) {
        (None, _) => format!("The page {page} is new."),
        (_, None) => format!("The page {page} is gone."),
        (Some(old), Some(new)) if old == new => return image_fault(page, old, images),
        _ => format!("The page {page} differs in its layout or its lists."),
    };
    Finding::new(Kind::Wording, words)
}

/// A page whose text is the same can differ only in the files of its images.
fn image_fault(page: &str, text: &str, images: &Images) -> Finding {
    let words = if images_in(text).any(|name| images.has_pointer(name)) {
        format!("An approved image {LFS_ADVICE}")
    } else {
        format!("An approved image of {page} is missing or altered.")
    };
    Finding::new(Kind::Unreadable, words)
}
