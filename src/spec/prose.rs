//! Makes an author's Markdown safe to place in a page, changing as little of it as possible.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text;

pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Escapes HTML and links that could run script, and closes an open code fence.
pub fn harmless(markdown: &str) -> String {
    let mut markdown = text::visible(markdown).into_owned();
    // Escaped HTML is read again as Markdown, which can bring more to light.
    for _ in 0..8 {
        let mut offsets = offsets_to_escape(&markdown);
        if offsets.is_empty() {
            return close_fence(markdown);
        }
        offsets.sort_unstable();
        offsets.dedup();
        markdown = splice(
            &markdown,
            offsets
                .into_iter()
                .map(|offset| (offset..offset, "\\".into())),
        );
    }
    markdown
        .chars()
        .flat_map(|c| {
            c.is_ascii_punctuation()
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

fn offsets_to_escape(markdown: &str) -> Vec<usize> {
    let unescaped = |range: Range<usize>, wanted: &'static [char]| {
        markdown[range.clone()]
            .match_indices(wanted)
            .map(move |(offset, _)| range.start + offset)
            .filter(move |offset| !text::is_escaped(markdown, *offset))
    };
    let parser = Parser::new_ext(markdown, OPTIONS);
    let definitions = parser
        .reference_definitions()
        .iter()
        .filter(|(_, definition)| !is_safe(&definition.dest));
    let mut offsets: Vec<usize> = definitions
        .flat_map(|(_, definition)| unescaped(definition.span.clone(), &['[']).take(1))
        .collect();
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => offsets.extend(unescaped(range, &['<'])),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if !is_safe(&dest_url) =>
            {
                offsets.extend(unescaped(range, &['[', '<']).take(1));
            }
            _ => {}
        }
    }
    offsets
}

pub fn scheme(url: &str) -> Option<String> {
    let end = url.find([':', '/', '?', '#'])?;
    url[end..]
        .starts_with(':')
        .then(|| url[..end].to_ascii_lowercase())
}

fn is_safe(url: &str) -> bool {
    scheme(url).is_none() || is_external(url)
}

/// Whether a link leads to the web or to an address.
pub fn is_external(url: &str) -> bool {
    scheme(url).is_some_and(|scheme| ["http", "https", "mailto"].contains(&scheme.as_str()))
}

fn close_fence(markdown: String) -> String {
    let probe = format!("{markdown}\n\nend");
    let open = Parser::new_ext(&probe, OPTIONS)
        .into_offset_iter()
        .find(|(event, range)| {
            matches!(
                event,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
            ) && range.end == probe.len()
        });
    match open {
        Some((_, range)) => {
            let fence: String = probe[range]
                .trim_start()
                .chars()
                .take_while(|c| "`~".contains(*c))
                .collect();
            format!("{markdown}\n{fence}")
        }
        None => markdown,
    }
}

/// Points relative links and images where `redirect` says. It is told whether it has an image.
pub fn redirected(
    markdown: &str,
    mut redirect: impl FnMut(&str, bool) -> Option<String>,
) -> String {
    let (mut edits, mut open_links, mut read_up_to) = (Vec::new(), Vec::new(), 0);
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        let is_start = matches!(event, Event::Start(_));
        match event {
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
                open_links.push((link_type, dest_url));
            }
            Event::End(end @ (TagEnd::Link | TagEnd::Image)) => {
                if let Some((link_type, url)) = open_links.pop()
                    && !matches!(link_type, LinkType::Autolink | LinkType::Email)
                    && scheme(&url).is_none()
                    && !url.starts_with(['/', '#'])
                    && let Some(label_end) = markdown
                        .get(read_up_to..range.end)
                        .and_then(|rest| rest.find(']'))
                    && let Some(url) = redirect(&url, end == TagEnd::Image)
                {
                    // The range of `[label][]` stops before its empty brackets.
                    let has_brackets =
                        link_type == LinkType::Collapsed && markdown[range.end..].starts_with("[]");
                    let end = range.end + if has_brackets { 2 } else { 0 };
                    edits.push((read_up_to + label_end..end, format!("]({url})")));
                }
            }
            _ => {}
        }
        read_up_to = if is_start { range.start } else { range.end };
    }
    // An edit can change how the text around it is read.
    if edits.is_empty() {
        markdown.into()
    } else {
        harmless(&splice(markdown, edits))
    }
}

/// Applies edits that are in order. One that overlaps the last is dropped.
fn splice(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            edited += &text[copied..range.start];
            edited += &replacement;
            copied = range.end;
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
        let markdown = "Heading\n-------\n\n- a *list* with `<code>`\n  - and [a link](https://example.com)\n\n    <indented>";
        assert_eq!(harmless("`<a>` and 1 < 2"), "`<a>` and 1 < 2");
        assert_eq!(
            harmless(&markdown.replace("<indented>", "more")),
            markdown.replace("<indented>", "more")
        );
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
            let is_live = |event| {
                matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
                )
            };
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
            let markdown = redirected(&format!("{link}!\n\n[r]: b\n[*a*]: b"), |_, _| {
                Some("page.md".into())
            });
            assert_eq!(markdown.lines().next(), Some("[*a*](page.md)!"), "{link}");
        }
        let nested = redirected("[![](a)](b)", |url, is_image| {
            Some(format!("{url}-{is_image}"))
        });
        assert_eq!(nested, "[![](a-true)](b-false)");
    }

    #[test]
    fn an_open_fence_is_closed() {
        assert_eq!(harmless("````text\ncode"), "````text\ncode\n````");
    }
}
