//! Makes changed pages the approved ones, losing nothing on the way.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use super::{
    PageChange, State,
    baseline::{self, Listing},
};
use crate::{
    model::naming::IMAGES,
    page::images_in,
    problem::{AtPath, Error, Problem, Result},
    store::{
        ApprovedLock, Output, Staged, markdown_image, other_spelling,
        ours::{self, Kind},
    },
    text,
};

/// Writes and deletes pages under `approved`, taking images from `out`.
///
/// Everything is written aside first, so a failed write leaves every approved page as it was.
pub fn accept(
    changes: &[&PageChange],
    approved: &Path,
    out: &Output,
    on_wait: &dyn Fn(),
) -> Result {
    if changes.is_empty() {
        return Ok(());
    }
    let _lock = ApprovedLock::take(approved, on_wait)?;
    let refusals = changes.iter().filter_map(|change| {
        ours::require_replaceable(&approved.join(&change.page), Kind::Page).err()
    });
    let refusals: Vec<Problem> = refusals.flat_map(|error| error.0).collect();
    if !refusals.is_empty() {
        return Err(Error(refusals));
    }
    let respelt = respell(approved, changes)?;
    let mut staged = Vec::new();
    for name in images_of(changes.iter().filter_map(|change| change.new.as_deref())) {
        // A partial run keeps scenarios whose images it did not draw.
        if let Ok(bytes) = out.read(&markdown_image(name)) {
            staged.push(Staged::new(
                &approved.join(IMAGES).join(name),
                Kind::Attachment,
                &bytes,
            )?);
        }
    }
    for change in changes {
        if let Some(text) = &change.new {
            staged.push(Staged::new(
                &approved.join(&change.page),
                Kind::Page,
                text.as_bytes(),
            )?);
        }
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    for orphan in changes
        .iter()
        .filter(|change| change.state() == State::Orphaned)
    {
        if !respelt.contains(&text::folded(&orphan.page)) {
            ours::remove(approved, &approved.join(&orphan.page), Kind::Page)?;
        }
    }
    Ok(())
}

/// Deletes what a killed run left, and the images that only the old text of these pages used. Returns those images.
///
/// It reads the whole folder, so it is done once, however many times pages were accepted.
pub fn tidy(changes: &[&PageChange], approved: &Path, on_wait: &dyn Fn()) -> Result<Vec<PathBuf>> {
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let lock = ApprovedLock::take(approved, on_wait)?;
    Staged::clear_leftovers(approved, &lock);
    remove_unused_images(
        images_of(changes.iter().filter_map(|change| change.old.as_deref())),
        approved,
    )
}

/// Where case is ignored, a page renamed only in case is the same file as its orphan, and keeps the old spelling.
/// This gives such files and folders the new one, and returns them folded.
fn respell(approved: &Path, changes: &[&PageChange]) -> Result<HashSet<String>> {
    let new_pages = changes.iter().filter(|change| change.state() == State::New);
    let with_folders: BTreeSet<&Path> = new_pages
        .flat_map(|change| Path::new(&change.page).ancestors())
        .collect();
    let mut respelt = HashSet::new();
    for relative in with_folders
        .into_iter()
        .filter(|path| path.file_name().is_some())
    {
        let path = approved.join(relative);
        if !path.exists() {
            continue;
        }
        respelt.insert(text::folded(&text::with_slashes(relative)));
        if let Some(old) = other_spelling(&path) {
            // Some disks take a direct rename for no change.
            let between = old.with_added_extension("renamed");
            ours::require_replaceable(&between, Kind::Page)?;
            fs::rename(&old, &between)
                .and_then(|()| fs::rename(&between, &path))
                .at_path(&old, "rename")?;
        }
    }
    Ok(respelt)
}

fn images_of<'a>(pages: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    pages.flat_map(images_in).collect()
}

fn remove_unused_images(mut candidates: BTreeSet<&str>, approved: &Path) -> Result<Vec<PathBuf>> {
    let pages = if candidates.is_empty() {
        Vec::new()
    } else {
        Listing::of(approved)?.pages
    };
    for page in pages {
        let text = baseline::read(&approved.join(page))?.unwrap_or_default();
        for name in images_in(&text) {
            candidates.remove(name);
        }
    }
    let mut deleted = Vec::new();
    for path in candidates
        .into_iter()
        .map(|name| approved.join(IMAGES).join(name))
    {
        if ours::remove(approved, &path, Kind::Attachment)? {
            deleted.push(path);
        }
    }
    Ok(deleted)
}
