//! Finds the files that `--results` names.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use glob::Pattern;

use crate::problem::{Problem, Result};

/// A file of results, or a pattern for some.
#[derive(Clone, PartialEq)]
pub struct Named {
    /// Empty, or a folder with its final `/`.
    pub label: String,
    pub path: PathBuf,
}

impl Named {
    /// Reads `[LABEL=]FILE`. `locate` gives a path as it is seen from the current folder.
    pub fn parse(argument: &Path, locate: impl Fn(&Path) -> PathBuf) -> Self {
        let is_label = |label: &str| {
            !label.is_empty() && !label.starts_with('.') && !label.contains(['/', '\\', '*'])
        };
        match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((label, path)) if is_label(label) && !locate(argument).exists() => Self {
                label: format!("{label}/"),
                path: locate(Path::new(path)),
            },
            _ => Self {
                label: String::new(),
                path: locate(argument),
            },
        }
    }
}

/// Expands each `*`, since a settings file and some shells do not. A path that exists is that file.
pub fn matching(patterns: &[Named], may_match_none: bool) -> Result<Vec<Named>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::default());
    for Named { label, path } in patterns {
        let Some(pattern) = pattern(path) else {
            files.push(Named {
                label: label.clone(),
                path: path.clone(),
            });
            seen.insert((label, path.clone()));
            continue;
        };
        let problem = |cause: String| {
            Problem::new(cause, "Run the suite first, or correct the pattern.")
                .at(path.display(), 0)
        };
        let mut has_match = may_match_none;
        for found in glob::glob(&pattern)
            .map_err(|error| problem(format!("this is no pattern: {}", error.msg)))?
        {
            let path = found.map_err(|error| Problem::io(error.path(), "read", error.error()))?;
            has_match |= !path.is_dir();
            if !path.is_dir() && seen.insert((label, path.clone())) {
                files.push(Named {
                    label: label.clone(),
                    path,
                });
            }
        }
        if !has_match {
            return Err(problem("no file matches this pattern".into()).into());
        }
    }
    Ok(files)
}

/// Only `*` is special, so that a folder such as `[chromium]` needs no escape.
fn pattern(path: &Path) -> Option<String> {
    let text = path
        .to_str()
        .filter(|text| text.contains('*') && !path.exists())?;
    Some(
        text.split('*')
            .map(Pattern::escape)
            .collect::<Vec<_>>()
            .join("*"),
    )
}

/// The files that a run is taken from.
#[derive(Clone)]
pub struct ResultFiles {
    pub first_attempts: Vec<Named>,
    /// Later attempts at the scenarios of those.
    pub reruns: Vec<Named>,
}

impl ResultFiles {
    pub fn all(&self) -> impl Iterator<Item = &Named> {
        self.first_attempts.iter().chain(&self.reruns)
    }
}
