//! Makes changed pages the approved ones, losing nothing on the way.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use super::{PageChange, baseline};
use crate::{
    book::naming::IMAGES,
    output::Staged,
    problem::{AtPath, Error, Problem, Result},
    render::markdown,
    text,
};

/// Writes and deletes pages under `approved`, taking images from `current`. Returns the images deleted.
///
/// Everything is written aside first, so a failed write leaves every approved page as it was.
pub fn accept(changes: &[&PageChange], approved: &Path, current: &Path) -> Result<Vec<PathBuf>> {
    let hand_written =
        changes.iter().filter(|change| change.old.as_deref().is_some_and(|old| markdown::version_of(old).is_none()));
    let refusals: Vec<Problem> = hand_written
        .map(|change| {
            let problem = Problem::new(
                "this file is in the way of a page, and Rulebook did not write it",
                "Move or delete it, then approve again.",
            );
            problem.at(approved.join(&change.page).display(), 1)
        })
        .collect();
    if !refusals.is_empty() {
        return Err(Error(refusals));
    }

    Staged::clear_leftovers(approved);
    let mut staged = Vec::new();
    for name in images_of(changes.iter().filter_map(|change| change.new.as_deref())) {
        // A partial run keeps scenarios whose images it did not draw.
        if let Ok(bytes) = fs::read(current.join(IMAGES).join(name)) {
            staged.push(Staged::new(&approved.join(IMAGES).join(name), &bytes)?);
        }
    }
    for (page, text) in changes.iter().filter_map(|change| Some((&change.page, change.new.as_ref()?))) {
        staged.push(Staged::new(&approved.join(page), text.as_bytes())?);
    }

    // Where case is ignored, a page renamed only in case is the same file as its orphan.
    let written: HashSet<String> =
        changes.iter().filter(|change| change.new.is_some()).map(|change| text::folded(&change.page)).collect();
    let orphans = changes.iter().filter(|change| change.new.is_none()).map(|change| &change.page);
    let (early, late): (Vec<_>, Vec<_>) = orphans.partition(|page| written.contains(&text::folded(page)));
    early.into_iter().try_for_each(|page| remove(approved, &approved.join(page)))?;
    staged.into_iter().try_for_each(Staged::commit)?;
    late.into_iter().try_for_each(|page| remove(approved, &approved.join(page)))?;
    remove_unused_images(images_of(changes.iter().filter_map(|change| change.old.as_deref())), approved)
}

fn images_of<'a>(pages: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    pages.flat_map(baseline::images_in).collect()
}

fn remove_unused_images(mut candidates: BTreeSet<&str>, approved: &Path) -> Result<Vec<PathBuf>> {
    let pages = if candidates.is_empty() { Vec::new() } else { baseline::markdown_files(approved)? };
    for page in pages {
        let text = baseline::read(&approved.join(page))?.unwrap_or_default();
        baseline::images_in(&text).for_each(|name| _ = candidates.remove(name));
    }
    let unused = candidates.into_iter().map(|name| approved.join(IMAGES).join(name)).filter(|path| path.exists());
    unused.map(|path| remove(approved, &path).map(|()| path)).collect()
}

/// Deletes a file, and the folders that this leaves empty.
fn remove(approved: &Path, path: &Path) -> Result {
    fs::remove_file(path).at_path(path, "delete")?;
    _ = path.ancestors().skip(1).take_while(|folder| *folder != approved).try_for_each(fs::remove_dir);
    Ok(())
}
