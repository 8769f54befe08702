//! Reads the approved folder. Nothing here writes.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    page,
    problem::{AtPath, Problem, Result},
    spec::select,
    store::resolved,
    text::with_slashes,
};

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => page::text_of(path, &bytes.at_path(path, "read")?).map(Some),
    }
}

/// What the approved folder holds. An absent folder is an empty one.
#[derive(Default)]
pub struct Listing {
    /// Every Markdown file, ours or not, by its path there and as the disk spells it.
    pub pages: Vec<String>,
    /// Each symlink, by its path there, and where it leads.
    pub links: Vec<(String, PathBuf)>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut listing = Self::default();
        if folder.try_exists().at_path(folder, "read")? {
            fs::read_dir(folder).at_path(folder, "read the folder")?;
            listing.add(folder, folder, &mut vec![resolved(folder)])?;
        }
        Ok(listing)
    }

    /// `seen` are the folders walked so far. No page may have two names, or one would be an orphan.
    fn add(&mut self, root: &Path, folder: &Path, seen: &mut Vec<PathBuf>) -> Result {
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = match entry {
                // Another `approve` has just deleted it.
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|error| error.kind() == io::ErrorKind::NotFound) =>
                {
                    continue;
                }
                entry => entry.map_err(|error| {
                    Problem::io(
                        error.path().unwrap_or(folder),
                        "read",
                        &io::Error::other(error.to_string()),
                    )
                })?,
            };
            let (path, relative) = (
                entry.path(),
                with_slashes(entry.path().strip_prefix(root).unwrap_or(entry.path())),
            );
            if entry.path_is_symlink() {
                let target = resolved(path);
                if path.is_dir() && !seen.iter().any(|folder| target.starts_with(folder)) {
                    if seen.iter().any(|folder| folder.starts_with(&target)) {
                        let cause = "this link leads to a folder that holds approved pages under another name";
                        return Err(Problem::new(cause, "Remove it, or point it elsewhere.")
                            .at(path.display(), 0)
                            .into());
                    }
                    seen.push(target.clone());
                    self.add(root, path, seen)?;
                }
                self.links.push((relative.clone(), target));
            }
            if relative.ends_with(".md") && path.is_file() {
                self.pages.push(relative);
            }
        }
        Ok(())
    }

    /// Whether a page is reached through a symlink, and so is not in git as a page.
    pub fn is_linked(&self, page: &str) -> bool {
        self.links
            .iter()
            .any(|(link, _)| select::is_under(page, link))
    }
}
