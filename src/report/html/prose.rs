//! Renders users' Markdown. It asks nothing of the network, and has no link that leads nowhere.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use super::{
    links::Links,
    text::{Html, Plain, Text},
};
use crate::{
    page::images_in,
    spec::prose::{OPTIONS, is_external, plain},
};

/// With a word before it, a table's cell cannot be read as a list, a heading or a quotation.
const LEAD: &str = "x";

/// Renders prose that stands under a heading of `level`.
pub fn block(links: &Links, markdown: &str, level: usize) -> Html {
    if markdown.is_empty() {
        return Html::default();
    }

    let mut rewriter = Rewriter {
        links,
        level,
        open: Vec::new(),
    };
    let events = Parser::new_ext(markdown, OPTIONS).map(|event| rewriter.rewrite(event));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);

    // What scrolls must be reachable by keyboard. Users' text is escaped, so these tags are ours.
    let html = html
        .replace("<pre>", r#"<pre tabindex="0">"#)
        .replace("<table>", r#"<div class="wide" tabindex="0"><table>"#)
        .replace("</table>", "</table></div>");
    Html(html)
}

/// Renders a catalogue's cell, with no paragraph round it.
pub fn inline(links: &Links, markdown: &str) -> Html {
    let paragraph = block(links, &format!("{LEAD} {markdown}"), 1).0;
    let inner = paragraph
        .trim_end()
        .trim_start_matches(&format!("<p>{LEAD}"))
        .trim_end_matches("</p>");
    Html(inner.trim_start().into())
}

/// Renders only the words of a catalogue's cell.
pub fn inline_words(markdown: &str) -> Html {
    let words = plain(&format!("{LEAD} {markdown}"));
    Html(Text(&words[LEAD.len()..]).to_string())
}

/// Changes the parser's events into those that the site wants.
struct Rewriter<'a> {
    links: &'a Links<'a>,
    level: usize,
    /// What was made of each link and image that has started and not yet ended.
    open: Vec<Opened>,
}

#[derive(PartialEq)]
enum Opened {
    Image,
    Link,
    /// It led nowhere, so only its words are shown.
    Words,
}

impl Rewriter<'_> {
    fn rewrite<'e>(&mut self, event: Event<'e>) -> Event<'e> {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(TagEnd::Link | TagEnd::Image) => match self.open.pop() {
                Some(Opened::Image) => Event::End(TagEnd::Image),
                Some(Opened::Link) => markup("</a>".into()),
                Some(Opened::Words) | None => markup(String::new()),
            },
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(self.lowered(level))),
            // The words in an image become its `alt`, where no glyph can be drawn.
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text)
                if !self.open.contains(&Opened::Image) =>
            {
                markup(Text(&text).to_string())
            }
            Event::TaskListMarker(true) => Event::Text("[x] ".into()),
            Event::TaskListMarker(false) => Event::Text("[ ] ".into()),
            other => other,
        }
    }

    fn start<'e>(&mut self, mut tag: Tag<'e>) -> Event<'e> {
        match &mut tag {
            Tag::Heading { level, .. } => *level = self.lowered(*level),
            Tag::Link {
                link_type,
                dest_url,
                ..
            } => return self.start_link(*link_type, dest_url),
            Tag::Image {
                link_type,
                dest_url,
                ..
            } => {
                // An image that we did not store would be fetched, so it becomes a link.
                let Some(address) = self.stored_image(dest_url) else {
                    return self.start_link(*link_type, dest_url);
                };
                *dest_url = address.into();
                self.open.push(Opened::Image);
            }
            _ => {}
        }
        Event::Start(tag)
    }

    fn stored_image(&self, url: &str) -> Option<String> {
        if is_external(url) {
            return None;
        }
        let name = images_in(url).next()?;
        Some(self.links.stored(name))
    }

    fn start_link(&mut self, link_type: LinkType, url: &str) -> Event<'static> {
        let href = if link_type == LinkType::Email {
            Some(format!("mailto:{url}"))
        } else if is_external(url) {
            Some(url.to_owned())
        } else {
            self.links.in_prose(url)
        };

        let Some(href) = href else {
            self.open.push(Opened::Words);
            return markup(String::new());
        };
        self.open.push(Opened::Link);
        markup(format!(r#"<a href="{}">"#, Plain(&href)))
    }

    /// Both `#` and `##` go one level below the heading that the prose stands under.
    fn lowered(&self, heading: HeadingLevel) -> HeadingLevel {
        let depth = (heading as usize).max(2) - 1;
        HeadingLevel::try_from(self.level + depth).unwrap_or(HeadingLevel::H6)
    }
}

fn markup(html: String) -> Event<'static> {
    Event::InlineHtml(html.into())
}
