//! Small operations on users' text that the reader, the pages and the terminal share.

use std::{
    borrow::Cow,
    fmt::Write,
    path::{MAIN_SEPARATOR, Path},
};

use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A visible stand-in for a character that would move the cursor, reorder text or break XML.
pub fn stand_in(character: char) -> Option<char> {
    match character {
        '\n' | '\t' => None,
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

/// It never stops early, which lets the compiler test many bytes at once.
pub fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    text.bytes()
        .fold(false, |found, byte| found | is_wanted(byte))
}

/// The text with every control character but newline and tab made visible.
pub fn visible(text: &str) -> Cow<'_, str> {
    // Every character that has a stand-in starts with one of these bytes.
    let may_have_one =
        |byte: u8| (byte < b' ' && byte != b'\n') | matches!(byte, 0x7f | 0xc2 | 0xe2 | 0xef);
    if !has_byte(text, may_have_one) || text.chars().all(|character| stand_in(character).is_none())
    {
        return text.into();
    }
    text.chars()
        .map(|character| stand_in(character).unwrap_or(character))
        .collect()
}

/// A sign for a character that cannot be seen: `␣`, `⇥`, or its code as in `‹U+00A0›`.
pub fn space_sign(character: char) -> Cow<'static, str> {
    match character {
        ' ' => "␣".into(),
        '\t' => "⇥".into(),
        other => format!("‹U+{:04X}›", u32::from(other)).into(),
    }
}

/// The characters that a run of such signs stands for.
pub fn spaces_of(signs: &str) -> String {
    let character = |sign: &str| match sign {
        "␣" => Some(' '),
        "⇥" => Some('\t'),
        _ => char::from_u32(
            u32::from_str_radix(sign.strip_prefix("‹U+")?.strip_suffix('›')?, 16).ok()?,
        ),
    };
    signs
        .split_inclusive(['␣', '⇥', '›'])
        .filter_map(character)
        .collect()
}

/// Every run of white space as one space, and none at the ends.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_printable = !has_byte(text, |byte| !(b' '..=b'~').contains(&byte));
    if is_printable
        && !text.is_empty()
        && text.trim_ascii().len() == text.len()
        && !text.contains("  ")
    {
        return text.into();
    }
    let mut after_space = true;
    let is_tidy = text.chars().all(|character| {
        let fine = !character.is_whitespace() || (character == ' ' && !after_space);
        after_space = character == ' ';
        fine
    });
    if is_tidy && !after_space {
        text.into()
    } else {
        text.split_whitespace().collect::<Vec<_>>().join(" ").into()
    }
}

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
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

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
    let is_kept = |character: &char| {
        character.is_alphanumeric()
            || " -_".contains(*character)
            || unicode_normalization::char::is_combining_mark(*character)
    };
    heading
        .chars()
        .filter(is_kept)
        .flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// "1 page", "2 pages", "2 stories".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// "1 page is" or "2 pages are".
pub fn counted_with_verb(count: usize, noun: &str) -> String {
    let verb = if count == 1 { "is" } else { "are" };
    format!("{} {verb}", counted(count, noun))
}

/// Whether a backslash escapes the Markdown character at `offset`.
pub fn is_escaped(markdown: &str, offset: usize) -> bool {
    markdown[..offset]
        .bytes()
        .rev()
        .take_while(|byte| *byte == b'\\')
        .count()
        % 2
        == 1
}

/// A path with `/` between its names, on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// An SVG is text, so a checkout may have changed its line ends.
pub fn without_carriage_returns(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.retain(|byte| *byte != b'\r');
    bytes
}

/// The first sixteen hex digits of the SHA-256.
pub fn content_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8]
        .iter()
        .fold(String::new(), |mut hex, byte| {
            _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// Hands out each name once.
#[derive(Default)]
pub struct Unique {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Unique {
    pub fn claim(&mut self, wanted: String, numbered: fn(&str, usize) -> String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(wanted.clone()).or_default();
            *repeats += 1;
            name = numbered(&wanted, *repeats);
        }
        name
    }

    /// Numbers repeats as GitHub does.
    pub fn anchor(&mut self, title: &str) -> String {
        self.claim(slug(title), |anchor, nth| format!("{anchor}-{nth}"))
    }
}
