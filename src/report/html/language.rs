//! Marks a feature's text with its language and direction, for layout and for screen readers.

use std::fmt::{self, Display};

use askama::filters::HtmlSafe;
use serde::Serialize;

use super::text::{Plain, Text};
use crate::model::Feature;

const RIGHT_TO_LEFT: [&str; 4] = ["ar", "fa", "he", "ur"];

/// The language of a text. It displays as the attributes of the element that holds the text.
///
/// The site itself is in English, so English needs no attributes.
#[derive(Clone, Default)]
pub struct Language(Option<Attributes>);

#[derive(Clone, Serialize)]
pub struct Attributes {
    lang: String,
    dir: &'static str,
}

/// A link whose label is a title from a feature. It displays as the whole `<a>`.
pub struct TitleLink {
    pub href: String,
    pub title: String,
    pub language: Language,
}

impl Language {
    pub fn of(feature: &Feature) -> Self {
        // Some of Gherkin's codes are not the standard ones, or mean another language there.
        let lang = match feature.language.as_str() {
            "" | "em" | "en" => return Self(None),
            code if code.starts_with("en-") => return Self(None),
            "am" => "hy",
            "amh" => "am",
            "bm" => "ms",
            "gj" => "gu",
            "lu" => "lb",
            code => code,
        };
        let dir = if RIGHT_TO_LEFT.contains(&lang) {
            "rtl"
        } else {
            "ltr"
        };
        Self(Some(Attributes {
            lang: lang.into(),
            dir,
        }))
    }

    pub fn attributes(&self) -> Option<&Attributes> {
        self.0.as_ref()
    }

    /// The language for the site's own words, where they stand inside a text of this language.
    pub fn back_to_english(&self) -> Self {
        if self.0.is_none() {
            return Self(None);
        }
        Self(Some(Attributes {
            lang: "en".into(),
            dir: "ltr",
        }))
    }
}

impl HtmlSafe for Language {}
impl HtmlSafe for TitleLink {}

impl Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(Attributes { lang, dir }) => write!(out, r#" lang="{}" dir="{dir}""#, Plain(lang)),
            None => Ok(()),
        }
    }
}

impl Display for TitleLink {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let href = Plain(&self.href);
        let title = Text(&self.title);
        write!(out, r#"<a href="{href}"{}>{title}</a>"#, self.language)
    }
}
