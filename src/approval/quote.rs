//! Quotes users' text, with what cannot be seen spelt out, and finds the words in which two differ.

use unicode_normalization::char::is_combining_mark;

use super::{
    align::is_unspaced,
    spans::{self, Span},
};
use crate::{
    model::OldAndNew,
    text::{composed, shortened, space_sign},
};

const LONGEST_QUOTE: usize = 200;
/// A longer word is cut into pieces, so that only the piece that differs is quoted.
const LONGEST_WORD: usize = 24;
/// Words that differ in more letters than this are told apart by eye.
const MOST_LOOKALIKES: usize = 2;

pub fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&spelt_out(text), LONGEST_QUOTE))
}

/// The text with a sign for each character that cannot be seen, other than a plain space.
pub fn spelt_out(text: &str) -> String {
    with_signs_for(text, is_invisible)
}

fn is_invisible(character: char) -> bool {
    let has_no_width = matches!(
        character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
    );
    has_no_width || (character.is_whitespace() && character != ' ')
}

/// These get a sign only where two texts differ in nothing else.
fn is_easily_missed(character: char) -> bool {
    is_invisible(character) || character == ' ' || is_combining_mark(character)
}

fn with_signs_for(text: &str, needs_sign: fn(char) -> bool) -> String {
    let mut spelt = String::new();
    for character in text.chars() {
        if character == '\n' {
            spelt.push('⏎');
        } else if needs_sign(character) {
            spelt += &space_sign(character);
        } else {
            spelt.push(character);
        }
    }
    spelt
}

/// Cuts a text into words, numbers such as 10.50, and each other character by itself.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut was_in_word = false;
    for (offset, character) in text.char_indices() {
        let is_in_word = is_letter_or_digit(character) || is_separator_in_number(text, offset);
        let continues_word = is_in_word && was_in_word && offset - start < LONGEST_WORD;
        if offset > start && !continues_word {
            pieces.push(&text[start..offset]);
            start = offset;
        }
        was_in_word = is_in_word;
    }
    if start < text.len() {
        pieces.push(&text[start..]);
    }
    pieces
}

fn is_letter_or_digit(character: char) -> bool {
    (character.is_alphanumeric() && !is_unspaced(character)) || is_combining_mark(character)
}

fn is_separator_in_number(text: &str, offset: usize) -> bool {
    offset > 0
        && matches!(
            text.as_bytes()[offset - 1..],
            [b'0'..=b'9', b'.' | b',', b'0'..=b'9', ..]
        )
}

/// A stretch of two texts, in which they are the same or differ.
pub struct Stretch {
    pub differs: bool,
    /// Where the texts differ, they are spelt so that they never read the same.
    pub text: OldAndNew<String>,
}

/// Both texts, cut where they part and where they meet again.
pub fn stretches(old: &str, new: &str) -> Vec<Stretch> {
    let old = pieces(old);
    let new = pieces(new);

    let mut joined: Vec<Span> = Vec::new();
    for span in spans::between(&old, &new) {
        // A lone space or hyphen between two changed words belongs to the change.
        if let [.., earlier, gap] = &mut joined[..]
            && span.differs
            && earlier.differs
            && !gap.differs
            && matches!(old[gap.old.clone()], [" " | "-"])
        {
            earlier.old.end = span.old.end;
            earlier.new.end = span.new.end;
            joined.pop();
        } else {
            joined.push(span);
        }
    }

    let mut stretches = Vec::new();
    for span in joined {
        let differs = span.differs;
        let mut text = OldAndNew {
            old: old[span.old].concat(),
            new: new[span.new].concat(),
        };
        if differs {
            text = told_apart(text);
        }
        stretches.push(Stretch { differs, text });
    }
    stretches
}

/// Spells out as much as a reader needs, to see that two texts differ.
fn told_apart(text: OldAndNew<String>) -> OldAndNew<String> {
    let old_look = look_of(&text.old);
    let new_look = look_of(&text.new);
    if has_lookalikes(&old_look, &new_look) {
        text.map(|side| with_codes_after_letters(&side))
    } else if old_look == new_look {
        text.map(|side| with_signs_for(&side, is_easily_missed))
    } else {
        text.map(|side| spelt_out(&side))
    }
}

/// A text without what a reader could miss: its spaces, and how its accents and emoji are encoded.
fn look_of(text: &str) -> String {
    let mut look = composed(text).into_owned();
    look.retain(|character| {
        !character.is_whitespace() && !matches!(character, '\u{fe00}'..='\u{fe0f}')
    });
    look
}

/// Whether two words differ only where one has a Latin letter, and the other a Greek or Cyrillic.
fn has_lookalikes(old: &str, new: &str) -> bool {
    let mut lookalikes = 0;
    for (old, new) in old.chars().zip(new.chars()) {
        if old == new {
            continue;
        }
        let is_greek_or_cyrillic = matches!(old.max(new), '\u{370}'..='\u{4ff}');
        if !(old.min(new).is_ascii_alphabetic() && is_greek_or_cyrillic) {
            return false;
        }
        lookalikes += 1;
    }
    (1..=MOST_LOOKALIKES).contains(&lookalikes) && old.chars().count() == new.chars().count()
}

fn with_codes_after_letters(text: &str) -> String {
    let mut spelt = String::new();
    for character in text.chars() {
        spelt.push(character);
        if !character.is_ascii() {
            spelt += &space_sign(character);
        }
    }
    spelt
}
