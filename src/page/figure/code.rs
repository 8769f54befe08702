//! Fixed-width text: transcripts and doc strings.

use crate::{page::escape, text::visible};

pub const START: &str = "  ```";

/// A fenced block, indented so that nothing in it can be taken for the page's own structure.
pub fn write(out: &mut String, language: &str, text: &str) {
    let fence = "`".repeat(escape::longest_backtick_run(text).max(2) + 1);
    let language = visible(language).replace(|c: char| c == '`' || c.is_whitespace(), "_");
    out.extend(["\n  ", &fence, &language, "\n"]);
    for line in text.lines().map(str::trim_end) {
        out.extend([if line.is_empty() { "" } else { "  " }, &visible(line), "\n"]);
    }
    out.extend(["  ", &fence, "\n"]);
}

/// The language and the text.
pub fn read(block: &str) -> Option<(&str, String)> {
    let lines: Vec<&str> = block.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    let [opening, content @ .., _closing] = &lines[..] else { return None };
    Some((opening.trim_start_matches('`'), content.join("\n")))
}
