//! Keeps pages that were approved in an older format passing, for as long as their behaviour is the same.
//!
//! Two pages of different formats are compared on what the older one records. To change what a page holds,
//! add a row to [`FORMAT_CHANGES`], with a function that undoes the change.

mod attachments;
mod explorations;
mod format_1;
mod scrubbing;

use std::borrow::Cow;

use foldhash::HashMap;

pub use self::format_1::{is_index_optional, moved_page};
use super::{Format, Page, Section, exploration::Load, format::is_index_text};
use crate::{model::OldAndNew, text::counted_with_verb};

/// One thing that a format records differently from the formats before it.
struct FormatChange {
    /// The first format that has this change.
    since: Format,
    /// What `approve` adds to an older page. It completes the words "To add".
    adds: &'static [&'static str],
    /// Gives `page` as it would have been without this change.
    ///
    /// `approved` is the page in the older format, or empty if there is none. It settles what cannot be
    /// worked out from `page`. What really differs between the two must still differ afterwards.
    undo: fn(page: &str, approved: &str) -> String,
}

/// The changes are undone in this order.
const FORMAT_CHANGES: &[FormatChange] = &[
    FormatChange {
        since: Format::Two,
        adds: &[
            "tabs",
            "outer spaces",
            "data exactly as written",
            "the checksums of downloads",
        ],
        undo: format_1::without_format_2,
    },
    FormatChange {
        since: Format::Three,
        adds: &[
            "the values that scrubbing no longer hides",
            "sorted keys in JSON",
        ],
        undo: scrubbing::with_older_scrubbing,
    },
];

fn changes_after(format: Format) -> impl Iterator<Item = &'static FormatChange> {
    FORMAT_CHANGES
        .iter()
        .filter(move |change| change.since > format)
}

/// Rewrites the side that is in the newer format as the other side's format would have recorded it.
///
/// A side is `None` if it is to be compared as it stands.
pub fn in_one_format(texts: OldAndNew<&str>, load: Load) -> OldAndNew<Option<String>> {
    let mut rewritten = OldAndNew::default();
    if let Some(format) = Format::of(texts.old) {
        rewritten.new = beside(format, texts.new, texts.old, load);
    }
    if let Some(format) = Format::of(texts.new) {
        rewritten.old = beside(format, texts.old, texts.new, load);
    }
    if Format::of(texts.old) == Format::of(texts.new) {
        rewritten.new = scrubbing::with_approved_former_checksums(texts);
    }
    rewritten
}

/// As [`in_format`], and with explorations and attachments too. Those need their files, which `load` gives.
fn beside(format: Format, page: &str, approved: &str, load: Load) -> Option<String> {
    if Format::of(page)? <= format {
        return None;
    }
    let page = explorations::with_approved_frames(page, approved, load);
    let page = attachments::with_approved_frames(&page, approved, load);
    in_format(format, &page, approved)
}

/// Gives `page` as `format` would have recorded it, or `None` unless it is in a newer format than that.
///
/// `approved` is the same page in `format`, or empty if there is none.
pub fn in_format(format: Format, page: &str, approved: &str) -> Option<String> {
    let own_format = Format::of(page)?;
    if own_format <= format {
        return None;
    }
    let mut older = with_marker_of(format, page);
    for change in changes_after(format) {
        if older == approved {
            break;
        }
        if change.since <= own_format {
            older = (change.undo)(&older, approved);
        }
    }
    Some(older)
}

fn with_marker_of(format: Format, page: &str) -> String {
    let kind = if is_index_text(page) { "index" } else { "page" };
    let (_marker, rest) = page.split_once('\n').unwrap_or_default();
    format.marker(kind) + rest
}

/// Gives each scenario of `page` its approved text, if `is_same` finds that both record the same behaviour.
///
/// This undoes a change where the older text cannot be worked out from the newer one. Scenarios are paired
/// by their titles, and `is_same` is asked only about those whose texts differ.
fn with_approved_scenarios(
    page: &str,
    approved: &str,
    is_same: impl Fn(OldAndNew<&Section>) -> bool,
) -> String {
    if is_index_text(page) {
        return page.to_owned();
    }
    let (Ok(old_page), Ok(new_page)) = (Page::parse(approved), Page::parse(page)) else {
        return page.to_owned();
    };
    let approved_by_title: HashMap<&str, &Section> = old_page
        .scenarios()
        .map(|section| (section.title, section))
        .collect();

    new_page.with_sections(|new| {
        let text = match approved_by_title.get(new.title) {
            Some(&old) if old.text != new.text && is_same(OldAndNew { old, new }) => old.text,
            _ => new.text,
        };
        Some(Cow::Borrowed(text))
    })
}

/// What a page in `format` does not record, in words, such as "tabs and outer spaces".
pub fn missing_from(format: Format) -> String {
    let mut additions: Vec<&str> = Vec::new();
    for change in changes_after(format) {
        additions.extend(change.adds);
    }
    if format == Format::Two {
        additions.push("a record of each exploration");
    }
    match additions[..] {
        [] => format!("the mark of format {}", Format::CURRENT),
        [only] => only.to_owned(),
        [first, last] => format!("{first} and {last}"),
        [ref others @ .., last] => format!("{}, and {last}", others.join(", ")),
    }
}

/// The one line that tells what `approve` would add to approved pages of these formats, which pass as they are.
pub fn upgrade_note(mut formats: Vec<Format>, approve_command: &str) -> Option<String> {
    formats.retain(|format| *format < Format::CURRENT);
    let pages = counted_with_verb(formats.len(), "approved page");

    formats.sort();
    formats.dedup();
    let missing = missing_from(*formats.first()?);
    let numbers: Vec<String> = formats.iter().map(Format::to_string).collect();
    Some(format!(
        "{pages} in format {}, which still passes. To add {missing}, run: {approve_command}",
        numbers.join(" or ")
    ))
}
