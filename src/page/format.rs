//! The versions of the format. A new one is added here, with the way to compare it with those before.

use std::path::Path;

use crate::{
    decode,
    problem::{Problem, Result},
    store::ours::{PAGE_MARK, page_format},
    text::counted_with_verb,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    One = 1,
    Two = 2,
}

impl Format {
    pub const CURRENT: Self = Self::Two;

    /// `None` for text that lacks our marker.
    pub fn of(page: &str) -> Option<Self> {
        page_format(page).map(|version| if version < 2 { Self::One } else { Self::Two })
    }

    /// The first line of a feature's page, or of an index.
    pub(super) fn marker(self, kind: &str) -> String {
        format!("{PAGE_MARK}{kind} format {} -->\n", self as u32)
    }
}

/// A page's text as it was written, whatever a checkout or an editor did to its line ends.
pub fn text_of(name: &Path, bytes: &[u8]) -> Result<String> {
    let (text, current) = (decode::utf8(bytes).text, Format::CURRENT as u32);
    match page_format(&text) {
        Some(version) if version > current => {
            let cause = format!(
                "this page is in format {version}, and this Rulebook reads up to format {current}"
            );
            Err(Problem::new(cause, "Upgrade Rulebook.")
                .at(name.display(), 1)
                .into())
        }
        _ => Ok(text.into_owned()),
    }
}

/// What to say of pages that pass in an older format, if there are any.
pub fn upgrade_note(page_count: usize, approve_command: &str) -> Option<String> {
    if page_count == 0 {
        return None;
    }
    Some(format!(
        "{} in format 1, which still passes. To add tabs, outer spaces, data exactly as written, \
         and the checksums of downloads, run: {approve_command}",
        counted_with_verb(page_count, "approved page")
    ))
}
