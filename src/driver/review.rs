//! Describes changed pages to a reviewer, in `summary.md` and `review.html`.

use std::{fs, path::Path};

use foldhash::HashMap;

use crate::{
    approval::{Drafter, Images, PageChange, Review, baseline, git::Revision},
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

pub enum Other<'a> {
    Run(&'a Output),
    Revision(&'a Revision),
    /// Both sides are earlier, and the books go by their present titles.
    Past,
}

impl Sides<'_> {
    pub fn review<'c>(
        &self,
        changes: &'c [PageChange],
        drafter: Option<&Drafter>,
        images: &Images,
    ) -> Review<'c> {
        // Drafting plays steps.
        let _folder = WorkingFolder::keep();
        let mut titles = HashMap::default();
        let mut book_of = |page: &'c str| {
            let mut folders = naming::folders_above(page);
            let title = folders.find_map(|folder| {
                titles
                    .entry(folder)
                    .or_insert_with(|| self.book_title(folder))
                    .clone()
            });
            title.unwrap_or_else(|| naming::folder_of(page).trim_end_matches('/').into())
        };
        Review::of(
            changes,
            &changes
                .iter()
                .map(|change| (&*change.page, book_of(&change.page)))
                .collect(),
            drafter,
            images,
        )
    }

    fn book_title(&self, folder: &str) -> Option<String> {
        let index = format!("{folder}README.md");
        let title = |text: String| {
            page::title(&text)
                .filter(|_| page::damage(&text).is_none())
                .map(unescaped)
        };
        let approved = || title(baseline::read(&self.approved.join(&index)).ok()??);
        let other = || title(page::text_of(Path::new(&index), &self.other_file(&index)?).ok()?);
        match self.other {
            Other::Run(_) => other().or_else(approved),
            Other::Revision(_) | Other::Past => approved().or_else(other),
        }
    }

    fn other_file(&self, path: &str) -> Option<Vec<u8>> {
        match self.other {
            Other::Run(out) => out.read(&format!("{MARKDOWN}/{path}")).ok(),
            Other::Revision(revision) if revision.files.contains_key(path) => {
                revision.read(&[path]).ok()?.pop()
            }
            Other::Revision(_) | Other::Past => None,
        }
    }

    /// Each side's copy of a stored image.
    pub fn copies(&self, name: &str) -> Vec<Vec<u8>> {
        let path = format!("{IMAGES}/{name}");
        self.other_file(&path)
            .into_iter()
            .chain(fs::read(self.approved.join(path)).ok())
            .collect()
    }

    /// Writes both files, and returns the summary's Markdown.
    pub fn write(&self, out: &Output, summary: &Summary, images: &Images) -> Result<String> {
        let markdown = summary.markdown();
        out.write(REVIEW, html::review::page(summary, images).as_bytes())?;
        out.write(SUMMARY, markdown.as_bytes())?;
        Ok(markdown)
    }
}
