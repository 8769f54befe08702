//! Gives each volatile value of one scenario its placeholder.

use std::{borrow::Cow, cell::OnceCell, ops::Range};

use foldhash::{HashMap, HashSet};

use super::{Kind, PLACEHOLDER_START, Scrub};
use crate::model::Scenario;

const END: char = '›';

pub struct Placeholders<'a> {
    scrub: &'a Scrub,
    scenario: &'a Scenario,
    by_value: HashMap<String, String>,
    specified: OnceCell<HashSet<&'a str>>,
    /// How many there are of each name.
    counts: HashMap<String, usize>,
}

/// What stands at some place in a text.
#[derive(Clone, Copy)]
enum Found {
    Placeholder,
    Kind(Kind),
    /// A match for a pattern of the user's.
    OwnPattern,
}

impl<'a> Placeholders<'a> {
    pub fn new(scrub: &'a Scrub, scenario: &'a Scenario) -> Self {
        Self {
            scrub,
            scenario,
            by_value: HashMap::default(),
            specified: OnceCell::new(),
            counts: HashMap::default(),
        }
    }

    /// An equal value gets the same one, whatever found it.
    pub fn of(&mut self, name: &str, value: &str) -> &str {
        let placeholder = || {
            if self
                .scrub
                .keys
                .unnumbered
                .iter()
                .any(|unnumbered| unnumbered == name)
            {
                return format!("{PLACEHOLDER_START}{name}{END}");
            }
            let count = self.counts.entry(name.into()).or_default();
            *count += 1;
            format!("{PLACEHOLDER_START}{name} {count}{END}")
        };
        self.by_value
            .entry(value.into())
            .or_insert_with(placeholder)
    }

    /// Returns whether the text changed.
    pub fn put_in(&mut self, text: &mut String) -> bool {
        let Cow::Owned(replaced) = self.replaced(text) else {
            return false;
        };
        *text = replaced;
        true
    }

    pub fn replaced<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let mut found: Vec<(Range<usize>, Found)> = Vec::new();
        for finder in &self.scrub.finders {
            let what = finder.kind.map_or(Found::OwnPattern, Found::Kind);
            found.extend(
                finder
                    .find(text)
                    .into_iter()
                    .filter(|at| !at.is_empty())
                    .map(|at| (at, what)),
            );
        }
        if found.is_empty() {
            return text.into();
        }
        // An emitted run is scrubbed again when it is read, and must stay the same.
        found.splice(..0, existing(text).map(|at| (at, Found::Placeholder)));
        found.sort_by_key(|(at, _)| at.start);
        let (mut replaced, mut copied) = (String::with_capacity(text.len()), 0);
        for (at, what) in found {
            if at.start < copied {
                continue;
            }
            let value = &text[at.clone()];
            replaced += &text[copied..at.start];
            replaced += match what {
                Found::Placeholder => value,
                Found::Kind(kind) if kind != Kind::Port && self.is_specified(value) => value,
                // The case of an id's letters means nothing.
                Found::Kind(Kind::Uuid) => self.of(Kind::Uuid.name(), &value.to_ascii_lowercase()),
                Found::Kind(kind) => self.of(kind.name(), value),
                Found::OwnPattern => self.of("value", value),
            };
            copied = at.end;
        }
        (replaced + &text[copied..]).into()
    }

    /// A value that the scenario itself gives is not volatile, and a change from it must be seen.
    fn is_specified(&self, value: &str) -> bool {
        let all = || {
            let texts = self.scenario.steps.iter().flat_map(|step| {
                step.table()
                    .iter()
                    .flatten()
                    .chain(step.doc_string().map(|doc| &doc.content))
                    .chain([&step.text])
            });
            let values = |text: &'a String| {
                self.scrub
                    .finders
                    .iter()
                    .flat_map(|finder| finder.find(text))
                    .map(|at| &text[at])
                    .collect::<Vec<_>>()
            };
            texts.flat_map(values).collect()
        };
        self.specified.get_or_init(all).contains(value)
    }
}

/// Where the text has placeholders already.
pub fn existing(text: &str) -> impl Iterator<Item = Range<usize>> {
    const LONGEST: usize = 80;
    text.match_indices(PLACEHOLDER_START)
        .filter_map(|(start, sign)| {
            let inside = &text[start + sign.len()..];
            let (length, _) = inside
                .char_indices()
                .take(LONGEST)
                .find(|(_, character)| *character == END)?;
            let (name, number) = inside[..length]
                .split_once(' ')
                .unwrap_or((&inside[..length], "1"));
            let is_ours = name.starts_with(char::is_alphabetic)
                && name.chars().all(char::is_alphanumeric)
                && number.parse::<u32>().is_ok();
            is_ours.then(|| start..start + sign.len() + length + END.len_utf8())
        })
}
