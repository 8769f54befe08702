//! Scrubs JSON by path, and changes no other byte of it.

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use foldhash::HashSet;
use regex::{Captures, Regex};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, value::RawValue};
use serde_json_path::JsonPath;

use super::placeholders::{self, Placeholders};

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Path {
    pub written: String,
    pub parsed: JsonPath,
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match JsonPath::parse(&written) {
            Ok(parsed) => Ok(Self { written, parsed }),
            Err(_) => Err(format!(
                "{written} is no JSONPath, such as $..token or $.items[*].id"
            )),
        }
    }
}

/// Returns whether the text changed. Any that is not a JSON object or array stays as it is.
pub fn scrub<'p>(
    text: &mut String,
    paths: impl Iterator<Item = &'p JsonPath> + Clone,
    placeholders: &mut Placeholders,
) -> bool {
    if paths.clone().next().is_none() || !text.trim_start().starts_with(['{', '[']) {
        return false;
    }
    let Ok(document) = serde_json::from_str::<Value>(text) else {
        return false;
    };
    // These say that there is no id, which is behaviour.
    let is_behaviour = |value: &Value| value.is_null() || value.is_boolean() || value == "";
    let chosen = paths
        .flat_map(|path| path.query(&document).all())
        .filter(|value| !is_behaviour(value));
    let mut search = Search {
        text,
        chosen: chosen.map(std::ptr::from_ref).collect(),
        found: Vec::new(),
    };
    if search.chosen.is_empty() {
        return false;
    }
    search.visit(text.trim(), &document, "");
    let mut found = search.found;
    found.sort_by_key(|(at, _)| at.start);

    let (mut scrubbed, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, name) in found {
        let value = text[at.clone()].trim_matches('"');
        // A uuid is called that wherever it stands, whichever setting finds it first.
        let by_pattern = placeholders.replaced(value);
        let is_done = placeholders::existing(&by_pattern).next() == Some(0..by_pattern.len());
        let placeholder = if is_done {
            &by_pattern
        } else {
            placeholders.of(&name, value)
        };
        scrubbed.extend([&text[copied..at.start], "\"", placeholder, "\""]);
        copied = at.end;
    }
    *text = scrubbed + &text[copied..];
    true
}

/// Finds where the chosen values stand in the text, by walking the text and the parsed document together.
struct Search<'a> {
    text: &'a str,
    chosen: HashSet<*const Value>,
    /// Each with the name for its placeholder.
    found: Vec<(Range<usize>, String)>,
}

impl Search<'_> {
    fn visit(&mut self, written: &str, value: &Value, key: &str) {
        if self.chosen.contains(&std::ptr::from_ref(value)) {
            let start = written.as_ptr().addr() - self.text.as_ptr().addr();
            let name: String = key
                .chars()
                .filter(|c| c.is_alphanumeric())
                .take(30)
                .collect();
            let name = if name.starts_with(char::is_alphabetic) {
                name
            } else {
                "value".into()
            };
            let shape = if value.is_object() {
                "Object"
            } else if value.is_array() {
                "List"
            } else {
                ""
            };
            self.found
                .push((start..start + written.len(), name + shape));
        } else if let Value::Object(fields) = value {
            for (key, inner) in
                serde_json::from_str::<BTreeMap<String, &RawValue>>(written).unwrap_or_default()
            {
                self.visit(inner.get(), fields.get(&key).unwrap_or(&Value::Null), &key);
            }
        } else if let Value::Array(items) = value {
            for (inner, item) in serde_json::from_str::<Vec<&RawValue>>(written)
                .unwrap_or_default()
                .iter()
                .zip(items)
            {
                self.visit(inner.get(), item, key);
            }
        }
    }
}

/// Puts quotes round each placeholder that took the place of a number, in JSON that is laid out. Returns whether the
/// text is JSON then.
pub fn mend(text: &mut String) -> bool {
    static BARE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^( *(?:"(?:[^"\\\n]|\\.)*": )?)((?:[^"\s][^"\n]*)?‹[^"\n]*?)(,?)$"#)
            .expect("it is valid")
    });
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json(text) {
        return true;
    }
    *text = BARE
        .replace_all(text, |parts: &Captures| {
            format!("{}\"{}\"{}", &parts[1], &parts[2], &parts[3])
        })
        .into();
    is_json(text)
}
