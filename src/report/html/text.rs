//! Users' text and prose as HTML.

use std::{
    borrow::Cow,
    fmt::{self, Display, Write},
    time::Duration,
};

use pulldown_cmark::{CowStr, Event, HeadingLevel, Parser, Tag, TagEnd};

use super::links::Links;
use crate::{
    model::{COINS, DIE_FACES},
    page::images_in,
    spec::prose,
    text::{has_byte, stand_in, visible},
};

/// Escaped text in which dice, coins and marks are drawn, for machines with no font that has them.
pub struct Text<'a>(pub &'a str);

/// Escaped text, for attributes, SVG and fixed-width blocks.
pub struct Plain<'a>(pub &'a str);

/// Markup that is already safe.
#[derive(Default)]
pub struct Html(pub String);

impl askama::filters::HtmlSafe for Text<'_> {}
impl askama::filters::HtmlSafe for Plain<'_> {}
impl askama::filters::HtmlSafe for Html {}

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(out, self.0, true)
    }
}

impl Display for Plain<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(out, self.0, false)
    }
}

impl Display for Html {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub fn escape(out: &mut impl Write, text: &str, draws_glyphs: bool) -> fmt::Result {
    let mut rest = text;
    let is_special =
        |byte: u8| !(b' '..=b'~').contains(&byte) | matches!(byte, b'<' | b'>' | b'&' | b'"');
    if !has_byte(text, is_special) {
        return out.write_str(text);
    }
    while let Some(offset) = rest.bytes().position(is_special) {
        out.write_str(&rest[..offset])?;
        let mut characters = rest[offset..].chars();
        match characters.next().unwrap_or_default() {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '"' => out.write_str("&quot;"),
            character if draws_glyphs => glyph(out, character),
            character => out.write_char(stand_in(character).unwrap_or(character)),
        }?;
        rest = characters.as_str();
    }
    out.write_str(rest)
}

/// The style sheet draws the sign. The character stays, for copying, searching and screen readers.
pub fn glyph(out: &mut impl Write, character: char) -> fmt::Result {
    if let Some(face) = DIE_FACES.iter().position(|face| *face == character) {
        write!(out, r#"<i class="die d{}">{character}</i>"#, face + 1)
    } else if let Some(count) = COINS.iter().position(|coin| *coin == character) {
        write!(
            out,
            r#"<i class="coin" data-n="{}">{character}</i>"#,
            count + 1
        )
    } else {
        match character {
            '✔' => out.write_str(r#"<i class="yes">✔</i>"#),
            '✘' => out.write_str(r#"<i class="no">✘</i>"#),
            other => out.write_char(stand_in(other).unwrap_or(other)),
        }
    }
}

pub fn preformatted(out: &mut String, text: &str) {
    out.push_str("<pre tabindex=\"0\">\n");
    for line in text.lines() {
        _ = escape(out, line, false);
        out.push('\n');
    }
    out.push_str("</pre>");
}

/// Prose under a heading of `level`. It asks nothing of the network, and has no link that leads nowhere.
pub fn prose(links: &Links, markdown: &str, level: usize) -> Html {
    if markdown.is_empty() {
        return Html::default();
    }
    let mut closers = Vec::new();
    let mut in_image = false;
    let lower = |heading: HeadingLevel| {
        HeadingLevel::try_from((level + (heading as usize).max(2) - 1).min(6)).unwrap_or(heading)
    };
    let raw = |html: String| Event::InlineHtml(html.into());
    let events = Parser::new_ext(markdown, prose::OPTIONS).map(|event| match event {
        Event::Start(Tag::Image {
            link_type,
            dest_url,
            title,
            id,
        }) if !prose::is_external(&dest_url) && images_in(&dest_url).next().is_some() => {
            let dest_url = links
                .stored(images_in(&dest_url).next().unwrap_or_default())
                .into();
            closers.push(Event::End(TagEnd::Image));
            in_image = true;
            Event::Start(Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            })
        }
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) => {
            let href = match link_type {
                pulldown_cmark::LinkType::Email => Some(format!("mailto:{dest_url}")),
                _ if prose::is_external(&dest_url) => Some(dest_url.to_string()),
                _ => links.in_prose(&dest_url),
            };
            closers.push(raw(href.as_ref().map_or("", |_| "</a>").into()));
            raw(href.map_or(String::new(), |href| {
                format!(r#"<a href="{}">"#, Plain(&href))
            }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            let closer = closers.pop().unwrap_or(Event::Text(CowStr::Borrowed("")));
            in_image &= closer != Event::End(TagEnd::Image);
            closer
        }
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) if !in_image => {
            raw(Text(&text).to_string())
        }
        Event::Start(Tag::Heading {
            level,
            id,
            classes,
            attrs,
        }) => Event::Start(Tag::Heading {
            level: lower(level),
            id,
            classes,
            attrs,
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        Event::TaskListMarker(is_done) => Event::Text(if is_done { "[x] " } else { "[ ] " }.into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    // What scrolls must be reachable by keyboard. Users' text is escaped, so these tags are ours.
    Html(
        html.replace("<pre>", r#"<pre tabindex="0">"#)
            .replace("<table>", r#"<div class="wide" tabindex="0"><table>"#)
            .replace("</table>", "</table></div>"),
    )
}

/// A catalogue cell: prose with no paragraph round it.
pub fn inline_prose(links: &Links, markdown: &str) -> Html {
    let html = prose(links, &format!("x {markdown}"), 1).0;
    Html(
        html.trim_end()
            .trim_start_matches("<p>x")
            .trim_end_matches("</p>")
            .trim_start()
            .into(),
    )
}

pub fn script_json(value: &impl serde::Serialize) -> String {
    for_script(serde_json::to_string(value).unwrap_or_default())
}

/// JSON that can stand inside a `<script>`, where any "<" could end it.
pub fn for_script(json: String) -> String {
    match visible(&json) {
        Cow::Borrowed(same) if !same.contains('<') => json,
        text => text.replace('<', "\\u003c"),
    }
}

/// How long something took. Nothing, if that is unknown or under a millisecond.
pub struct Time(pub Duration);

impl askama::filters::HtmlSafe for Time {}

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match (self.0.as_millis(), self.0.as_secs()) {
            (0, _) => return Ok(()),
            (milliseconds, 0) => format!("{milliseconds} ms"),
            (_, 1..60) => format!("{:.1} s", self.0.as_secs_f64()),
            (_, seconds @ 60..3600) => format!("{} min {} s", seconds / 60, seconds % 60),
            (_, seconds) => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
        };
        write!(out, r#"<small class="time">{words}</small>"#)
    }
}
