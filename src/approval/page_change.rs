//! A page that differs from its approved copy: with its texts at hand, and with them put away.

use std::{collections::HashSet, sync::Arc};

use crate::{
    model::OldAndNew,
    page::{Format, exploration::Load, images_in, older},
    problem::Result,
    store::{Spool, SpooledText},
};

/// Both texts of a page, in memory.
pub struct PageTexts {
    /// Its path under the approved folder, with `/`.
    pub page: String,
    /// `None` for a new page.
    pub old: Option<String>,
    /// `None` for an orphan.
    pub new: Option<String>,
    /// Where the two are in different formats, the side in the newer as the older would record it.
    older: OldAndNew<Option<String>>,
}

/// As [`PageTexts`], but the texts wait in a spool. Every page of a large suite may have changed.
pub struct PageChange {
    pub page: String,
    pub old: Option<SpooledText>,
    pub new: Option<SpooledText>,
    older: OldAndNew<Option<SpooledText>>,
    pub formats: OldAndNew<Option<Format>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    New,
    Changed,
    Orphaned,
}

impl PageTexts {
    /// Pages of different formats are compared on what the older one records. `load` gives the
    /// records that the newer one names.
    pub(super) fn new(page: String, old: Option<String>, new: Option<String>, load: Load) -> Self {
        let older = match (&old, &new) {
            (Some(old), Some(new)) => older::in_one_format(OldAndNew { old, new }, load),
            _ => OldAndNew::default(),
        };
        Self {
            page,
            old,
            new,
            older,
        }
    }

    pub fn in_one_format(&self) -> OldAndNew<Option<&str>> {
        OldAndNew {
            old: self.older.old.as_deref().or(self.old.as_deref()),
            new: self.older.new.as_deref().or(self.new.as_deref()),
        }
    }

    /// Replaces the new text by one that is in the format of the old.
    pub(super) fn replace_new(&mut self, text: String) {
        self.new = Some(text);
        self.older = OldAndNew::default();
    }

    pub(super) fn records_the_same(&self) -> bool {
        let texts = self.in_one_format();
        texts.old == texts.new
    }

    pub(super) fn shows_any(&self, images: &HashSet<String>) -> bool {
        let text = self.in_one_format().new.unwrap_or_default();
        images_in(text).any(|name| images.contains(name))
    }

    pub(super) fn put_in(self, spool: &Arc<Spool>) -> Result<PageChange> {
        Ok(PageChange {
            old: spooled(&self.old, spool)?,
            new: spooled(&self.new, spool)?,
            older: OldAndNew {
                old: spooled(&self.older.old, spool)?,
                new: spooled(&self.older.new, spool)?,
            },
            formats: OldAndNew {
                old: self.old.as_deref().and_then(Format::of),
                new: self.new.as_deref().and_then(Format::of),
            },
            page: self.page,
        })
    }
}

fn spooled(text: &Option<String>, spool: &Arc<Spool>) -> Result<Option<SpooledText>> {
    let spooled = text.as_ref().map(|text| SpooledText::new(text, spool));
    spooled.transpose()
}

fn read(text: &Option<SpooledText>) -> Option<String> {
    text.as_ref().map(SpooledText::read)
}

impl PageChange {
    pub fn read(&self) -> PageTexts {
        PageTexts {
            page: self.page.clone(),
            old: read(&self.old),
            new: read(&self.new),
            older: self.older.as_ref().map(read),
        }
    }

    pub fn in_one_format(&self) -> OldAndNew<Option<&SpooledText>> {
        OldAndNew {
            old: self.older.old.as_ref().or(self.old.as_ref()),
            new: self.older.new.as_ref().or(self.new.as_ref()),
        }
    }

    /// Reads both sides in one format. A side that lacks the page is empty.
    pub fn texts(&self) -> OldAndNew<String> {
        let sides = self.in_one_format();
        sides.map(|side| side.map(SpooledText::read).unwrap_or_default())
    }

    pub fn state(&self) -> State {
        match (&self.old, &self.new) {
            (None, _) => State::New,
            (_, None) => State::Orphaned,
            _ => State::Changed,
        }
    }

    /// Has a new page compared as this format would record it.
    pub(super) fn compare_if_new_in(&mut self, format: Format, spool: &Arc<Spool>) -> Result {
        if let (None, Some(new)) = (&self.old, &self.new)
            && self.formats.new > Some(format)
        {
            self.older.new = spooled(&older::in_format(format, &new.read(), ""), spool)?;
        }
        Ok(())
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
