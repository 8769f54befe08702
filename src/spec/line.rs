//! Takes single lines of Gherkin apart.

use std::{borrow::Cow, ops::Range};

use crate::{decode, text};

/// Without indentation, trailing space, or the direction marks that right-to-left editors add.
pub fn trimmed(line: &str) -> &str {
    line.trim_matches(|character: char| {
        character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
    })
}

pub fn indentation(line: &str) -> usize {
    line.chars()
        .take_while(|character| character.is_whitespace())
        .count()
}

/// Makes each run of white space one plain space, except inside quotes, where it is data.
pub fn evenly_spaced(line: &str) -> Cow<'_, str> {
    if matches!(text::one_line(line), Cow::Borrowed(_)) {
        return line.into();
    }
    let mut even = String::with_capacity(line.len());
    let mut open_quote = None;
    for character in line.chars() {
        let straight = text::straight_quote(character);
        match open_quote {
            Some(quote) if straight == quote => open_quote = None,
            Some(_) => {}
            None if character.is_whitespace() => {
                even.extend((!even.ends_with(' ')).then_some(' '));
                continue;
            }
            None if straight == '"' || (straight == '\'' && even.ends_with(' ')) => {
                open_quote = Some(straight)
            }
            None => {}
        }
        even.push(character);
    }
    even.into()
}

/// Where a step's data is: between each pair of quotes or backticks.
pub fn data_ranges(line: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut from) = (Vec::new(), 0);
    if !text::has_byte(line, |byte| matches!(byte, b'"' | b'\'' | b'`' | 0x80..)) {
        return ranges;
    }
    // A sign that nothing closes is looked for once, which keeps this linear.
    let mut unclosed = Vec::new();
    for (offset, character) in line.char_indices() {
        let (sign, start) = (
            text::straight_quote(character),
            offset + character.len_utf8(),
        );
        let is_apostrophe = sign == '\'' && line[..offset].ends_with(char::is_alphanumeric);
        if offset < from || !"\"'`".contains(sign) || is_apostrophe || unclosed.contains(&sign) {
            continue;
        }
        let rest = &line[start..];
        let closes = |(end, found): &(usize, char)| {
            let is_in_word =
                sign == '\'' && rest[end + found.len_utf8()..].starts_with(char::is_alphanumeric);
            text::straight_quote(*found) == sign && !is_in_word
        };
        let mut candidates = rest.char_indices().filter(closes);
        match candidates
            .clone()
            .find(|(end, _)| !text::is_escaped(rest, *end))
            .or_else(|| candidates.next())
        {
            Some((end, closing)) => {
                ranges.push(start..start + end);
                from = start + end + closing.len_utf8();
            }
            None => unclosed.push(sign),
        }
    }
    ranges
}

/// A step's line with `edit` applied to all but its data.
pub fn around_data(line: &str, edit: impl Fn(&str) -> String) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for range in data_ranges(line) {
        edited += &edit(&line[copied..range.start]);
        edited += &line[range.clone()];
        copied = range.end;
    }
    edited + &edit(&line[copied..])
}

/// A step's line with its sentence tidied, and its data as written.
pub fn tidied_around_data(line: &str) -> String {
    if line.is_ascii() && matches!(text::one_line(trimmed(line)), Cow::Borrowed(_)) {
        return trimmed(line).into();
    }
    let tidied = around_data(line, |words| {
        let words = decode::tidied(words);
        // The spaces next to a quote count, so they are kept from being trimmed.
        text::one_line(&format!("|{words}|"))
            .strip_prefix('|')
            .and_then(|words| words.strip_suffix('|'))
            .unwrap_or_default()
            .into()
    });
    trimmed(&tidied).into()
}

/// The code in a `# language: fr` line.
pub fn language(line: &str) -> Option<&str> {
    let (word, code) = line.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    let is_code = !code.is_empty()
        && code
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
    (word.trim().eq_ignore_ascii_case("language") && is_code).then_some(code)
}

/// The tags of a line that starts with `@`, or `None` if it holds other words too.
pub fn tags(line: &str) -> Option<Vec<String>> {
    let words = line
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'));
    let mut tags = Vec::new();
    for word in words {
        let names = word
            .strip_prefix('@')?
            .split('@')
            .filter(|name| !name.is_empty());
        tags.extend(names.map(|name| format!("@{name}")));
    }
    Some(tags)
}

/// The cells of a line that starts with `|`, and any text after its last `|`.
pub fn cells(line: &str) -> (Vec<String>, String) {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut characters = line.chars().skip(1);
    while let Some(character) = characters.next() {
        match character {
            '|' => {
                // An escaped newline is content, even at the edge of a cell.
                cells.push(
                    cell.trim_matches(|c: char| c != '\n' && c.is_whitespace())
                        .into(),
                );
                cell.clear();
            }
            '\\' => match characters.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            other => cell.push(other),
        }
    }
    (cells, cell.trim().into())
}

/// The delimiter that a line starts with, and what follows it. Curly quotes count.
pub fn doc_string_fence(line: &str) -> Option<(&'static str, &str)> {
    if let Some(rest) = line.strip_prefix("```") {
        return Some(("```", rest));
    }
    let mut rest = line.chars();
    (0..3)
        .all(|_| rest.next().map(text::straight_quote) == Some('"'))
        .then_some(("\"\"\"", rest.as_str()))
}
