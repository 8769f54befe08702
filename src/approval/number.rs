//! Finds the amounts in a text, however their thousands and their decimals are written.

use std::{fmt, sync::LazyLock};

use regex::Regex;

/// A longer run of digits is an id, and an `f64` would lose some of them.
const GREATEST_AMOUNT: f64 = 1e15;
/// Further decimals are the noise of floating-point arithmetic.
const MOST_DECIMALS: usize = 6;
/// This many letters after a number may be its unit, as in "250ms".
const LONGEST_UNIT: usize = 3;

/// A plain space parts thousands only before a decimal comma, or "3 100" would be one number.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let spaced = "[0-9]{1,3}(?: [0-9]{3})+,[0-9]+";
    let unspaced = r"[0-9]+(?:[.,'’\u{a0}\u{202f}][0-9]+)*";
    Regex::new(&format!("[-−]?[$€£¥₹]?(?:{spaced}|{unspaced})")).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Number {
    pub value: f64,
    /// How many decimals it was written with.
    pub decimals: usize,
}

/// A number, with the text that stands before it.
pub struct NumberInText<'a> {
    pub text_before: &'a str,
    pub number: Number,
}

impl Number {
    pub fn whole(count: usize) -> Self {
        Self {
            value: count as f64,
            decimals: 0,
        }
    }

    /// Reads digits with an optional sign, decimal point and exponent, as JSON has them.
    pub fn parse_plain(text: &str) -> Option<Self> {
        let value: f64 = text.parse().ok()?;
        let (_, fraction) = text.split_once('.').unwrap_or_default();
        let decimals = fraction.len();
        (value.abs() < GREATEST_AMOUNT).then_some(Self { value, decimals })
    }

    /// Reads a match of `NUMBER`, such as "-$1,200.50" or "1 200,50".
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.trim_start_matches(|character: char| !character.is_ascii_digit());
        let (whole, fraction) = split_at_decimal_mark(unsigned);
        let groups: Vec<&str> = whole
            .split(|character: char| !character.is_ascii_digit())
            .collect();
        // In India, all groups but the last have two digits. Anything else is a version or a list.
        if let [_, middle @ .., last] = &groups[..]
            && (last.len() != 3 || middle.iter().any(|group| !matches!(group.len(), 2 | 3)))
        {
            return None;
        }
        let sign = if text.starts_with(['-', '−']) {
            "-"
        } else {
            ""
        };
        Self::parse_plain(&format!("{sign}{}.{fraction}", groups.concat()))
    }
}

fn split_at_decimal_mark(number: &str) -> (&str, &str) {
    let Some(offset) = number.rfind(['.', ',']) else {
        return (number, "");
    };
    let whole = &number[..offset];
    let mark = &number[offset..=offset];
    let fraction = &number[offset + 1..];

    let is_ungrouped = whole.bytes().all(|byte| byte.is_ascii_digit());
    let is_comma_of_thousands = mark == "," && fraction.len() == 3 && is_ungrouped && whole != "0";
    if is_comma_of_thousands || whole.contains(mark) {
        (number, "")
    } else {
        (whole, fraction)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals <= MOST_DECIMALS {
            return write!(out, "{:.*}", self.decimals, self.value);
        }
        let rounded = format!("{:.MOST_DECIMALS$}", self.value);
        out.write_str(rounded.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// The numbers of a text, without those that are part of a date, a time or an id.
pub fn numbers_in(text: &str) -> Vec<NumberInText<'_>> {
    let mut numbers = Vec::new();
    for found in NUMBER.find_iter(text) {
        let text_before = &text[..found.start()];
        if !continues_a_code(text_before)
            && !starts_a_code(&text[found.end()..])
            && let Some(number) = Number::parse(found.as_str())
        {
            numbers.push(NumberInText {
                text_before,
                number,
            });
        }
    }
    numbers
}

fn continues_a_code(text_before: &str) -> bool {
    match text_before.as_bytes() {
        [.., b'0'..=b'9', b':' | b'/'] => true,
        [.., last] => last.is_ascii_alphanumeric() || *last == b'_',
        [] => false,
    }
}

fn starts_a_code(text_after: &str) -> bool {
    let after_unit = text_after.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit_length = text_after.len() - after_unit.len();
    unit_length > LONGEST_UNIT
        || matches!(
            after_unit.as_bytes(),
            [b'0'..=b'9', ..] | [b'-' | b':' | b'/', b'0'..=b'9', ..]
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_in(text: &str) -> Vec<String> {
        let numbers = numbers_in(text).into_iter();
        numbers.map(|found| found.number.to_string()).collect()
    }

    #[test]
    fn an_amount_is_read_however_it_is_written() {
        for text in [
            "$1,200.50",
            "1.200,50 €",
            "1 200,50",
            "1\u{202f}200,50",
            "CHF 1'200.50",
            "total:1200.50EUR",
            "合計1200.50円",
        ] {
            assert_eq!(found_in(text), ["1200.50"], "{text}");
        }
        assert_eq!(
            found_in("-$5, −0,250 and 3 100."),
            ["-5", "-0.250", "3", "100"]
        );
        assert_eq!(found_in("12,34,567 or 1.000.000"), ["1234567", "1000000"]);
        assert_eq!(found_in("101.00000000000001"), ["101"]);
    }

    #[test]
    fn dates_times_versions_and_ids_are_no_amounts() {
        let text = "2026-03-04T10:15:00Z 3/4/26 1.2.3 INV-12 9f40e user_7 12345678901234567890";
        assert_eq!(found_in(text), [""; 0]);
    }
}
