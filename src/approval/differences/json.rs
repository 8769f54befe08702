//! JSON, by path. Values are compared as they are spelt, so that no digit is lost.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use crate::{
    approval::{
        Finding,
        align::{align, hash, join_moves, likeness, words},
        finding::trend,
        quote::{contrasted, quoted},
    },
    text::{one_line, shortened},
};

/// An item that went is taken for one that came elsewhere, if they are this alike.
const LEAST_LIKENESS: f32 = 0.7;

/// `None` unless both texts are JSON that is nested no deeper than its layout allows.
pub fn findings(old: &str, new: &str) -> Option<Vec<Finding>> {
    let [old, new] = [old, new].map(crate::model::json::laid_out);
    let mut findings = Vec::new();
    compare(&mut findings, "", &old?, &new?);
    Some(findings)
}

fn compare(findings: &mut Vec<Finding>, path: &str, was: &str, now: &str) {
    if was == now {
        return;
    }
    let mut inside = |path: String, sides: [Option<&&RawValue>; 2]| match sides
        .map(|side| side.map(|value| value.get()))
    {
        [Some(was), Some(now)] => compare(findings, &path, was, now),
        [was, now] => {
            let (state, value) =
                now.map_or(("gone; was", was.unwrap_or_default()), |now| ("new:", now));
            let finding = Finding::behaviour(format!("is {state} {}.", told(value)));
            let sort = value.chars().next().filter(|first| !first.is_ascii_digit());
            findings.push(with_path(finding.about((state, sort), value), &path));
        }
    };
    if let [Ok(was), Ok(now)] = [was, now].map(serde_json::from_str::<BTreeMap<String, &RawValue>>)
    {
        for key in was.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
            inside(with_key(path, key), [was.get(key), now.get(key)]);
        }
        if shared_keys(&was, &now) != shared_keys(&now, &was) {
            findings.push(with_path(
                Finding::behaviour("has its keys in another order."),
                path,
            ));
        }
    } else if let [Ok(was), Ok(now)] = [was, now].map(serde_json::from_str::<Vec<&RawValue>>) {
        let mut pairs = align(
            &was,
            &now,
            |item| hash(item.get()),
            |item| item.get().into(),
        );
        let moved = join_moves(&mut pairs, |old, new| {
            likeness(&words(was[old].get()), &words(now[new].get())) >= LEAST_LIKENESS
        });
        let mut moves = Vec::new();
        for [old, new] in pairs {
            let index = new.or(old).unwrap_or_default();
            if let Some(old) = old.filter(|_| new.is_some_and(|new| moved.contains(&new))) {
                let finding = Finding::behaviour(format!("has moved here from position {old}."))
                    .about("moved", (old, index));
                moves.push(with_path(finding, &format!("{path}[{index}]")));
            }
            inside(
                format!("{path}[{index}]"),
                [old.map(|old| &was[old]), new.map(|new| &now[new])],
            );
        }
        findings.append(&mut moves);
    } else {
        findings.extend(
            in_value(was, now)
                .into_iter()
                .map(|finding| with_path(finding, path)),
        );
    }
}

/// The keys that both objects have, as they stand in the text of the first.
fn shared_keys<'a>(
    object: &'a BTreeMap<String, &RawValue>,
    other: &BTreeMap<String, &RawValue>,
) -> Vec<&'a String> {
    let mut keys: Vec<&String> = object
        .keys()
        .filter(|key| other.contains_key(*key))
        .collect();
    keys.sort_by_key(|key| object[*key].get().as_ptr());
    keys
}

fn in_value(was: &str, now: &str) -> Vec<Finding> {
    match [was, now].map(serde_json::from_str::<String>) {
        [Ok(old), Ok(new)] if old == new => {
            vec![Finding::behaviour("is the same text, with other escapes.")]
        }
        [Ok(old), Ok(new)] if !(is_word(&old) && is_word(&new)) => {
            contrasted(&old, &new, |now, was| format!("is {now}; was {was}."))
        }
        _ => {
            let finding = Finding::behaviour(format!("is {}; was {}.", told(now), told(was)));
            vec![finding.about(
                (
                    trend(was, now),
                    [was, now].map(|value| value.starts_with(['"', '{', '[', 'n'])),
                ),
                (was, now),
            )]
        }
    }
}

/// Whether a string can stand without quotes, and still not be taken for another value.
fn is_word(text: &str) -> bool {
    (1..=30).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !["true", "false", "null"].contains(&text)
}

fn told(value: &str) -> String {
    match serde_json::from_str::<String>(value) {
        Ok(text) if is_word(&text) => text,
        Ok(text) => quoted(&text),
        Err(_) => shortened(&one_line(value), 200).into(),
    }
}

fn with_key(path: &str, key: &str) -> String {
    let is_name = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    match path {
        _ if !is_name => format!("{path}[{}]", serde_json::Value::from(key)),
        "" => key.into(),
        _ => format!("{path}.{key}"),
    }
}

/// The same field of different items is one subject.
fn with_path(finding: Finding, path: &str) -> Finding {
    let fields: Vec<&str> = path
        .split(['.', '[', ']'])
        .filter(|field| !field.bytes().all(|byte| byte.is_ascii_digit()))
        .collect();
    let finding = finding.within(fields.len()).with_facets(fields);
    let path = if path.is_empty() {
        "$".into()
    } else {
        shortened(path, 200).into()
    };
    Finding { path, ..finding }
}
