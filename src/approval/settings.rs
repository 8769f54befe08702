//! Tells how the settings that decide what is gated differ between two versions of their file.
//!
//! A key is told unless [`UNGATED`] lists it. So a new key cannot be forgotten here: until it has a
//! row in [`KEYS`], its changes are told without an explanation.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

use super::{Finding, Kind};
use crate::{
    model::OldAndNew,
    text::{counted, shortened},
};

/// These keys and tables have no say in whether a run passes.
const UNGATED: [&str; 8] = [
    "title", "out", "jobs", "workers", "repo-url", "links", "site", "runs",
];

/// These tables only hold keys. Any other switches something on by being there.
const PLAIN_TABLES: [&str; 3] = ["scrub", "images", "attachments"];

const LONGEST_VALUE: usize = 200;
const MOST_ITEMS_NAMED: usize = 10;

/// What is known of one key.
struct Key {
    name: &'static str,
    /// The value that it has when it is left out, as it is written.
    default: Option<&'static str>,
    /// What a greater number, `true`, or another item in its list does to the gate.
    more: Option<Effect>,
    /// It completes the words "It says".
    meaning: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Looser,
    Stricter,
}

#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::new("features", "where the specs are").or("\"features\""),
    Key::new("approved", "where the approved pages are").or("\"docs/rules\""),
    Key::new("results", "which results are judged"),
    Key::new("runner", "what runs the suite"),
    Key::new("command", "how the suite is run"),
    Key::new("hints", "which moves and facts of your own are explored"),
    Key::new("tags", "which scenarios count as the suite").or("\"\""),
    Key::new("whole", "whether a scenario with no result fails").or("false").stricter(),
    Key::new("timeout", "how long a step may take before it fails"),
    Key::new("always", "which scenarios must hold after every explored move"),
    Key::new("explore", "whether the suite is explored").or("off").stricter(),
    Key::new("explore.tags", "which scenarios the explorer learns from"),
    Key::new("explore.never", "which sentences are never explored").looser(),
    Key::new("explore.walks", "how many walks each feature gets").stricter(),
    Key::new("explore.moves", "how long each walk is").stricter(),
    Key::new("scrub.kinds", "which kinds of value are not compared").looser(),
    Key::new("scrub.patterns", "which text is not compared").looser(),
    Key::new("scrub.json", "which values in JSON are not compared").looser(),
    Key::new("scrub.unnumbered", "which scrubbed values need not match each other").looser(),
    Key::new("attachments.show-only", "which attachments are not compared").looser(),
    Key::new("images.tolerance", "how far every pixel's colour may move, from 0 to 1").or("0").looser(),
    Key::new("images.max-pixels", "how many pixels of an image may change").or("0").looser(),
    Key::new("images.ignore", "which regions of images are not compared").looser(),
];

impl Key {
    const fn new(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name,
            default: None,
            more: None,
            meaning,
        }
    }

    const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    const fn looser(mut self) -> Self {
        self.more = Some(Effect::Looser);
        self
    }

    const fn stricter(mut self) -> Self {
        self.more = Some(Effect::Stricter);
        self
    }
}

/// A setting's value, as it is written.
#[derive(Clone)]
enum Setting {
    One(String),
    /// The order of a list has no effect on the gate that the pages would not show.
    List(BTreeSet<String>),
}

/// How one setting differs.
struct Difference {
    words: String,
    /// Whether there is more or less of it, if one can say.
    trend: Option<Trend>,
}

#[derive(Clone, Copy)]
enum Trend {
    More,
    Less,
}

/// A finding for each gated setting that differs. Those that loosen the gate come first.
pub fn changes(files: OldAndNew<&Table>) -> Vec<Finding> {
    let settings = files.map(gated_settings);
    let names: BTreeSet<&String> = settings.old.keys().chain(settings.new.keys()).collect();

    let mut loosening = Vec::new();
    let mut others = Vec::new();
    for name in names {
        let key = KEYS.iter().find(|key| key.name == name);
        let default = key.and_then(|key| key.default);
        let values = OldAndNew {
            old: &settings.old,
            new: &settings.new,
        }
        .map(|side| side.get(name).cloned().or(default.map(Setting::one)));
        let Some(difference) = Difference::between(values) else {
            continue;
        };

        let effect = key.and_then(|key| difference.effect_on(key));
        let finding = finding(name, &difference.words, effect, key);
        if effect == Some(Effect::Looser) {
            loosening.push(finding);
        } else {
            others.push(finding);
        }
    }
    loosening.extend(others);
    loosening
}

fn finding(name: &str, change: &str, effect: Option<Effect>, key: Option<&Key>) -> Finding {
    let mut words = match effect {
        Some(Effect::Looser) => format!("{change}, so the gate is looser."),
        Some(Effect::Stricter) => format!("{change}, so the gate is stricter."),
        None => format!("{change}."),
    };
    if let Some(key) = key {
        words += &format!(" It says {}.", key.meaning);
    }
    let mut finding = Finding::new(Kind::Settings, words);
    finding.path = name.into();
    finding
}

/// Each setting by its dotted name, such as `images.tolerance`.
fn gated_settings(file: &Table) -> BTreeMap<String, Setting> {
    let mut settings = BTreeMap::new();
    for (name, value) in file {
        if UNGATED.contains(&name.as_str()) {
            continue;
        }
        let Value::Table(table) = value else {
            settings.insert(name.clone(), Setting::of(value));
            continue;
        };
        if !PLAIN_TABLES.contains(&name.as_str()) {
            settings.insert(name.clone(), Setting::one("on"));
        }
        for (inner_name, value) in table {
            settings.insert(format!("{name}.{inner_name}"), Setting::of(value));
        }
    }
    settings
}

impl Setting {
    fn of(value: &Value) -> Self {
        match value {
            Value::Array(items) => Self::List(items.iter().map(written).collect()),
            single => Self::One(written(single)),
        }
    }

    fn one(text: &str) -> Self {
        Self::One(text.into())
    }

    fn into_items(self) -> BTreeSet<String> {
        match self {
            Self::One(value) => BTreeSet::from([value]),
            Self::List(items) => items,
        }
    }
}

/// A value in one spelling, so that `1` and `1.0` are the same.
fn written(value: &Value) -> String {
    match value {
        Value::String(text) => format!("\"{text}\""),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Datetime(time) => time.to_string(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(written).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Table(table) => {
            let mut fields = Vec::new();
            for (name, value) in table {
                fields.push(format!("{name} = {}", written(value)));
            }
            fields.sort();
            format!("{{ {} }}", fields.join(", "))
        }
    }
}

impl Difference {
    fn between(values: OldAndNew<Option<Setting>>) -> Option<Self> {
        let mut sides = values.old.iter().chain(&values.new);
        let is_list = sides.any(|value| matches!(value, Setting::List(_)));
        let items = values.map(|value| value.map(Setting::into_items).unwrap_or_default());
        if items.old == items.new {
            None
        } else if is_list {
            Some(Self::of_lists(&items))
        } else {
            Some(Self::of_values(items.map(|mut items| items.pop_first())))
        }
    }

    fn of_lists(lists: &OldAndNew<BTreeSet<String>>) -> Self {
        let gained: Vec<&String> = lists.new.difference(&lists.old).collect();
        let lost: Vec<&String> = lists.old.difference(&lists.new).collect();
        if lost.is_empty() {
            Self {
                words: format!("gains {}", listed(&gained)),
                trend: Some(Trend::More),
            }
        } else if gained.is_empty() {
            Self {
                words: format!("loses {}", listed(&lost)),
                trend: Some(Trend::Less),
            }
        } else {
            let words = format!("gains {}, and loses {}", listed(&gained), listed(&lost));
            Self { words, trend: None }
        }
    }

    fn of_values(values: OldAndNew<Option<String>>) -> Self {
        let values = values.map(|value| value.unwrap_or_else(|| "not set".into()));
        let trend = match (amount(&values.old), amount(&values.new)) {
            (Some(old), Some(new)) if new > old => Some(Trend::More),
            (Some(_), Some(_)) => Some(Trend::Less),
            _ => None,
        };
        let old = shortened(&values.old, LONGEST_VALUE);
        let new = shortened(&values.new, LONGEST_VALUE);
        Self {
            words: format!("is {new}; was {old}"),
            trend,
        }
    }

    fn effect_on(&self, key: &Key) -> Option<Effect> {
        Some(match (self.trend?, key.more?) {
            (Trend::More, effect) => effect,
            (Trend::Less, Effect::Looser) => Effect::Stricter,
            (Trend::Less, Effect::Stricter) => Effect::Looser,
        })
    }
}

fn amount(value: &str) -> Option<f64> {
    match value {
        "true" | "on" => Some(1.0),
        "false" | "off" => Some(0.0),
        number => number.parse().ok(),
    }
}

fn listed(items: &[&String]) -> String {
    let mut named = Vec::new();
    for item in items.iter().take(MOST_ITEMS_NAMED) {
        named.push(shortened(item, LONGEST_VALUE).into_owned());
    }
    if items.len() > MOST_ITEMS_NAMED {
        named.push(counted(items.len() - MOST_ITEMS_NAMED, "more item"));
    }
    named.join(" and ")
}

#[cfg(test)]
mod tests {
    use super::changes;
    use crate::model::OldAndNew;

    fn told(old: &str, new: &str) -> Vec<String> {
        let old = old.parse().unwrap();
        let new = new.parse().unwrap();
        let findings = changes(OldAndNew {
            old: &old,
            new: &new,
        });
        findings.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_key_that_nobody_has_described_is_told_all_the_same() {
        assert_eq!(
            told("", "excuses = 3\n[lenience]\nspare = ['a']"),
            [
                "`excuses` is 3; was not set.",
                "`lenience` is on; was not set.",
                "`lenience.spare` gains \"a\".",
            ]
        );
    }

    #[test]
    fn another_spelling_of_the_same_settings_is_no_change() {
        let old = "features = 'a'\n[scrub]\nkinds = ['uuid', 'hex']\n[images]\ntolerance = 1";
        let new = "# Tidied.\nfeatures = ['a']\nwhole = false\nscrub.kinds = ['hex', 'uuid']\n\
                   images = { tolerance = 1.0, max-pixels = 0 }\n[attachments]\nshow-only = []";
        assert_eq!(told(old, new), [""; 0]);
    }

    #[test]
    fn what_loosens_the_gate_comes_first() {
        assert_eq!(
            told(
                "command = 'a'\n[explore]\n[images]\nmax-pixels = 9",
                "command = 'b'"
            ),
            [
                "`explore` is off; was on, so the gate is looser. \
                 It says whether the suite is explored.",
                "`command` is \"b\"; was \"a\". It says how the suite is run.",
                "`images.max-pixels` is 0; was 9, so the gate is stricter. \
                 It says how many pixels of an image may change.",
            ]
        );
    }
}
