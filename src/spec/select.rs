//! Narrows a suite to the scenarios that were asked for.

use std::{collections::BTreeSet, fmt, mem, str::FromStr};

pub use super::{selection::Selection, tags::Tags};
use crate::{
    model::{Scenario, ScenarioId, Suite, Tag},
    problem::Problem,
    text,
};

/// What one command narrows the suite to. A run that it narrows is partial.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub tags: Tags,
    /// A text that the title must hold, in any case.
    pub name: Option<String>,
    /// Files and folders under the features root.
    pub only: Vec<String>,
    /// Scenarios that were picked one by one, by their file's path and their title.
    pub picked: Option<BTreeSet<(String, String)>>,
    /// Whether the run must be whole, as with `--whole`.
    pub whole: bool,
}

impl Filter {
    pub fn is_set(&self) -> bool {
        self.tags.is_set() || self.name.is_some() || !self.only.is_empty() || self.picked.is_some()
    }

    pub fn admits<'a>(&self, path: &str, title: &str, tags: impl Iterator<Item = &'a Tag>) -> bool {
        if !self.only.is_empty() && !self.only.iter().any(|only| is_under(path, only)) {
            return false;
        }
        if let Some(name) = &self.name
            && !comparable(title).contains(&comparable(name))
        {
            return false;
        }
        if let Some(picked) = &self.picked
            && !picked.contains(&(path.into(), title.into()))
        {
            return false;
        }
        self.tags.admits(tags.map(|tag| tag.name.as_str()))
    }

    /// The same filter for specs that stand under these labels too.
    pub fn under<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Self {
        let mut filter = self.clone();
        for label in labels {
            for only in &self.only {
                let labelled = format!("{label}{only}");
                filter.only.push(labelled.trim_end_matches('/').into());
            }
        }
        filter
    }

    /// Whether the filter makes the run partial.
    ///
    /// A run that must be whole fails if any scenario that could run is left out. If none is, the
    /// filter is dropped, so that the run cannot pass without its story and orphan checks.
    pub fn narrows(&self, suite: &Suite) -> bool {
        if !self.is_set() || !self.whole {
            return self.is_set();
        }
        suite.scenarios().any(|(id, scenario)| {
            let path = &suite.features[id.feature].path;
            !scenario.is_pending() && !self.admits(path, &scenario.title, scenario.tags.iter())
        })
    }

    pub fn apply(&self, suite: &mut Suite) {
        if self.narrows(suite) {
            keep(suite, "filtered", |path, scenario| {
                self.admits(path, &scenario.title, scenario.tags.iter())
            });
        }
    }
}

/// A title without the differences of case and quotes that a typed name may have.
fn comparable(title: &str) -> String {
    text::folded(&text::straight_quotes(title))
}

/// Whether `path` is the file or folder `outer`, or is inside it. An empty `outer` is the root.
pub fn is_under(path: &str, outer: &str) -> bool {
    match path.strip_prefix(outer) {
        Some(rest) => outer.is_empty() || rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

/// One of `count` even shares, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Whether this share has every scenario that could run.
    pub fn holds_all(self, suite: &Suite) -> bool {
        let turns = (1..=self.count).cycle();
        let mut dealt = suite.scenarios().zip(turns);
        dealt.all(|((_, scenario), turn)| turn == self.index || scenario.is_pending())
    }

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
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.parse()
            && let Ok(count) = count.parse()
            && (1..=count).contains(&index)
        {
            return Ok(Self { index, count });
        }
        Err("write I/N with I from 1 to N, as in 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// Keeps the wanted scenarios and the features and books that hold them, and marks the run as
/// partial. `is_wanted` is asked once about each scenario, in order, with the path of its file.
pub fn keep(suite: &mut Suite, reason: &str, mut is_wanted: impl FnMut(&str, &Scenario) -> bool) {
    suite.partial = match &suite.partial {
        Some(earlier) => Some(format!("{earlier}, {reason}")),
        None => Some(reason.into()),
    };

    let mut unwanted = BTreeSet::new();
    for (id, scenario) in suite.scenarios() {
        if !is_wanted(&suite.features[id.feature].path, scenario) {
            unwanted.insert(id);
        }
    }
    for &id in &unwanted {
        suite.note_without_result(id);
    }

    remove_scenarios(suite, &unwanted);
    remove_empty_features_and_books(suite);
}

fn remove_scenarios(suite: &mut Suite, unwanted: &BTreeSet<ScenarioId>) {
    for (index, feature) in suite.features.iter_mut().enumerate() {
        let scenarios = mem::take(&mut feature.scenarios);
        for (id, scenario) in ScenarioId::all_of(index, scenarios.len()).zip(scenarios) {
            if unwanted.contains(&id) {
                feature.left_out.push((scenario.line, scenario.title));
            } else {
                feature.scenarios.push(scenario);
            }
        }
    }
}

/// Features and books refer to each other by position, so each removal renumbers the other side.
fn remove_empty_features_and_books(suite: &mut Suite) {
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

/// Fails a suite that has no scenarios, because a run of nothing must not pass.
pub fn require_scenarios(suite: &mut Suite) {
    if suite.scenario_count() > 0 {
        return;
    }
    let problem = if suite.partial.is_some() {
        let help = "Check the filters: --tags, --name and --only.";
        Problem::new("no scenario was selected", help)
    } else {
        let help = "Check --features, that the files' names end in .feature, \
            and any tags in the settings.";
        Problem::new("no scenario was found", help)
    };
    suite.faults.push(problem);
}
