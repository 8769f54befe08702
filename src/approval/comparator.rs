//! The one place that decides whether a page equals its approved copy.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use rayon::prelude::*;

use super::{
    Comparison, PageChange, Tolerance,
    baseline::{self, Listing},
    git::Revision,
    kept_images, merge, not_run,
};
use crate::{
    model::{Absence, Book, Feature, OldAndNew, Results, Status, Suite, naming::IMAGES},
    page::{self, Format, Page, images_in, is_index, older},
    problem::{Problem, Result},
    store::{
        MARKDOWN, Output, markdown_image,
        ours::{self, Kind},
    },
    text,
};

/// Compares the pages of a run with the approved ones.
pub struct Comparator<'a> {
    pub approved: &'a Path,
    pub suite: &'a Suite,
    pub results: &'a Results,
    pub out: &'a Output,
    /// The names of the images that the run stored.
    pub images: &'a [String],
    pub tolerance: Tolerance,
}

/// What is known of the approved folder before any page is compared.
struct Approved {
    /// The folder's own spelling is what counts, so that a disk that ignores case gives the same verdict.
    spellings: HashSet<String>,
    folded: HashSet<String>,
    /// The images of the run that the folder lacks, or has with other content.
    wrong_images: HashSet<String>,
}

/// A book's index, by whether a difference in it fails the gate.
enum Index {
    Gated(PageChange),
    Ungated(PageChange),
}

impl Comparator<'_> {
    /// The pages that `approve` would write or delete, in the order of their paths.
    pub fn compare(&self) -> Result<Comparison> {
        let listed = Listing::of(self.approved)?.pages;
        let wrong_images = self
            .images
            .par_iter()
            .filter(|name| !has_image(self.approved, self.out, name));
        let approved = Approved {
            spellings: listed
                .iter()
                .map(|page| text::composed(page).into())
                .collect(),
            folded: listed.iter().map(|page| text::folded(page)).collect(),
            wrong_images: wrong_images.cloned().collect(),
        };
        let features = self.suite.features.par_iter().zip(&self.results.verdicts);
        let compared = features.map(|(feature, verdicts)| {
            let has_not_run = feature.absence.is_some()
                || verdicts
                    .iter()
                    .any(|verdict| verdict.status == Status::NotRun);
            self.feature_page(&approved, feature, has_not_run)
        });
        let mut pages: Vec<_> = compared
            .collect::<Vec<_>>()
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?;
        // What follows from a page's move is no change: its former place, and the indexes that list it.
        let former_pages = self
            .suite
            .features
            .iter()
            .filter_map(|feature| self.former_page(&approved, feature));
        let former_pages: HashSet<String> = former_pages.map(|(page, _)| page).collect();
        let has_moved = !former_pages.is_empty();
        let mut ungated = Vec::new();
        if self.suite.partial.is_none() {
            for book in &self.suite.books {
                match self.index_page(&approved, book, has_moved)? {
                    Some(Index::Gated(index)) => pages.push(index),
                    Some(Index::Ungated(index)) => ungated.push(index),
                    None => {}
                }
            }
            for orphan in self.orphans(listed)? {
                if former_pages.contains(&orphan.page) || (has_moved && is_index(&orphan.page)) {
                    ungated.push(orphan);
                } else {
                    pages.push(orphan);
                }
            }
        }
        let mut comparison = sorted_out(pages, &approved.wrong_images);
        comparison.upgrades.extend(ungated);
        Ok(comparison)
    }

    fn index_page(
        &self,
        approved: &Approved,
        book: &Book,
        has_moved: bool,
    ) -> Result<Option<Index>> {
        let page = book.index_page();
        let old = self.approved_text(approved, &page)?;
        let (new, is_gated) = if self
            .results
            .of_book(book)
            .all(|verdict| verdict.status != Status::NotRun)
        {
            (self.run_text(&page, old.as_deref())?, !has_moved)
        } else {
            let Some(new) = not_run::index(self, book)? else {
                return Ok(None);
            };
            (new, !older::is_index_optional(old.as_deref()))
        };
        let change = page_change(page, old, Some(new));
        Ok(Some(if is_gated {
            Index::Gated(change)
        } else {
            Index::Ungated(change)
        }))
    }

    fn orphans(&self, listed: Vec<String>) -> Result<Vec<PageChange>> {
        let features = self.suite.features.iter().map(Feature::markdown_page);
        let current: HashSet<String> = features
            .chain(self.suite.books.iter().map(|book| book.index_page()))
            .collect();
        let mut orphans = Vec::new();
        for page in listed.into_iter().filter(|page| !current.contains(page)) {
            // Some disks list a name with its accents decomposed, however it was written.
            let (path, composed) = (self.approved.join(&page), text::composed(&page));
            let is_current = current.contains(&*composed)
                && same_file::is_same_file(&path, self.approved.join(&*composed)).unwrap_or(false);
            if !is_current && ours::is_ours(&path, Kind::Page)? {
                orphans.push(page_change(page, baseline::read(&path)?, None));
            }
        }
        Ok(orphans)
    }

    fn approved_text(&self, approved: &Approved, page: &str) -> Result<Option<String>> {
        if approved.has_other_spelling(page) {
            Ok(None)
        } else {
            baseline::read(&self.approved.join(page))
        }
    }

    /// Where an older format has a feature that now has another page, and the text there with its images in reach.
    fn former_page(&self, approved: &Approved, feature: &Feature) -> Option<(String, String)> {
        let (former, page) = (feature.former_page.clone()?, feature.markdown_page());
        if approved.spellings.contains(&page) {
            return None;
        }
        let text = self.approved_text(approved, &former).ok()??;
        let paths = OldAndNew {
            old: former.as_str(),
            new: page.as_str(),
        };
        let moved = older::moved_page(&text, paths)?;
        Some((former, moved))
    }

    /// A page of the run, which keeps the images of its approved copy wherever its own are as good.
    fn run_text(&self, page: &str, approved: Option<&str>) -> Result<String> {
        let path = format!("{MARKDOWN}/{page}");
        let text = page::text_of(&self.out.path(&path), &self.out.read(&path)?)?;
        let is_alike = |names: crate::model::OldAndNew<&str>| {
            let (was, now) = (names.old, names.new);
            let files = (
                fs::read(self.approved.join(IMAGES).join(was)),
                self.out.read(&markdown_image(now)),
            );
            let (Ok(old), Ok(new)) = files else {
                return false;
            };
            // An approved file that was swapped for another is not what anybody approved.
            was.starts_with(&text::content_hash(&old))
                && self.tolerance.admits(crate::model::OldAndNew {
                    old: &old,
                    new: &new,
                })
        };
        Ok(kept_images::with_approved(
            text,
            approved.unwrap_or_default(),
            is_alike,
        ))
    }

    /// `None` if the page needs no closer look.
    fn feature_page(
        &self,
        approved: &Approved,
        feature: &Feature,
        has_not_run: bool,
    ) -> Result<Option<PageChange>> {
        let (page, path) = (
            feature.markdown_page(),
            self.approved.join(feature.markdown_page()),
        );
        // Most pages are the same bytes, and need never be in memory.
        let is_same = approved.wrong_images.is_empty()
            && !approved.has_other_spelling(&page)
            && is_same_bytes(&path, self.out, &format!("{MARKDOWN}/{page}")).unwrap_or(false);
        if is_same || feature.absence == Some(Absence::Unreadable) {
            return Ok(None);
        }
        let old = self
            .approved_text(approved, &page)?
            .or_else(|| Some(self.former_page(approved, feature)?.1));
        let mut new = self.run_text(&page, old.as_deref())?;
        let is_partial = has_not_run || self.suite.partial.is_some();
        let was = match old.as_deref().filter(|_| is_partial).map(Page::parse) {
            Some(Err(damage)) if has_not_run || !feature.left_out.is_empty() => {
                let cause = format!(
                    "a partial run cannot be fitted into this page: {}",
                    damage.cause
                );
                let problem = Problem::new(cause, "Restore the page, or approve a full run.");
                return Err(problem.at(path.display(), damage.line).into());
            }
            parsed => parsed.and_then(Result::ok),
        };
        if has_not_run {
            let Some(recorded) = not_run::with_approved(&new, was.as_ref()) else {
                return Ok(None);
            };
            new = recorded;
        }
        let mut change = page_change(page, old.clone(), Some(new));
        if let (Some(was), [Some(old), Some(new)]) = (was.filter(|_| !has_not_run), change.sides())
            && let Ok(now) = Page::parse(new)
        {
            let fitted = merge::merged(feature, &was, &now).unwrap_or_else(|| old.into());
            // A page that keeps scenarios of an older format stays in that format.
            if fitted != new {
                change.new = Some(fitted);
                change.older = OldAndNew::default();
            }
        }
        Ok(Some(change))
    }
}

impl Approved {
    fn has_other_spelling(&self, page: &str) -> bool {
        !self.spellings.contains(page) && self.folded.contains(&text::folded(page))
    }
}

/// Compares the approved pages with those of a revision.
pub fn against_revision(approved: &Path, revision: &Revision) -> Result<(Comparison, [usize; 2])> {
    let (mut sides, listing) = (
        BTreeMap::<String, [Option<String>; 2]>::new(),
        Listing::of(approved)?,
    );
    let old_pages: Vec<&str> = revision
        .files
        .keys()
        .map(String::as_str)
        .filter(|path| path.ends_with(".md"))
        .collect();
    for (page, bytes) in old_pages.iter().zip(revision.read(&old_pages)?) {
        sides.entry((*page).into()).or_default()[0] =
            Some(page::text_of(&approved.join(page), &bytes)?);
    }
    for page in listing.pages.iter().filter(|page| !listing.is_linked(page)) {
        sides.entry(page.clone()).or_default()[1] = baseline::read(&approved.join(page))?;
    }
    Ok(between(sides))
}

/// Compares the old and the new text of each page. Also gives how many pages each side has.
pub fn between(mut sides: BTreeMap<String, [Option<String>; 2]>) -> (Comparison, [usize; 2]) {
    sides.retain(|_, texts| {
        texts
            .iter()
            .flatten()
            .any(|text| Format::of(text).is_some())
    });
    let counts = [0, 1].map(|side| sides.values().filter(|texts| texts[side].is_some()).count());
    let pages = sides
        .into_iter()
        .map(|(page, [old, new])| page_change(page, old, new))
        .collect();
    (sorted_out(pages, &HashSet::new()), counts)
}

/// Pages of different formats are compared on what the older one records.
fn page_change(page: String, old: Option<String>, new: Option<String>) -> PageChange {
    let older = match (&old, &new) {
        (Some(old), Some(new)) => older::in_one_format(OldAndNew { old, new }),
        _ => OldAndNew::default(),
    };
    PageChange {
        page,
        old,
        new,
        older,
    }
}

fn sorted_out(mut pages: Vec<PageChange>, wrong_images: &HashSet<String>) -> Comparison {
    pages.sort_by(|a, b| (is_index(&a.page), &a.page).cmp(&(is_index(&b.page), &b.page)));
    let mut comparison = Comparison::default();
    for page in pages {
        let [old, new] = page.sides();
        if old != new
            || new.is_some_and(|new| images_in(new).any(|name| wrong_images.contains(name)))
        {
            comparison.changes.push(page);
        } else if page.old != page.new {
            comparison.upgrades.push(page);
        }
    }
    // A scenario may have moved from a page of an older format to a new page, and has not changed for that.
    let approved_texts = comparison
        .changes
        .iter()
        .filter_map(|page| page.old.as_deref());
    let oldest_format = approved_texts.filter_map(Format::of).min();
    for page in &mut comparison.changes {
        if let (Some(format), None, Some(new)) = (oldest_format, &page.old, &page.new) {
            page.older.new = older::in_format(format, new, "");
        }
    }
    comparison
}

fn has_image(approved: &Path, out: &Output, name: &str) -> bool {
    match (
        fs::read(approved.join(IMAGES).join(name)),
        out.read(&markdown_image(name)),
    ) {
        (Ok(old), Ok(new)) if name.ends_with(".svg") => {
            text::without_carriage_returns(old) == text::without_carriage_returns(new)
        }
        (Ok(old), Ok(new)) => old == new,
        _ => false,
    }
}

fn is_same_bytes(approved: &Path, out: &Output, current: &str) -> io::Result<bool> {
    let mut old = BufReader::with_capacity(64 << 10, File::open(approved)?);
    let mut new = BufReader::with_capacity(64 << 10, out.open(current)?);
    loop {
        let (was, now) = (old.fill_buf()?, new.fill_buf()?);
        let length = was.len().min(now.len());
        if length == 0 || was[..length] != now[..length] {
            return Ok(was.is_empty() && now.is_empty());
        }
        old.consume(length);
        new.consume(length);
    }
}
