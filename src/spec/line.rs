//! Takes single lines of Gherkin apart.

use std::borrow::Cow;

use crate::text;

/// Without indentation, trailing space, or the direction marks that right-to-left editors add.
pub fn trimmed(line: &str) -> &str {
    line.trim_matches(|character: char| character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}'))
}

pub fn indentation(line: &str) -> usize {
    line.chars().take_while(|character| character.is_whitespace()).count()
}

/// Makes each run of white space one plain space, except inside quotes, where it is data.
pub fn evenly_spaced(line: &str) -> Cow<'_, str> {
    if matches!(text::one_line(line), Cow::Borrowed(_)) {
        return line.into();
    }
    let mut even = String::with_capacity(line.len());
    let mut open_quote = None;
    for character in line.chars() {
        let straight = text::straight_quote(character);
        match open_quote {
            Some(quote) if straight == quote => open_quote = None,
            Some(_) => {}
            None if character.is_whitespace() => {
                even.extend((!even.ends_with(' ')).then_some(' '));
                continue;
            }
            None if straight == '"' || (straight == '\'' && even.ends_with(' ')) => open_quote = Some(straight),
            None => {}
        }
        even.push(character);
    }
    even.into()
}

/// The code in a `# language: fr` line.
pub fn language(line: &str) -> Option<&str> {
    let (word, code) = line.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    let is_code = !code.is_empty() && code.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
    (word.trim().eq_ignore_ascii_case("language") && is_code).then_some(code)
}

/// The tags of a line that starts with `@`, or `None` if it holds other words too.
pub fn tags(line: &str) -> Option<Vec<String>> {
    let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    let mut tags = Vec::new();
    for word in words {
        let names = word.strip_prefix('@')?.split('@').filter(|name| !name.is_empty());
        tags.extend(names.map(|name| format!("@{name}")));
    }
    Some(tags)
}

/// The cells of a line that starts with `|`, and any text after its last `|`.
pub fn cells(line: &str) -> (Vec<String>, String) {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut characters = line.chars().skip(1);
    while let Some(character) = characters.next() {
        match character {
            '|' => {
                // An escaped newline is content, even at the edge of a cell.
                cells.push(cell.trim_matches(|c: char| c != '\n' && c.is_whitespace()).into());
                cell.clear();
            }
            '\\' => match characters.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            other => cell.push(other),
        }
    }
    (cells, cell.trim().into())
}

/// The delimiter that a line starts with, and what follows it. Curly quotes count.
pub fn doc_string_fence(line: &str) -> Option<(&'static str, &str)> {
    if let Some(rest) = line.strip_prefix("```") {
        return Some(("```", rest));
    }
    let mut rest = line.chars();
    (0..3).all(|_| rest.next().map(text::straight_quote) == Some('"')).then_some(("\"\"\"", rest.as_str()))
}
