//! The kinds of volatile value that have a name.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Uuid,
    Timestamp,
    Epoch,
    Jwt,
    Hex,
    Port,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Uuid,
        Self::Timestamp,
        Self::Epoch,
        Self::Jwt,
        Self::Hex,
        Self::Port,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uuid => "uuid",
            Self::Timestamp => "timestamp",
            Self::Epoch => "epoch",
            Self::Jwt => "jwt",
            Self::Hex => "hex",
            Self::Port => "port",
        }
    }

    /// Only ASCII is matched, which keeps the search fast.
    pub fn pattern(self) -> &'static str {
        match self {
            Self::Uuid => r"(?i-u)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}",
            // ISO 8601, also as addresses and .NET escape it; then the dates of HTTP, mail and JavaScript.
            Self::Timestamp => {
                r"(?x-u)
                \d{4}-\d\d-\d\d [T\ ] \d\d (?::|%3[Aa]) \d\d (?: (?::|%3[Aa]) \d\d (?:\.\d+|,(?:\d{3})+\ )? )?
                    (?: Z | \ UTC | \ ? (?:[+-]|%2[Bb]|\\u002[Bb]) \d\d (?::|%3[Aa])? \d\d | [+-]\d\d\b )?
                | [MTWFS][a-z][a-z] (?: ,\ \d\d?\ [A-Z][a-z][a-z] | \ [A-Z][a-z][a-z]\ \d\d ) \ \d{4}\ \d\d:\d\d:\d\d
                    (?: \ GMT(?:[+-]\d{4})? | \ UTC | \ [+-]\d{4} )?"
            }
            // Seconds, milliseconds and finer, from 2017 to 2065.
            Self::Epoch => {
                r"(?-u)(?:^|(?u:[^0-9A-Za-z.]))(?<value>(?:1[5-9]|2\d)\d{8}(?:\d{3}){0,3}(?:\.\d+)?)\b"
            }
            Self::Jwt => r"(?-u)eyJ[\w-]+\.[\w-]+\.[\w-]*",
            Self::Hex => r"(?i-u)(?:\b|_)(?<value>[0-9a-f]{24,})\b",
            Self::Port => r"(?-u)(?:localhost|127\.0\.0\.1|\[::1\])(?::|%3[Aa])(?<value>\d{4,5})\b",
        }
    }
}
