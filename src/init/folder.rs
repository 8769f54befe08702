//! The files of the project in the current folder. Every path here has `/`, and starts from there.

use std::{fs, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{repository::Repository, settings::tidied};
use crate::decode;

const MOST_FILES: usize = 200_000;
const DEEPEST_FILE: usize = 24;
const INSTALLED: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];
const GENERATED: [&str; 5] = ["target", "build", "dist", "out", "vendor"];
/// Under these, the names of generated folders are ordinary ones.
const WRITTEN_BY_HAND: [&str; 2] = ["src", "features"];

pub struct Project {
    pub repository: Repository,
    /// They leave out what tools have fetched or built.
    files: Vec<String>,
}

impl Project {
    pub fn here() -> Self {
        let walk = WalkDir::new(".")
            .min_depth(1)
            .max_depth(DEEPEST_FILE)
            .follow_links(true)
            .sort_by_file_name();
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(is_own).flatten() {
            if files.len() == MOST_FILES {
                break;
            }
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
                files.push(path.to_string_lossy().replace('\\', "/"));
            }
        }
        Self {
            repository: Repository::around_here(),
            files,
        }
    }

    pub fn root(&self) -> Folder<'_> {
        self.folder("")
    }

    /// `path` is empty, or ends in `/`.
    pub fn folder(&self, path: &str) -> Folder<'_> {
        Folder {
            project: self,
            path: path.into(),
        }
    }

    pub fn feature_files(&self) -> Vec<String> {
        self.root().files_ending(&[".feature"])
    }
}

fn is_own(entry: &DirEntry) -> bool {
    let name = &*entry.file_name().to_string_lossy();
    if name.starts_with('.') || INSTALLED.contains(&name) {
        return false;
    }
    if !entry.file_type().is_dir() {
        return true;
    }
    let path = entry.path();
    let is_by_hand = WRITTEN_BY_HAND
        .iter()
        .any(|folder| path.iter().any(|part| part == *folder));
    let is_generated = GENERATED.contains(&name) && !is_by_hand;
    !is_generated && !path.join("pyvenv.cfg").exists()
}

/// A folder of the project, or one above it in its repository. Its methods take names within it.
#[derive(Clone)]
pub struct Folder<'a> {
    pub project: &'a Project,
    /// It is empty, or ends in `/`.
    pub path: String,
}

impl<'a> Folder<'a> {
    pub fn is_root(&self) -> bool {
        self.path.is_empty()
    }

    pub fn name(&self) -> String {
        let path = self.in_repository();
        file_name(path.trim_end_matches('/')).into()
    }

    pub fn path_of(&self, name: &str) -> String {
        format!("{}{name}", self.path)
    }

    pub fn has(&self, name: &str) -> bool {
        Path::new(&self.path_of(name)).exists()
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// It is empty if the file cannot be read.
    pub fn text(&self, name: &str) -> String {
        let path = self.path_of(name);
        // Reading a pipe would never end.
        if !Path::new(&path).is_file() {
            return String::new();
        }
        let bytes = fs::read(path).unwrap_or_default();
        decode::saved_file(&bytes).text.into_owned()
    }

    pub fn joined_text(&self, names: &[impl AsRef<str>]) -> String {
        let texts: Vec<String> = names.iter().map(|name| self.text(name.as_ref())).collect();
        texts.join("\n")
    }

    /// The files at any depth whose names end so.
    pub fn files_ending(&self, endings: &[&str]) -> Vec<String> {
        let mut files = Vec::new();
        for file in &self.project.files {
            if let Some(name) = file.strip_prefix(&self.path)
                && endings.iter().any(|ending| name.ends_with(ending))
            {
                files.push(name.to_owned());
            }
        }
        files
    }

    /// The root of the repository has none.
    pub fn parent(&self) -> Option<Self> {
        if self.in_repository().is_empty() {
            return None;
        }
        if self.is_root() || self.path.starts_with("../") {
            return Some(self.project.folder(&format!("../{}", self.path)));
        }
        Some(
            self.project
                .folder(folder_of(self.path.trim_end_matches('/'))),
        )
    }

    /// This folder, and then those above it in the repository.
    pub fn upward(&self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    pub fn nearest_with(&self, name: &str) -> Option<Self> {
        self.upward().find(|folder| folder.has(name))
    }

    /// The path from this folder to one above it. It is empty, or ends in `/`.
    pub fn way_up_to(&self, upper: &Self) -> String {
        let depth = self.in_repository().matches('/').count();
        "../".repeat(depth - upper.in_repository().matches('/').count())
    }

    /// The path from the root of the repository. It is empty, or ends in `/`.
    pub fn in_repository(&self) -> String {
        let prefix = &self.project.repository.prefix;
        match tidied(&format!("{prefix}{}", self.path)).as_str() {
            "." => String::new(),
            path => format!("{path}/"),
        }
    }
}

/// It is empty, or ends in `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}
