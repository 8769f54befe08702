//! A game's side of a conversation.
//!
//! It does no terminal I/O, so scenarios can drive the same prompts that people see.

use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use unicode_width::UnicodeWidthStr;

use super::tiles::Tile;

/// A table's last column is never wrapped to less than this.
const NARROWEST_COLUMN: usize = 20;
const COLUMN_GAP: usize = 2;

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

/// One thing that a game says or shows.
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
    if means(entry, "Y", "yes") {
        Ok(true)
    } else if means(entry, "N", "no") {
        Ok(false)
    } else {
        Err("Type Y for yes or N for no.".into())
    }
}

/// Lines up a table's columns, and wraps the last one to fit `width`.
pub fn aligned(rows: &[Vec<String>], width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for row in rows {
        let Some((last_cell, other_cells)) = row.split_last() else {
            continue;
        };
        let mut lead = String::new();
        for (column, cell) in other_cells.iter().enumerate() {
            lead += &padded(cell, column_width(rows, column) + COLUMN_GAP);
        }

        let room = width.saturating_sub(lead.width()).max(NARROWEST_COLUMN);
        for line in wrapped(last_cell, room).split('\n') {
            lines.push(format!("{lead}{line}"));
            lead = " ".repeat(lead.width());
        }
    }
    lines
}

/// The width of a column's widest cell.
pub fn column_width(rows: &[Vec<String>], column: usize) -> usize {
    let cells = rows.iter().filter_map(|row| row.get(column));
    cells.map(|cell| cell.width()).max().unwrap_or(0)
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Breaks only at spaces, so that paths and names stay whole.
pub fn wrapped(text: &str, width: usize) -> String {
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}
