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
    model::naming::{IMAGES, RECORD_EXTENSION, is_record_name},
    page::images_in,
    problem::{AtPath, Error, Result},
    store::{
        ApprovedLock, Output, SpooledText, Staged, markdown_image, other_spelling,
        ours::{self, Kind},
    },
    text,
};

/// Writes and deletes pages in the locked folder, and takes their images from `out`.
///
/// Everything is written aside first, so a failed write leaves every approved page as it was.
pub fn accept(changes: &[&PageChange], lock: &ApprovedLock, out: &Output) -> Result {
    let approved = lock.folder();
    require_all_replaceable(changes, approved)?;
    let reused = give_new_spellings(changes, approved)?;

    let images = images_in_all(changes.iter().filter_map(|change| change.new.as_ref()));
    let mut staged = stage_images(&images, approved, out)?;
    staged.extend(stage_pages(changes, approved)?);
    for file in staged {
        file.commit()?;
    }

    if images.iter().any(|name| is_record_name(name)) {
        mark_records_as_generated(approved)?;
    }

    for change in changes {
        if change.state() == State::Orphaned && !reused.contains(&text::folded(&change.page)) {
            ours::remove(approved, &approved.join(&change.page), Kind::Page)?;
        }
    }
    Ok(())
}

/// Names every file that is in the way, and not only the first.
fn require_all_replaceable(changes: &[&PageChange], approved: &Path) -> Result {
    let mut refusals = Vec::new();
    for change in changes {
        if let Err(error) = ours::require_replaceable(&approved.join(&change.page), Kind::Page) {
            refusals.extend(error.0);
        }
    }
    if refusals.is_empty() {
        Ok(())
    } else {
        Err(Error(refusals))
    }
}

/// Where case is ignored, a page that is renamed only in case is the same file as its orphan, and
/// would keep the old spelling. This gives such files and folders the new one.
///
/// It returns the folded path of each file and folder that a new page finds already there.
fn give_new_spellings(changes: &[&PageChange], approved: &Path) -> Result<HashSet<String>> {
    let mut new_paths = BTreeSet::new();
    for change in changes {
        if change.state() == State::New {
            new_paths.extend(Path::new(&change.page).ancestors());
        }
    }

    let mut reused = HashSet::new();
    for relative in new_paths {
        let path = approved.join(relative);
        if relative.file_name().is_none() || !path.exists() {
            continue;
        }
        reused.insert(text::folded(&text::with_slashes(relative)));
        if let Some(old_spelling) = other_spelling(&path) {
            change_case(&old_spelling, &path)?;
        }
    }
    Ok(reused)
}

/// Renames in two steps, since some disks take a direct rename for no change.
fn change_case(from: &Path, to: &Path) -> Result {
    let halfway = from.with_added_extension("renamed");
    ours::require_replaceable(&halfway, Kind::Page)?;
    fs::rename(from, &halfway).at_path(from, "rename")?;
    fs::rename(&halfway, to).at_path(from, "rename")
}

fn images_in_all<'a>(pages: impl Iterator<Item = &'a SpooledText>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for page in pages {
        names.extend(images_in(&page.read()).map(String::from));
    }
    names
}

fn stage_images(names: &BTreeSet<String>, approved: &Path, out: &Output) -> Result<Vec<Staged>> {
    let mut staged = Vec::new();
    for name in names {
        // A partial run keeps scenarios whose images it did not draw.
        if let Ok(bytes) = out.read(&markdown_image(name)) {
            let path = approved.join(IMAGES).join(name);
            staged.push(Staged::new(&path, Kind::Attachment, &bytes)?);
        }
    }
    Ok(staged)
}

/// Tells git, and so a pull request, that records are no text to read or merge.
///
/// A file that is already there may hold the team's own lines, and stays as it is.
fn mark_records_as_generated(approved: &Path) -> Result {
    let path = approved.join(IMAGES).join(".gitattributes");
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    let line = format!("*{RECORD_EXTENSION} binary linguist-generated\n");
    fs::write(&path, line).at_path(&path, "write")
}

fn stage_pages(changes: &[&PageChange], approved: &Path) -> Result<Vec<Staged>> {
    let mut staged = Vec::new();
    for change in changes {
        if let Some(text) = &change.new {
            let path = approved.join(&change.page);
            staged.push(Staged::new(&path, Kind::Page, text.read().as_bytes())?);
        }
    }
    Ok(staged)
}

/// Deletes what a killed run left, and the images that only the old text of these pages showed.
/// Returns the paths of those images.
///
/// It reads the whole folder, so it is done once, however many times pages were accepted.
pub fn tidy(changes: &[&PageChange], lock: &ApprovedLock) -> Result<Vec<PathBuf>> {
    let approved = lock.folder();
    Staged::clear_leftovers(lock);

    let mut deleted = Vec::new();
    for name in unused_images(changes, approved)? {
        let path = approved.join(IMAGES).join(name);
        if ours::remove(approved, &path, Kind::Attachment)? {
            deleted.push(path);
        }
    }
    Ok(deleted)
}

/// The images that these pages used to show, and that no page in the folder shows now.
fn unused_images(changes: &[&PageChange], approved: &Path) -> Result<BTreeSet<String>> {
    let mut unused = images_in_all(changes.iter().filter_map(|change| change.old.as_ref()));
    if unused.is_empty() {
        return Ok(unused);
    }
    for page in Listing::of(approved)?.pages {
        let text = baseline::read(&approved.join(page))?.unwrap_or_default();
        for name in images_in(&text) {
            unused.remove(name);
        }
    }
    Ok(unused)
}
