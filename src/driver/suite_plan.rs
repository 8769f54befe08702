//! Works out from the specs on disk which scenarios a team's suite is to run.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::{
    model::{Scenario, Suite},
    runners::ScenarioPlace,
    spec::{
        self, Reading,
        expand::expand,
        select::{self, Filter, Selection, Shard},
        tree::Tree,
    },
    store::resolved,
};

/// The choice is made here, so that the options mean the same whatever the runner.
pub struct SuitePlan {
    files: Vec<PlannedFile>,
}

struct PlannedFile {
    /// Under the features root.
    path: String,
    is_readable: bool,
    scenarios: Vec<PlannedScenario>,
}

struct PlannedScenario {
    place: ScenarioPlace,
    choice: Choice,
}

enum Choice {
    Run { title: String },
    InAnotherShard { title: String },
    NotSelected,
}

impl SuitePlan {
    pub fn new(tree: &Tree, selection: &Selection, filter: &Filter) -> Self {
        let files = (0..tree.features.len())
            .into_par_iter()
            .map(|index| PlannedFile::read(tree, index, selection, filter))
            .collect();
        Self { files }
    }

    /// Deals the scenarios out as a live run does.
    pub fn keep_shard(&mut self, shard: Shard) {
        let mut turns = (1..=shard.count).cycle();
        for scenario in self.files.iter_mut().flat_map(|file| &mut file.scenarios) {
            if let Choice::Run { title } = &scenario.choice
                && turns.next() != Some(shard.index)
            {
                let title = title.clone();
                scenario.choice = Choice::InAnotherShard { title };
            }
        }
    }

    pub fn count_to_run(&self) -> usize {
        self.scenarios().filter(|it| it.is_to_run()).count()
    }

    pub fn left_out(&self) -> Vec<&ScenarioPlace> {
        let left_out = self.scenarios().filter(|it| !it.is_to_run());
        left_out.map(|scenario| &scenario.place).collect()
    }

    /// Whether there are specs on disk, and none of their scenarios is to run.
    pub fn leaves_out_everything(&self) -> bool {
        // A file that cannot be read has no scenarios here, and only the runner can judge it.
        let is_all_read = self.files.iter().all(|file| file.is_readable);
        is_all_read && !self.files.is_empty() && self.count_to_run() == 0
    }

    /// Whether an imported suite, once it has been narrowed, has all that was to run.
    pub fn is_carried_out_in(&self, suite: &Suite) -> bool {
        let lacks_a_file = suite.features.iter().any(|it| it.absence.is_some());
        !lacks_a_file && suite.scenario_count() >= self.count_to_run()
    }

    pub fn remove_other_shards(&self, suite: &mut Suite, reason: &str) {
        let others = self.in_other_shards();
        select::keep(suite, reason, |path, scenario| {
            !others.contains(&(path, &scenario.title))
        });
        // The import has already noted that these have no result.
        let mut seen = HashSet::new();
        suite
            .without_result
            .retain(|it| seen.insert((it.file.clone(), it.line, it.cause.clone())));
    }

    /// The path and the title of each.
    fn in_other_shards(&self) -> HashSet<(&str, &str)> {
        let mut scenarios = HashSet::new();
        for file in &self.files {
            for scenario in &file.scenarios {
                if let Choice::InAnotherShard { title } = &scenario.choice {
                    scenarios.insert((file.path.as_str(), title.as_str()));
                }
            }
        }
        scenarios
    }

    fn scenarios(&self) -> impl Iterator<Item = &PlannedScenario> {
        self.files.iter().flat_map(|file| &file.scenarios)
    }
}

impl PlannedScenario {
    fn is_to_run(&self) -> bool {
        matches!(self.choice, Choice::Run { .. })
    }
}

impl PlannedFile {
    fn read(tree: &Tree, index: usize, selection: &Selection, filter: &Filter) -> Self {
        let entry = &tree.features[index];
        let (mut document, findings) = spec::read_one(tree, entry, Reading::Official);
        let written = scenarios_of(&document);
        // The titles that a filter knows are those that the standing selection leaves.
        selection.prune(&entry.file(), &mut document);
        let mut selected = scenarios_of(&document).into_iter().peekable();

        let file = resolved(&entry.location);
        let mut scenarios = Vec::new();
        for rows in written.chunk_by(|one, other| one.heading_line == other.heading_line) {
            for (row, scenario) in rows.iter().enumerate() {
                let choice = match selected.next_if(|it| it.line == scenario.line) {
                    Some(it) if filter.admits(&entry.path, &it.title, it.tags.iter()) => {
                        Choice::Run { title: it.title }
                    }
                    _ => Choice::NotSelected,
                };
                let place = ScenarioPlace {
                    line: scenario.line,
                    heading_line: scenario.heading_line,
                    row,
                    file: file.clone(),
                };
                scenarios.push(PlannedScenario { place, choice });
            }
        }
        Self {
            path: entry.path.clone(),
            is_readable: findings.errors.is_empty(),
            scenarios,
        }
    }
}

fn scenarios_of(document: &spec::ast::Document) -> Vec<Scenario> {
    match expand("", "", document) {
        Some(feature) => feature.scenarios,
        None => Vec::new(),
    }
}
