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
    /// What else says what it is about, such as a row's label. One that differs in nearly every finding is a name
    /// or an id, and grouping ignores it.
    pub facets: Vec<u64>,
    /// Where there is no room for all, those of the lowest rank are told.
    pub rank: usize,
}

impl Finding {
    /// A finding that is like another only if it has the same words.
    pub fn new(kind: Kind, words: impl Into<String>) -> Self {
        let words = words.into();
        let exact = hash(&words);
        Self {
            kind,
            place: String::new(),
            path: String::new(),
            words,
            subject: exact,
            exact,
            facets: Vec::new(),
            rank: 0,
        }
    }

    pub fn behaviour(words: impl Into<String>) -> Self {
        Self::new(Kind::Behaviour, words)
    }

    pub fn about(self, subject: impl Hash, values: impl Hash) -> Self {
        let subject = hash(subject);
        Self {
            subject,
            exact: hash((subject, values)),
            ..self
        }
    }

    /// Tells it from the same finding about another column or field.
    pub fn within(self, part: impl Hash) -> Self {
        let part = hash(part);
        Self {
            subject: hash((self.subject, part)),
            exact: hash((self.exact, part)),
            ..self
        }
    }

    pub fn with_facets(mut self, facets: impl IntoIterator<Item = impl Hash>) -> Self {
        self.facets.extend(facets.into_iter().map(hash));
        self
    }

    /// Three facets for the first plain words of a text, and one for the rest.
    pub fn with_words_of(self, text: &str) -> Self {
        let mut words = plain_words(text);
        self.with_facets([words.next(), words.next(), words.next()])
            .with_facets([words.collect::<Vec<_>>()])
    }

    pub fn at(self, place: &str) -> Self {
        Self {
            place: place.into(),
            ..self
        }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// What stands before the path, or before the words.
    pub fn opening(&self) -> String {
        if self.place.is_empty() {
            String::new()
        } else {
            format!("{}: ", self.place)
        }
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

/// The words that hold no digit, and so are no number and no id.
pub fn plain_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric))
}

/// A text without its numbers, which is what stays the same from one invoice to the next.
pub fn without_numbers(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit() || c == '.' || c == ',', "")
}

/// Whether a number rose or fell, and whether by more than three times. One that jumps is unlike those that creep.
pub fn trend(was: &str, now: &str) -> Option<(bool, bool)> {
    let [was, now] = [was, now].map(|text| text.replace(',', "").parse::<f64>());
    let (was, now) = (was.ok()?, now.ok()?);
    Some((
        now > was,
        now.abs().max(was.abs()) > 3.0 * now.abs().min(was.abs()).max(1.0),
    ))
}
