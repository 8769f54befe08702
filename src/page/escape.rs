//! Keeps users' text as text in Markdown, and gets it back.

use std::{fmt::Write, ops::Range};

use super::{figure::TONES, shield};
use crate::{
    model::{COINS, DIE_FACES},
    text::{has_byte, is_escaped, stand_in, visible},
};

pub const TAB: &str = "&#9;";
/// How the reference for white space at the edge of a text starts. No other is written in hex.
pub const EDGE: &str = "&#x";

fn is_markup(character: char) -> bool {
    matches!(
        character,
        '\\' | '*' | '_' | '[' | ']' | '<' | '`' | '|' | '~' | '&' | '$'
    )
}

fn is_plain(text: &str) -> bool {
    !has_byte(text, |byte| {
        !(b' '..=b'~').contains(&byte) | is_markup(byte.into())
    })
}

/// Text within a line. It must not start the line.
pub fn inline(out: &mut String, text: &str) {
    escape(out, text, |_, _| false);
}

/// Like [`inline`], and keeps the white space at its edges too.
pub fn exact(out: &mut String, text: &str) {
    with_edges(out, text, |_, _| false);
}

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    inline(&mut out, text);
    out
}

/// The text of a link, which cannot hold another.
pub fn link_text(text: &str) -> String {
    let mut out = String::new();
    let text = text.trim();
    let mut shielded = shield::find(text);
    shielded.retain(|(_, signs)| signs[0] != '<');
    around(&mut out, text, shielded, |_, _| false);
    out
}

/// With backslashes alone, and no word shielded.
pub fn plainly_escaped(text: &str) -> String {
    let mut out = String::new();
    around(&mut out, text.trim(), Vec::new(), |_, _| false);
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
    with_edges(out, text, |offset, character| {
        offset == 0 && DIE_FACES.contains(&character)
    });
}

/// Text on a board, where a few more characters have a meaning.
pub fn board_text(out: &mut String, text: &str) {
    with_edges(out, text, |offset, character| {
        "·→\n".contains(character)
            || COINS.contains(&character)
            || (offset == 0 && TONES.iter().any(|(_, square)| *square == character))
            || (character == ')' && offset + 1 == text.trim().len())
    });
}

fn with_edges(out: &mut String, text: &str, needs_reference: impl Fn(usize, char) -> bool) {
    let edge = |out: &mut String, spaces: &str| {
        for space in spaces.replace("\r\n", "\n").chars() {
            _ = write!(out, "{EDGE}{:X};", u32::from(space));
        }
    };
    let rest = text.trim_start();
    let middle = text.trim();
    if middle.len() == text.len() {
        return around(out, text, shield::find(text), needs_reference);
    }
    edge(out, &text[..text.len() - rest.len()]);
    escape(out, middle, needs_reference);
    edge(out, &rest[middle.len()..]);
}

/// Offsets count from the first character that is not white space.
fn escape(out: &mut String, text: &str, needs_reference: impl Fn(usize, char) -> bool) {
    let text = text.trim();
    around(out, text, shield::find(text), needs_reference);
}

/// Escapes all but the `shielded` words, which go between their signs as they are.
fn around(
    out: &mut String,
    text: &str,
    shielded: Vec<(Range<usize>, [char; 2])>,
    needs_reference: impl Fn(usize, char) -> bool,
) {
    if shielded.is_empty() && is_plain(text) && !text.ends_with(')') {
        return out.push_str(text);
    }
    let mut shielded = shielded.into_iter().peekable();
    let mut written = 0;
    for (offset, character) in text.char_indices() {
        if let Some((word, [open, close])) = shielded.next_if(|(word, _)| word.start == offset) {
            _ = write!(out, "{open}{}{close}", &text[word.clone()]);
            written = word.end;
        }
        match character {
            _ if offset < written => {}
            _ if needs_reference(offset, character) => {
                _ = write!(out, "&#{};", u32::from(character))
            }
            '\n' => out.push_str("<br>"),
            '\r' if text[offset + 1..].starts_with('\n') => {}
            '\t' => out.push_str(TAB),
            _ if is_markup(character) => out.extend(['\\', character]),
            _ => out.push(stand_in(character).unwrap_or(character)),
        }
    }
}

/// The text that [`inline`] and its kin were given.
pub fn unescaped(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut rest = markdown;
    while let Some(offset) = rest.find(['\\', '&', '<', '`']) {
        text += &rest[..offset];
        rest = &rest[offset..];
        if let Some((word, after)) = shield::split(rest) {
            (text, rest) = (text + word, after);
            continue;
        }
        let (character, after) = first_character(rest);
        text.push(character);
        rest = after;
    }
    text + rest
}

/// The character that `markdown` starts with, however it is written, and the rest.
fn first_character(markdown: &str) -> (char, &str) {
    if let Some(after) = markdown.strip_prefix("<br>") {
        return ('\n', after);
    }
    if let Some(referenced) = split_reference(markdown) {
        return referenced;
    }
    let mut characters = markdown
        .strip_prefix('\\')
        .filter(|after| !after.is_empty())
        .unwrap_or(markdown)
        .chars();
    (characters.next().unwrap_or_default(), characters.as_str())
}

fn split_reference(markdown: &str) -> Option<(char, &str)> {
    let (number, after) = markdown.strip_prefix("&#")?.split_once(';')?;
    let number = match number.strip_prefix('x') {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => number.parse(),
    };
    Some((char::from_u32(number.ok()?)?, after))
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

pub fn code_span(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.extend(["`", text, "`"]);
    }
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    out.extend([&ticks, padding, &visible(text), padding, &ticks]);
}

/// Splits at each `sign` that no backslash escapes, and trims the pieces.
pub fn split<'a>(text: &'a str, sign: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (offset, _) in text
        .match_indices(sign)
        .filter(|(offset, _)| !is_escaped(text, *offset))
    {
        pieces.push(text[start..offset].trim());
        start = offset + sign.len();
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The bold words that a text starts with, and the rest.
pub fn split_bold(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("**")?;
    text.split_once("** ")
        .or_else(|| Some((text.strip_suffix("**")?, "")))
}
