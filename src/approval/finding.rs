//! One thing that changed, in a sentence.

use std::{fmt, hash::Hash};

use super::{Kind, align::hash};

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    /// Where in the scenario, such as "Turn 7". It may be empty.
    pub place: String,
    /// The path in some JSON that the words are about. It may be empty.
    pub path: String,
    pub words: String,
    /// Equal for findings about the same thing, whatever its values.
    pub subject: u64,
    /// Equal for findings about the same thing, with the same values.
    pub exact: u64,
    /// Where there is no room for all, those of the lowest rank are told.
    pub rank: usize,
}

impl Finding {
    /// A finding that is like another only if it has the same words.
    pub fn new(kind: Kind, words: impl Into<String>) -> Self {
        let words = words.into();
        let exact = hash(&words);
        Self { kind, place: String::new(), path: String::new(), words, subject: exact, exact, rank: 0 }
    }

    pub fn behaviour(words: impl Into<String>) -> Self {
        Self::new(Kind::Behaviour, words)
    }

    pub fn about(self, subject: impl Hash, values: impl Hash) -> Self {
        let subject = hash(subject);
        Self { subject, exact: hash((subject, values)), ..self }
    }

    /// Says where it is. `context` tells it from the same finding in another picture or step.
    pub fn at(self, place: &str, context: impl Hash) -> Self {
        let context = hash(context);
        Self { place: place.into(), subject: hash((self.subject, context)), exact: hash((self.exact, context)), ..self }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// What stands before the path, or before the words.
    pub fn opening(&self) -> String {
        if self.place.is_empty() { String::new() } else { format!("{}: ", self.place) }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(out, "{}{}", self.opening(), self.words),
            path => write!(out, "{}`{path}` {}", self.opening(), self.words),
        }
    }
}

/// A text without its numbers, which is what stays the same from one invoice to the next.
pub fn without_numbers(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit() || c == '.' || c == ',', "")
}

/// Whether a number rose or fell, and whether by more than three times. One that jumps is unlike those that creep.
pub fn trend(was: &str, now: &str) -> Option<(bool, bool)> {
    let [was, now] = [was, now].map(|text| text.replace(',', "").parse::<f64>());
    let (was, now) = (was.ok()?, now.ok()?);
    Some((now > was, now.abs().max(was.abs()) > 3.0 * now.abs().min(was.abs()).max(1.0)))
}
