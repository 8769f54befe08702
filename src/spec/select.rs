//! Narrows a suite to the scenarios that were asked for.

use std::{collections::BTreeSet, fmt, str::FromStr};

pub use super::{selection::Selection, tags::Tags};
use crate::{
    model::{Scenario, Suite, Tag},
    problem::Problem,
    text,
};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub tags: Tags,
    pub name: Option<String>,
    /// Files and folders under the features root.
    pub only: Vec<String>,
    /// Scenarios that were picked one by one, by their file's path and their title.
    pub picked: Option<BTreeSet<(String, String)>>,
}

impl Filter {
    pub fn is_set(&self) -> bool {
        self.tags.is_set() || self.name.is_some() || !self.only.is_empty() || self.picked.is_some()
    }

    pub fn admits<'a>(
        &self,
        path: &str,
        title: &str,
        tags: impl Iterator<Item = &'a Tag> + Clone,
    ) -> bool {
        let comparable = |text: &str| text::folded(&text::straight_quotes(text));
        (self.only.is_empty() || self.only.iter().any(|only| is_under(path, only)))
            && self
                .name
                .as_ref()
                .is_none_or(|name| comparable(title).contains(&comparable(name)))
            && self
                .picked
                .as_ref()
                .is_none_or(|picked| picked.contains(&(path.into(), title.into())))
            && self.tags.admits(tags.map(|tag| tag.name.as_str()))
    }

    /// The same filter for specs that stand under these labels too.
    pub fn under<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Self {
        let labelled =
            labels.flat_map(|label| self.only.iter().map(move |only| format!("{label}{only}")));
        let only = labelled
            .map(|only| only.trim_end_matches('/').into())
            .chain(self.only.iter().cloned())
            .collect();
        Self {
            only,
            ..self.clone()
        }
    }

    pub fn apply(&self, suite: &mut Suite) {
        if self.is_set() {
            keep(suite, "filtered", |path, scenario| {
                self.admits(path, &scenario.title, scenario.tags.iter())
            });
        }
    }
}

pub fn is_under(path: &str, only: &str) -> bool {
    only.is_empty()
        || path
            .strip_prefix(only)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// One of `count` even shares, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Deals the scenarios out like cards, so that a slow file is spread over all machines.
    pub fn apply(self, suite: &mut Suite) {
        let mut turns = (1..=self.count).cycle();
        keep(suite, &format!("shard {self}"), |_, _| {
            turns.next() == Some(self.index)
        });
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, as in 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// Keeps the wanted scenarios and the features and books that hold them, and marks the run as partial.
pub fn keep(suite: &mut Suite, reason: &str, mut is_wanted: impl FnMut(&str, &Scenario) -> bool) {
    suite.partial = Some(
        suite
            .partial
            .take()
            .map_or(reason.into(), |earlier| format!("{earlier}, {reason}")),
    );
    let wanted: Vec<_> = suite
        .scenarios()
        .map(|(id, scenario)| (id, is_wanted(&suite.features[id.feature].path, scenario)))
        .collect();
    for (id, _) in wanted.iter().filter(|(_, is_wanted)| !is_wanted) {
        suite.note_without_result(*id);
    }
    let mut wanted = wanted.into_iter().map(|(_, is_wanted)| is_wanted);
    for feature in &mut suite.features {
        let unwanted = feature
            .scenarios
            .extract_if(.., |_| wanted.next() == Some(false));
        feature
            .left_out
            .extend(unwanted.map(|scenario| (scenario.line, scenario.title)));
    }
    suite
        .features
        .retain(|feature| !feature.scenarios.is_empty());
    for book in &mut suite.books {
        book.features.clear();
    }
    for (index, feature) in suite.features.iter().enumerate() {
        suite.books[feature.book].features.push(index);
    }
    suite.books.retain(|book| !book.features.is_empty());
    for (index, book) in suite.books.iter().enumerate() {
        for &feature in &book.features {
            suite.features[feature].book = index;
        }
    }
}

/// A run of nothing is no pass.
pub fn require_scenarios(suite: &mut Suite) {
    if suite.scenario_count() == 0 {
        suite.faults.push(match suite.partial {
            Some(_) => Problem::new("no scenario was selected", "Check the filters: --tags, --name and --only."),
            None => Problem::new(
                "no scenario was found",
                "Check --features, that the files' names end in .feature, and any tags in the settings.",
            ),
        });
    }
}
