//! Comparing pages with their approved copies, describing what changed, and accepting it.

mod accept;
pub mod baseline;
mod classify;
mod comparator;
mod difference;
pub mod git;
mod merge;
mod pairing;
mod review;
pub mod unified;
mod wording;

pub use accept::accept;
pub use comparator::Comparator;
pub use review::{Change, Kind, Review};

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

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    New,
    Changed,
    Orphaned,
}

impl PageChange {
    pub fn state(&self) -> State {
        match (&self.old, &self.new) {
            (None, _) => State::New,
            (_, None) => State::Orphaned,
            _ => State::Changed,
        }
    }
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Orphaned => "orphaned",
        }
    }
}
