//! A game's side of a conversation. It does no terminal I/O, so scenarios drive the prompts that people see.

use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use unicode_width::UnicodeWidthStr;

use super::tiles::Tile;

const NARROWEST_COLUMN: usize = 20;

/// The time, in the players' time zone.
pub type Time = DateTime<FixedOffset>;

pub trait Dialogue {
    /// What is asked now, or `None` once the players have left.
    fn prompt(&self) -> Option<String>;

    /// Acts on a trimmed line. An error says why the entry will not do, and the prompt is repeated.
    fn enter(&mut self, entry: &str, now: Time) -> Result<(), String>;

    /// What has been said since the last call.
    fn take_output(&mut self) -> Vec<Output>;

    /// How much longer the prompt waits, if not for ever.
    fn patience(&self) -> Option<Duration> {
        None
    }

    /// Lets time pass with nothing typed.
    fn idle(&mut self, _time: Duration) {}

    /// The game so far, as a feature file.
    fn recording(&self) -> String;
}

#[derive(Clone, Debug)]
pub enum Output {
    Heading(String),
    Line(String),
    /// Why an entry will not do, or what went wrong.
    Problem(String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    /// A moment for the dice. A line gives the result in words.
    Roll(Vec<u8>),
    Board(Vec<Tile>),
}

/// Whether `entry` is the key or the whole word of an option.
pub fn means(entry: &str, key: &str, word: &str) -> bool {
    entry.eq_ignore_ascii_case(key) || entry.eq_ignore_ascii_case(word)
}

pub fn is_yes(entry: &str) -> Result<bool, String> {
    match (means(entry, "Y", "yes"), means(entry, "N", "no")) {
        (false, false) => Err("Type Y for yes or N for no.".into()),
        (yes, _) => Ok(yes),
    }
}

/// Lines up a table's columns, and wraps the last one to fit `width`.
pub fn aligned(rows: &[Vec<String>], width: usize) -> Vec<String> {
    let widest = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
    };
    let mut lines = Vec::new();
    for (last, others) in rows.iter().filter_map(|row| row.split_last()) {
        let cells = others
            .iter()
            .enumerate()
            .map(|(column, cell)| padded(cell, widest(column).unwrap_or(0) + 2));
        let mut lead: String = cells.collect();
        for line in wrapped(
            last,
            width.saturating_sub(lead.width()).max(NARROWEST_COLUMN),
        )
        .split('\n')
        {
            lines.push(format!("{lead}{line}"));
            lead = " ".repeat(lead.width());
        }
    }
    lines
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Breaks only at spaces, so that paths and names stay whole.
pub fn wrapped(text: &str, width: usize) -> String {
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .break_words(false);
    textwrap::fill(
        text,
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
