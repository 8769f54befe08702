//! What a team adds to its site: a logo, a style sheet, and lines about the run.

use std::str::FromStr;

use super::links::{Links, data_url};
use crate::store::ours::ASSET_MARK;

#[derive(Default)]
pub struct Face {
    pub logo: Option<Logo>,
    /// It needs no other file.
    pub stylesheet: Option<String>,
    pub about: Vec<About>,
}

pub struct Logo {
    /// Its name among the stored images.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// One line about a run, such as its build or its browser.
#[derive(Clone)]
pub struct About {
    pub key: String,
    pub value: String,
}

impl Face {
    /// The team's style sheet, as the site's own file.
    pub fn stylesheet_file(&self) -> Option<String> {
        let css = self.stylesheet.as_ref()?;
        Some(format!("{ASSET_MARK}\n{css}"))
    }

    /// The same for a `<style>` element, which nothing in it may end. CSS reads `\/` as `/`.
    pub(super) fn inline_stylesheet(&self) -> Option<String> {
        Some(self.stylesheet.as_ref()?.replace("</", r"<\/"))
    }
}

impl Logo {
    pub(super) fn address(&self, links: &Links) -> String {
        if links.site.is_single_file() {
            data_url(&self.name, &self.bytes)
        } else {
            links.stored(&self.name)
        }
    }
}

impl About {
    pub(super) fn is_web_address(&self) -> bool {
        let has_scheme = self.value.starts_with("https://") || self.value.starts_with("http://");
        has_scheme && !self.value.contains(char::is_whitespace)
    }
}

impl FromStr for About {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((key, value)) if !key.trim().is_empty() => Ok(Self {
                key: key.trim().into(),
                value: value.trim().into(),
            }),
            _ => Err("write KEY=VALUE, as in browser=Firefox"),
        }
    }
}
