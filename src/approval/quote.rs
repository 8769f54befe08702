//! Quotes two texts so that they never read the same: the part that differs, with what cannot be seen spelt out.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag};
use unicode_normalization::char::is_combining_mark;

use super::align::is_unspaced;
use super::finding::{Finding, plain_words, trend};
use crate::text::{composed, shortened, space_sign};

/// Texts up to this many bytes are quoted whole.
const WHOLE: usize = 100;
/// How many words and spaces are quoted on either side of a difference.
const CONTEXT: usize = 8;
const LONGEST_WORD: usize = 24;

/// A stretch of two texts, in which they are the same or differ.
pub struct Stretch {
    pub differs: bool,
    /// The old words and the new. Where they differ, white space is visible.
    pub sides: [String; 2],
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&spelt(text, false), 200))
}

/// With a sign for each character that cannot be seen. A plain space or an accent gets one only if `is_subtle`.
fn spelt(text: &str, is_subtle: bool) -> String {
    let is_unseen = |c: char| {
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
            || (c.is_whitespace() && (c != ' ' || is_subtle))
            || (is_subtle && is_combining_mark(c))
    };
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => out.push('⏎'),
            _ if is_unseen(character) => out += &space_sign(character),
            _ => out.push(character),
        }
    }
    out
}

/// Words, numbers such as 10.50, and each other character by itself.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let is_in_word = |offset: usize, character: char| {
        let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
        let bytes = text.as_bytes();
        (character.is_alphanumeric() && !is_unspaced(character))
            || is_combining_mark(character)
            || (".,".contains(character)
                && is_digit(bytes[..offset].last())
                && is_digit(bytes.get(offset + 1)))
    };
    let mut was_in_word = false;
    for (offset, character) in text.char_indices() {
        let in_word = is_in_word(offset, character);
        if offset > start && !(in_word && was_in_word && offset - start < LONGEST_WORD) {
            pieces.push(&text[start..offset]);
            start = offset;
        }
        was_in_word = in_word;
    }
    pieces.extend((start < text.len()).then(|| &text[start..]));
    pieces
}

/// Whether two words differ only where one has a Latin letter, and the other a Greek or Cyrillic one.
fn has_lookalikes(was: &str, now: &str) -> bool {
    let is_swap = |(a, b): &(char, char)| {
        a.min(b).is_ascii_alphabetic() && ('\u{370}'..='\u{4ff}').contains(a.max(b))
    };
    let differing: Vec<_> = was
        .chars()
        .zip(now.chars())
        .filter(|(was, now)| was != now)
        .take(3)
        .collect();
    (1..=2).contains(&differing.len())
        && differing.iter().all(is_swap)
        && was.chars().count() == now.chars().count()
}

/// Both texts, cut where they part and meet again.
pub fn stretches(was: &str, now: &str) -> Vec<Stretch> {
    let (old, new) = (pieces(was), pieces(now));
    let deadline = Some(Instant::now() + Duration::from_millis(200));
    let mut ranges: Vec<(bool, Range<usize>, Range<usize>)> = Vec::new();
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
        let (tag, was, now) = operation.as_tag_tuple();
        match &mut ranges[..] {
            // A lone space or hyphen between two changed words belongs to the change.
            [.., (true, first_was, first_now), (false, gap, _)]
                if tag != DiffTag::Equal && matches!(old[gap.clone()], [" " | "-"]) =>
            {
                (first_was.end, first_now.end) = (was.end, now.end);
                ranges.pop();
            }
            _ => ranges.push((tag != DiffTag::Equal, was, now)),
        }
    }
    let stretch = |(differs, was, now): (bool, Range<usize>, Range<usize>)| {
        let sides = [old[was].concat(), new[now].concat()];
        if !differs {
            return Stretch { differs, sides };
        }
        let is_variation = |c: char| ('\u{fe00}'..='\u{fe0f}').contains(&c);
        let [was, now] = sides
            .each_ref()
            .map(|side| composed(side).replace(|c: char| c.is_whitespace() || is_variation(c), ""));
        if has_lookalikes(&was, &now) {
            let spelt = |c: char| {
                if c.is_ascii() {
                    c.into()
                } else {
                    format!("{c}{}", space_sign(c))
                }
            };
            return Stretch {
                differs,
                sides: sides.map(|side| side.chars().map(spelt).collect()),
            };
        }
        Stretch {
            differs,
            sides: sides.map(|side| spelt(&side, was == now)),
        }
    };
    ranges.into_iter().map(stretch).collect()
}

/// A finding for each place where two texts differ, or one for short texts. `word` gets the quotes, now and was.
pub fn contrasted(was: &str, now: &str, word: impl Fn(&str, &str) -> String) -> Vec<Finding> {
    // The sentence round the quotes has a full stop of its own.
    let (was, now) = was
        .strip_suffix('.')
        .zip(now.strip_suffix('.'))
        .unwrap_or((was, now));
    let stretches = stretches(was, now);
    let differing: Vec<usize> = (0..stretches.len())
        .filter(|&index| stretches[index].differs)
        .collect();
    let same_text = |index: Option<usize>| {
        index
            .and_then(|index| stretches.get(index))
            .map_or("", |it| it.sides[0].as_str())
    };
    let is_whole = was.len().max(now.len()) <= WHOLE;
    let is_near = |a: &usize, b: &usize| {
        is_whole || (b - a <= 2 && same_text(Some(a + 1)).len() < 12 && a / 8 == b / 8)
    };
    let finding = |together: &[usize]| {
        let (first, last) = (together[0], together[together.len() - 1]);
        let (before, after) = (
            pieces(same_text(first.checked_sub(1))),
            pieces(same_text(Some(last + 1))),
        );
        let context = if is_whole { WHOLE } else { CONTEXT };
        let (lead, trail) = (
            &before[before.len().saturating_sub(context)..],
            &after[..after.len().min(context)],
        );
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let [was, now] = [0, 1].map(|side| {
            let middle: String = stretches[first..=last]
                .iter()
                .map(|it| shortened(&it.sides[side], WHOLE))
                .collect();
            let text = spelt(
                &format!("{}{middle}{}", lead.concat(), trail.concat()),
                false,
            );
            format!(
                "“{}{text}{}”",
                dots(lead.len() < before.len() || first > 1),
                dots(trail.len() < after.len() || last + 2 < stretches.len())
            )
        });
        // The few whole words before a difference say what it is about.
        let words_before = |index: usize| {
            let before = same_text(index.checked_sub(1))
                .trim_end_matches(|c: char| !c.is_whitespace() && !"=\"".contains(c));
            plain_words(before).rev().take(3)
        };
        let mut nearest = words_before(first);
        let later: Vec<&str> = together[1..]
            .iter()
            .flat_map(|&index| words_before(index))
            .collect();
        let values: Vec<&[String; 2]> = together
            .iter()
            .map(|&index| &stretches[index].sides)
            .collect();
        let whole_numbers = together
            .iter()
            .zip(&values)
            .filter(|(index, _)| !same_text(index.checked_sub(1)).ends_with(['-', ':', '/']));
        let trends: Vec<_> = whole_numbers
            .filter_map(|(_, [was, now])| trend(was, now))
            .collect();
        let changed_words = [0, 1].map(|side| {
            values
                .iter()
                .flat_map(|sides| plain_words(&sides[side]))
                .collect::<Vec<_>>()
        });
        let finding = Finding::behaviour(word(&now, &was)).about("text", &values);
        finding
            .with_facets([nearest.next(), nearest.next(), nearest.next()])
            .with_facets([later])
            .with_facets([trends])
            .with_facets(changed_words)
    };
    differing.chunk_by(is_near).map(finding).collect()
}

#[cfg(test)]
#[test]
fn now_and_was_never_read_the_same() {
    let long = "word ".repeat(100);
    for (was, now, expected) in [
        ("a b", "a  b", "“a ␣b” “a b”"),
        ("a b", "a\u{a0}b", "“a‹U+00A0›b” “a␣b”"),
        ("\u{445}", "x", "“x” “\u{445}‹U+0445›”"),
        ("❤", "❤\u{fe0f}", "“❤‹U+FE0F›” “❤”"),
        ("total", "total ", "“total␣” “total”"),
        ("é", "e\u{301}", "“e‹U+0301›” “é”"),
        (
            &format!("{long}costs 10.50"),
            &format!("{long}costs 10.75"),
            "“…word word word costs 10.75” “…word word word costs 10.50”",
        ),
    ] {
        let told: Vec<String> = contrasted(was, now, |now, was| format!("{now} {was}"))
            .iter()
            .map(Finding::to_string)
            .collect();
        assert_eq!(told, [expected]);
    }
}
