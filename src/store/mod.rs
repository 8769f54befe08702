//! Where a run's files go, and the only code that replaces or deletes a file.

mod attachments;
mod folder;
mod lock;
mod log_file;
pub mod ours;
mod output;
pub mod packed;
mod paths;
mod show_only;
mod spool;
mod staged;
mod working_folder;

use crate::model::naming::IMAGES;

pub use attachments::Attachments;
pub use folder::OutFolder;
pub use lock::ApprovedLock;
pub use log_file::{LogFile, Stamp};
pub use output::{Output, Piece};
pub use paths::{other_spelling, overlap, resolved};
pub use show_only::ShowOnly;
pub use spool::{Extent, Spool, Spooled, SpooledText};
pub use staged::Staged;
pub use working_folder::WorkingFolder;

/// The folders and reports under `--out`.
pub const MARKDOWN: &str = "markdown";
pub const HTML: &str = "html";
pub const DRAFTS: &str = "drafts";
pub const HOME: &str = "html/index.html";
pub const JUNIT: &str = "junit.xml";
pub const SUMMARY: &str = "summary.md";
pub const BADGE: &str = "badge.svg";
pub const REVIEW: &str = "review.html";

/// Where under `--out` the Markdown pages have the image of this name.
pub fn markdown_image(name: &str) -> String {
    format!("{MARKDOWN}/{IMAGES}/{name}")
}
