//! JSON laid out one value to a line. Keys keep their order and numbers their spelling, so that nothing is lost.

use serde::{Deserialize, Deserializer, de};

/// Deeper JSON would be mostly indentation.
const MOST_DEPTH: usize = 64;

/// `None` if the text is not JSON, or is nested too deeply.
pub fn laid_out(json: &str) -> Option<String> {
    serde_json::from_str::<de::IgnoredAny>(json).ok()?;
    let (mut out, mut depth) = (String::with_capacity(json.len() * 2), 0);
    let new_line = |out: &mut String, depth: usize| out.extend(["\n", &"  ".repeat(depth)]);
    let mut characters = json.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => copy_string(&mut out, &mut characters),
            '{' | '[' => {
                depth += 1;
                if depth > MOST_DEPTH {
                    return None;
                }
                out.push(character);
                new_line(&mut out, depth);
            }
            '}' | ']' => {
                depth -= 1;
                out.truncate(out.trim_end().len());
                if !out.ends_with(['{', '[']) {
                    new_line(&mut out, depth);
                }
                out.push(character);
            }
            ',' => {
                out.push(',');
                new_line(&mut out, depth);
            }
            ':' => out.push_str(": "),
            ' ' | '\t' | '\r' | '\n' => {}
            _ => out.push(character),
        }
    }
    Some(out)
}

/// Copies a string whose opening quote has just been read.
fn copy_string(out: &mut String, characters: &mut std::str::Chars) {
    out.push('"');
    while let Some(character) = characters.next() {
        out.push(character);
        match character {
            '\\' => out.extend(characters.next()),
            '"' => return,
            _ => {}
        }
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    laid_out(&String::deserialize(deserializer)?)
        .ok_or_else(|| de::Error::custom("its text is not JSON"))
}

#[cfg(test)]
#[test]
fn the_layout_changes_only_the_space_between_values() {
    let json = r#" {"z":[ ],"a":[10.50,{"b" : "x, \"y\": {"}], "z":1e400}"#;
    let expected = "{\n  \"z\": [],\n  \"a\": [\n    10.50,\n    {\n      \"b\": \"x, \\\"y\\\": {\"\n    }\n  ],\n  \"z\": 1e400\n}";
    assert_eq!(laid_out(json).as_deref(), Some(expected));
    assert_eq!(laid_out("{\"a\": }"), None);
    assert_eq!(laid_out(&("[".repeat(65) + &"]".repeat(65))), None);
}
