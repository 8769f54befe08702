//! Takes single lines of Gherkin apart.

use std::{borrow::Cow, ops::Range};

use crate::{decode, text};

/// The line without indentation, trailing space, or the direction marks that right-to-left editors
/// add.
pub fn trimmed(line: &str) -> &str {
    line.trim_matches(|character: char| {
        character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
    })
}

/// How many characters of white space the line starts with.
pub fn indentation(line: &str) -> usize {
    line.chars()
        .take_while(|character| character.is_whitespace())
        .count()
}

/// Makes each run of white space one plain space, except inside quotes, where it is data.
pub fn evenly_spaced(line: &str) -> Cow<'_, str> {
    if text::is_one_line(line) {
        return line.into();
    }

    let mut even = String::new();
    let mut open_quote = None;
    for character in line.chars() {
        let straight = text::straight_quote(character);
        if open_quote.is_some() {
            if open_quote == Some(straight) {
                open_quote = None;
            }
        } else if character.is_whitespace() {
            push_one_space(&mut even);
            continue;
        } else if straight == '"' || (straight == '\'' && even.ends_with(' ')) {
            open_quote = Some(straight);
        }
        even.push(character);
    }
    even.into()
}

fn push_one_space(text: &mut String) {
    if !text.ends_with(' ') {
        text.push(' ');
    }
}

/// Whether a character can open or close a step's data. Curly quotes count.
pub fn is_quote(character: char) -> bool {
    matches!(text::straight_quote(character), '"' | '\'' | '`')
}

/// Where a step's data is: between each pair of quotes or backticks.
pub fn data_ranges(line: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut read_up_to = 0;
    // A quote that nothing closes is looked for once, which keeps this linear.
    let mut unclosed = Vec::new();
    for (offset, character) in line.char_indices() {
        if offset < read_up_to || !is_quote(character) {
            continue;
        }
        let quote = text::straight_quote(character);
        let is_apostrophe = quote == '\'' && line[..offset].ends_with(char::is_alphanumeric);
        if is_apostrophe || unclosed.contains(&quote) {
            continue;
        }

        let start = offset + character.len_utf8();
        match closing_quote(&line[start..], quote) {
            Some(closing) => {
                ranges.push(start..start + closing.start);
                read_up_to = start + closing.end;
            }
            None => unclosed.push(quote),
        }
    }
    ranges
}

/// Finds the quote that closes some data. An escaped one counts only if there is no other.
fn closing_quote(data: &str, quote: char) -> Option<Range<usize>> {
    let mut first_escaped = None;
    for (start, character) in data.char_indices() {
        if text::straight_quote(character) != quote {
            continue;
        }
        let end = start + character.len_utf8();
        let is_apostrophe = quote == '\'' && data[end..].starts_with(char::is_alphanumeric);
        if is_apostrophe {
            continue;
        }
        if !text::is_escaped(data, start) {
            return Some(start..end);
        }
        first_escaped.get_or_insert(start..end);
    }
    first_escaped
}

/// A step's line with `edit` applied to all but its data.
pub fn around_data(line: &str, edit: impl Fn(&str) -> String) -> String {
    let mut edited = String::new();
    let mut copied = 0;
    for range in data_ranges(line) {
        edited += &edit(&line[copied..range.start]);
        edited += &line[range.clone()];
        copied = range.end;
    }
    edited + &edit(&line[copied..])
}

/// A step's line with its sentence tidied, and its data as written.
pub fn tidied_around_data(line: &str) -> String {
    if line.is_ascii() && text::is_one_line(trimmed(line)) {
        return trimmed(line).into();
    }
    trimmed(&around_data(line, tidied_words)).into()
}

/// Unlike [`text::one_line`], this keeps a space at either end, because it may be next to a quote.
fn tidied_words(words: &str) -> String {
    let mut tidied = String::new();
    for character in decode::tidied(words).chars() {
        if character.is_whitespace() {
            push_one_space(&mut tidied);
        } else {
            tidied.push(character);
        }
    }
    tidied
}

/// The code in a `# language: fr` line.
pub fn language(line: &str) -> Option<&str> {
    let (word, code) = line.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    if word.trim().eq_ignore_ascii_case("language") && is_language_code(code) {
        Some(code)
    } else {
        None
    }
}

fn is_language_code(code: &str) -> bool {
    !code.is_empty()
        && code
            .chars()
            .all(|character| matches!(character, 'a'..='z' | 'A'..='Z' | '-' | '_'))
}

/// The tags of a line that starts with `@`, or `None` if it holds other words too.
pub fn tags(line: &str) -> Option<Vec<String>> {
    let mut tags = Vec::new();
    for word in line.split_whitespace() {
        if word.starts_with('#') {
            break;
        }
        // Tags need no space between them, as in `@fast@new`.
        for name in word.strip_prefix('@')?.split('@') {
            if !name.is_empty() {
                tags.push(format!("@{name}"));
            }
        }
    }
    Some(tags)
}

/// A line of a table, taken apart.
pub struct RowLine {
    pub cells: Vec<String>,
    /// Any text after the last `|`.
    pub left_over: String,
}

/// Reads a line that starts with `|`.
pub fn row(line: &str) -> RowLine {
    let mut cells = Vec::new();
    let mut cell = String::new();
    let mut characters = line.chars().skip(1);
    while let Some(character) = characters.next() {
        match character {
            '|' => {
                cells.push(cell.trim_matches(is_cell_padding).into());
                cell.clear();
            }
            '\\' => match characters.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                Some(other) => cell.extend(['\\', other]),
                None => cell.push('\\'),
            },
            other => cell.push(other),
        }
    }
    RowLine {
        cells,
        left_over: cell.trim().into(),
    }
}

/// An escaped newline is content, even at the edge of a cell.
fn is_cell_padding(character: char) -> bool {
    character != '\n' && character.is_whitespace()
}

/// A line that opens or closes a doc string.
pub struct Fence<'a> {
    /// Three backticks or three straight quotes.
    pub delimiter: &'static str,
    pub media_type: &'a str,
}

/// Reads a line as a fence, if it is one. Curly quotes count.
pub fn doc_string_fence(line: &str) -> Option<Fence<'_>> {
    if let Some(rest) = line.strip_prefix("```") {
        return Some(Fence {
            delimiter: "```",
            media_type: rest.trim(),
        });
    }

    let mut rest = line.chars();
    for _ in 0..3 {
        if text::straight_quote(rest.next()?) != '"' {
            return None;
        }
    }
    Some(Fence {
        delimiter: "\"\"\"",
        media_type: rest.as_str().trim(),
    })
}
