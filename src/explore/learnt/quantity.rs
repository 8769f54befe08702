//! A number, a date or a time of day in a sentence, as something that can be counted up and down.

use std::{fmt, sync::LazyLock};

use chrono::{Datelike, NaiveDate};
use regex::Regex;

static IN_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:\d{4}-\d\d-\d\d|\d\d:\d\d|\d+(?:\.\d+)?)\b").expect("it is valid")
});

/// More digits than this make an id, and not an amount.
const MOST_DIGITS: usize = 11;
const MOST_DECIMALS: usize = 4;
const MINUTES_OF_A_DAY: i64 = 24 * 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    pub unit: Unit,
    pub count: i64,
}

/// The smallest step that a spelling can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// A number with this many digits after its point.
    Decimals(u32),
    /// A date such as 2026-03-01.
    Day,
    /// A time such as 09:30.
    Minute,
}

impl Quantity {
    /// `None` unless the text is exactly how the quantity would be written, which "007" is not.
    pub fn parse(text: &str) -> Option<Self> {
        let quantity = number(text).or_else(|| date(text)).or_else(|| time(text))?;
        (quantity.to_string() == text).then_some(quantity)
    }

    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        IN_TEXT
            .find_iter(text)
            .filter_map(|found| Self::parse(found.as_str()))
    }

    pub fn with_count(self, count: i64) -> Self {
        let count = match self.unit {
            Unit::Minute => count.rem_euclid(MINUTES_OF_A_DAY),
            Unit::Decimals(_) | Unit::Day => count,
        };
        Self { count, ..self }
    }

    /// How many of that unit this is. `None` if one is a date, say, and the other a number.
    pub fn count_in(self, unit: Unit) -> Option<i64> {
        match (self.unit, unit) {
            (Unit::Decimals(ours), Unit::Decimals(theirs)) => {
                Some(self.count * 10_i64.pow(theirs) / 10_i64.pow(ours))
            }
            (ours, theirs) => (ours == theirs).then_some(self.count),
        }
    }
}

fn number(text: &str) -> Option<Quantity> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if whole.len() > MOST_DIGITS || fraction.len() > MOST_DECIMALS {
        return None;
    }
    Some(Quantity {
        unit: Unit::Decimals(fraction.len() as u32),
        count: format!("{whole}{fraction}").parse().ok()?,
    })
}

fn date(text: &str) -> Option<Quantity> {
    let date: NaiveDate = text.parse().ok()?;
    Some(Quantity {
        unit: Unit::Day,
        count: date.num_days_from_ce().into(),
    })
}

fn time(text: &str) -> Option<Quantity> {
    let (hours, minutes) = text.split_once(':')?;
    let hours: u8 = hours.parse().ok()?;
    let minutes: u8 = minutes.parse().ok()?;
    let count = i64::from(hours) * 60 + i64::from(minutes);
    let unit = Unit::Minute;
    (count < MINUTES_OF_A_DAY).then_some(Quantity { unit, count })
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unit {
            Unit::Decimals(0) => write!(out, "{}", self.count),
            Unit::Decimals(places) => {
                let sign = if self.count < 0 { "-" } else { "" };
                let one = 10_u64.pow(places);
                let whole = self.count.unsigned_abs() / one;
                let fraction = self.count.unsigned_abs() % one;
                write!(
                    out,
                    "{sign}{whole}.{fraction:0width$}",
                    width = places as usize
                )
            }
            Unit::Day => {
                let days = i32::try_from(self.count).unwrap_or_default();
                let date = NaiveDate::from_num_days_from_ce_opt(days).unwrap_or_default();
                write!(out, "{date}")
            }
            Unit::Minute => write!(out, "{:02}:{:02}", self.count / 60, self.count % 60),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_is_counted_in_its_smallest_step() {
        for (text, next) in [
            ("9", "10"),
            ("-0.01", "0.00"),
            ("19.99", "20.00"),
            ("2028-02-28", "2028-02-29"),
            ("23:59", "00:00"),
        ] {
            let quantity = Quantity::parse(text).unwrap();
            assert_eq!(quantity.with_count(quantity.count + 1).to_string(), next);
        }
    }

    #[test]
    fn ids_and_versions_are_no_quantities() {
        for text in [
            "007",
            "1.2.3",
            "4111111111111111",
            "SAVE10",
            "+5",
            "",
            "25:00",
        ] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }
}
