//! Tells whether pages differ only in what looks volatile, and which settings would then settle them.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;

use super::{Finder, Kind, Scrub};

static KINDS: LazyLock<[Finder; 6]> = LazyLock::new(|| Kind::ALL.map(Finder::of));
/// A reference such as ORD-20731.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([A-Z]{2,8}-)\d{4,}\b"));
/// A line of JSON whose key and value both look like those of an id.
static ID_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^ *"((?:\w*_)?(?:id|token|nonce|etag|session)|\w+(?:Id|ID|Token))": (?:\d{4,}|"[^\s"]{8,}")(,?)$"#,
    )
});
static NUMBERED_TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"‹(timestamp|epoch) \d+›"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// What the settings lack.
#[derive(Default)]
struct Wanted<'a> {
    kinds: BTreeSet<Kind>,
    patterns: BTreeSet<String>,
    json: BTreeSet<String>,
    unnumbered: BTreeSet<String>,
    /// Each value of the old page with that of the new one in its place, and the other way round.
    new_by_old: HashMap<&'a str, &'a str>,
    old_by_new: HashMap<&'a str, &'a str>,
}

/// The `[scrub]` table that would settle all of these pages, each given as its old and new text.
pub fn advice<'a>(
    scrub: &Scrub,
    pages: impl Iterator<Item = [Option<&'a str>; 2]>,
) -> Option<String> {
    let mut wanted = Wanted::default();
    for [old, new] in pages {
        let (old, new) = (old?, new?);
        if old == new || old.lines().count() != new.lines().count() {
            return None;
        }
        for (was, now) in old.lines().zip(new.lines()) {
            // Placeholders are numbered within a scenario, which starts with its result.
            if now.starts_with('✅') {
                wanted.new_by_old = HashMap::default();
                wanted.old_by_new = HashMap::default();
            }
            if was != now && (now.starts_with("- ") || !wanted.settle(was, now)) {
                return None;
            }
        }
    }
    let Wanted {
        kinds,
        patterns,
        json,
        unnumbered,
        ..
    } = wanted;
    let keys = &scrub.keys;
    let lists: [(&str, Vec<&str>, Vec<&str>); 4] = [
        (
            "kinds",
            keys.kinds.iter().map(|kind| kind.name()).collect(),
            kinds.iter().map(|kind| kind.name()).collect(),
        ),
        (
            "patterns",
            keys.patterns.iter().map(|it| it.0.as_str()).collect(),
            patterns.iter().map(|it| &**it).collect(),
        ),
        (
            "json",
            keys.json.iter().map(|it| &*it.written).collect(),
            json.iter().map(|it| &**it).collect(),
        ),
        (
            "unnumbered",
            keys.unnumbered.iter().map(|it| &**it).collect(),
            unnumbered.iter().map(|it| &**it).collect(),
        ),
    ];
    let (mut table, mut is_news) = (String::from("[scrub]"), false);
    for (key, mut all, mut added) in lists {
        added.retain(|value| !all.contains(value));
        is_news |= !added.is_empty();
        all.extend(added);
        if !all.is_empty() {
            table += &format!(
                "\n{key} = [{}]",
                all.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
            );
        }
    }
    is_news.then_some(table)
}

fn quoted(text: &str) -> String {
    if text.contains('\\') && !text.contains('\'') {
        format!("'{text}'")
    } else {
        serde_json::Value::from(text).to_string()
    }
}

impl<'a> Wanted<'a> {
    /// Notes what would make two lines equal. Returns whether anything would.
    fn settle(&mut self, was: &'a str, now: &'a str) -> bool {
        let [old_line, new_line] = [was, now].map(split);
        if old_line.rest != new_line.rest {
            let [Some(old), Some(new)] = [was, now].map(|line| ID_FIELD.captures(line)) else {
                return false;
            };
            self.json.insert(format!("$..{}", &new[1]));
            return (&old[1], &old[2]) == (&new[1], &new[2]);
        }
        for ((sort, old), (_, new)) in old_line.values.into_iter().zip(new_line.values) {
            if old == new {
                continue;
            }
            let is_consistent = *self.new_by_old.entry(old).or_insert(new) == new
                && *self.old_by_new.entry(new).or_insert(old) == old;
            match sort {
                Sort::NumberedTime(name) => _ = self.unnumbered.insert(name.into()),
                Sort::Kind(kind @ (Kind::Timestamp | Kind::Epoch)) if !is_consistent => {
                    self.kinds.insert(kind);
                    self.unnumbered.insert(kind.name().into());
                }
                // An id that was the same as another, and no longer is, is a change of behaviour.
                _ if !is_consistent => return false,
                Sort::Kind(kind) => _ = self.kinds.insert(kind),
                Sort::Reference(prefix) => _ = self.patterns.insert(format!(r"{prefix}\d+")),
            }
        }
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sort<'a> {
    Kind(Kind),
    Reference(&'a str),
    NumberedTime(&'a str),
}

/// A line, cut at its volatile values.
struct Split<'a> {
    /// The text between the values, each piece with the sort of value that follows it.
    rest: Vec<(&'a str, Option<Sort<'a>>)>,
    values: Vec<(Sort<'a>, &'a str)>,
}

fn split<'a>(line: &'a str) -> Split<'a> {
    let mut found = Vec::new();
    for finder in KINDS.iter() {
        found.extend(
            finder
                .find(line)
                .into_iter()
                .filter_map(|at| Some((at, Sort::Kind(finder.kind?)))),
        );
    }
    for (regex, sort) in [
        (&REFERENCE, Sort::Reference as fn(&'a str) -> Sort<'a>),
        (&NUMBERED_TIME, Sort::NumberedTime),
    ] {
        let groups = regex.captures_iter(line);
        found.extend(groups.filter_map(|groups| {
            Some((groups.get_match().range(), sort(groups.get(1)?.as_str())))
        }));
    }
    found.sort_by_key(|(at, _)| at.start);
    let (mut rest, mut values, mut copied) = (Vec::new(), Vec::new(), 0);
    for (at, sort) in found {
        if at.start >= copied {
            rest.push((&line[copied..at.start], Some(sort)));
            copied = at.end;
            values.push((sort, &line[at]));
        }
    }
    rest.push((&line[copied..], None));
    Split { rest, values }
}
