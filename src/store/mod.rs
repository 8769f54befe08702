//! Where a run's files go, and the only code that replaces or deletes a file.

mod attachments;
mod folder;
pub mod ours;
mod output;
mod spool;
mod staged;

use std::path::{Component, Path, PathBuf};

pub use attachments::Attachments;
pub use folder::OutFolder;
pub use output::Output;
pub use spool::{Extent, Spool};
pub use staged::Staged;

/// The folders and reports under `--out`.
pub const MARKDOWN: &str = "markdown";
pub const HTML: &str = "html";
pub const HOME: &str = "html/index.html";
pub const JUNIT: &str = "junit.xml";
pub const SUMMARY: &str = "summary.md";
pub const REVIEW: &str = "review.html";

/// Absolute and without symlinks, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or(path.into()).components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}
