//! Where a run's files go, and the only code that replaces or deletes a file.

mod approved;
mod attachments;
mod folder;
pub mod ours;
mod output;
mod show_only;
mod spool;
mod staged;
mod working_folder;

use std::path::{Component, Path, PathBuf};

use crate::{model::naming::IMAGES, text};

pub use approved::ApprovedLock;
pub use attachments::Attachments;
pub use folder::OutFolder;
pub use output::Output;
pub use show_only::ShowOnly;
pub use spool::{Extent, Spool};
pub use staged::Staged;
pub use working_folder::WorkingFolder;

/// The folders and reports under `--out`.
pub const MARKDOWN: &str = "markdown";
pub const HTML: &str = "html";
pub const DRAFTS: &str = "drafts";
pub const HOME: &str = "html/index.html";
pub const JUNIT: &str = "junit.xml";
pub const SUMMARY: &str = "summary.md";
pub const REVIEW: &str = "review.html";

/// Where under `--out` the Markdown pages have the image of this name.
pub fn markdown_image(name: &str) -> String {
    format!("{MARKDOWN}/{IMAGES}/{name}")
}

/// Absolute and without symlinks, even those that lead to nothing yet.
pub fn resolved(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    resolve(path, MOST_LINKS)
}

fn resolve(path: &Path, links_left: usize) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)
        .unwrap_or(path.into())
        .components()
    {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if let Ok(real) = resolved.canonicalize() {
            resolved = real;
        } else if let (Ok(target), Some(folder), 1..) =
            (resolved.read_link(), resolved.parent(), links_left)
        {
            // Halved, so that links that name each other many times over cannot multiply the work.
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
    let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
    let entries = Path::new(".").join(folder).read_dir().ok()?;
    let names: Vec<String> = entries
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .collect();
    let is_listed = names
        .iter()
        .any(|other| text::composed(other) == text::composed(name));
    let other = names
        .into_iter()
        .filter(|other| text::folded(other) == text::folded(name))
        .min()?;
    (!is_listed).then(|| folder.join(other))
}
