//! Puts lines into a feature file in its own encoding, line ends and indentation, and changes no other byte.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use regex::Regex;

use crate::{decode, problem::Problem};

static LINE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r\r\n|\r\n|\r|\n").expect("it is valid"));

/// Each has the number of a line.
pub enum Indent {
    Like(usize),
    Under(usize),
}

/// `typed` goes after whatever stands before line `next`, or before the end of the file.
pub fn insert(
    bytes: &[u8],
    next: Option<usize>,
    indent: Indent,
    typed: &str,
) -> Result<Vec<u8>, Problem> {
    let encoding = decode::saved_file(bytes).encoding;
    let text = encoding.decode_without_bom_handling(bytes).0;
    let lines: Vec<&str> = LINE_END.split(text.trim_end_matches('\x1a')).collect();
    let line_end = LINE_END.find(&text).map_or("\n", |found| found.as_str());

    let kept = lines_before(
        &lines[..next.map_or(lines.len(), |next| next - 1).min(lines.len())],
        next.is_some(),
    );
    let end_of_kept = LINE_END.find_iter(&text).nth(kept.saturating_sub(1));
    let offset = end_of_kept.map_or(text.trim_end_matches('\x1a').len(), |found| found.start());
    let indentation = |line: usize| margin(lines.get(line - 1).unwrap_or(&"")).to_owned();
    let indent = match indent {
        Indent::Like(line) => indentation(line),
        Indent::Under(line) => indentation(line) + "  ",
    };
    let (typed, mut added) = (
        typed.trim_end().trim_start_matches('\n'),
        line_end.to_owned(),
    );
    for line in typed.lines() {
        let line = line.strip_prefix(margin(typed)).unwrap_or(line);
        added.extend([line_end, if line.is_empty() { "" } else { &indent }, line]);
    }
    // The next heading gets a blank line before it, if it had none.
    if next.is_some() && lines.get(kept).is_some_and(|line| !line.trim().is_empty()) {
        added += line_end;
    }

    let (before, after) = bytes.split_at(encode(&text[..offset], encoding)?.len());
    Ok([before, &encode(&added, encoding)?, after].concat())
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// How many of these lines stay above the new ones. A comment stays with the lines that it touches.
fn lines_before(lines: &[&str], has_next: bool) -> usize {
    let is_comment = |line: &&&str| line.trim_start().starts_with('#');
    let content = lines.len()
        - lines
            .iter()
            .rev()
            .take_while(|line| line.trim().is_empty() || is_comment(line))
            .count();
    let with_comments = content + lines[content..].iter().take_while(is_comment).count();
    if has_next && with_comments == lines.len() {
        content
    } else {
        with_comments
    }
}

fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Problem> {
    // encoding_rs reads UTF-16, but does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let to_bytes = if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        };
        return Ok(text.encode_utf16().flat_map(to_bytes).collect());
    }
    match encoding.encode(text) {
        (bytes, _, false) => Ok(bytes.into()),
        _ => {
            let cause = format!(
                "this file is in {}, which lacks a character of the scenario",
                encoding.name()
            );
            Err(Problem::new(cause, "Save the file as UTF-8 first."))
        }
    }
}
