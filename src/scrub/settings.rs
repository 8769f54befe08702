//! The `[scrub]` table of `rulebook.toml`.

use regex::Regex;
use serde::Deserialize;
use serde_json_path::JsonPath;

use super::kinds::Kind;

/// What to scrub. The default scrubs nothing.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scrub {
    pub(super) kinds: Vec<Kind>,
    pub(super) patterns: Vec<Pattern>,
    pub(super) json: Vec<Path>,
    /// The names of the placeholders that get no number, as their values may be equal by chance.
    pub(super) unnumbered: Vec<String>,
}

/// A regular expression of the user's.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let regex = Regex::new(&text).map_err(|error| {
            // The lines before the last one only draw the pattern again.
            let message = error.to_string();
            let last_line = message.lines().last().unwrap_or_default();
            let reason = last_line.trim_start_matches("error: ");
            format!("{text} is no regular expression: {reason}")
        })?;
        if regex.is_match("") {
            return Err(format!("the pattern {text} matches empty text"));
        }
        Ok(Self(regex))
    }
}

/// A JSONPath of the user's.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Path {
    pub written: String,
    pub parsed: JsonPath,
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match JsonPath::parse(&written) {
            Ok(parsed) => Ok(Self { written, parsed }),
            Err(_) => Err(format!(
                "{written} is no JSONPath, such as $..token or $.items[*].id"
            )),
        }
    }
}
