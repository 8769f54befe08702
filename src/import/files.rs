//! Finds the files that `--results` names.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use glob::Pattern;

use super::runners;
use crate::problem::{Problem, Result};

/// A file of results, or a pattern for some.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Named {
    /// Empty, or a folder with its final `/`.
    pub label: String,
    pub path: PathBuf,
}

impl Named {
    /// Reads `[LABEL=]FILE`. `locate` gives a path as it is seen from the current folder.
    pub fn parse(argument: &Path, locate: impl Fn(&Path) -> PathBuf) -> Self {
        if let Some(text) = argument.to_str()
            && let Some((label, path)) = text.split_once('=')
            && is_label(label)
            && !locate(argument).exists()
        {
            return Self {
                label: format!("{label}/"),
                path: locate(Path::new(path)),
            };
        }
        Self {
            label: String::new(),
            path: locate(argument),
        }
    }
}

fn is_label(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('.') && !text.contains(['/', '\\', '*'])
}

/// The files that a run is taken from.
#[derive(Clone)]
pub struct ResultFiles {
    pub first_attempts: Vec<Named>,
    /// These hold later attempts at the same scenarios.
    pub reruns: Vec<Named>,
}

impl ResultFiles {
    pub fn all(&self) -> impl Iterator<Item = &Named> {
        self.first_attempts.iter().chain(&self.reruns)
    }
}

/// Expands each `*`, since a settings file and some shells do not. A path that exists is that file.
pub fn matching(patterns: &[Named], may_match_none: bool) -> Result<Vec<Named>> {
    let mut files = Vec::new();
    let mut seen = HashSet::new();
    for named in patterns {
        let Some(pattern) = as_glob(&named.path) else {
            seen.insert(named.clone());
            files.push(named.clone());
            continue;
        };

        let paths = files_of_glob(&pattern, named)?;
        if paths.is_empty() && !may_match_none {
            return Err(pattern_problem(named, "no file matches this pattern").into());
        }
        for path in paths {
            let file = Named {
                label: named.label.clone(),
                path,
            };
            if seen.insert(file.clone()) {
                files.push(file);
            }
        }
    }
    Ok(files)
}

/// Only `*` is special, so that a folder such as `[chromium]` needs no escape.
fn as_glob(path: &Path) -> Option<String> {
    let text = path.to_str()?;
    if !text.contains('*') || path.exists() {
        return None;
    }
    let pieces: Vec<String> = text.split('*').map(Pattern::escape).collect();
    Some(pieces.join("*"))
}

fn files_of_glob(pattern: &str, named: &Named) -> Result<Vec<PathBuf>> {
    let matches = glob::glob(pattern)
        .map_err(|error| pattern_problem(named, &format!("this is no pattern: {}", error.msg)))?;

    let mut files = Vec::new();
    for found in matches {
        let path = found.map_err(|error| Problem::io(error.path(), "read", error.error()))?;
        if !path.is_dir() && !runners::is_attachment_file(&path) {
            files.push(path);
        }
    }
    Ok(files)
}

fn pattern_problem(named: &Named, cause: &str) -> Problem {
    let help = "Run the suite first, or correct the pattern.";
    Problem::new(cause, help).at(named.path.display(), 0)
}
