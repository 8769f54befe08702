//! Finds, for each page of a run, the approved text and the text that would take its place.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use rayon::prelude::*;

use super::{
    Comparison, Tolerance,
    baseline::{self, Listing},
    comparison::Sorter,
    kept_images::ImageKeeper,
    merge, not_run,
    page_change::PageTexts,
};
use crate::{
    model::{
        Absence, Book, Feature, OldAndNew, Results, Status, Suite, Verdict,
        naming::{IMAGES, is_record_name},
    },
    page::{self, Page, is_index, older},
    problem::{Problem, Result},
    store::{
        MARKDOWN, Output, markdown_image,
        ours::{self, Kind},
        packed,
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
    pub tolerance: &'a Tolerance,
}

/// The approved folder, with what is known of it before any page is compared.
struct Folder<'a> {
    /// Its Markdown files, as the disk spells them.
    pages: Vec<String>,
    /// The same, with their accents composed.
    spellings: HashSet<String>,
    /// The same, without their case.
    folded: HashSet<String>,
    /// The images of the run that the folder lacks, or has with other content.
    wrong_images: HashSet<String>,
    image_keeper: ImageKeeper<'a>,
}

/// An approved page that an older format put in another place.
struct FormerPage {
    path: String,
    /// Its text as it would be in the present place.
    text: String,
}

impl Comparator<'_> {
    /// The pages that `approve` would write or delete, in the order of their paths.
    pub fn compare(&self) -> Result<Comparison> {
        let folder = self.survey_folder()?;
        let pages = Sorter::new(&folder.wrong_images);
        self.add_feature_pages(&folder, &pages)?;
        if self.suite.partial.is_none() {
            self.add_indexes_and_orphans(&folder, &pages)?;
        }

        let mut comparison = pages.finish()?;
        comparison.tolerated = folder.image_keeper.into_tolerated();
        Ok(comparison)
    }

    fn survey_folder(&self) -> Result<Folder<'_>> {
        let pages = Listing::of(self.approved)?.pages;
        let wrong_images = self.images.par_iter().filter(|name| !self.has_image(name));
        Ok(Folder {
            spellings: pages.iter().map(|it| text::composed(it).into()).collect(),
            folded: pages.iter().map(|it| text::folded(it)).collect(),
            wrong_images: wrong_images.cloned().collect(),
            image_keeper: ImageKeeper::new(self.approved, self.out, self.tolerance),
            pages,
        })
    }

    fn add_feature_pages(&self, folder: &Folder, pages: &Sorter) -> Result {
        let features = self.suite.features.par_iter().zip(&self.results.verdicts);
        let added = features.map(|(feature, verdicts)| {
            match self.feature_page(folder, feature, verdicts)? {
                Some(page) => pages.add(page),
                None => Ok(()),
            }
        });
        // All are gathered first, so that the error is that of the first page on every run.
        let results: Vec<Result> = added.collect();
        results.into_iter().collect()
    }

    /// `None` if the page needs no closer look.
    fn feature_page(
        &self,
        folder: &Folder,
        feature: &Feature,
        verdicts: &[Verdict],
    ) -> Result<Option<PageTexts>> {
        let page = feature.markdown_page();
        if feature.absence == Some(Absence::Unreadable) || self.is_unchanged(folder, &page) {
            return Ok(None);
        }
        let old = match self.approved_text(folder, &page)? {
            Some(text) => Some(text),
            None => self.former_page(folder, feature).map(|former| former.text),
        };
        let new = self.run_text(folder, &page, old.as_deref())?;

        if feature.absence.is_some() || verdicts.iter().any(is_not_run) {
            let approved = old.as_deref().map(|old| self.parse_to_fit(&page, old));
            let fitted = not_run::with_approved(&new, approved.transpose()?.as_ref());
            return Ok(fitted.map(|new| self.page_texts(page, old, Some(new))));
        }

        let mut change = self.page_texts(page, old, Some(new));
        if self.suite.partial.is_some()
            && let Some(merged) = self.merged_text(feature, &change)?
        {
            change.replace_new(merged);
        }
        Ok(Some(change))
    }

    /// The approved page with the scenarios of a partial run in it. It stays in its own format.
    ///
    /// `None` if the run's own page is all that is needed.
    fn merged_text(&self, feature: &Feature, change: &PageTexts) -> Result<Option<String>> {
        let texts = change.in_one_format();
        let (Some(approved), Some(old), Some(new)) = (&change.old, texts.old, texts.new) else {
            return Ok(None);
        };
        let approved = match self.parse_to_fit(&change.page, approved) {
            Ok(page) => page,
            // Every scenario of the feature ran, so its page can replace the damaged one.
            Err(_) if feature.left_out.is_empty() => return Ok(None),
            Err(error) => return Err(error),
        };
        let Ok(ran) = Page::parse(new) else {
            return Ok(None);
        };
        let merged = merge::merged(feature, &approved, &ran).unwrap_or_else(|| old.into());
        Ok((merged != new).then_some(merged))
    }

    /// Parses an approved page, some of whose scenarios are to be kept.
    fn parse_to_fit<'t>(&self, page: &str, text: &'t str) -> Result<Page<'t>> {
        Page::parse(text).map_err(|damage| {
            let cause = format!(
                "a partial run cannot be fitted into this page: {}",
                damage.cause
            );
            let problem = Problem::new(cause, "Restore the page, or approve a full run.");
            problem
                .at(self.approved.join(page).display(), damage.line)
                .into()
        })
    }

    /// What follows from a page's move is no change: its former place, and the indexes.
    fn add_indexes_and_orphans(&self, folder: &Folder, pages: &Sorter) -> Result {
        let mut former_paths = HashSet::new();
        for feature in &self.suite.features {
            former_paths.extend(self.former_page(folder, feature).map(|former| former.path));
        }
        let any_moved = !former_paths.is_empty();

        for book in &self.suite.books {
            if self.results.of_book(book).any(is_not_run) {
                self.add_index_of_incomplete_book(folder, book, pages)?;
                continue;
            }
            let page = book.index_page();
            let old = self.approved_text(folder, &page)?;
            let new = self.run_text(folder, &page, old.as_deref())?;
            let index = self.page_texts(page, old, Some(new));
            if any_moved {
                pages.add_ungated(index)?;
            } else {
                pages.add(index)?;
            }
        }

        for orphan in self.orphans(folder)? {
            if former_paths.contains(&orphan.page) || (any_moved && is_index(&orphan.page)) {
                pages.add_ungated(orphan)?;
            } else {
                pages.add(orphan)?;
            }
        }
        Ok(())
    }

    fn add_index_of_incomplete_book(&self, folder: &Folder, book: &Book, pages: &Sorter) -> Result {
        let page = book.index_page();
        let old = self.approved_text(folder, &page)?;
        let Some(new) = not_run::index(self, book)? else {
            return Ok(());
        };
        let is_optional = older::is_index_optional(old.as_deref());
        let index = self.page_texts(page, old, Some(new));
        if is_optional {
            pages.add_ungated(index)?;
        } else {
            pages.add(index)?;
        }
        Ok(())
    }

    /// The approved pages that the run has no page for.
    fn orphans(&self, folder: &Folder) -> Result<Vec<PageTexts>> {
        let mut current = HashSet::new();
        current.extend(self.suite.features.iter().map(Feature::markdown_page));
        current.extend(self.suite.books.iter().map(Book::index_page));

        let mut orphans = Vec::new();
        for page in &folder.pages {
            let path = self.approved.join(page);
            if !self.is_one_of(page, &current) && ours::is_ours(&path, Kind::Page)? {
                orphans.push(self.page_texts(page.clone(), baseline::read(&path)?, None));
            }
        }
        Ok(orphans)
    }

    fn is_one_of(&self, listed: &str, pages: &HashSet<String>) -> bool {
        if pages.contains(listed) {
            return true;
        }
        // Some disks list a name with its accents decomposed, however it was written.
        let composed = text::composed(listed);
        pages.contains(&*composed)
            && same_file::is_same_file(self.approved.join(listed), self.approved.join(&*composed))
                .unwrap_or(false)
    }

    fn page_texts(&self, page: String, old: Option<String>, new: Option<String>) -> PageTexts {
        PageTexts::new(page, old, new, &|name| {
            Vec::from_iter(self.stored_file(name))
        })
    }

    /// An image or a record of this run, or else of the approved pages.
    fn stored_file(&self, name: &str) -> Option<Vec<u8>> {
        let approved = self.approved.join(IMAGES).join(name);
        self.out
            .read(&markdown_image(name))
            .ok()
            .or_else(|| fs::read(approved).ok())
    }

    fn approved_text(&self, folder: &Folder, page: &str) -> Result<Option<String>> {
        if folder.has_other_spelling(page) {
            Ok(None)
        } else {
            baseline::read(&self.approved.join(page))
        }
    }

    fn former_page(&self, folder: &Folder, feature: &Feature) -> Option<FormerPage> {
        let former_path = feature.former_page.as_deref()?;
        let page = feature.markdown_page();
        if folder.spellings.contains(&page) {
            return None;
        }
        let text = self.approved_text(folder, former_path).ok()??;
        let paths = OldAndNew {
            old: former_path,
            new: &page,
        };
        Some(FormerPage {
            path: former_path.into(),
            text: older::moved_page(&text, paths)?,
        })
    }

    /// A page of the run, which keeps the images of its approved copy wherever its own are as good.
    fn run_text(&self, folder: &Folder, page: &str, approved: Option<&str>) -> Result<String> {
        let path = format!("{MARKDOWN}/{page}");
        let text = page::text_of(&self.out.path(&path), &self.out.read(&path)?)?;
        let approved = approved.unwrap_or_default();
        Ok(folder.image_keeper.with_approved(page, approved, text))
    }

    /// Whether the approved folder has this image of the run.
    fn has_image(&self, name: &str) -> bool {
        let Ok(old) = fs::read(self.approved.join(IMAGES).join(name)) else {
            return false;
        };
        let Ok(new) = self.out.read(&markdown_image(name)) else {
            return false;
        };
        // Another version of the packer may have packed the same record in other bytes.
        if is_record_name(name) && old != new {
            return packed::unpack(name, &old).is_some();
        }
        if name.ends_with(".svg") {
            return text::without_carriage_returns(old) == text::without_carriage_returns(new);
        }
        old == new
    }

    fn is_unchanged(&self, folder: &Folder, page: &str) -> bool {
        folder.wrong_images.is_empty()
            && !folder.has_other_spelling(page)
            && self.has_same_bytes(page).unwrap_or(false)
    }

    /// Most pages are the same bytes, so this compares them without holding them in memory.
    fn has_same_bytes(&self, page: &str) -> io::Result<bool> {
        const BLOCK_BYTES: usize = 64 << 10;
        let old_file = File::open(self.approved.join(page))?;
        let new_file = self.out.open(&format!("{MARKDOWN}/{page}"))?;
        let mut old = BufReader::with_capacity(BLOCK_BYTES, old_file);
        let mut new = BufReader::with_capacity(BLOCK_BYTES, new_file);
        loop {
            let old_block = old.fill_buf()?;
            let new_block = new.fill_buf()?;
            let length = old_block.len().min(new_block.len());
            if length == 0 {
                return Ok(old_block.is_empty() && new_block.is_empty());
            }
            if old_block[..length] != new_block[..length] {
                return Ok(false);
            }
            old.consume(length);
            new.consume(length);
        }
    }
}

impl Folder<'_> {
    /// The folder's own spelling is what counts, so that a disk that ignores case gives the same
    /// verdict as one that does not.
    fn has_other_spelling(&self, page: &str) -> bool {
        !self.spellings.contains(page) && self.folded.contains(&text::folded(page))
    }
}

fn is_not_run(verdict: &Verdict) -> bool {
    verdict.status == Status::NotRun
}
