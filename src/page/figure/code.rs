//! Fixed-width text: transcripts and doc strings.

use crate::{
    page::escape,
    text::{self, visible},
};

pub const START: &str = "  ```";
/// These enclose the signs for the white space at the end of a line.
const OPEN: char = '⟦';
const CLOSE: char = '⟧';

/// A fenced block, indented so that nothing in it can be taken for the page's own structure.
pub fn write(out: &mut String, language: &str, text: &str) {
    let fence = "`".repeat(escape::longest_backtick_run(text).max(2) + 1);
    let language = visible(language).replace(|c: char| c == '`' || c.is_whitespace(), "_");
    out.extend(["\n  ", &fence, &language, "\n"]);
    for line in text.lines() {
        let words = line.trim_end();
        out.extend([if line.is_empty() { "" } else { "  " }, &visible(words)]);
        // Editors and git hooks strip trailing white space, and a reviewer cannot see it.
        if words.len() < line.len() || words.ends_with(CLOSE) {
            out.push(OPEN);
            out.extend(line[words.len()..].chars().map(text::space_sign));
            out.push(CLOSE);
        }
        out.push('\n');
    }
    out.extend(["  ", &fence, "\n"]);
}

/// The language and the text.
pub fn read(block: &str) -> Option<(&str, String)> {
    let lines: Vec<&str> = block
        .lines()
        .map(|line| line.strip_prefix("  ").unwrap_or(line))
        .collect();
    let [opening, content @ .., _closing] = &lines[..] else {
        return None;
    };
    let restored = content.iter().map(|line| {
        let (words, signs) = split_end(line);
        format!("{words}{}", text::spaces_of(signs))
    });
    let mut text = restored.collect::<Vec<_>>().join("\n");
    // The writer takes a final line end as the end of the last line, so a blank one needs its own.
    if content.last() == Some(&"") {
        text.push('\n');
    }
    Some((opening.trim_start_matches('`'), text))
}

/// A line of a block without the signs for its trailing white space, and those signs.
pub fn split_end(line: &str) -> (&str, &str) {
    line.strip_suffix(CLOSE)
        .and_then(|line| line.rsplit_once(OPEN))
        .unwrap_or((line, ""))
}

/// Where each block is that stands right under a frame's caption.
pub fn of_frames(page: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    page.match_indices("\n▸").filter_map(|(frame, _)| {
        let start = frame + 1 + page[frame + 1..].find('\n')? + 2;
        let opening = page
            .get(start..)?
            .lines()
            .next()
            .filter(|line| line.starts_with(START))?;
        let closing = format!("\n{}\n", &opening[..=opening.rfind('`')?]);
        Some(start..start + page[start..].find(&closing)? + closing.len() - 1)
    })
}
