//! Makes changed pages the approved ones, losing nothing on the way.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use super::{PageChange, baseline};
use crate::{
    model::naming::IMAGES,
    page::images_in,
    problem::Result,
    store::{
        MARKDOWN, Output, Staged,
        ours::{self, Kind},
    },
    text,
};

/// Writes and deletes pages under `approved`, taking images from `out`. Returns the images deleted.
///
/// Everything is written aside first, so a failed write leaves every approved page as it was.
pub fn accept(changes: &[&PageChange], approved: &Path, out: &Output) -> Result<Vec<PathBuf>> {
    Staged::clear_leftovers(approved);
    let mut staged = Vec::new();
    for name in images_of(changes.iter().filter_map(|change| change.new.as_deref())) {
        // A partial run keeps scenarios whose images it did not draw.
        if let Ok(bytes) = out.read(&format!("{MARKDOWN}/{IMAGES}/{name}")) {
            staged.push(Staged::new(&approved.join(IMAGES).join(name), Kind::Attachment, &bytes)?);
        }
    }
    for (page, text) in changes.iter().filter_map(|change| Some((&change.page, change.new.as_ref()?))) {
        staged.push(Staged::new(&approved.join(page), Kind::Page, text.as_bytes())?);
    }

    // Where case is ignored, a page renamed only in case is the same file as its orphan.
    let written: HashSet<String> =
        changes.iter().filter(|change| change.new.is_some()).map(|change| text::folded(&change.page)).collect();
    let orphans = changes.iter().filter(|change| change.new.is_none()).map(|change| &change.page);
    let (early, late): (Vec<_>, Vec<_>) = orphans.partition(|page| written.contains(&text::folded(page)));
    early.into_iter().try_for_each(|page| ours::remove(approved, &approved.join(page), Kind::Page).map(drop))?;
    staged.into_iter().try_for_each(Staged::commit)?;
    late.into_iter().try_for_each(|page| ours::remove(approved, &approved.join(page), Kind::Page).map(drop))?;
    remove_unused_images(images_of(changes.iter().filter_map(|change| change.old.as_deref())), approved)
}

fn images_of<'a>(pages: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    pages.flat_map(images_in).collect()
}

fn remove_unused_images(mut candidates: BTreeSet<&str>, approved: &Path) -> Result<Vec<PathBuf>> {
    let pages = if candidates.is_empty() { Vec::new() } else { baseline::markdown_files(approved)? };
    for page in pages {
        let text = baseline::read(&approved.join(page))?.unwrap_or_default();
        for name in images_in(&text) {
            candidates.remove(name);
        }
    }
    let mut deleted = Vec::new();
    for path in candidates.into_iter().map(|name| approved.join(IMAGES).join(name)) {
        if ours::remove(approved, &path, Kind::Attachment)? {
            deleted.push(path);
        }
    }
    Ok(deleted)
}
