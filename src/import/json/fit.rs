//! Finds the scenario of a feature file that each entry is a run of. Lines are only a hint, as runners disagree on them.

use std::{borrow::Cow, collections::VecDeque};

use foldhash::HashMap;

use super::{
    attempt::{Attempt, Listed},
    dialect::Dialect,
    feature::Entry,
};
use crate::{
    decode,
    model::{Argument, Scenario, Step},
    text,
};

/// The position of each entry's scenario, or `None` if the file has no scenario for some entry.
pub fn scenarios_of(
    entries: &[Entry],
    scenarios: &[Scenario],
    is_rerun: impl Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    // The files of a run share the scenarios out, and each rerun has them all again.
    let rounds = entries.chunk_by(|one, next| one.run == next.run || !is_rerun(next.run));
    let mut positions = rounds
        .map(|round| Search::new(scenarios).all(round))
        .collect::<Option<Vec<_>>>()?
        .concat();
    // pytest-bdd's rows may differ only in their ids.
    let mut by_id = HashMap::default();
    for (entry, position) in entries
        .iter()
        .zip(&mut positions)
        .filter(|(entry, _)| entry.dialect == Dialect::PytestBdd)
    {
        let first = *by_id
            .entry((entry.head.line, &entry.id))
            .or_insert(*position);
        if is_rerun(entry.run) && fits(entry, &scenarios[first]) {
            *position = first;
        }
    }
    Some(positions)
}

struct Search<'a> {
    scenarios: &'a [Scenario],
    is_taken: Vec<bool>,
    /// `None` for a line that several share.
    by_line: HashMap<usize, Option<usize>>,
}

impl<'a> Search<'a> {
    fn new(scenarios: &'a [Scenario]) -> Self {
        let mut by_line = HashMap::default();
        for (position, scenario) in scenarios.iter().enumerate() {
            by_line
                .entry(scenario.line)
                .and_modify(|shared| *shared = None)
                .or_insert(Some(position));
        }
        Self {
            scenarios,
            is_taken: vec![false; scenarios.len()],
            by_line,
        }
    }

    /// The surer ways go first, so that an entry with few steps cannot take the row of another.
    fn all(mut self, entries: &[Entry]) -> Option<Vec<usize>> {
        let mut found: Vec<Option<usize>> = entries
            .iter()
            .map(|entry| self.on_its_line(entry))
            .collect();
        self.among(
            entries,
            &mut found,
            |it| words(it.steps.iter().map(|step| &step.text)),
            |it| words(it.fullest().steps.iter().map(|step| &step.text)),
        );
        self.among(
            entries,
            &mut found,
            |it| it.heading_line.to_string(),
            |it| it.head.line.to_string(),
        );
        self.among(
            entries,
            &mut found,
            |it| plain(&it.name).into(),
            |it| plain(&it.head.name).into(),
        );
        found.into_iter().collect()
    }

    fn on_its_line(&mut self, entry: &Entry) -> Option<usize> {
        let position = (*self.by_line.get(&entry.head.line)?)
            .filter(|&at| fits(entry, &self.scenarios[at]))?;
        self.is_taken[position] = true;
        Some(position)
    }

    /// Gives each entry that has no scenario yet the first free one with its key that fits, or else one that is taken.
    fn among(
        &mut self,
        entries: &[Entry],
        found: &mut [Option<usize>],
        scenario_key: impl Fn(&Scenario) -> String,
        entry_key: impl Fn(&Entry) -> String,
    ) {
        if found.iter().all(Option::is_some) {
            return;
        }
        let mut groups = HashMap::<String, (VecDeque<usize>, Vec<usize>)>::default();
        for (position, scenario) in self.scenarios.iter().enumerate() {
            let (free, taken) = groups.entry(scenario_key(scenario)).or_default();
            if self.is_taken[position] {
                taken.push(position)
            } else {
                free.push_back(position)
            }
        }
        for (entry, found) in entries
            .iter()
            .zip(found)
            .filter(|(_, found)| found.is_none())
        {
            let Some((free, taken)) = groups.get_mut(&entry_key(entry)) else {
                continue;
            };
            let is_fit = |position: &usize| fits(entry, &self.scenarios[*position]);
            let first_free = free
                .iter()
                .take(MOST_TRIED)
                .position(is_fit)
                .and_then(|index| free.remove(index));
            taken.extend(first_free);
            *found =
                first_free.or_else(|| taken.iter().rev().take(MOST_TRIED).copied().find(is_fit));
            if let Some(position) = *found {
                self.is_taken[position] = true;
            }
        }
    }
}

/// Rows come nearly in order, and without a bound a file that has changed would take quadratic time.
const MOST_TRIED: usize = 200;

fn fits(entry: &Entry, scenario: &Scenario) -> bool {
    // Runners add the Rule's name, leave placeholders unfilled, or compute the title.
    let (name, own) = (plain(&entry.head.name), plain(&scenario.name));
    let has_its_name = name.contains(&*own) || name.contains('<') || own.contains(['<', '$', '`']);
    has_its_name
        && entry
            .attempts
            .iter()
            .all(|attempt| positions(attempt, entry.dialect, scenario).is_some())
}

/// Where each listed step stands in the scenario, if the attempt can be one at it.
pub fn positions(attempt: &Attempt, dialect: Dialect, scenario: &Scenario) -> Option<Vec<usize>> {
    if scenario.steps.is_empty() {
        // Some runners play the Background of a scenario that has no steps.
        return attempt
            .steps
            .iter()
            .all(|step| step.line < scenario.heading_line)
            .then(Vec::new);
    }
    let (mut steps, is_row) = (
        scenario.steps.iter().enumerate(),
        scenario.line != scenario.heading_line,
    );
    let find = |listed: &Listed| {
        // Karate can be told to hide the steps that start with `*`.
        let is_hidden = |step: &Step| dialect == Dialect::Karate && step.keyword.starts_with('*');
        let (position, step) =
            steps.find(|(_, step)| !is_hidden(step) || is_same(listed, step, is_row))?;
        is_same(listed, step, is_row).then_some(position)
    };
    let positions: Vec<usize> = attempt.steps.iter().map(find).collect::<Option<_>>()?;
    let is_whole = positions.last() == Some(&(scenario.steps.len() - 1));
    (is_whole || attempt.has_stopped() || matches!(dialect, Dialect::PytestBdd | Dialect::Karate))
        .then_some(positions)
}

fn is_same(listed: &Listed, step: &Step, is_row: bool) -> bool {
    let is_unfilled = is_row
        && listed.line == step.line
        && (listed.text.contains('<') != step.text.contains('<'));
    let has_its_argument = |argument: &Argument| {
        is_row && data(argument).contains('<')
            || Some(data(argument)) == step.argument.as_deref().map(data)
    };
    (listed.text == step.text
        || plain(&listed.text) == plain(&step.text)
        || is_unfilled
        || unescaped(&listed.text) == unescaped(&step.text))
        && listed.argument.as_deref().is_none_or(has_its_argument)
}

/// A text without what runners do to it: one adds its table, and another takes away the colon before that.
fn plain(text: &str) -> Cow<'_, str> {
    let line = text
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end()
        .trim_end_matches(':');
    match decode::tidied(line) {
        Cow::Borrowed(line) => text::one_line(line),
        Cow::Owned(line) => text::one_line(&line).into_owned().into(),
    }
}

fn words<'t>(texts: impl Iterator<Item = &'t String>) -> String {
    texts.flat_map(|text| [plain(text), "\n".into()]).collect()
}

/// behave leaves the escapes in a cell as they are written.
fn unescaped(text: &str) -> String {
    text.replace('\n', "n").replace('\\', "")
}

/// A table or doc string without its white space and escapes, which parsers disagree on.
fn data(argument: &Argument) -> String {
    let cells = argument
        .table
        .iter()
        .flatten()
        .map(|cell| unescaped(cell) + "|");
    let all: String = cells
        .chain(argument.doc_string.iter().map(|doc| doc.content.clone()))
        .collect();
    decode::tidied(&all).replace(|c: char| c.is_whitespace() || c == '\\', "")
}
