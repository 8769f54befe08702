//! Tells where paths really lead, whatever their links and their case.

use std::path::{self, Component, Path, PathBuf};

use crate::text;

const MOST_LINKS: usize = 40;

/// The path made absolute and without symlinks, even those that lead to nothing yet.
pub fn resolved(path: &Path) -> PathBuf {
    resolve(path, MOST_LINKS)
}

fn resolve(path: &Path, links_left: usize) -> PathBuf {
    let absolute = path::absolute(path).unwrap_or(path.into());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if let Ok(real) = resolved.canonicalize() {
            resolved = real;
        } else if links_left > 0
            && let Ok(target) = resolved.read_link()
            && let Some(folder) = resolved.parent()
        {
            // The allowance is halved, so that links that name each other many times over cannot
            // multiply the work.
            resolved = resolve(&folder.join(target), links_left / 2);
        }
    }
    resolved
}

/// Whether one of two resolved paths is, or holds, the other.
pub fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// The name beside `path` that differs from it only in case, if none is spelt as it is.
///
/// A disk that ignores case takes the two for one, and any other disk does not.
pub fn other_spelling(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;
    let name = path.file_name()?.to_str()?;

    let mut spellings = Vec::new();
    for entry in Path::new(".").join(folder).read_dir().ok()?.flatten() {
        let Ok(listed) = entry.file_name().into_string() else {
            continue;
        };
        if text::composed(&listed) == text::composed(name) {
            return None;
        }
        if text::folded(&listed) == text::folded(name) {
            spellings.push(listed);
        }
    }
    let first = spellings.into_iter().min()?;
    Some(folder.join(first))
}
