//! Tells whether pages differ only in what looks volatile, and which settings would then settle them.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;

use super::{Scrub, kinds::Kind, placeholders, regex, unset};
use crate::model::OldAndNew;

/// A reference such as ORD-20731.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?<prefix>[A-Z]{2,8}-)\d{4,}\b"));
/// A line of JSON whose key and value both look like those of an id.
static ID_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?x) ^\ * "(?<key> (?:\w*_)?(?:id|token|nonce|etag|session) | \w+(?:Id|ID|Token) )":
            \ (?<value> \d{4,} | "[^\s"]{8,}" ) (?<comma> ,? ) $"#,
    )
});

/// The `[scrub]` table that would settle all of these pages, if there is one and the settings lack it.
///
/// A side is empty where the page is new or orphaned.
pub fn advice(settings: &Scrub, pages: impl Iterator<Item = OldAndNew<String>>) -> Option<String> {
    let mut wanted = Wanted::default();
    for page in pages {
        if !wanted.settle_page(page.as_ref().map(String::as_str)) {
            return None;
        }
    }
    wanted.table(settings)
}

/// The settings that would settle the lines seen so far.
#[derive(Default)]
struct Wanted {
    kinds: BTreeSet<Kind>,
    patterns: BTreeSet<String>,
    json: BTreeSet<String>,
    unnumbered: BTreeSet<String>,
    /// Each value of the old scenario with that of the new one in its place, and the reverse.
    new_by_old: HashMap<String, String>,
    old_by_new: HashMap<String, String>,
}

impl Wanted {
    /// Notes what would make two pages equal. Returns whether anything would.
    fn settle_page(&mut self, texts: OldAndNew<&str>) -> bool {
        if texts.old == texts.new {
            return false;
        }
        for (old, new) in texts.old.lines().zip(texts.new.lines()) {
            // Placeholders are numbered within a scenario, which starts with its result.
            if new.starts_with('✅') {
                self.new_by_old.clear();
                self.old_by_new.clear();
            }
            let is_step = new.starts_with("- ");
            if old != new && (is_step || !self.settle_line(OldAndNew { old, new })) {
                return false;
            }
        }
        texts.old.lines().count() == texts.new.lines().count()
    }

    fn settle_line(&mut self, lines: OldAndNew<&str>) -> bool {
        let cut = lines.map(CutLine::of);
        if !cut.old.has_same_frame(&cut.new) {
            return self.settle_id_field(lines);
        }
        for (old, new) in cut.old.values.iter().zip(&cut.new.values) {
            let values = OldAndNew {
                old: old.text,
                new: new.text,
            };
            if values.old != values.new && !self.settle_value(old.sort, values) {
                return false;
            }
        }
        true
    }

    fn settle_id_field(&mut self, lines: OldAndNew<&str>) -> bool {
        let fields = lines.map(|line| ID_FIELD.captures(line));
        let (Some(old), Some(new)) = (fields.old, fields.new) else {
            return false;
        };
        let is_unset = |value: &str| unset::is_value(value.trim_matches('"'));
        if is_unset(&old["value"]) || is_unset(&new["value"]) {
            return false;
        }
        self.json.insert(format!("$..{}", &new["key"]));
        old["key"] == new["key"] && old["comma"] == new["comma"]
    }

    fn settle_value(&mut self, sort: Sort, OldAndNew { old, new }: OldAndNew<&str>) -> bool {
        let known_new = self.new_by_old.entry(old.into()).or_insert(new.into());
        let known_old = self.old_by_new.entry(new.into()).or_insert(old.into());
        let is_consistent = known_new == new && known_old == old;
        match sort {
            Sort::NumberedTime(kind) => {
                self.unnumbered.insert(kind.name().into());
            }
            Sort::Kind(kind) if kind.is_time() && !is_consistent => {
                self.kinds.insert(kind);
                self.unnumbered.insert(kind.name().into());
            }
            // An id that was the same as another, and no longer is, is a change of behaviour.
            _ if !is_consistent => return false,
            Sort::Kind(kind) => {
                self.kinds.insert(kind);
            }
            Sort::Reference { prefix } => {
                self.patterns.insert(format!(r"{prefix}\d+"));
            }
        }
        true
    }

    /// The present settings with the wanted ones added. Gives `None` if that adds nothing.
    fn table(&self, settings: &Scrub) -> Option<String> {
        let mut table = Table::default();
        table.add_list(
            "kinds",
            settings.kinds.iter().map(|kind| kind.name()),
            self.kinds.iter().map(|kind| kind.name()),
        );
        table.add_list(
            "patterns",
            settings.patterns.iter().map(|pattern| pattern.0.as_str()),
            self.patterns.iter().map(String::as_str),
        );
        table.add_list(
            "json",
            settings.json.iter().map(|path| path.written.as_str()),
            self.json.iter().map(String::as_str),
        );
        table.add_list(
            "unnumbered",
            settings.unnumbered.iter().map(String::as_str),
            self.unnumbered.iter().map(String::as_str),
        );
        table
            .has_addition
            .then(|| format!("[scrub]{}", table.lines))
    }
}

/// A table of TOML that is being written.
#[derive(Default)]
struct Table {
    lines: String,
    has_addition: bool,
}

impl Table {
    fn add_list<'a>(
        &mut self,
        key: &str,
        present: impl Iterator<Item = &'a str>,
        wanted: impl Iterator<Item = &'a str>,
    ) {
        let mut values: Vec<&str> = present.collect();
        for value in wanted {
            if !values.contains(&value) {
                values.push(value);
                self.has_addition = true;
            }
        }
        if !values.is_empty() {
            let quoted_values: Vec<String> = values.into_iter().map(quoted).collect();
            self.lines += &format!("\n{key} = [{}]", quoted_values.join(", "));
        }
    }
}

/// A pattern reads better between single quotes, where a backslash needs no escape.
fn quoted(text: &str) -> String {
    if text.contains('\\') && !text.contains('\'') {
        format!("'{text}'")
    } else {
        serde_json::Value::from(text).to_string()
    }
}

/// What sort of volatile value something looks like.
#[derive(Clone, Copy, PartialEq)]
enum Sort<'a> {
    Kind(Kind),
    Reference {
        prefix: &'a str,
    },
    /// The placeholder of a time, with a number.
    NumberedTime(Kind),
}

struct Value<'a> {
    /// The text between this value and the one before it.
    before: &'a str,
    sort: Sort<'a>,
    text: &'a str,
}

/// A line, cut at its volatile values.
struct CutLine<'a> {
    values: Vec<Value<'a>>,
    /// The text after the last value.
    end: &'a str,
}

impl<'a> CutLine<'a> {
    fn of(line: &'a str) -> Self {
        let mut values = Vec::new();
        let mut position = 0;
        for (range, sort) in volatile_ranges(line) {
            if range.start < position {
                continue;
            }
            values.push(Value {
                before: &line[position..range.start],
                sort,
                text: &line[range.clone()],
            });
            position = range.end;
        }
        Self {
            values,
            end: &line[position..],
        }
    }

    /// Whether both have the same text round the same sorts of value.
    fn has_same_frame(&self, other: &Self) -> bool {
        let mut pairs = self.values.iter().zip(&other.values);
        self.end == other.end
            && self.values.len() == other.values.len()
            && pairs.all(|(own, others)| own.before == others.before && own.sort == others.sort)
    }
}

/// All that looks volatile in a line, in order. Of two that start together, the longer comes first.
fn volatile_ranges(line: &str) -> Vec<(Range<usize>, Sort<'_>)> {
    let mut found = Vec::new();
    for kind in Kind::ALL {
        for range in kind.find(line) {
            found.push((range, Sort::Kind(kind)));
        }
    }
    for groups in REFERENCE.captures_iter(line) {
        let (_, [prefix]) = groups.extract();
        found.push((groups.get_match().range(), Sort::Reference { prefix }));
    }
    for placeholder in placeholders::find(line) {
        if let Some(kind) = Kind::named(placeholder.name)
            && kind.is_time()
            && placeholder.number.is_some()
        {
            found.push((placeholder.range, Sort::NumberedTime(kind)));
        }
    }
    found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    found
}
