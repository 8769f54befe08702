//! Recognises a page that a Markdown formatter, such as Prettier, has rewritten.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

pub const ADVICE: &str = "A formatter rewrote this page, and Rulebook compares pages byte for byte. Keep the formatter \
                          away from the approved folder, as with a line in .prettierignore, and approve again.";

/// Whether two texts differ in how their Markdown is written, and not in what it shows.
pub fn shows_the_same(old: &str, new: &str) -> bool {
    // Most pages that differ do so in a letter or a digit, which is quick to see.
    let is_content = |byte: &u8| !byte.is_ascii_punctuation() && !byte.is_ascii_whitespace();
    old.bytes()
        .filter(is_content)
        .eq(new.bytes().filter(is_content))
        && shown(old).eq(shown(new))
}

fn shown(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => None,
            Event::SoftBreak => Some(Event::Text(" ".into())),
            other => Some(other),
        });
    TextMergeStream::new(events)
}

/// Whether a page has the padded tables that formatters write, and we never do.
pub fn has_padded_tables(page: &str) -> bool {
    let mut rules = ["\n| :-", "\n| ---"]
        .into_iter()
        .flat_map(|start| memchr::memmem::find_iter(page.as_bytes(), start));
    rules.any(|offset| {
        let mut before = page[..offset].rsplit('\n');
        let (is_second_row, rule) = (
            before.nth(1) == Some(""),
            page[offset + 1..].lines().next().unwrap_or_default(),
        );
        is_second_row && rule.chars().all(|character| "|-: ".contains(character))
    })
}
