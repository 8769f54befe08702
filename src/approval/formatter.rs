//! Recognises a page that a Markdown formatter, such as Prettier, has rewritten.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

pub const ADVICE: &str = "A formatter rewrote this page, and Rulebook compares pages byte for byte. \
    Keep the formatter away from the approved folder, as with a line in .prettierignore, \
    and approve again.";

/// How the rule under a table's header starts, once it is padded.
const PADDED_RULES: [&str; 2] = ["| :-", "| ---"];

/// Whether two texts differ in how their Markdown is written, and not in what it shows.
pub fn shows_the_same(old: &str, new: &str) -> bool {
    // Most pages that differ do so in a letter or a digit, which is quick to see.
    letters_and_digits(old).eq(letters_and_digits(new)) && shown(old).eq(shown(new))
}

fn letters_and_digits(text: &str) -> impl Iterator<Item = u8> {
    text.bytes()
        .filter(|byte| !byte.is_ascii_punctuation() && !byte.is_ascii_whitespace())
}

/// What the Markdown shows, apart from where its lines and paragraphs break.
fn shown(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let events = parser.filter_map(|event| match event {
        Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => None,
        Event::SoftBreak => Some(Event::Text(" ".into())),
        other => Some(other),
    });
    TextMergeStream::new(events)
}

/// Whether a page has the padded tables that formatters write, and we never do.
pub fn has_padded_tables(page: &str) -> bool {
    // Few pages have one anywhere, which is quick to see.
    if !PADDED_RULES.iter().any(|start| page.contains(start)) {
        return false;
    }
    // A table starts after an empty line, and its second line is the rule under its header.
    let mut second_lines = page.split("\n\n").filter_map(|block| {
        let mut lines = block.trim_start_matches('\n').lines();
        lines.nth(1)
    });
    second_lines.any(is_padded_rule)
}

fn is_padded_rule(line: &str) -> bool {
    let is_padded = PADDED_RULES.iter().any(|start| line.starts_with(start));
    is_padded && line.chars().all(|character| "|-: ".contains(character))
}
