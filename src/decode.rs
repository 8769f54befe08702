//! The one place where the bytes of a file become text.
//!
//! The binary compiles this file too, for the games and `init`, so it uses nothing else of the library.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// How many bytes at the start of a file are searched for signs of UTF-16.
const SAMPLE_LENGTH: usize = 400;

/// Text with no byte-order mark, and with `\n` line ends.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes made no sense, and became U+FFFD.
    pub is_malformed: bool,
}

/// Reads what a program wrote as UTF-8, though an editor or a checkout may have saved it since.
pub fn utf8(bytes: &[u8]) -> Decoded<'_> {
    decode(bytes, UTF_8)
}

/// Reads a file that a person saved. With no byte-order mark, it is taken as UTF-16, UTF-8 or else
/// Windows-1252.
pub fn saved_file(bytes: &[u8]) -> Decoded<'_> {
    decode(bytes, guess_encoding(bytes))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // UTF-16 shows in its line ends and spaces: every other byte is zero.
    let sample = &bytes[..bytes.len().min(SAMPLE_LENGTH)];
    let has_even_zeros = has_many_zeros(sample, 0);
    let has_odd_zeros = has_many_zeros(sample, 1);

    if has_even_zeros && !has_odd_zeros {
        UTF_16BE
    } else if has_odd_zeros && !has_even_zeros {
        UTF_16LE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// Whether the zeros among every other byte from `start` make up over an eighth of the sample.
fn has_many_zeros(sample: &[u8], start: usize) -> bool {
    let every_other = sample.iter().skip(start).step_by(2);
    let zeros = every_other.filter(|byte| **byte == 0).count();
    zeros * 8 > sample.len()
}

/// Decodes in the encoding that a byte-order mark names, or else in `assumed`.
fn decode<'a>(bytes: &'a [u8], assumed: &'static Encoding) -> Decoded<'a> {
    let (text, encoding, is_malformed) = assumed.decode(bytes);
    Decoded {
        text: with_line_feeds(text),
        encoding,
        is_malformed,
    }
}

/// The text with `\n` for every kind of line end.
pub fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') && !text.ends_with('\x1a') {
        return text;
    }
    // Old Windows tools end a file with Ctrl-Z, and a second conversion to CRLF doubles the CR.
    text.trim_end_matches('\x1a')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .into()
}

/// The text without what pasting brings: invisible marks, typographic spaces, Unicode's own line
/// ends and decomposed accents.
pub fn tidied(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.split('\n').all(is_tidy) {
        return text.into();
    }
    text.chars().filter_map(as_typed).nfc().collect()
}

fn is_tidy(line: &str) -> bool {
    if line.is_ascii() {
        return true;
    }
    let is_as_typed = line
        .chars()
        .all(|character| as_typed(character) == Some(character));
    is_as_typed && is_nfc_quick(line.chars()) == IsNormalized::Yes
}

/// The character as a keyboard would give it, or `None` if it is invisible.
fn as_typed(character: char) -> Option<char> {
    match character {
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => None,
        '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => Some(' '),
        other => Some(other),
    }
}
