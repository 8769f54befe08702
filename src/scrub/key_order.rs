//! Sorts the keys of JSON, whose order many languages leave to chance.
//!
//! The members of an object only change places, so the layout and the spelling of numbers stay. serde_json
//! cannot do this, and nor can it read the placeholders that stand in the place of numbers.

use super::{PLACEHOLDER_START, placeholders};

/// Deeper JSON is left as it is, so that it cannot exhaust the stack.
const MOST_DEPTH: usize = 128;

pub fn may_be_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// The text with the keys of each object sorted. It may hold several documents, as JSON Lines does.
///
/// Gives `None` if it holds anything but JSON objects and arrays.
pub fn with_sorted_keys(text: &str) -> Option<String> {
    let mut reader = Reader { rest: text };
    let mut sorted = reader.take_space().to_owned();
    while may_be_json(reader.rest) {
        sorted += &reader.take_value(0)?;
        sorted += reader.take_space();
    }
    reader.rest.is_empty().then_some(sorted)
}

struct Reader<'a> {
    rest: &'a str,
}

/// A member of an object, or an item of an array.
struct Member<'a> {
    /// It is empty for an item of an array.
    key: &'a str,
    /// The key, the colon and the value.
    text: String,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_space(&mut self) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_ascii_start().len())
    }

    /// Takes a sign, with the white space on both sides of it.
    fn take_sign(&mut self, sign: char) -> Option<&'a str> {
        let after = self.rest.trim_ascii_start().strip_prefix(sign)?;
        Some(self.take(self.rest.len() - after.trim_ascii_start().len()))
    }

    fn take_value(&mut self, depth: usize) -> Option<String> {
        match self.rest.chars().next()? {
            _ if depth > MOST_DEPTH => None,
            '{' => self.take_container('{', '}', depth),
            '[' => self.take_container('[', ']', depth),
            '"' => self.take_string().map(str::to_owned),
            _ => self.take_bare_value().map(str::to_owned),
        }
    }

    fn take_string(&mut self) -> Option<&'a str> {
        let mut characters = self.rest.strip_prefix('"')?.char_indices();
        while let Some((offset, character)) = characters.next() {
            match character {
                '\\' => _ = characters.next(),
                '"' => return Some(self.take(offset + 2)),
                _ => {}
            }
        }
        None
    }

    /// Takes a number, a word such as `null`, or the placeholder of a number.
    fn take_bare_value(&mut self) -> Option<&'a str> {
        let end = self.rest.find([',', ']', '}', '\n', '"'])?;
        let value = self.rest[..end].trim_end();
        let is_value = matches!(value, "null" | "true" | "false")
            || value.parse::<f64>().is_ok()
            || value.contains(PLACEHOLDER_START);
        is_value.then(|| self.take(value.len()))
    }

    fn take_container(&mut self, open: char, close: char, depth: usize) -> Option<String> {
        let is_object = open == '{';
        // The opening sign and the commas keep their places, each before one member.
        let mut separators = vec![self.take_sign(open)?];
        let mut members = Vec::new();
        while !self.rest.starts_with(close) {
            members.push(if is_object {
                self.take_member(depth)?
            } else {
                let text = self.take_value(depth + 1)?;
                Member { key: "", text }
            });
            match self.take_sign(',') {
                Some(comma) => separators.push(comma),
                None => break,
            }
        }
        if is_object {
            members.sort_by_cached_key(Member::sort_key);
        }

        let mut text = String::new();
        for (index, separator) in separators.iter().enumerate() {
            text += separator;
            if let Some(member) = members.get(index) {
                text += &member.text;
            }
        }
        text += self.take_space();
        self.rest = self.rest.strip_prefix(close)?;
        text.push(close);
        Some(text)
    }

    fn take_member(&mut self, depth: usize) -> Option<Member<'a>> {
        let key = self.take_string()?;
        let colon = self.take_sign(':')?;
        let value = self.take_value(depth + 1)?;
        Some(Member {
            key: &key[1..key.len() - 1],
            text: format!("{key}{colon}{value}"),
        })
    }
}

impl Member<'_> {
    /// A key that was scrubbed says nothing, so such members are ordered by their values.
    ///
    /// A key that stands twice keeps its order, because readers take the last.
    fn sort_key(&self) -> String {
        if self.key.contains(PLACEHOLDER_START) {
            placeholders::masked(&self.text[1..])
        } else {
            self.key.to_owned()
        }
    }
}
