//! Finds the pages that go back to an older format, in which less is gated.

use super::{Finding, Kind, comparison::Texts};
use crate::{
    model::OldAndNew,
    page::{Format, older},
};

pub struct Downgrade {
    pub page: String,
    pub formats: OldAndNew<Format>,
}

impl Downgrade {
    /// Pages that go back in the same way are together.
    pub fn find_all(texts: &Texts) -> Vec<Self> {
        // A page may go back while it is renamed, so a new one is held to the oldest of the base.
        let old_texts = texts.values().filter_map(|sides| sides.old.as_deref());
        let oldest_of_base = old_texts.filter_map(Format::of).min();

        let mut downgrades = Vec::new();
        for (page, sides) in texts {
            let old_format = sides.old.as_deref().and_then(Format::of);
            if let Some(old) = old_format.or(oldest_of_base)
                && let Some(new) = sides.new.as_deref().and_then(Format::of)
                && new < old
            {
                downgrades.push(Self {
                    page: page.clone(),
                    formats: OldAndNew { old, new },
                });
            }
        }
        downgrades.sort_by_key(|downgrade| downgrade.formats);
        downgrades
    }

    pub(super) fn finding(&self) -> Finding {
        let OldAndNew { old, new } = self.formats;
        let words = format!(
            "The page goes back from format {old} to format {new}, so the gate is looser. \
             Approving it again would add {}.",
            older::missing_from(new)
        );
        Finding::new(Kind::OlderFormat, words)
    }
}
