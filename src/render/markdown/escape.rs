//! Keeps users' text as text in Markdown, and gets it back.

use std::fmt::Write;

use super::TONES;
use crate::{
    book::{COINS, DIE_FACES},
    text::{stand_in, visible},
};

fn is_markup(character: char) -> bool {
    matches!(character, '\\' | '*' | '_' | '[' | ']' | '<' | '`' | '|' | '~' | '&' | '$')
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && !is_markup(byte.into()))
}

/// Text within a line. It must not start the line.
pub fn inline(out: &mut String, text: &str) {
    escape(out, text, |_, _| false);
}

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    inline(&mut out, text);
    out
}

pub fn heading(out: &mut String, level: usize, title: &str) {
    out.push('\n');
    out.extend(std::iter::repeat_n('#', level));
    out.push(' ');
    inline(out, title);
    // A final # would be taken for the end of the heading's markup.
    if out.ends_with('#') {
        out.insert(out.len() - 1, '\\');
    }
    out.push('\n');
}

/// A caption, whose first character must not be taken for a die.
pub fn caption(out: &mut String, text: &str) {
    escape(out, text, |offset, character| offset == 0 && DIE_FACES.contains(&character));
}

/// Text on a board, where a few more characters have a meaning.
pub fn board_text(out: &mut String, text: &str) {
    let text = text.trim();
    escape(out, text, |offset, character| {
        "·→\n".contains(character)
            || COINS.contains(&character)
            || (offset == 0 && TONES.iter().any(|(_, square)| *square == character))
            || (character == ')' && offset + 1 == text.len())
    });
}

fn escape(out: &mut String, text: &str, needs_reference: impl Fn(usize, char) -> bool) {
    let text = text.trim();
    if is_plain(text) && !text.ends_with(')') {
        return out.push_str(text);
    }
    for (offset, character) in text.char_indices() {
        match character {
            _ if needs_reference(offset, character) => _ = write!(out, "&#{};", u32::from(character)),
            '\n' => out.push_str("<br>"),
            '\r' if text[offset + 1..].starts_with('\n') => {}
            '\t' => out.push(' '),
            _ if is_markup(character) => out.extend(['\\', character]),
            _ => out.push(stand_in(character).unwrap_or(character)),
        }
    }
}

/// The text that [`inline`] and its kin were given.
pub fn unescaped(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut rest = markdown;
    while let Some(offset) = rest.find(['\\', '&', '<']) {
        text += &rest[..offset];
        rest = &rest[offset..];
        let reference = || {
            let (number, after) = rest.strip_prefix("&#")?.split_once(';')?;
            Some((char::from_u32(number.parse().ok()?)?, after))
        };
        let mut characters = rest.strip_prefix('\\').filter(|after| !after.is_empty()).unwrap_or(rest).chars();
        let literal = (characters.next().unwrap_or_default(), characters.as_str());
        let (character, after) =
            rest.strip_prefix("<br>").map(|after| ('\n', after)).or_else(reference).unwrap_or(literal);
        text.push(character);
        rest = after;
    }
    text + rest
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

pub fn code_span(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.extend(["`", text, "`"]);
    }
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    out.extend([&ticks, padding, &visible(text), padding, &ticks]);
}

/// A fenced block, indented so that nothing in it can be taken for the page's own structure.
pub fn code_block(out: &mut String, language: &str, text: &str) {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let language = visible(language).replace(|c: char| c == '`' || c.is_whitespace(), "_");
    out.extend(["\n  ", &fence, &language, "\n"]);
    for line in text.lines().map(str::trim_end) {
        out.extend([if line.is_empty() { "" } else { "  " }, &visible(line), "\n"]);
    }
    out.extend(["  ", &fence, "\n"]);
}

/// A table whose first row is its header. Short rows are padded.
pub fn table(out: &mut String, indent: &str, rows: &[Vec<String>]) {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    for (index, row) in rows.iter().enumerate().filter(|_| columns > 0) {
        out.extend([if index == 0 { "\n" } else { "" }, indent, "|"]);
        for cell in row.iter().map(String::as_str).chain(std::iter::repeat("")).take(columns) {
            out.push(' ');
            inline(out, cell);
            out.push_str(" |");
        }
        if index == 0 {
            out.extend(["\n", indent, &"|---".repeat(columns), "|"]);
        }
        out.push('\n');
    }
}
