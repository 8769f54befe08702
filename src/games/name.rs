//! Players' names.

use std::{fmt, sync::Arc};

use unicode_normalization::UnicodeNormalization;

use crate::decode;

/// A name in any script, never blank, with its spacing tidied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Arc<str>);

impl Name {
    /// `None` when the text is blank.
    pub fn new(text: &str) -> Option<Self> {
        let text = decode::tidied(text);
        let words: Vec<&str> = text.split_whitespace().collect();
        (!words.is_empty()).then(|| Self(words.join(" ").into()))
    }

    /// Whether `text` is this name, ignoring case, spacing, and how accents and apostrophes were typed.
    pub fn answers_to(&self, text: &str) -> bool {
        *self.0 == *text || folded(&self.0).eq(folded(&decode::tidied(text)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn shared(&self) -> Arc<str> {
        Arc::clone(&self.0)
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.split_whitespace()
        .flat_map(|word| word.chars().chain([' ']))
        .map(|letter| {
            if matches!(letter, '’' | '‘') {
                '\''
            } else {
                letter
            }
        })
        // Going through upper case makes ß equal to ss, and ς to σ.
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfd()
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_answers_to_any_way_of_typing_it() {
        for (name, typed) in [
            ("Chet", "CHET"),
            ("Zoë", "zoe\u{308}"),
            ("Strauß", "STRAUSS"),
            ("O'Neil", " o’neil "),
        ] {
            assert!(
                Name::new(name).unwrap().answers_to(typed),
                "{name} is {typed}"
            );
        }
        assert!(!Name::new("Zoë").unwrap().answers_to("Zoe"));
        assert_eq!(Name::new(" \t"), None);
    }
}
