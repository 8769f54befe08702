//! Finds the files that `--results` names.

use std::path::{Path, PathBuf};

use glob::Pattern;

use crate::problem::{Problem, Result};

/// Expands each `*`, since a settings file and some shells do not. A path that exists is that file.
pub fn files_matching(patterns: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in patterns {
        let Some(pattern) = pattern(path) else {
            files.push(path.clone());
            continue;
        };
        let problem =
            |cause: String| Problem::new(cause, "Run the suite first, or correct the pattern.").at(path.display(), 0);
        let matches = glob::glob(&pattern).map_err(|error| problem(format!("this is no pattern: {}", error.msg)))?;
        let count = files.len();
        for found in matches {
            let found = found.map_err(|error| Problem::io(error.path(), "read", error.error()))?;
            if !found.is_dir() && !files.contains(&found) {
                files.push(found);
            }
        }
        if files.len() == count
            && !files.iter().any(|file| Pattern::new(&pattern).is_ok_and(|it| it.matches_path(file)))
        {
            return Err(problem("no file matches this pattern".into()).into());
        }
    }
    Ok(files)
}

/// Only `*` is special, so that a folder such as `[chromium]` needs no escape.
pub fn pattern(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|text| text.contains('*') && !path.exists())?;
    Some(text.split('*').map(Pattern::escape).collect::<Vec<_>>().join("*"))
}
