//! Small operations on users' text that the reader, the pages and the terminal share.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    path::{MAIN_SEPARATOR, Path},
};

use sha2::{Digest, Sha256};
use unicode_normalization::{
    IsNormalized, UnicodeNormalization, char::is_combining_mark, is_nfc_quick,
};

/// A visible stand-in for a character that would move the cursor, reorder text or break XML.
pub fn stand_in(character: char) -> Option<char> {
    match character {
        '\n' | '\t' => None,
        // Unicode has a picture of each control character, from U+2400 on.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => Some('\u{fffd}'),
        _ => None,
    }
}

/// Whether any byte of the text is wanted.
///
/// Every text of every page passes through here. Unlike `Iterator::any`, this loop never stops
/// early, which lets the compiler test many bytes at once.
pub fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    let mut found = false;
    for byte in text.bytes() {
        found |= is_wanted(byte);
    }
    found
}

/// The text with every control character but newline and tab made visible.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !needs_stand_ins(text) {
        return text.into();
    }
    text.chars()
        .map(|character| stand_in(character).unwrap_or(character))
        .collect()
}

fn needs_stand_ins(text: &str) -> bool {
    // Testing bytes is much quicker than decoding characters, and it rules out most text.
    has_byte(text, may_need_stand_in) && text.chars().any(|character| stand_in(character).is_some())
}

/// Whether a character that has a stand-in can start with this byte in UTF-8.
fn may_need_stand_in(byte: u8) -> bool {
    (byte < b' ' && byte != b'\n') | matches!(byte, 0x7f | 0xc2 | 0xe2 | 0xef)
}

/// A sign for a character that cannot be seen: `␣`, `⇥`, or its code as in `‹U+00A0›`.
pub fn space_sign(character: char) -> Cow<'static, str> {
    match character {
        ' ' => "␣".into(),
        '\t' => "⇥".into(),
        other => format!("‹U+{:04X}›", u32::from(other)).into(),
    }
}

/// The characters that a run of signs from [`space_sign`] stands for.
pub fn spaces_of(signs: &str) -> String {
    signs
        .split_inclusive(['␣', '⇥', '›'])
        .filter_map(character_of_sign)
        .collect()
}

fn character_of_sign(sign: &str) -> Option<char> {
    match sign {
        "␣" => Some(' '),
        "⇥" => Some('\t'),
        _ => {
            let hex = sign.strip_prefix("‹U+")?.strip_suffix('›')?;
            let code = u32::from_str_radix(hex, 16).ok()?;
            char::from_u32(code)
        }
    }
}

/// The text with every run of white space as one space, and none at the ends.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if is_one_line(text) {
        return text.into();
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").into()
}

/// Whether [`one_line`] would leave the text as it is.
pub fn is_one_line(text: &str) -> bool {
    if text.starts_with(' ') || text.ends_with(' ') || text.contains("  ") {
        return false;
    }
    // Most text is printable ASCII, whose only white space is the plain space.
    let is_printable_ascii = !has_byte(text, |byte| !(b' '..=b'~').contains(&byte));
    is_printable_ascii
        || !text.contains(|character: char| character.is_whitespace() && character != ' ')
}

/// The keyboard's quote for one that a word processor made curly. Any other character is kept.
pub fn straight_quote(character: char) -> char {
    match character {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '´' => '\'',
        '“' | '”' | '„' | '‟' => '"',
        other => other,
    }
}

pub fn straight_quotes(text: &str) -> String {
    text.chars().map(straight_quote).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => format!("{}{}", first.to_uppercase(), letters.as_str()),
        None => String::new(),
    }
}

/// The text with each letter and its accents as one character, which is Unicode's form NFC.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// What two names have in common if a file system could take them for the same.
pub fn folded(text: &str) -> String {
    composed(&text.to_uppercase().to_lowercase()).into_owned()
}

/// The anchor that GitHub gives to a heading.
pub fn slug(heading: &str) -> String {
    let mut slug = String::new();
    for character in heading.chars() {
        if character == ' ' || character == '-' {
            slug.push('-');
        } else if character.is_alphanumeric() || character == '_' || is_combining_mark(character) {
            slug.extend(character.to_lowercase());
        }
    }
    slug
}

/// The first `most` characters of the text, with an ellipsis if there were more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// A count with its noun, as in "1 page", "2 pages" or "2 stories".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// A count with its noun and verb, as in "1 page is" or "2 pages are".
pub fn counted_with_verb(count: usize, noun: &str) -> String {
    let verb = if count == 1 { "is" } else { "are" };
    format!("{} {verb}", counted(count, noun))
}

/// Whether a backslash escapes the Markdown character at `offset`.
pub fn is_escaped(markdown: &str, offset: usize) -> bool {
    let before = &markdown[..offset];
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    backslashes % 2 == 1
}

/// A path with `/` between its names, on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Makes an SVG the same on every system. It is text, so a checkout may have changed its line ends.
pub fn without_carriage_returns(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.retain(|byte| *byte != b'\r');
    bytes
}

/// The first sixteen hex digits of the SHA-256.
pub fn content_hash(bytes: &[u8]) -> String {
    let digest = Sha256::digest(bytes);
    let start = digest[..8].try_into().expect("the slice has eight bytes");
    format!("{:016x}", u64::from_be_bytes(start))
}

/// Hands out each name once.
#[derive(Default)]
pub struct Unique {
    taken: HashSet<String>,
    /// The last number that each name was given, so that the search for a free one starts there.
    repeats: HashMap<String, usize>,
}

impl Unique {
    /// Gives `wanted` if it is free, or else the first free name that `numbered` makes of it.
    pub fn claim(&mut self, wanted: String, numbered: fn(&str, usize) -> String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(wanted.clone()).or_default();
            *repeats += 1;
            name = numbered(&wanted, *repeats);
        }
        name
    }

    /// The anchor of a heading, with repeats numbered as GitHub numbers them.
    pub fn anchor(&mut self, title: &str) -> String {
        self.claim(slug(title), |anchor, nth| format!("{anchor}-{nth}"))
    }
}
