//! Makes an author's Markdown safe to place in a page, changing as little of it as possible.

use std::{collections::BTreeSet, ops::Range};

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text;

/// The extensions to Markdown that prose may use.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// How often prose is escaped and read again, before all of its punctuation is escaped instead.
const ESCAPING_ROUNDS: usize = 8;

/// A piece of a text, and what replaces it.
struct Edit {
    range: Range<usize>,
    replacement: String,
}

/// Escapes HTML and links that could run script, and closes an open code fence.
pub fn harmless(markdown: &str) -> String {
    let mut markdown = text::visible(markdown).into_owned();
    // Escaped HTML is read again as Markdown, which can bring more to light.
    for _ in 0..ESCAPING_ROUNDS {
        let offsets = offsets_to_escape(&markdown);
        if offsets.is_empty() {
            return close_fence(markdown);
        }
        let backslashes = offsets.into_iter().map(|offset| Edit {
            range: offset..offset,
            replacement: "\\".into(),
        });
        markdown = apply_edits(&markdown, backslashes);
    }
    escape_all_punctuation(&markdown)
}

fn escape_all_punctuation(markdown: &str) -> String {
    let mut escaped = String::new();
    for character in markdown.chars() {
        if character.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Where a backslash would turn HTML or an unsafe link into text.
fn offsets_to_escape(markdown: &str) -> BTreeSet<usize> {
    let mut offsets = BTreeSet::new();
    let parser = Parser::new_ext(markdown, OPTIONS);
    for (_, definition) in parser.reference_definitions().iter() {
        if !is_safe(&definition.dest) {
            offsets.extend(unescaped(markdown, definition.span.clone(), &['[']).next());
        }
    }
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                offsets.extend(unescaped(markdown, range, &['<']))
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if !is_safe(&dest_url) =>
            {
                offsets.extend(unescaped(markdown, range, &['[', '<']).next());
            }
            _ => {}
        }
    }
    offsets
}

/// The offset of each of the `wanted` characters in `range` that has no backslash yet.
fn unescaped(markdown: &str, range: Range<usize>, wanted: &[char]) -> impl Iterator<Item = usize> {
    let start = range.start;
    markdown[range]
        .match_indices(wanted)
        .map(move |(offset, _)| start + offset)
        .filter(|offset| !text::is_escaped(markdown, *offset))
}

/// The scheme of a link in lower case, or `None` if the link is relative.
pub fn scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':')?;
    if scheme.contains(['/', '?', '#']) {
        return None;
    }
    Some(scheme.to_ascii_lowercase())
}

fn is_safe(url: &str) -> bool {
    scheme(url).is_none() || is_external(url)
}

/// Whether a link leads to the web or to an address.
pub fn is_external(url: &str) -> bool {
    matches!(scheme(url).as_deref(), Some("http" | "https" | "mailto"))
}

/// A code fence that is left open would take in the rest of the page.
fn close_fence(markdown: String) -> String {
    // A fence is open if its block takes in a paragraph that is added after it.
    let probe = format!("{markdown}\n\nend");
    for (event, range) in Parser::new_ext(&probe, OPTIONS).into_offset_iter() {
        let is_fenced = matches!(
            event,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        );
        if is_fenced && range.end == probe.len() {
            let block = probe[range].trim_start();
            let fence_length = block.len() - block.trim_start_matches(['`', '~']).len();
            return format!("{markdown}\n{}", &block[..fence_length]);
        }
    }
    markdown
}

/// A link or an image in some prose.
pub struct Link<'a> {
    pub url: CowStr<'a>,
    pub is_image: bool,
    form: LinkType,
}

impl<'a> Link<'a> {
    fn opened_by(tag: Tag<'a>) -> Option<Self> {
        let is_image = matches!(tag, Tag::Image { .. });
        let (Tag::Link {
            link_type,
            dest_url,
            ..
        }
        | Tag::Image {
            link_type,
            dest_url,
            ..
        }) = tag
        else {
            return None;
        };
        Some(Self {
            url: dest_url,
            is_image,
            form: link_type,
        })
    }

    fn is_relative(&self) -> bool {
        !matches!(self.form, LinkType::Autolink | LinkType::Email)
            && scheme(&self.url).is_none()
            && !self.url.starts_with(['/', '#'])
    }

    /// Where its destination is written, from the `]` that ends its label. `after_label` runs from
    /// the end of the label's content to the end of the link.
    fn destination(&self, markdown: &str, after_label: Range<usize>) -> Option<Range<usize>> {
        let start = after_label.start + markdown.get(after_label.clone())?.find(']')?;
        let mut end = after_label.end;
        // The parser's range for `[label][]` stops before the empty brackets.
        if self.form == LinkType::Collapsed && markdown[end..].starts_with("[]") {
            end += "[]".len();
        }
        Some(start..end)
    }
}

/// Points each relative link and image where `redirect` says, or leaves it if that gives `None`.
pub fn redirected(markdown: &str, mut redirect: impl FnMut(&Link) -> Option<String>) -> String {
    let mut edits = Vec::new();
    // An image can stand in the label of a link.
    let mut open_links = Vec::new();
    let mut read_up_to = 0;
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        if let Event::Start(tag) = event {
            open_links.extend(Link::opened_by(tag));
            read_up_to = range.start;
            continue;
        }
        if matches!(event, Event::End(TagEnd::Link | TagEnd::Image))
            && let Some(link) = open_links.pop()
            && link.is_relative()
            && let Some(destination) = link.destination(markdown, read_up_to..range.end)
            && let Some(url) = redirect(&link)
        {
            edits.push(Edit {
                range: destination,
                replacement: format!("]({url})"),
            });
        }
        read_up_to = range.end;
    }

    if edits.is_empty() {
        return markdown.into();
    }
    // An edit can change how the text around it is read.
    harmless(&apply_edits(markdown, edits))
}

/// Applies edits that are in order. One that overlaps the last is dropped.
fn apply_edits(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut edited = String::new();
    let mut copied = 0;
    for edit in edits {
        if edit.range.start >= copied {
            edited += &text[copied..edit.range.start];
            edited += &edit.replacement;
            copied = edit.range.end;
        }
    }
    edited + &text[copied..]
}

/// The words of some Markdown, without its markup.
pub fn plain(markdown: &str) -> String {
    let mut words = String::new();
    for event in Parser::new_ext(markdown, OPTIONS) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                words += &text
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. })
            | Event::End(_) => {}
            _ => words.push(' '),
        }
    }
    text::one_line(&words).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_markdown_is_untouched() {
        let markdown = "Heading\n-------\n\n- a *list* with `<code>`\n  \
            - and [a link](https://example.com)\n\n    more";
        assert_eq!(harmless(markdown), markdown);
        assert_eq!(harmless("`<a>` and 1 < 2"), "`<a>` and 1 < 2");
    }

    fn is_live(event: Event) -> bool {
        matches!(
            event,
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
        )
    }

    #[test]
    fn html_and_script_links_become_text() {
        for markdown in [
            "a <square> b",
            "<div>\n[x](javascript:y)\n</div>",
            "<javascript:y>",
            "[x]\n\n[x]: JavaScript:y",
            "[x](java&#115;cript:y)",
        ] {
            let safe = harmless(markdown);
            assert!(!Parser::new_ext(&safe, OPTIONS).any(is_live), "{safe}");
        }
        assert_eq!(plain(&harmless("a <square> b")), "a <square> b");
    }

    #[test]
    fn every_form_of_link_is_redirected_whole() {
        for link in [
            "[*a*](b)",
            "[*a*](b \"<i>](c\")",
            "[*a*][r]",
            "[*a*][]",
            "[*a*]",
        ] {
            let written = format!("{link}!\n\n[r]: b\n[*a*]: b");
            let markdown = redirected(&written, |_| Some("page.md".into()));
            assert_eq!(markdown.lines().next(), Some("[*a*](page.md)!"), "{link}");
        }
        let nested = redirected("[![](a)](b)", |link| {
            Some(format!("{}-{}", link.url, link.is_image))
        });
        assert_eq!(nested, "[![](a-true)](b-false)");
    }

    #[test]
    fn an_open_fence_is_closed() {
        assert_eq!(harmless("````text\ncode"), "````text\ncode\n````");
    }
}
