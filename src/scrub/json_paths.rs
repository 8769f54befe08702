//! Finds where the values that JSONPaths select stand in a text, so that no other byte of it need change.

use std::{collections::BTreeMap, ops::Range, ptr, sync::LazyLock};

use foldhash::HashSet;
use regex::Regex;
use serde::de::IgnoredAny;
use serde_json::{Value, value::RawValue};

use super::{regex, settings::Path};

/// The most characters of a key that go into the name of a placeholder.
const LONGEST_NAME: usize = 30;

/// A value that a path selects.
pub struct Selected {
    /// Where it stands, with any quotes.
    pub range: Range<usize>,
    /// The name for its placeholder.
    pub name: String,
}

/// The values that the paths select, in the order of their keys. A text that is not JSON has none.
pub fn select(json: &str, paths: &[Path]) -> Vec<Selected> {
    if paths.is_empty() {
        return Vec::new();
    }
    let Ok(document) = serde_json::from_str::<Value>(json) else {
        return Vec::new();
    };

    let mut wanted = HashSet::default();
    for path in paths {
        for value in path.parsed.query(&document) {
            // These say that there is no id, which is behaviour.
            if !value.is_null() && !value.is_boolean() && value != "" {
                wanted.insert(ptr::from_ref(value));
            }
        }
    }
    if wanted.is_empty() {
        return Vec::new();
    }

    let mut search = Search {
        json,
        wanted,
        selected: Vec::new(),
    };
    search.visit(json.trim(), &document, "");
    search.selected
}

/// Walks the text and the parsed document together, since only the text knows where a value stands.
struct Search<'a> {
    json: &'a str,
    /// Values are known by their addresses, because equal values may stand at other paths.
    wanted: HashSet<*const Value>,
    selected: Vec<Selected>,
}

impl Search<'_> {
    /// `written` is the slice of the text that `value` was parsed from, and `key` is the nearest key above it.
    fn visit(&mut self, written: &str, value: &Value, key: &str) {
        if self.wanted.contains(&ptr::from_ref(value)) {
            let start = written.as_ptr().addr() - self.json.as_ptr().addr();
            self.selected.push(Selected {
                range: start..start + written.len(),
                name: placeholder_name(key, value),
            });
            return;
        }
        match value {
            Value::Object(fields) => {
                let written_fields: BTreeMap<String, &RawValue> =
                    serde_json::from_str(written).unwrap_or_default();
                for (key, written_field) in &written_fields {
                    if let Some(field) = fields.get(key) {
                        self.visit(written_field.get(), field, key);
                    }
                }
            }
            Value::Array(items) => {
                let written_items: Vec<&RawValue> =
                    serde_json::from_str(written).unwrap_or_default();
                for (written_item, item) in written_items.iter().zip(items) {
                    self.visit(written_item.get(), item, key);
                }
            }
            _ => {}
        }
    }
}

/// The name tells an object or a list from a single value, so that a change of shape is seen.
fn placeholder_name(key: &str, value: &Value) -> String {
    let letters = key.chars().filter(|character| character.is_alphanumeric());
    let mut name: String = letters.take(LONGEST_NAME).collect();
    if !name.starts_with(char::is_alphabetic) {
        name = "value".into();
    }
    match value {
        Value::Object(_) => name + "Object",
        Value::Array(_) => name + "List",
        _ => name,
    }
}

/// Puts quotes round each placeholder that took the place of a number, in JSON that is laid out.
///
/// Returns whether the text is JSON afterwards.
pub fn quote_placeholders(json: &mut String) -> bool {
    static LINE_WITH_BARE_VALUE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?mx) ^ (?<key> \ * (?: "(?:[^"\\\n]|\\.)*":\ )? )
                (?<value> (?:[^"\s][^"\n]*)? ‹ [^"\n]*? ) (?<comma> ,? ) $"#,
        )
    });
    if is_json(json) {
        return true;
    }
    *json = LINE_WITH_BARE_VALUE
        .replace_all(json, r#"${key}"${value}"${comma}"#)
        .into_owned();
    is_json(json)
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}
