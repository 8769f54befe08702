//! Values that mean "never set". They have the shape of an id or a time, but they are behaviour.

use super::{kinds::Kind, moment::Date, times};

/// The MD5, SHA-1 and SHA-256 of no bytes at all.
const HASHES_OF_NOTHING: [&str; 3] = [
    "d41d8cd98f00b204e9800998ecf8427e",
    "da39a3ee5e6b4b0d3255bfef95601890afd80709",
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
];

/// What languages print for a value that is missing, in lower case.
const WORDS_FOR_NOTHING: [&str; 11] = [
    "",
    "null",
    "nil",
    "<nil>",
    "none",
    "undefined",
    "nan",
    "invalid date",
    "[object object]",
    "infinity",
    "-infinity",
];

/// Whether a UUID or a run of hex digits is nil, is one digit repeated, or is the hash of nothing.
pub fn is_id(id: &str) -> bool {
    let digits = id.replace('-', "").to_ascii_lowercase();
    let is_one_digit = digits.bytes().all(|digit| digit == digits.as_bytes()[0]);
    is_one_digit || HASHES_OF_NOTHING.contains(&digits.as_str())
}

/// Whether a time is the first or the last that some clock or database can hold.
pub fn is_time(date: Date, is_midnight: bool) -> bool {
    match (date.year, date.month, date.day) {
        // These hold the year 1, the zeros of Windows, Excel and SQL Server, and 9999.
        (..=1901 | 2200.., _, _) => true,
        // Unix's zero falls on either day. Seconds that were taken for milliseconds fall in that January.
        (1969, 12, 31) | (1970, 1, _) => true,
        // A count of seconds in 32 bits ends on these days.
        (2038, 1, 19) | (2106, 2, 7) => true,
        (2099, 12, 31) | (2100, 1, 1) => true,
        // These are the zeros of QuickTime, ZIP, PostgreSQL and Apple. A test's clock may start there too.
        (1904 | 1980 | 2000 | 2001, 1, 1) => is_midnight,
        _ => false,
    }
}

/// Whether the whole of a value, which a pattern or a path of the user's found, means "never set".
pub fn is_value(value: &str) -> bool {
    let value = value.trim();
    if WORDS_FOR_NOTHING.contains(&value.to_ascii_lowercase().as_str()) {
        return true;
    }
    let is_empty_container = value.starts_with(['[', '{'])
        && value.ends_with([']', '}'])
        && value[1..value.len() - 1].trim().is_empty();
    let is_hex = |character: char| character.is_ascii_hexdigit() || character == '-';
    let is_unset_id = value.len() >= 24 && value.chars().all(is_hex) && is_id(value);
    is_empty_container || is_unset_id || is_unset_time(value)
}

fn is_unset_time(value: &str) -> bool {
    if value.starts_with("0000-00-00") {
        return true;
    }
    let mut found = times::find(Kind::Timestamp, value);
    found.extend(times::find_dates(value));
    found
        .iter()
        .any(|time| time.range == (0..value.len()) && time.is_unset())
}

/// Whether a value is 0 or -1, which stand for no id and no time in many languages.
pub fn is_number(value: &str) -> bool {
    matches!(value, "0" | "0.0" | "-1")
}
