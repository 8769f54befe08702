//! JSON, by path. Values are compared as they are spelt, so that no digit is lost.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use crate::{
    approval::{
        Finding,
        align::{align, hash},
        finding::{trend, without_numbers},
        quote::{contrasted, quoted},
    },
    text::{one_line, shortened},
};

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
    let mut inside =
        |path: String, sides: [Option<&&RawValue>; 2]| match sides.map(|side| side.map(|value| value.get())) {
            [Some(was), Some(now)] => compare(findings, &path, was, now),
            [was, now] => {
                let (state, value) = now.map_or(("gone; was", was.unwrap_or_default()), |now| ("new:", now));
                let finding = Finding::behaviour(format!("is {state} {}.", told(value)));
                findings.push(with_path(finding.about(state, value), &path));
            }
        };
    if let [Ok(was), Ok(now)] = [was, now].map(serde_json::from_str::<BTreeMap<String, &RawValue>>) {
        for key in was.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
            inside(with_key(path, key), [was.get(key), now.get(key)]);
        }
    } else if let [Ok(was), Ok(now)] = [was, now].map(serde_json::from_str::<Vec<&RawValue>>) {
        for [old, new] in align(&was, &now, |item| hash(item.get()), |item| item.get().into()) {
            let index = new.or(old).unwrap_or_default();
            inside(format!("{path}[{index}]"), [old.map(|old| &was[old]), new.map(|new| &now[new])]);
        }
    } else {
        findings.extend(in_value(was, now).into_iter().map(|finding| with_path(finding, path)));
    }
}

fn in_value(was: &str, now: &str) -> Vec<Finding> {
    match [was, now].map(serde_json::from_str::<String>) {
        [Ok(old), Ok(new)] if old == new => vec![Finding::behaviour("is the same text, with other escapes.")],
        [Ok(old), Ok(new)] if !(is_word(&old) && is_word(&new)) => {
            contrasted(&old, &new, |now, was| format!("is {now}; was {was}."))
        }
        _ => {
            let finding = Finding::behaviour(format!("is {}; was {}.", told(now), told(was)));
            vec![
                finding.about(
                    (trend(was, now), [was, now].map(|value| value.starts_with(['"', '{', '[', 'n']))),
                    (was, now),
                ),
            ]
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
    let fields: Vec<String> = path
        .split('[')
        .map(|part| part.split_once(']').map_or(part.into(), |(index, rest)| without_numbers(index) + rest))
        .collect();
    let path = if path.is_empty() { "$".into() } else { shortened(path, 200).into() };
    Finding { path, ..finding.at("", fields) }
}
