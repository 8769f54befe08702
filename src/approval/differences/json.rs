//! Compares JSON by path. Values are compared as they are spelt, so that no digit is lost.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    approval::{
        Finding,
        align::{Pair, Words, align, hash, join_moves},
        contrast::contrasted,
        number::Number,
        quote::quoted,
        shift::{Shift, Trend},
    },
    model::{OldAndNew, json::laid_out},
    text::{one_line, shortened},
};

/// An item that went is taken for one that came elsewhere, if they are this alike.
const LEAST_LIKENESS: f32 = 0.7;
const LONGEST_BARE_WORD: usize = 30;
const LONGEST_VALUE: usize = 200;
const LONGEST_PATH: usize = 200;

type Object<'a> = BTreeMap<String, &'a RawValue>;
type Array<'a> = Vec<&'a RawValue>;

/// Returns `None` unless both texts are JSON that is nested no deeper than its layout allows.
pub fn findings(old: &str, new: &str) -> Option<Vec<Finding>> {
    let old = &*laid_out(old)?;
    let new = &*laid_out(new)?;
    Some(in_value("", OldAndNew { old, new }))
}

fn parse_both<'a, T: Deserialize<'a>>(json: OldAndNew<&'a str>) -> Option<OldAndNew<T>> {
    Some(OldAndNew {
        old: serde_json::from_str(json.old).ok()?,
        new: serde_json::from_str(json.new).ok()?,
    })
}

fn in_value(path: &str, json: OldAndNew<&str>) -> Vec<Finding> {
    if json.old == json.new {
        return Vec::new();
    }
    let mut findings = if let Some(objects) = parse_both::<Object>(json) {
        in_object(path, &objects.old, &objects.new)
    } else if let Some(arrays) = parse_both::<Array>(json) {
        in_array(path, &arrays.old, &arrays.new)
    } else {
        let findings = in_whole_value(json).into_iter();
        return findings.map(|finding| at_path(finding, path)).collect();
    };
    // To lose every item is another change than to lose one.
    if is_empty(json.new) {
        let finding =
            Finding::behaviour("is now empty.").with_shifts([Shift::plain(Trend::Emptied)]);
        findings.insert(0, at_path(finding, path));
    }
    findings
}

fn is_empty(json: &str) -> bool {
    matches!(json, "null" | "[]" | "{}" | "\"\"")
}

/// Compares a field or an item, which one side may lack.
fn in_member(path: &str, values: OldAndNew<Option<&&RawValue>>) -> Vec<Finding> {
    let values = values.map(|value| Some(value?.get()));
    match (values.old, values.new) {
        (Some(old), Some(new)) => in_value(path, OldAndNew { old, new }),
        (Some(old), None) => vec![at_path(came_or_went("gone; was", old), path)],
        (None, Some(new)) => {
            let finding = came_or_went("new:", new).with_shifts([appearance_of(new)]);
            vec![at_path(finding, path)]
        }
        (None, None) => Vec::new(),
    }
}

fn came_or_went(state: &str, json: &str) -> Finding {
    // The first character tells a string from an object, an array, `null`, `true` and `false`.
    let json_type = json.chars().next().filter(|first| !first.is_ascii_digit());
    Finding::behaviour(format!("is {state} {}.", in_words(json))).about((state, json_type), json)
}

fn appearance_of(json: &str) -> Shift {
    match Number::parse_plain(json.trim_matches('"')) {
        Some(number) => Shift::appearance_of(number),
        None if is_empty(json) => Shift::plain(Trend::Emptied),
        None => Shift::plain(Trend::Replaced),
    }
}

fn in_object(path: &str, old: &Object, new: &Object) -> Vec<Finding> {
    let mut findings = Vec::new();
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    for key in keys {
        let values = OldAndNew { old, new }.map(|object| object.get(key));
        findings.extend(in_member(&path_to_field(path, key), values));
    }
    if shared_keys(old, new) != shared_keys(new, old) {
        let finding = Finding::behaviour("has its keys in another order.");
        findings.push(at_path(finding, path));
    }
    findings
}

/// The keys that both objects have, in the order in which the first one's text has them.
fn shared_keys<'a>(object: &'a Object, other: &Object) -> Vec<&'a String> {
    let mut keys: Vec<&String> = object
        .keys()
        .filter(|key| other.contains_key(*key))
        .collect();
    // Each value is a slice of the same text, so its address gives its position.
    keys.sort_by_key(|key| object[*key].get().as_ptr());
    keys
}

fn in_array(path: &str, old_items: &Array, new_items: &Array) -> Vec<Finding> {
    let mut pairs = align(
        old_items,
        new_items,
        |item| hash(item.get()),
        |item| item.get().into(),
    );
    let moved = join_moves(&mut pairs, |old, new| {
        let old_words = Words::of(old_items[old].get());
        old_words.likeness(&Words::of(new_items[new].get())) >= LEAST_LIKENESS
    });

    let mut findings = Vec::new();
    let mut moves = Vec::new();
    for pair in pairs {
        let path = format!("{path}[{}]", pair.latest());
        findings.extend(in_member(&path, pair.items(old_items, new_items).sides()));
        if let Pair::Both { old, new } = pair
            && moved.contains(&new)
        {
            let finding = Finding::behaviour(format!("has moved here from position {old}."));
            moves.push(at_path(finding.about("moved", (old, new)), &path));
        }
    }
    findings.extend(moves);
    findings
}

/// Compares two values that are not both objects, and not both arrays.
fn in_whole_value(json: OldAndNew<&str>) -> Vec<Finding> {
    if let Some(strings) = parse_both::<String>(json) {
        if strings.old == strings.new {
            return vec![Finding::behaviour("is the same text, with other escapes.")];
        }
        if !is_bare_word(&strings.old) || !is_bare_word(&strings.new) {
            return contrasted("is", &strings.old, &strings.new);
        }
    }
    let words = format!("is {}; was {}.", in_words(json.new), in_words(json.old));
    let is_string_or_container = json.map(|value| value.starts_with(['"', '{', '[']));
    let finding = Finding::behaviour(words).about(is_string_or_container, json);
    vec![finding.with_shifts([shift_between(json)])]
}

fn shift_between(json: OldAndNew<&str>) -> Shift {
    match (Number::parse_plain(json.old), Number::parse_plain(json.new)) {
        (Some(old), Some(new)) => Shift::between(old, new),
        _ if is_empty(json.old) || is_empty(json.new) => appearance_of(json.new),
        _ => Shift::plain(Trend::Replaced),
    }
}

/// Whether a string can stand without quotes, and still not be taken for another value.
fn is_bare_word(text: &str) -> bool {
    (1..=LONGEST_BARE_WORD).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !["true", "false", "null"].contains(&text)
}

fn in_words(json: &str) -> String {
    match serde_json::from_str::<String>(json) {
        Ok(text) if is_bare_word(&text) => text,
        Ok(text) => quoted(&text),
        Err(_) => shortened(&one_line(json), LONGEST_VALUE).into(),
    }
}

fn path_to_field(path: &str, key: &str) -> String {
    let is_name = !key.is_empty()
        && key
            .chars()
            .all(|character| character.is_alphanumeric() || "_-".contains(character));
    if !is_name {
        format!("{path}[{}]", serde_json::Value::from(key))
    } else if path.is_empty() {
        key.into()
    } else {
        format!("{path}.{key}")
    }
}

/// Indexes are no part of the subject, so the same field of different items is one subject.
fn at_path(mut finding: Finding, path: &str) -> Finding {
    let fields: Vec<&str> = path
        .split(['.', '[', ']'])
        .filter(|field| !field.bytes().all(|byte| byte.is_ascii_digit()))
        .collect();
    let last_field = fields.last().copied().unwrap_or_default();
    finding = finding
        .within(fields.len())
        .naming_its_value(last_field.trim_matches('"'));
    for field in fields {
        finding = finding.with_facet(field);
    }
    finding.path = match path {
        "" => "$".into(),
        _ => shortened(path, LONGEST_PATH).into(),
    };
    finding
}
