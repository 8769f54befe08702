//! `[attachments] show-only`: what the site shows, and the gate ignores.

use regex::{RegexSet, RegexSetBuilder};

#[derive(Clone, Default, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct ShowOnly(RegexSet);

impl TryFrom<Vec<String>> for ShowOnly {
    type Error = regex::Error;

    /// Only `*` is special.
    fn try_from(names: Vec<String>) -> Result<Self, Self::Error> {
        let patterns = names
            .iter()
            .map(|name| format!("^{}$", regex::escape(name.trim()).replace(r"\*", ".*")));
        RegexSetBuilder::new(patterns)
            .case_insensitive(true)
            .build()
            .map(Self)
    }
}

impl ShowOnly {
    /// A name also matches without its extension.
    pub fn covers(&self, media_type: &str, name: &str) -> bool {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        !self.0.is_empty()
            && [media_type, name, stem]
                .iter()
                .any(|text| !text.is_empty() && self.0.is_match(text))
    }
}
