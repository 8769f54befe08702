//! Comparing pages with their approved copies, describing what changed, and accepting it.

mod accept;
pub mod align;
pub mod baseline;
mod change;
mod classify;
mod comparator;
mod contrast;
pub mod differences;
mod explored;
mod finding;
mod formatter;
pub mod git;
mod grouping;
pub mod history;
mod kept_images;
mod merge;
mod not_run;
mod pairing;
mod pixels;
pub mod quote;
mod regions;
mod review;
mod similarity;
mod spans;
pub mod unified;
mod wording;

pub use accept::{accept, tidy};
pub use change::Change;
#[cfg(test)]
pub use comparator::between;
pub use comparator::{Comparator, against_revision};
pub use differences::image::Images;
pub use explored::Drafter;
pub use finding::Finding;
pub use pixels::Tolerance;
pub use review::{Chapter, Group, Kind, Review};

use crate::model::OldAndNew;

/// A page that differs from its approved copy.
#[derive(Debug)]
pub struct PageChange {
    /// Under the approved folder, with `/`.
    pub page: String,
    /// `None` for a new page.
    pub old: Option<String>,
    /// `None` for an orphan.
    pub new: Option<String>,
    /// Each side as the older format records it, where the two are in different formats.
    older: OldAndNew<Option<String>>,
}

/// How a set of pages stands to its approved copy.
#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<PageChange>,
    /// Pages that record the same behaviour and so pass, but that `approve` would still write.
    pub upgrades: Vec<PageChange>,
}

impl Comparison {
    /// Every page that `approve` would write or delete.
    pub fn all(&self) -> impl Iterator<Item = &PageChange> {
        self.changes.iter().chain(&self.upgrades)
    }

    /// How many pages differ only in their format.
    pub fn pages_in_another_format(&self) -> usize {
        self.upgrades
            .iter()
            .filter(|page| page.old.is_some())
            .count()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    New,
    Changed,
    Orphaned,
}

impl PageChange {
    /// The old and the new text, in one format.
    pub fn sides(&self) -> [Option<&str>; 2] {
        [
            self.older.old.as_deref().or(self.old.as_deref()),
            self.older.new.as_deref().or(self.new.as_deref()),
        ]
    }

    /// The old and the new text, in one format.
    pub fn texts(&self) -> crate::model::OldAndNew<Option<&str>> {
        let [old, new] = self.sides();
        crate::model::OldAndNew { old, new }
    }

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
