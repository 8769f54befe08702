//! Holds ids and common words without an allocation for each.
//!
//! A stream has some fifty of them for every scenario, so as plain strings they would be much of an import's work.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smallvec::SmallVec;
use uuid::{Uuid, fmt::Hyphenated};

/// The id of a message. Most runners use UUIDs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
// What is derived is its form in the spool. In JSON it is a string.
#[serde(remote = "Self")]
pub enum Id {
    Uuid(Uuid),
    Other(Box<str>),
}

/// A list of ids, which nearly always has one.
pub type Ids = SmallVec<[Id; 1]>;

impl Id {
    fn new(text: &str) -> Self {
        match Uuid::try_parse(text) {
            Ok(uuid) if text.len() == Hyphenated::LENGTH => Self::Uuid(uuid),
            _ => Self::Other(text.into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Other(text) if text.is_empty())
    }
}

impl Default for Id {
    fn default() -> Self {
        Self::Other("".into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uuid(uuid) => uuid.fmt(out),
            Self::Other(text) => text.fmt(out),
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(FromText(Self::new))
        } else {
            Id::deserialize(deserializer)
        }
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Id::serialize(self, serializer)
    }
}

/// Lists ids for an error message.
pub fn listed(ids: &[Id]) -> String {
    let texts: Vec<String> = ids.iter().map(Id::to_string).collect();
    texts.join(", ")
}

/// A keyword, a status or a kind of step.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Word(pub Cow<'static, str>);

const COMMON_WORDS: [&str; 10] = [
    "PASSED", "And ", "Given ", "When ", "Then ", "Context", "Action", "Outcome", "* ", "SKIPPED",
];

impl Word {
    fn new(text: &str) -> Self {
        match COMMON_WORDS.into_iter().find(|word| *word == text) {
            Some(word) => Self(Cow::Borrowed(word)),
            None => Self(Cow::Owned(text.into())),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FromText(Self::new))
    }
}

/// Makes a value from a string that it only borrows.
struct FromText<F>(F);

impl<T, F: Fn(&str) -> T> de::Visitor<'_> for FromText<F> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}
