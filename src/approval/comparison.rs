//! Decides whether two texts of a page record the same, and lists the pages that do not.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

use super::{
    baseline::{self, Listing},
    revision::Revision,
    tolerated::Tolerated,
};
use crate::{
    model::OldAndNew,
    page::{self, Format, exploration::Load, images_in, is_index, older},
    problem::Result,
};

/// A page that differs from its approved copy.
#[derive(Debug)]
pub struct PageChange {
    /// Its path under the approved folder, with `/`.
    pub page: String,
    /// `None` for a new page.
    pub old: Option<String>,
    /// `None` for an orphan.
    pub new: Option<String>,
    /// Where the two are in different formats, the side in the newer as the older would record it.
    older: OldAndNew<Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    New,
    Changed,
    Orphaned,
}

/// How a set of pages stands to its approved copy.
#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<PageChange>,
    /// Pages that record the same behaviour and so pass, but that `approve` would still write.
    pub upgrades: Vec<PageChange>,
    /// Images that pass only because of the `[images]` settings.
    pub tolerated: Vec<Tolerated>,
}

/// The old and the new text of each page, by its path.
pub type Texts = BTreeMap<String, OldAndNew<Option<String>>>;

impl PageChange {
    /// Pages of different formats are compared on what the older one records. `load` gives the
    /// records that the newer one names.
    pub(super) fn new(page: String, old: Option<String>, new: Option<String>, load: Load) -> Self {
        let older = match (&old, &new) {
            (Some(old), Some(new)) => older::in_one_format(OldAndNew { old, new }, load),
            _ => OldAndNew::default(),
        };
        Self {
            page,
            old,
            new,
            older,
        }
    }

    /// The old and the new text, in one format.
    pub fn texts(&self) -> OldAndNew<Option<&str>> {
        OldAndNew {
            old: self.older.old.as_deref().or(self.old.as_deref()),
            new: self.older.new.as_deref().or(self.new.as_deref()),
        }
    }

    /// Replaces the new text by one that is in the format of the old.
    pub(super) fn replace_new(&mut self, text: String) {
        self.new = Some(text);
        self.older = OldAndNew::default();
    }

    pub fn state(&self) -> State {
        match (&self.old, &self.new) {
            (None, _) => State::New,
            (_, None) => State::Orphaned,
            _ => State::Changed,
        }
    }

    fn has_a_newer_format(&self) -> bool {
        self.old.as_deref().and_then(Format::of) < self.new.as_deref().and_then(Format::of)
    }

    fn records_the_same(&self) -> bool {
        let texts = self.texts();
        texts.old == texts.new
    }

    fn shows_any(&self, images: &HashSet<String>) -> bool {
        let text = self.texts().new.unwrap_or_default();
        images_in(text).any(|name| images.contains(name))
    }
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Orphaned => "orphaned",
        }
    }
}

impl Comparison {
    /// Orders the pages by their paths, with the indexes last, and drops those that are the same.
    ///
    /// A page that shows one of `wrong_images` has changed, whatever its text.
    pub(super) fn of(mut pages: Vec<PageChange>, wrong_images: &HashSet<String>) -> Self {
        pages.sort_by_cached_key(|change| (is_index(&change.page), change.page.clone()));
        let mut comparison = Self::default();
        for page in pages {
            if !page.records_the_same() || page.shows_any(wrong_images) {
                comparison.changes.push(page);
            } else if page.old != page.new {
                comparison.upgrades.push(page);
            }
        }
        comparison.put_new_pages_in_oldest_format();
        comparison
    }

    /// Compares pages that are both at hand. A file that is no page of ours is passed over.
    pub fn between(texts: Texts, load: Load) -> Self {
        let mut pages = Vec::new();
        for (page, sides) in texts {
            if is_ours(&sides) {
                pages.push(PageChange::new(page, sides.old, sides.new, load));
            }
        }
        Self::of(pages, &HashSet::new())
    }

    /// A scenario may have moved from a page of an older format to a new page, and has not
    /// changed for that.
    fn put_new_pages_in_oldest_format(&mut self) {
        let old_texts = self.changes.iter().filter_map(|page| page.old.as_deref());
        let Some(oldest) = old_texts.filter_map(Format::of).min() else {
            return;
        };
        for page in &mut self.changes {
            if let (None, Some(new)) = (&page.old, &page.new) {
                page.older.new = older::in_format(oldest, new, "");
            }
        }
    }

    /// Every page that `approve` would write or delete.
    pub fn all(&self) -> impl Iterator<Item = &PageChange> {
        self.changes.iter().chain(&self.upgrades)
    }

    /// How many pages differ only in having a newer format.
    pub fn pages_in_a_newer_format(&self) -> usize {
        self.upgrades
            .iter()
            .filter(|page| page.has_a_newer_format())
            .count()
    }
}

/// Whether either side has Rulebook's marker.
fn is_ours(sides: &OldAndNew<Option<String>>) -> bool {
    let mut texts = sides.old.iter().chain(&sides.new);
    texts.any(|text| Format::of(text).is_some())
}

/// The pages of a revision, and those that the approved folder has now, which `listing` lists.
pub fn texts_since(revision: &Revision, approved: &Path, listing: &Listing) -> Result<Texts> {
    let mut texts = Texts::new();

    for (page, bytes) in revision.pages()? {
        let text = page::text_of(&approved.join(page), &bytes)?;
        texts.entry(page.into()).or_default().old = Some(text);
    }

    for page in &listing.pages {
        if !listing.is_linked(page) {
            texts.entry(page.clone()).or_default().new = baseline::read(&approved.join(page))?;
        }
    }
    texts.retain(|_, sides| is_ours(sides));
    Ok(texts)
}
