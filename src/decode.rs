//! The one place where the bytes of a file become text.
//!
//! The games compile this file too, so it uses nothing else of the library.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Text with no byte-order mark, and with `\n` line ends.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes made no sense, and became U+FFFD.
    pub is_malformed: bool,
}

/// Reads what a program wrote as UTF-8, though an editor or a checkout may have saved it since.
pub fn utf8(bytes: &[u8]) -> Decoded<'_> {
    unless_marked(UTF_8, bytes)
}

/// Reads a file that a person saved. With no byte-order mark, it is UTF-16, UTF-8 or else Windows-1252.
pub fn saved_file(bytes: &[u8]) -> Decoded<'_> {
    // UTF-16 shows in its line ends and spaces: every other byte is zero.
    let sample = &bytes[..bytes.len().min(400)];
    let has_zeros = |start| {
        sample
            .iter()
            .skip(start)
            .step_by(2)
            .filter(|byte| **byte == 0)
            .count()
            * 8
            > sample.len()
    };
    let encoding = match (has_zeros(0), has_zeros(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    unless_marked(encoding, bytes)
}

fn unless_marked<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Decoded<'a> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    Decoded {
        text: with_line_feeds(text),
        encoding,
        is_malformed,
    }
}

pub fn with_line_feeds(mut text: Cow<'_, str>) -> Cow<'_, str> {
    // Old Windows tools end a file with Ctrl-Z, and a second conversion to CRLF doubles the CR.
    if text.contains('\r') || text.ends_with('\x1a') {
        text = text
            .trim_end_matches('\x1a')
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .into();
    }
    text
}

/// Without what pasting brings: invisible marks, typographic spaces, Unicode's own line ends and decomposed accents.
pub fn tidied(text: &str) -> Cow<'_, str> {
    let plain = |character| match character {
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => None,
        '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => Some(' '),
        other => Some(other),
    };
    // Most text needs nothing, and only what is not ASCII can.
    let is_tidy = |line: &str| {
        line.is_ascii()
            || (line.chars().all(|it| plain(it) == Some(it))
                && is_nfc_quick(line.chars()) == IsNormalized::Yes)
    };
    if text.is_ascii() || text.split('\n').all(is_tidy) {
        text.into()
    } else {
        text.chars().filter_map(plain).nfc().collect()
    }
}
