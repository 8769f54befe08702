//! Lays out JSON with one value to a line.
//!
//! Keys keep their order and numbers their spelling, so that nothing is lost.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

/// Deeper JSON would be mostly indentation.
const MAX_DEPTH: usize = 64;

/// Lays out any value. A string that holds a JSON object or array is taken as that JSON.
pub(super) fn of_value(value: impl Serialize) -> Option<String> {
    match serde_json::to_value(value).ok()? {
        Value::String(text) if text.trim_start().starts_with(['{', '[']) => laid_out(&text),
        value => laid_out(&value.to_string()),
    }
}

/// Gives `None` if the text is not JSON, or is nested too deeply.
pub fn laid_out(json: &str) -> Option<String> {
    // The loop below relies on the text being valid.
    serde_json::from_str::<de::IgnoredAny>(json).ok()?;

    let mut out = String::new();
    let mut depth = 0;
    let mut characters = json.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => copy_string(&mut out, &mut characters),
            '{' | '[' => {
                depth += 1;
                if depth > MAX_DEPTH {
                    return None;
                }
                out.push(character);
                start_line(&mut out, depth);
            }
            '}' | ']' => {
                depth -= 1;
                out.truncate(out.trim_end().len());
                let is_empty = out.ends_with(['{', '[']);
                if !is_empty {
                    start_line(&mut out, depth);
                }
                out.push(character);
            }
            ',' => {
                out.push(',');
                start_line(&mut out, depth);
            }
            ':' => out.push_str(": "),
            ' ' | '\t' | '\r' | '\n' => {}
            _ => out.push(character),
        }
    }
    Some(out)
}

fn start_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.push_str(&"  ".repeat(depth));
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
    let text = String::deserialize(deserializer)?;
    laid_out(&text).ok_or_else(|| de::Error::custom("its text is not JSON"))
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
