//! The one place that decides whether a page equals its approved copy.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use rayon::prelude::*;

use super::{PageChange, baseline, git::Revision, merge};
use crate::{
    model::{Feature, Suite, naming::IMAGES},
    page::{self, Format, Page, images_in, is_index},
    problem::{Problem, Result},
    store::{
        MARKDOWN, Output,
        ours::{self, Kind},
    },
    text,
};

pub struct Comparator<'a> {
    approved: &'a Path,
    /// The images of the run that the approved folder lacks, or has with other content.
    wrong_images: HashSet<String>,
}

impl<'a> Comparator<'a> {
    /// The pages that `approve` would write or delete, in the order of their paths.
    pub fn against_run(approved: &'a Path, suite: &Suite, out: &Output, images: &[String]) -> Result<Vec<PageChange>> {
        let wrong_images = images.par_iter().filter(|name| !has_image(approved, out, name)).cloned().collect();
        let this = Self { approved, wrong_images };
        let is_whole = suite.partial.is_none();
        let features = suite.features.iter().map(|feature| (feature.markdown_page(), Some(feature)));
        let indexes = suite.books.iter().filter(|_| is_whole).map(|book| (book.index_page(), None));
        let pages: Vec<_> = features.chain(indexes).collect();
        let compared: Vec<_> =
            pages.par_iter().map(|(page, feature)| this.run_page(out, page, feature.filter(|_| !is_whole))).collect();
        let mut changes: Vec<PageChange> = compared.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

        let current: HashSet<&str> = pages.iter().map(|(page, _)| page.as_str()).collect();
        for page in baseline::markdown_files(approved)? {
            let path = approved.join(&page);
            if is_whole && !current.contains(page.as_str()) && ours::is_ours(&path, Kind::Page)? {
                changes.push(PageChange { page, old: baseline::read(&path)?, new: None });
            }
        }
        changes.sort_by(|a, b| (is_index(&a.page), &a.page).cmp(&(is_index(&b.page), &b.page)));
        Ok(changes)
    }

    /// The pages that differ from a revision, and how many it has and the folder has.
    pub fn against_revision(approved: &'a Path, revision: &Revision) -> Result<(Vec<PageChange>, [usize; 2])> {
        let mut sides = BTreeMap::<String, [Option<String>; 2]>::new();
        let old_pages: Vec<&str> =
            revision.files.keys().map(String::as_str).filter(|path| path.ends_with(".md")).collect();
        for (page, bytes) in old_pages.iter().zip(revision.read(&old_pages)?) {
            sides.entry((*page).into()).or_default()[0] = Some(page::text_of(&approved.join(page), &bytes)?);
        }
        for page in baseline::markdown_files(approved)? {
            let text = baseline::read(&approved.join(&page))?;
            sides.entry(page).or_default()[1] = text;
        }
        sides.retain(|_, texts| texts.iter().flatten().any(|text| Format::of(text).is_some()));
        let counts = [0, 1].map(|side| sides.values().filter(|texts| texts[side].is_some()).count());
        let this = Self { approved, wrong_images: HashSet::new() };
        Ok((sides.into_iter().filter_map(|(page, [old, new])| this.change(page, old, new)).collect(), counts))
    }

    /// `partial` is the page's feature, if only some of its scenarios may have run.
    fn run_page(&self, out: &Output, page: &str, partial: Option<&Feature>) -> Result<Option<PageChange>> {
        let (approved, current) = (self.approved.join(page), format!("{MARKDOWN}/{page}"));
        // Most pages are the same bytes, and need never be in memory.
        if self.wrong_images.is_empty() && is_same_bytes(&approved, out, &current).unwrap_or(false) {
            return Ok(None);
        }
        let old = baseline::read(&approved)?;
        let mut new = page::text_of(&out.path(&current), &out.read(&current)?)?;
        if let (Some(feature), Some(old)) = (partial, &old) {
            new = match (Page::parse(old), Page::parse(&new)) {
                (Ok(was), Ok(now)) => merge::merged(feature, &was, &now).unwrap_or_else(|| old.clone()),
                (Err(damage), _) if !feature.left_out.is_empty() => {
                    let cause = format!("a partial run cannot be fitted into this page: {}", damage.cause);
                    let problem = Problem::new(cause, "Restore the page, or approve a full run.");
                    return Err(problem.at(approved.display(), damage.line).into());
                }
                _ => new,
            };
        }
        Ok(self.change(page.into(), old, Some(new)))
    }

    /// `None` if the two are equal.
    fn change(&self, page: String, old: Option<String>, new: Option<String>) -> Option<PageChange> {
        let shows_wrong_image = |text: &String| images_in(text).any(|name| self.wrong_images.contains(name));
        (old != new || new.as_ref().is_some_and(shows_wrong_image)).then_some(PageChange { page, old, new })
    }
}

fn has_image(approved: &Path, out: &Output, name: &str) -> bool {
    match (fs::read(approved.join(IMAGES).join(name)), out.read(&format!("{MARKDOWN}/{IMAGES}/{name}"))) {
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
