//! Reads the approved folder. Nothing here writes.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{
    page,
    problem::{AtPath, Problem, Result},
    spec::select,
    store::resolved,
    text::with_slashes,
};

/// The text of a page, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        outcome => outcome.at_path(path, "read")?,
    };
    page::text_of(path, &bytes).map(Some)
}

/// What the approved folder holds. An absent folder is an empty one.
#[derive(Default)]
pub struct Listing {
    /// Every Markdown file, ours or not, by its path there and as the disk spells it.
    pub pages: Vec<String>,
    pub links: Vec<Link>,
}

/// A symlink in the approved folder.
pub struct Link {
    /// Its path there, with `/`.
    pub path: String,
    /// Where it leads in the end.
    pub target: PathBuf,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        if !folder.try_exists().at_path(folder, "read")? {
            return Ok(Self::default());
        }
        // Walking a file would find nothing in it, and give no error.
        fs::read_dir(folder).at_path(folder, "read the folder")?;

        let mut walk = Walk {
            root: folder,
            visited: vec![resolved(folder)],
            listing: Self::default(),
        };
        walk.add_folder(folder)?;
        Ok(walk.listing)
    }

    /// Whether a page is reached through a symlink, and so is not in git as a page.
    pub fn is_linked(&self, page: &str) -> bool {
        self.links
            .iter()
            .any(|link| select::is_under(page, &link.path))
    }
}

/// A listing that is being made.
struct Walk<'a> {
    root: &'a Path,
    /// The folders walked so far. No page may have two names, or one would be an orphan.
    visited: Vec<PathBuf>,
    listing: Listing,
}

impl Walk<'_> {
    fn add_folder(&mut self, folder: &Path) -> Result {
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git");
        for entry in entries {
            match entry {
                Ok(entry) => self.add_entry(&entry)?,
                // Another `approve` has just deleted it.
                Err(error) if is_not_found(&error) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    return Err(io::Error::other(error.to_string())).at_path(path, "read");
                }
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: &DirEntry) -> Result {
        let path = entry.path();
        let relative = with_slashes(path.strip_prefix(self.root).unwrap_or(path));
        if entry.path_is_symlink() {
            let target = resolved(path);
            if path.is_dir() {
                self.add_linked_folder(path, &target)?;
            }
            self.listing.links.push(Link {
                path: relative.clone(),
                target,
            });
        }
        if relative.ends_with(".md") && path.is_file() {
            self.listing.pages.push(relative);
        }
        Ok(())
    }

    fn add_linked_folder(&mut self, link: &Path, target: &Path) -> Result {
        if self.visited.iter().any(|folder| target.starts_with(folder)) {
            return Ok(());
        }
        if self.visited.iter().any(|folder| folder.starts_with(target)) {
            let problem = Problem::new(
                "this link leads to a folder that holds approved pages under another name",
                "Remove it, or point it elsewhere.",
            );
            return Err(problem.at(link.display(), 0).into());
        }
        self.visited.push(target.into());
        self.add_folder(link)
    }
}

fn is_not_found(error: &walkdir::Error) -> bool {
    error.io_error().map(io::Error::kind) == Some(io::ErrorKind::NotFound)
}
