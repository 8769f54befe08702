//! `[attachments] show-only`: what the site shows, and the gate ignores.

use regex::{RegexSet, RegexSetBuilder};

#[derive(Clone, Default, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct ShowOnly(RegexSet);

impl TryFrom<Vec<String>> for ShowOnly {
    type Error = regex::Error;

    fn try_from(names: Vec<String>) -> Result<Self, Self::Error> {
        let patterns = names.iter().map(|name| as_regex(name));
        let set = RegexSetBuilder::new(patterns)
            .case_insensitive(true)
            .build()?;
        Ok(Self(set))
    }
}

/// In a name, only `*` is special.
fn as_regex(name: &str) -> String {
    let pattern = regex::escape(name.trim()).replace(r"\*", ".*");
    format!("^{pattern}$")
}

impl ShowOnly {
    /// A name also matches without its extension.
    pub fn covers(&self, media_type: &str, name: &str) -> bool {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        self.matches(media_type) || self.matches(name) || self.matches(stem)
    }

    fn matches(&self, text: &str) -> bool {
        !self.0.is_empty() && !text.is_empty() && self.0.is_match(text)
    }
}
