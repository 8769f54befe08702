//! One thing that changed, as a sentence with the keys by which it is grouped.

use std::{fmt, hash::Hash};

use super::{Kind, align::hash, quote::quoted, shift::Shift};

/// How many of a text's words each make a facet of their own.
pub const WORD_FACETS: usize = 3;

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    /// Where in the scenario, such as "Turn 7". It may be empty.
    pub place: String,
    /// The path in some JSON that the words are about. It may be empty.
    pub path: String,
    pub words: String,
    /// This is equal for findings about the same thing, whatever its values.
    pub subject: u64,
    /// This is equal for findings about the same thing, with the same values.
    pub exact: u64,
    /// Whatever else says what it is about, such as a row's label. A facet that differs in nearly
    /// every finding is a name or an id, and grouping ignores it.
    pub facets: Vec<u64>,
    /// How the values that it is about have changed.
    pub shifts: Vec<Shift>,
    /// The message, if it tells of a step or a hook that fails.
    pub failure: Option<String>,
    pub prominence: Prominence,
    pub rank: Rank,
    /// Whether it only says more about the finding before it.
    pub is_explanation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prominence {
    Ordinary,
    /// Later findings follow from it, so it is never left out, and none is put before it.
    Cause,
    /// Its value changed unlike the others of its kind.
    Standout,
}

/// Where there is no room for all of a change's findings, those of the lowest rank are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Leading,
    /// The first finding about its subject. The rarer that subject is, the sooner it is told.
    FirstOfSubject {
        changes_with_it: usize,
        times_in_change: usize,
    },
    Repeat,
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
            shifts: Vec::new(),
            failure: None,
            prominence: Prominence::Ordinary,
            rank: Rank::Leading,
            is_explanation: false,
        }
    }

    pub fn behaviour(words: impl Into<String>) -> Self {
        Self::new(Kind::Behaviour, words)
    }

    /// Makes it like any other finding with this subject, whatever their words.
    pub fn about(mut self, subject: impl Hash, values: impl Hash) -> Self {
        self.subject = hash(subject);
        self.exact = hash((self.subject, values));
        self
    }

    /// Tells it from the same finding about another column or field.
    pub fn within(mut self, part: impl Hash) -> Self {
        self.narrow_subject(part);
        self
    }

    /// Does what `within` does, in place.
    pub fn narrow_subject(&mut self, part: impl Hash) {
        let part = hash(part);
        self.subject = hash((self.subject, part));
        self.exact = hash((self.exact, part));
    }

    pub fn with_facet(mut self, facet: impl Hash) -> Self {
        self.facets.push(hash(facet));
        self
    }

    /// Adds a facet for each of the first plain words of a text, and one for the rest.
    pub fn with_words_of(mut self, text: &str) -> Self {
        let mut words = plain_words(text);
        for _ in 0..WORD_FACETS {
            self = self.with_facet(words.next());
        }
        self.with_facet(words.collect::<Vec<_>>())
    }

    pub fn with_shifts(mut self, shifts: impl IntoIterator<Item = Shift>) -> Self {
        self.shifts.extend(shifts);
        self
    }

    /// Gives its value a better name than its own words could, if it is about only one.
    pub fn naming_its_value(mut self, name: &str) -> Self {
        if let [shift] = &mut self.shifts[..]
            && !name.is_empty()
        {
            shift.name = quoted(name);
        }
        self
    }

    pub fn leading_to_others(mut self) -> Self {
        self.prominence = Prominence::Cause;
        self
    }

    pub fn at(mut self, place: &str) -> Self {
        self.place = place.into();
        self
    }

    pub fn of_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    /// What stands before the path, or before the words if there is no path.
    pub fn opening(&self) -> String {
        if self.place.is_empty() {
            String::new()
        } else {
            format!("{}: ", self.place)
        }
    }

    pub fn reads_like(&self, other: &Self) -> bool {
        self.place == other.place && self.path == other.path && self.words == other.words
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
    text.split(|character: char| !character.is_alphanumeric() && character != '-')
        .filter(|word| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric))
}

/// A text without its numbers, which is what stays the same from one invoice to the next.
pub fn without_numbers(text: &str) -> String {
    text.replace(|character| matches!(character, '0'..='9' | '.' | ','), "")
}
