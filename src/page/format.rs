//! The versions of the page format. `older/` knows how they differ.

use std::{fmt, path::Path};

use crate::{
    decode,
    problem::{Problem, Result},
    store::ours::{PAGE_MARK, page_format},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    One = 1,
    Two = 2,
    Three = 3,
}

impl Format {
    pub const CURRENT: Self = Self::Three;

    /// Gives `None` for text that lacks our marker.
    pub fn of(page: &str) -> Option<Self> {
        match page_format(page)? {
            0 | 1 => Some(Self::One),
            2 => Some(Self::Two),
            _ => Some(Self::Three),
        }
    }

    /// The first line of a feature's page, or of an index.
    pub(super) fn marker(self, kind: &str) -> String {
        format!("{PAGE_MARK}{kind} format {self} -->\n")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", *self as u32)
    }
}

/// Whether the text starts with the marker of a book's index, in any format.
pub(super) fn is_index_text(text: &str) -> bool {
    text.strip_prefix(PAGE_MARK)
        .is_some_and(|marker| marker.starts_with("index "))
}

/// A page's text as it was written, whatever a checkout or an editor did to its line ends.
pub fn text_of(name: &Path, bytes: &[u8]) -> Result<String> {
    let text = decode::utf8(bytes).text;
    let current = Format::CURRENT as u32;
    if let Some(version) = page_format(&text)
        && version > current
    {
        let cause = format!(
            "this page is in format {version}, and this Rulebook reads up to format {current}"
        );
        let problem = Problem::new(cause, "Upgrade Rulebook.");
        return Err(problem.at(name.display(), 1).into());
    }
    Ok(text.into_owned())
}
