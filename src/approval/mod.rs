//! Comparing pages with their approved copies, describing what changed, and accepting it.

mod accept;
pub mod baseline;
mod compare;
mod describe;
mod difference;
pub mod git;
mod merge;
pub mod page;
mod pairing;
pub mod picture;
pub mod unified;
mod wording;

pub use accept::accept;
pub use describe::{Change, Kind, Review};

/// A page that differs from its approved copy.
#[derive(Debug)]
pub struct PageChange {
    /// Under the approved folder, with `/`.
    pub page: String,
    /// `None` for a new page.
    pub old: Option<String>,
    /// `None` for an orphan.
    pub new: Option<String>,
}

impl PageChange {
    pub fn state(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "new",
            (_, None) => "orphaned",
            _ => "changed",
        }
    }
}

pub fn is_index(page: &str) -> bool {
    page.rsplit('/').next() == Some("README.md")
}
