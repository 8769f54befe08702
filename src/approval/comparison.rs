//! Decides whether two texts of a page record the same, and lists the pages that do not.

use std::{
    collections::{BTreeMap, HashSet},
    mem,
    path::Path,
    sync::{Arc, Mutex},
};

use super::{
    baseline::{self, Listing},
    page_change::{PageChange, PageTexts},
    revision::Revision,
    tolerated::Tolerated,
};
use crate::{
    locked,
    model::OldAndNew,
    page::{self, Format, exploration::Load, is_index},
    problem::Result,
    store::Spool,
};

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

/// Sorts pages into a [`Comparison`], as they come from any thread.
pub(super) struct Sorter<'a> {
    /// A page that shows one of these has changed, whatever its text.
    wrong_images: &'a HashSet<String>,
    spool: Arc<Spool>,
    sorted: Mutex<Comparison>,
}

impl<'a> Sorter<'a> {
    pub fn new(wrong_images: &'a HashSet<String>) -> Self {
        Self {
            wrong_images,
            spool: Arc::default(),
            sorted: Mutex::default(),
        }
    }

    pub fn add(&self, texts: PageTexts) -> Result {
        if !texts.records_the_same() || texts.shows_any(self.wrong_images) {
            let change = texts.put_in(&self.spool)?;
            locked(&self.sorted).changes.push(change);
        } else if texts.old != texts.new {
            self.add_ungated(texts)?;
        }
        Ok(())
    }

    /// Adds a page that passes however it differs.
    pub fn add_ungated(&self, texts: PageTexts) -> Result {
        let upgrade = texts.put_in(&self.spool)?;
        locked(&self.sorted).upgrades.push(upgrade);
        Ok(())
    }

    pub fn finish(self) -> Result<Comparison> {
        let mut comparison = mem::take(&mut *locked(&self.sorted));
        for pages in [&mut comparison.changes, &mut comparison.upgrades] {
            pages.sort_by_cached_key(|change| order_of_page(&change.page));
        }

        // A scenario may have moved from a page of an older format to a new page, and has not
        // changed for that.
        let old_formats = comparison.changes.iter().filter_map(|it| it.formats.old);
        if let Some(oldest) = old_formats.min() {
            for page in &mut comparison.changes {
                page.compare_if_new_in(oldest, &self.spool)?;
            }
        }
        Ok(comparison)
    }
}

/// Pages go by their paths, with the indexes last.
pub(super) fn order_of_page(path: &str) -> (bool, String) {
    (is_index(path), path.into())
}

impl Comparison {
    /// Compares pages that are both at hand. A file that is no page of ours is passed over.
    pub fn between(texts: Texts, load: Load) -> Result<Self> {
        let no_images = HashSet::new();
        let sorter = Sorter::new(&no_images);
        for (page, sides) in texts {
            if is_ours(&sides) {
                let texts = PageTexts::new(page, sides.old, sides.new, load);
                sorter.add(texts)?;
            }
        }
        sorter.finish()
    }

    /// Every page that `approve` would write or delete.
    pub fn all(&self) -> impl Iterator<Item = &PageChange> {
        self.changes.iter().chain(&self.upgrades)
    }

    /// How many pages differ only in having a newer format.
    pub fn pages_in_a_newer_format(&self) -> usize {
        self.upgrades
            .iter()
            .filter(|page| page.formats.old < page.formats.new)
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
