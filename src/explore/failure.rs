//! What is kept of the message of a move that fails. It has to be the same in every run.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::shortened;

const LONGEST_MESSAGE: usize = 200;
const CRASH: &str = "an error in the code, and no refusal";

/// These name variables, types and files, which a refactoring or another machine would change.
static SIGNS_OF_A_CRASH: LazyLock<Regex> = LazyLock::new(|| {
    let signs = [
        r"\b(?:Type|Reference|Attribute|Name|Key|Index|UnboundLocal|FileNotFound)Error\b",
        r"\b(?:NullPointer|IndexOutOfBounds|ClassCast|NoSuchElement)Exception\b",
        r"Cannot (?:read|set|destructure) propert|Cannot invoke |is not (?:a function|iterable|defined)$",
        r"called `Option::unwrap\(\)`|index out of bounds|\bENOENT\b",
    ];
    Regex::new(&signs.join("|")).expect("it is valid")
});
static PLACE_IN_MEMORY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b0x[0-9a-fA-F]{6,}|\w@[0-9a-f]{6,8}\b").expect("it is valid"));
/// Two plays in a row may fall in one second, so repeating a move would not find these.
static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:\.\d+)?").expect("it is valid")
});

pub fn in_words(message: &str) -> String {
    let first_line = message.trim().lines().next().unwrap_or_default();
    if SIGNS_OF_A_CRASH.is_match(first_line) || names_a_place_in_memory(first_line) {
        return CRASH.into();
    }
    let timeless = TIME_OF_DAY.replace_all(first_line, "…");
    shortened(&timeless, LONGEST_MESSAGE).into_owned()
}

pub fn names_a_place_in_memory(text: &str) -> bool {
    PLACE_IN_MEMORY.is_match(text)
}

/// What the messages of two plays of the same moves share, with "…" for each word that they do not.
pub fn shared_words(one: &str, other: &str) -> String {
    let ours: Vec<&str> = one.split(' ').collect();
    let theirs: Vec<&str> = other.split(' ').collect();
    if ours.len() != theirs.len() {
        return "…".into();
    }
    let pairs = ours.into_iter().zip(theirs);
    let words: Vec<&str> = pairs.map(|(a, b)| if a == b { a } else { "…" }).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_keeps_its_words_and_a_crash_does_not() {
        assert_eq!(
            in_words("Too late to return\n  at shop.js:9"),
            "Too late to return"
        );
        assert_eq!(
            in_words("Closed since 2026-03-01T10:15:02.5Z"),
            "Closed since …Z"
        );
        assert_eq!(
            in_words("AttributeError: 'Context' object has no attribute 'a'"),
            CRASH
        );
        assert_eq!(
            in_words("Cannot read properties of undefined (reading 'a')"),
            CRASH
        );
        assert_eq!(
            shared_words("No order 17 here", "No order 18 here"),
            "No order … here"
        );
    }
}
