//! The English that steps read and captions write.

use std::fmt::{Display, Write};

/// Reads "Chet, Pat and Sue", with or without a comma before the "and".
pub fn split_list(list: &str) -> Vec<&str> {
    let (head, last) = match list.rsplit_once(" and ") {
        Some((head, last)) => (head.trim_end_matches(','), Some(last)),
        None => (list, None),
    };
    head.split(',').flat_map(|item| item.split(" and ")).chain(last).map(str::trim).collect()
}

/// Writes "Chet, Pat and Sue", or "nobody".
pub fn join_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter().peekable();
    let Some(first) = items.next() else { return "nobody".into() };
    let mut list = first.to_string();
    while let Some(item) = items.next() {
        list.push_str(if items.peek().is_some() { ", " } else { " and " });
        _ = write!(list, "{item}");
    }
    list
}

/// Writes "1 player" or "2 players".
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Reads a number from a step or a cell, with an error that a product owner can act on.
pub fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("\"{text}\" is not a whole number that the game can use."))
}
