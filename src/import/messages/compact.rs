//! Ids and common words without an allocation for each. A stream has some fifty for every scenario.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Deserializer, de};
use smallvec::SmallVec;
use uuid::Uuid;

/// Most runners use UUIDs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    Uuid(Uuid),
    Other(Box<str>),
}

/// There is nearly always one.
pub type Ids = SmallVec<[Id; 1]>;

/// A keyword, a status or a kind of step.
#[derive(Clone, Default, PartialEq)]
pub struct Word(pub Cow<'static, str>);

const COMMON_WORDS: [&str; 10] = [
    "PASSED", "And ", "Given ", "When ", "Then ", "Context", "Action", "Outcome", "* ", "SKIPPED",
];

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

pub fn listed(ids: &[Id]) -> String {
    ids.iter().map(Id::to_string).collect::<Vec<_>>().join(", ")
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FromText(|text: &str| match Uuid::try_parse(text) {
            Ok(uuid) if text.len() == uuid::fmt::Hyphenated::LENGTH => Self::Uuid(uuid),
            _ => Self::Other(text.into()),
        }))
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FromText(|text: &str| {
            Self(
                COMMON_WORDS
                    .into_iter()
                    .find(|word| *word == text)
                    .map_or_else(|| text.to_owned().into(), Cow::Borrowed),
            )
        }))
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
