//! The English that steps read and captions write.

use std::fmt::{self, Display, Write};

use cucumber::gherkin::Step;
use unicode_width::UnicodeWidthStr;

use super::exploring::sentence;
use crate::decode;

/// A step's table, without the stray marks that pasting brings.
pub fn table_of(step: &Step) -> Vec<Vec<String>> {
    let rows = step.table().into_iter().flat_map(|table| &table.rows);
    rows.map(|row| {
        row.iter()
            .map(|cell| decode::tidied(cell).trim().into())
            .collect()
    })
    .collect()
}

/// Reads "Chet, Pat and Sue", with or without a comma before the "and".
pub fn split_list(list: &str) -> Vec<&str> {
    let (head, last) = match list.rsplit_once(" and ") {
        Some((head, last)) => (head.trim_end_matches(','), Some(last)),
        None => (list, None),
    };
    head.split(',')
        .flat_map(|item| item.split(" and "))
        .chain(last)
        .map(str::trim)
        .collect()
}

/// Writes "Chet, Pat and Sue", or "nobody".
pub fn join_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter().peekable();
    let Some(first) = items.next() else {
        return "nobody".into();
    };
    let mut list = sentence!("{first}");
    while let Some(item) = items.next() {
        list.push_str(if items.peek().is_some() {
            ", "
        } else {
            " and "
        });
        _ = write!(list, "{item}");
    }
    list
}

/// Writes "1 player" or "2 players".
pub fn counted(count: impl Into<u64>, noun: &str) -> impl Display {
    let count = count.into();
    let ending = if count == 1 { "" } else { "s" };
    fmt::from_fn(move |out| write!(out, "{count} {noun}{ending}"))
}

/// Reads a number from a step or a cell, with an error that a product owner can act on.
pub fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("\"{text}\" is not a whole number that the game can use."))
}

/// Whether a terminal would obey this character, or reorder text for it, instead of showing it.
pub fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text as it may be sent to a terminal.
pub fn printable(text: &str) -> String {
    text.replace(is_control, "\u{fffd}")
}

/// Cuts `text` to `width` columns, with an ellipsis if anything was lost.
pub fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let ends = text
        .char_indices()
        .map(|(end, _)| end)
        .take_while(|end| text[..*end].width() < width);
    format!("{}…", text[..ends.last().unwrap_or(0)].trim_end())
}
