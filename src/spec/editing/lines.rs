//! A feature file as lines, which go back into the very bytes that they came from.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::Regex;

use crate::{decode, problem::Problem};

static LINE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r\r\n|\r\n|\r|\n").expect("it is valid"));

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Old Windows tools end a file with this.
const CTRL_Z: char = '\x1a';

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    /// A line that has none gets the file's own when it is written.
    pub end: String,
}

pub struct SavedText {
    pub lines: Vec<Line>,
    /// The parser's number for each line. It counts Unicode's own line ends too.
    numbers: Vec<usize>,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    /// What stands after the last line, and must stay there.
    tail: String,
}

impl SavedText {
    pub fn of_file(bytes: &[u8]) -> Self {
        let encoding = decode::saved_file(bytes).encoding;
        let (whole, _) = encoding.decode_without_bom_handling(bytes);
        let without_mark = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&whole);
        let text = without_mark.trim_end_matches(CTRL_Z);
        Self {
            encoding,
            has_byte_order_mark: without_mark.len() < whole.len(),
            tail: without_mark[text.len()..].to_owned(),
            ..Self::of_text(text)
        }
    }

    pub fn of_text(text: &str) -> Self {
        let lines = lines_of(text);
        let mut numbers = Vec::new();
        let mut number = 1;
        for line in &lines {
            numbers.push(number);
            number += 1 + line.text.matches(['\u{2028}', '\u{2029}']).count();
        }
        Self {
            lines,
            numbers,
            encoding: UTF_8,
            has_byte_order_mark: false,
            tail: String::new(),
        }
    }

    /// The position in `lines` of the line that the parser gives this number.
    pub fn index_of(&self, number: usize) -> usize {
        let lines_up_to_it = self.numbers.partition_point(|&first| first <= number);
        lines_up_to_it.saturating_sub(1)
    }

    pub fn line_end(&self) -> &str {
        match self.lines.first() {
            Some(first) if !first.end.is_empty() => &first.end,
            _ => "\n",
        }
    }

    /// The bytes of a file that has these lines, and is saved as this one is.
    pub fn bytes_with(&self, lines: &[Line]) -> Result<Vec<u8>, Problem> {
        let lacks_final_line_end = self.lines.last().is_some_and(|last| last.end.is_empty());
        let mut text = String::new();
        if self.has_byte_order_mark {
            text.push(BYTE_ORDER_MARK);
        }
        for (index, line) in lines.iter().enumerate() {
            text += &line.text;
            if lacks_final_line_end && index + 1 == lines.len() {
                break;
            }
            text += match line.end.as_str() {
                "" => self.line_end(),
                own => own,
            };
        }
        text += &self.tail;
        encode(&text, self.encoding)
    }
}

fn lines_of(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in LINE_END.find_iter(text) {
        lines.push(Line {
            text: text[start..end.start()].to_owned(),
            end: end.as_str().to_owned(),
        });
        start = end.end();
    }
    if start < text.len() {
        lines.push(Line {
            text: text[start..].to_owned(),
            end: String::new(),
        });
    }
    lines
}

/// The lines as one text, with `line_end` after each.
pub fn joined(lines: &[Line], line_end: &str) -> String {
    let mut text = String::new();
    for line in lines {
        text += &line.text;
        text += line_end;
    }
    text
}

fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Problem> {
    // encoding_rs reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }

    let (bytes, _, lacks_a_character) = encoding.encode(text);
    if lacks_a_character {
        let name = encoding.name();
        let cause = format!("this file is in {name}, which lacks a character of your text");
        return Err(Problem::new(cause, "Save the file as UTF-8 first."));
    }
    Ok(bytes.into())
}
