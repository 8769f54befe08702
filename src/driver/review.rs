//! Describes changed pages to a reviewer, in `summary.md` and `review.html`.

use std::{collections::HashMap, fs, path::Path, sync::Arc};

use crate::{
    approval::{Drafter, Images, PageChange, Review, baseline, revision::Revision},
    model::naming::{self, IMAGES},
    page::{self, escape::unescaped},
    problem::Result,
    report::{html, summary::Summary},
    store::{MARKDOWN, Output, REVIEW, SUMMARY, WorkingFolder},
};

/// Where the pages and images of the two sides are.
pub struct Sides<'a> {
    pub approved: &'a Path,
    pub other: Other<'a>,
}

/// What the approved folder is compared with.
pub enum Other<'a> {
    Run(&'a Output),
    Revision(&'a Revision),
    /// Both sides are earlier, and the books go by their present titles.
    Past,
}

impl Sides<'_> {
    pub fn review(
        &self,
        changes: &[PageChange],
        drafter: Option<&Drafter>,
        images: &Images,
    ) -> Review {
        // Drafting plays steps, which may change the working folder.
        let _restored_afterwards = WorkingFolder::keep();
        let mut known_titles = HashMap::new();
        let books = changes
            .iter()
            .map(|change| (&*change.page, self.book_of(&change.page, &mut known_titles)))
            .collect();
        Review::of(changes, &books, drafter, images)
    }

    /// The title of the nearest index above a page, or else the page's folder.
    fn book_of<'c>(
        &self,
        page: &'c str,
        known_titles: &mut HashMap<&'c str, Option<Arc<str>>>,
    ) -> Arc<str> {
        for folder in naming::folders_above(page) {
            let title = known_titles
                .entry(folder)
                .or_insert_with(|| self.book_title(folder).map(Arc::from));
            if let Some(title) = title {
                return title.clone();
            }
        }
        naming::folder_of(page).trim_end_matches('/').into()
    }

    /// The newer side's title comes first.
    fn book_title(&self, folder: &str) -> Option<String> {
        let index = format!("{folder}README.md");
        match self.other {
            Other::Run(_) => self
                .other_title(&index)
                .or_else(|| self.approved_title(&index)),
            Other::Revision(_) | Other::Past => self
                .approved_title(&index)
                .or_else(|| self.other_title(&index)),
        }
    }

    fn approved_title(&self, page: &str) -> Option<String> {
        let text = baseline::read(&self.approved.join(page)).ok()??;
        title_if_sound(&text)
    }

    fn other_title(&self, page: &str) -> Option<String> {
        let bytes = self.other_file(page)?;
        let text = page::text_of(Path::new(page), &bytes).ok()?;
        title_if_sound(&text)
    }

    fn other_file(&self, path: &str) -> Option<Vec<u8>> {
        match self.other {
            Other::Run(out) => out.read(&format!("{MARKDOWN}/{path}")).ok(),
            Other::Revision(revision) => revision.file(path),
            Other::Past => None,
        }
    }

    /// Each side's copy of a stored image.
    pub fn copies(&self, name: &str) -> Vec<Vec<u8>> {
        let path = format!("{IMAGES}/{name}");
        let mut copies = Vec::new();
        copies.extend(self.other_file(&path));
        copies.extend(fs::read(self.approved.join(path)).ok());
        copies
    }

    /// Writes both files, and returns the summary's Markdown.
    pub fn write(&self, out: &Output, summary: &Summary, images: &Images) -> Result<String> {
        let markdown = summary.markdown();
        out.write(REVIEW, html::review::page(summary, images).as_bytes())?;
        out.write(SUMMARY, markdown.as_bytes())?;
        Ok(markdown)
    }
}

fn title_if_sound(text: &str) -> Option<String> {
    if page::damage(text).is_some() {
        return None;
    }
    page::title(text).map(unescaped)
}
