//! Puts lines into a feature file in its own encoding, line ends and indentation.
//!
//! No other byte of the file changes.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use regex::Regex;

use crate::{decode, problem::Problem};

static LINE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r\r\n|\r\n|\r|\n").expect("it is valid"));

/// How far the new lines are indented.
pub enum Indent {
    /// As far as the line with this number.
    Like(usize),
    /// One level further than the line with this number.
    Under(usize),
}

/// Puts `typed` after whatever stands before `next_line`, or before the end of the file.
pub fn insert(
    bytes: &[u8],
    next_line: Option<usize>,
    indent: Indent,
    typed: &str,
) -> Result<Vec<u8>, Problem> {
    let encoding = decode::saved_file(bytes).encoding;
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    // The Ctrl-Z that old Windows tools end a file with must stay last.
    let text = text.trim_end_matches('\x1a');
    let lines: Vec<&str> = LINE_END.split(text).collect();
    let line_end = match LINE_END.find(text) {
        Some(first) => first.as_str(),
        None => "\n",
    };

    let indentation = match indent {
        Indent::Like(number) => margin_of_line(&lines, number).to_owned(),
        Indent::Under(number) => format!("{}  ", margin_of_line(&lines, number)),
    };
    let mut added = line_end.to_owned();
    for line in reindented(typed, &indentation) {
        added += line_end;
        added += &line;
    }

    let lines_above = count_lines_above(&lines, next_line);
    // The next heading gets a blank line before it, if it had none.
    let touches_a_line = lines
        .get(lines_above)
        .is_some_and(|line| !line.trim().is_empty());
    if next_line.is_some() && touches_a_line {
        added += line_end;
    }

    // The new text goes before the line end of the last line above it.
    let offset = match LINE_END.find_iter(text).nth(lines_above.saturating_sub(1)) {
        Some(found) => found.start(),
        None => text.len(),
    };
    let byte_offset = encode(&text[..offset], encoding)?.len();
    let (before, after) = bytes.split_at(byte_offset);
    Ok([before, &encode(&added, encoding)?, after].concat())
}

/// The typed lines, with `indentation` in place of that of the first.
fn reindented(typed: &str, indentation: &str) -> Vec<String> {
    let typed = typed.trim_end().trim_start_matches('\n');
    let mut lines = Vec::new();
    for line in typed.lines() {
        let line = line.strip_prefix(margin(typed)).unwrap_or(line);
        if line.is_empty() {
            lines.push(String::new());
        } else {
            lines.push(format!("{indentation}{line}"));
        }
    }
    lines
}

fn margin_of_line<'a>(lines: &[&'a str], number: usize) -> &'a str {
    margin(lines.get(number - 1).copied().unwrap_or_default())
}

/// The spaces and tabs that a line starts with.
fn margin(line: &str) -> &str {
    let content = line.trim_start_matches([' ', '\t']);
    &line[..line.len() - content.len()]
}

/// How many lines stay above the new ones. A comment stays with the lines that it touches.
fn count_lines_above(lines: &[&str], next_line: Option<usize>) -> usize {
    let candidates = match next_line {
        Some(number) => &lines[..lines.len().min(number - 1)],
        None => lines,
    };

    let mut content_end = candidates.len();
    while content_end > 0 && !has_content(candidates[content_end - 1]) {
        content_end -= 1;
    }
    let mut comments_end = content_end;
    while comments_end < candidates.len() && is_comment(candidates[comments_end]) {
        comments_end += 1;
    }

    let comments_touch_next_line = next_line.is_some() && comments_end == candidates.len();
    if comments_touch_next_line {
        content_end
    } else {
        comments_end
    }
}

fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !is_comment(line)
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Problem> {
    // encoding_rs reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }

    let (bytes, _, lacks_a_character) = encoding.encode(text);
    if lacks_a_character {
        let name = encoding.name();
        let cause = format!("this file is in {name}, which lacks a character of the scenario");
        return Err(Problem::new(cause, "Save the file as UTF-8 first."));
    }
    Ok(bytes.into())
}
