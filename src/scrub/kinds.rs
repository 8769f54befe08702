//! The kinds of volatile value that have a name, and how to find each in a text.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;

use super::{regex, times, unset};

// These match only ASCII, which keeps the search fast.
pub static UUID: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"));
/// Seconds, milliseconds and finer, from 2017 to 2065.
pub static EPOCH: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?-u)(?:^|(?u:[^0-9A-Za-z.]))(?<value>(?:1[5-9]|2\d)\d{8}(?:\d{3}){0,3}(?:\.\d+)?)\b")
});
pub static JWT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)eyJ[\w-]+\.[\w-]+\.[\w-]*"));
pub static HEX: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)(?:\b|_)(?<value>[0-9a-f]{24,})\b"));
pub static PORT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?-u)(?:localhost|127\.0\.0\.1|\[::1\])(?::|%3[Aa])(?<value>\d{4,5})\b")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Uuid,
    Timestamp,
    WrittenTime,
    Epoch,
    Jwt,
    Hex,
    Port,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Uuid,
        Self::Timestamp,
        Self::WrittenTime,
        Self::Epoch,
        Self::Jwt,
        Self::Hex,
        Self::Port,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uuid => "uuid",
            Self::Timestamp => "timestamp",
            Self::WrittenTime => "written-time",
            Self::Epoch => "epoch",
            Self::Jwt => "jwt",
            Self::Hex => "hex",
            Self::Port => "port",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Timestamp | Self::WrittenTime | Self::Epoch)
    }

    /// Where the text has a value of this kind. One that means "never set" is behaviour, and is left out.
    pub fn find(self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Timestamp | Self::WrittenTime | Self::Epoch => times::find(self, text)
                .into_iter()
                .filter(|time| !time.is_unset())
                .map(|time| time.range)
                .collect(),
            Self::Uuid => find_ids(&UUID, text),
            Self::Hex => find_hex(text),
            Self::Jwt => find_tokens(text),
            Self::Port => matches_of(&PORT, text),
        }
    }
}

fn find_ids(regex: &Regex, text: &str) -> Vec<Range<usize>> {
    let mut ranges = matches_of(regex, text);
    ranges.retain(|range| !unset::is_id(&text[range.clone()]));
    ranges
}

/// A value with no letter in it is a long number, such as an account's or an amount in a small unit.
fn find_hex(text: &str) -> Vec<Range<usize>> {
    let mut ranges = find_ids(&HEX, text);
    ranges.retain(|range| text[range.clone()].contains(char::is_alphabetic));
    ranges
}

/// A token with no signature ends in a dot. The dot stays, so that the loss of a signature is seen.
fn find_tokens(text: &str) -> Vec<Range<usize>> {
    let mut ranges = matches_of(&JWT, text);
    for range in &mut ranges {
        if text[range.clone()].ends_with('.') {
            range.end -= 1;
        }
    }
    ranges
}

/// Where each value stands: the group named `value`, or else the whole match.
pub fn matches_of(regex: &Regex, text: &str) -> Vec<Range<usize>> {
    let has_value_group = regex.capture_names().any(|name| name == Some("value"));
    if !has_value_group {
        return regex.find_iter(text).map(|found| found.range()).collect();
    }
    regex
        .captures_iter(text)
        .filter_map(|groups| groups.name("value"))
        .map(|value| value.range())
        .collect()
}
