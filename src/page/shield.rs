//! Words that GitHub would act on: an address is linked exactly, and a mention, issue or emoji code stays text.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::escape::plainly_escaped;
use crate::text::{has_byte, is_escaped};

/// What an address may hold, and what it may end with. Other signs are the sentence's, or the page's own.
const REST_OF_ADDRESS: &str = r"[\w\-.~:/?#\[\]@!$&'()+,=%]*[\w/=&%#~-]";
const MENTION: &str = r"@[a-z0-9][a-z0-9_/-]*";
const ISSUE: &str = r"#[0-9]+|gh-[0-9]+";
const EMOJI: &str = r":(?:[a-z0-9_+-]*[a-z][a-z0-9_+-]*|[+-]1|100|1234):";

static FOUND: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?-u:\B)";
    pattern(&format!(
        r"(?<address>(?:https?|ftp)://{REST_OF_ADDRESS})|(?:www\.{REST_OF_ADDRESS}|{start}{MENTION}|{ISSUE}|{EMOJI})+"
    ))
});

static SHIELDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"<((?:https?|ftp)://{REST_OF_ADDRESS})>|`((?:www\.{REST_OF_ADDRESS}|{MENTION}|{ISSUE}|{EMOJI})+)`"
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("it is valid")
}

/// Each such word of `text`, and the signs that go round it.
pub fn find(text: &str) -> Vec<(Range<usize>, [char; 2])> {
    let may_have_one = has_byte(text, |byte| {
        matches!(byte, b'@' | b'#' | b':' | b'-' | b'W')
    }) || text.contains("ww.");
    if !may_have_one || !FOUND.is_match(text) {
        return Vec::new();
    }
    let signs = |found: &Captures| {
        if found.name("address").is_some() {
            ['<', '>']
        } else {
            ['`', '`']
        }
    };
    FOUND
        .captures_iter(text)
        .map(|found| (found.get_match().range(), signs(&found)))
        .collect()
}

/// The shielded word that `markdown` starts with, and the rest.
pub fn split(markdown: &str) -> Option<(&str, &str)> {
    let (word, rest) = match markdown.strip_prefix('`') {
        Some(rest) => rest.split_once('`')?,
        None => markdown
            .strip_prefix('<')
            .filter(|rest| !rest.starts_with("br>"))?
            .split_once('>')?,
    };
    let shielded = &markdown[..markdown.len() - rest.len()];
    SHIELDED
        .find(shielded)
        .filter(|found| found.len() == shielded.len())
        .map(|_| (word, rest))
}

/// A line as format 1 has it, which only escaped these words.
pub fn removed(line: &str) -> Cow<'_, str> {
    SHIELDED.replace_all(line, |found: &Captures| {
        match found.get(1).or(found.get(2)) {
            Some(word) if !is_escaped(line, word.start() - 1) => plainly_escaped(word.as_str()),
            _ => found[0].to_owned(),
        }
    })
}
