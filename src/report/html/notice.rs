//! Pages that stand in for the site, or for one page of it, when there is none to show.

use askama::Template;

use super::assets;
use crate::text::visible;

#[derive(Template)]
#[template(path = "notice.html", whitespace = "suppress")]
struct Notice<'a> {
    title: &'a str,
    detail: &'a str,
    home: Option<&'a str>,
}

pub fn notice(title: &str, detail: &str) -> String {
    let page = Notice {
        title,
        detail: &visible(detail),
        home: None,
    };
    page.to_string()
}

/// What a server says of an address that has no page.
pub fn not_found() -> String {
    let page = Notice {
        title: "There is no such page",
        detail: "Its feature may have been renamed or deleted.",
        home: Some("/"),
    };
    page.to_string()
}
