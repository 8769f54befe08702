//! Finds the scenario of a feature file that each scenario run is of.
//!
//! Lines are only a hint, as runners disagree on them.

use std::{cell::OnceCell, collections::VecDeque};

use foldhash::{HashMap, HashSet};

use super::{
    agreement::{Written, is_run_of},
    likeness::plain,
    scenario_run::ScenarioRun,
};
use crate::model::Scenario;

/// Rows come nearly in order, and without a bound a file that has changed would take quadratic time.
const MOST_TRIED: usize = 200;

/// Gives the position of each scenario run's scenario, or `None` if the file lacks one.
pub fn positions(scenario_runs: &[ScenarioRun], scenarios: &[Written]) -> Option<Vec<usize>> {
    // The files of a run share the scenarios out, and each rerun has them all again.
    let rounds = scenario_runs.chunk_by(|one, next| one.run == next.run || !next.is_rerun);
    let index = Index::of(scenarios);
    let mut positions = Vec::with_capacity(scenario_runs.len());
    for round in rounds {
        for position in Search::new(round, &index).finish() {
            positions.push(position?);
        }
    }
    follow_ids(scenario_runs, scenarios, &mut positions);
    Some(positions)
}

/// Where rows may differ only in their ids, a rerun is of the row that first had its id.
fn follow_ids(scenario_runs: &[ScenarioRun], scenarios: &[Written], positions: &mut [usize]) {
    let mut first_positions = HashMap::default();
    for (scenario_run, position) in scenario_runs.iter().zip(positions) {
        if !scenario_run.dialect.tells_runs_apart_by_id() {
            continue;
        }
        let key = (scenario_run.head.line, &scenario_run.id);
        let first = *first_positions.entry(key).or_insert(*position);
        if scenario_run.is_rerun && is_run_of(scenario_run, &scenarios[first]) {
            *position = first;
        }
    }
}

/// Something that a scenario run may have in common with its scenario.
#[derive(Clone, Copy)]
enum Clue {
    StepTexts,
    HeadingLine,
    Name,
}

impl Clue {
    fn of_scenario(self, scenario: &Scenario) -> String {
        match self {
            Self::StepTexts => joined(scenario.steps.iter().map(|step| &*step.text)),
            Self::HeadingLine => scenario.heading_line.to_string(),
            Self::Name => plain(&scenario.name).into(),
        }
    }

    fn of_run(self, scenario_run: &ScenarioRun) -> String {
        let steps = &scenario_run.fullest_attempt().steps;
        match self {
            Self::StepTexts => joined(steps.iter().map(|step| &*step.text)),
            Self::HeadingLine => scenario_run.head.line.to_string(),
            Self::Name => plain(&scenario_run.head.name).into(),
        }
    }
}

fn joined<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut joined = String::new();
    for text in texts {
        joined.push_str(&plain(text));
        joined.push('\n');
    }
    joined
}

/// The ways to look a scenario up. It serves every round, as there may be one for each scenario.
struct Index<'a> {
    scenarios: &'a [Written],
    /// A line that several scenarios share leads to none of them.
    by_line: HashMap<usize, Option<usize>>,
    /// For each kind of clue, the positions of the scenarios that have each text.
    by_clue: [OnceCell<HashMap<String, Vec<usize>>>; 3],
}

impl<'a> Index<'a> {
    fn of(scenarios: &'a [Written]) -> Self {
        let mut by_line: HashMap<usize, Option<usize>> = HashMap::default();
        for (position, written) in scenarios.iter().enumerate() {
            by_line
                .entry(written.scenario.line)
                .and_modify(|shared| *shared = None)
                .or_insert(Some(position));
        }
        Self {
            scenarios,
            by_line,
            by_clue: Default::default(),
        }
    }

    fn positions_with(&self, clue: Clue, text: &str) -> &[usize] {
        let by_text = self.by_clue[clue as usize].get_or_init(|| self.sorted_by(clue));
        by_text.get(text).map_or(&[], Vec::as_slice)
    }

    fn sorted_by(&self, clue: Clue) -> HashMap<String, Vec<usize>> {
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, written) in self.scenarios.iter().enumerate() {
            let text = clue.of_scenario(&written.scenario);
            by_text.entry(text).or_default().push(position);
        }
        by_text
    }
}

struct Search<'a> {
    scenario_runs: &'a [ScenarioRun],
    index: &'a Index<'a>,
    /// For each scenario run, the position of its scenario.
    found: Vec<Option<usize>>,
    /// The positions of the scenarios that have been found for some scenario run.
    taken: HashSet<usize>,
}

impl<'a> Search<'a> {
    fn new(scenario_runs: &'a [ScenarioRun], index: &'a Index<'a>) -> Self {
        Self {
            scenario_runs,
            index,
            found: vec![None; scenario_runs.len()],
            taken: HashSet::default(),
        }
    }

    /// The surer ways go first, so that a scenario run with few steps cannot take the row of another.
    fn finish(mut self) -> Vec<Option<usize>> {
        self.find_by_line();
        for clue in [Clue::StepTexts, Clue::HeadingLine, Clue::Name] {
            self.find_by(clue);
        }
        self.found
    }

    fn find_by_line(&mut self) {
        for (number, scenario_run) in self.scenario_runs.iter().enumerate() {
            if let Some(&Some(position)) = self.index.by_line.get(&scenario_run.head.line)
                && is_run_of(scenario_run, &self.index.scenarios[position])
            {
                self.note(number, position);
            }
        }
    }

    fn find_by(&mut self, clue: Clue) {
        let mut by_text: HashMap<String, Candidates> = HashMap::default();
        for (number, scenario_run) in self.scenario_runs.iter().enumerate() {
            if self.found[number].is_some() {
                continue;
            }
            let candidates = by_text
                .entry(clue.of_run(scenario_run))
                .or_insert_with_key(|text| self.candidates(clue, text));
            if let Some(position) = candidates.choose(scenario_run, self.index.scenarios) {
                self.note(number, position);
            }
        }
    }

    fn candidates(&self, clue: Clue, text: &str) -> Candidates {
        let mut candidates = Candidates::default();
        for &position in self.index.positions_with(clue, text) {
            if self.taken.contains(&position) {
                candidates.taken.push(position);
            } else {
                candidates.free.push_back(position);
            }
        }
        candidates
    }

    /// `number` is the scenario run's place in its round.
    fn note(&mut self, number: usize, position: usize) {
        self.found[number] = Some(position);
        self.taken.insert(position);
    }
}

/// The positions of the scenarios that have one clue.
#[derive(Default)]
struct Candidates {
    free: VecDeque<usize>,
    taken: Vec<usize>,
}

impl Candidates {
    /// Takes the first free scenario that fits, or else gives the last taken one that does.
    fn choose(&mut self, scenario_run: &ScenarioRun, scenarios: &[Written]) -> Option<usize> {
        for index in 0..self.free.len().min(MOST_TRIED) {
            let position = self.free[index];
            if is_run_of(scenario_run, &scenarios[position]) {
                self.free.remove(index);
                self.taken.push(position);
                return Some(position);
            }
        }
        let mut latest = self.taken.iter().copied().rev().take(MOST_TRIED);
        latest.find(|&position| is_run_of(scenario_run, &scenarios[position]))
    }
}
