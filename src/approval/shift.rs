//! How one value changed, in a form in which it can be held against others like it.

use super::{
    finding::plain_words,
    number::{Number, NumberInText, numbers_in},
    quote::quoted,
};
use crate::model::OldAndNew;

/// The later numbers of a sentence or a row are not followed.
const MOST_NUMBERS_OF_A_TEXT: usize = 8;
/// A number is named by the last word before it, if that is within this many bytes.
const REACH_OF_A_NAME: usize = 40;
const NAMELESS_NUMBER: &str = "the number";
const NAMELESS_VALUE: &str = "the value";

#[derive(Clone, Debug)]
pub struct Shift {
    /// What a sentence calls the value, such as "“total”".
    pub name: String,
    pub trend: Trend,
    /// The numbers are there if the trend has a size. A number that is new was 0.
    pub numbers: Option<OldAndNew<Number>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trend {
    Rose,
    Fell,
    /// There is a number where there was none.
    Appeared,
    ChangedSign,
    Zeroed,
    Emptied,
    NoLongerANumber,
    Replaced,
}

impl Trend {
    /// The words fit one value or many. A size follows them, if the trend has one.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Rose => "rose by",
            Self::Fell => "fell by",
            Self::Appeared => "came to",
            Self::ChangedSign => "changed sign",
            Self::Zeroed => "came to zero",
            Self::Emptied => "came out empty",
            Self::NoLongerANumber => "turned into text",
            Self::Replaced => "got another value",
        }
    }

    pub fn leaves_nothing(self) -> bool {
        matches!(self, Self::Zeroed | Self::Emptied)
    }
}

impl Shift {
    /// A shift that has no size.
    pub fn plain(trend: Trend) -> Self {
        Self {
            name: NAMELESS_VALUE.into(),
            trend,
            numbers: None,
        }
    }

    pub fn between(old: Number, new: Number) -> Self {
        if old.value == new.value {
            Self::plain(Trend::Replaced)
        } else if old.value * new.value < 0.0 {
            Self::plain(Trend::ChangedSign)
        } else if new.value > old.value {
            Self::sized(Trend::Rose, old, new)
        } else {
            Self::sized(Trend::Fell, old, new)
        }
    }

    pub fn appearance_of(new: Number) -> Self {
        Self::sized(Trend::Appeared, Number::default(), new)
    }

    fn sized(trend: Trend, old: Number, new: Number) -> Self {
        if new.value == 0.0 {
            return Self::plain(Trend::Zeroed);
        }
        Self {
            name: NAMELESS_NUMBER.into(),
            trend,
            numbers: Some(OldAndNew { old, new }),
        }
    }

    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    fn named_after(self, found: &NumberInText) -> Self {
        let before = found.text_before;
        let start = before.floor_char_boundary(before.len().saturating_sub(REACH_OF_A_NAME));
        match plain_words(&before[start..]).next_back() {
            Some(word) => self.named(format!("the number after {}", quoted(word))),
            None => self,
        }
    }

    /// A shift for each number that differs, if the two texts have as many numbers.
    pub fn of_numbers_in(texts: OldAndNew<&str>) -> Vec<Self> {
        let numbers = texts.map(numbers_in);
        if numbers.old.is_empty() {
            return Self::of_new_numbers_in(texts.new);
        }
        if numbers.old.len() != numbers.new.len() {
            return Vec::new();
        }
        let mut shifts = Vec::new();
        for (old, new) in numbers.old.iter().zip(&numbers.new) {
            if old.number.value != new.number.value {
                shifts.push(Self::between(old.number, new.number).named_after(new));
            }
        }
        shifts.truncate(MOST_NUMBERS_OF_A_TEXT);
        shifts
    }

    pub fn of_new_numbers_in(text: &str) -> Vec<Self> {
        let mut shifts = Vec::new();
        for found in numbers_in(text).iter().take(MOST_NUMBERS_OF_A_TEXT) {
            shifts.push(Self::appearance_of(found.number).named_after(found));
        }
        shifts
    }

    /// The name that all these shifts have, or else a general one.
    pub fn common_name<'a>(shifts: &[&'a Self]) -> &'a str {
        let name = &shifts[0].name;
        if shifts.iter().all(|shift| shift.name == *name) {
            name
        } else {
            NAMELESS_NUMBER
        }
    }
}
