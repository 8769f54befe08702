//! Writes scenarios from what the results say of them, where no feature file does.

use foldhash::HashMap;

use super::{Feature, attempt::ListedStep, scenario_run::ScenarioRun};
use crate::spec::{
    self,
    ast::{self, Block, Document, Group, Role, Row},
};

pub struct WrittenDocument {
    pub document: Document,
    /// For each scenario run, the position of its scenario in the document.
    pub positions: Vec<usize>,
}

/// Writes a whole document for a feature.
pub fn write(feature: &Feature) -> WrittenDocument {
    let scenario_runs: Vec<&ScenarioRun> = feature.scenarios.iter().collect();
    let mut blocks = Vec::new();
    let mut positions = vec![0; scenario_runs.len()];
    for scenario in distinct_scenarios(&scenario_runs) {
        for index in scenario.run_indexes {
            positions[index] = blocks.len();
        }
        blocks.push(block(scenario.fullest_run));
    }

    let group = Group {
        head: feature.head.clone(),
        background: None,
        scenarios: blocks,
    };
    let document = Document {
        language: feature.language.clone(),
        groups: vec![group],
    };
    WrittenDocument {
        document,
        positions,
    }
}

/// The runs of one scenario.
pub struct DistinctScenario<'a> {
    /// The run that lists the most steps.
    pub fullest_run: &'a ScenarioRun,
    run_indexes: Vec<usize>,
}

/// Groups the runs by their scenario, and sorts the scenarios by their lines.
pub fn distinct_scenarios<'a>(scenario_runs: &[&'a ScenarioRun]) -> Vec<DistinctScenario<'a>> {
    let mut scenarios: Vec<DistinctScenario> = Vec::new();
    let mut first_positions = HashMap::default();
    for (index, &scenario_run) in scenario_runs.iter().enumerate() {
        let first = *first_positions
            .entry(scenario_run.identity())
            .or_insert(scenarios.len());
        // Two rows may look alike, so a repeat is the same scenario only if it can be a later attempt.
        let may_be_repeat = scenario_run.is_rerun || scenario_run.dialect.lists_retries();
        match scenarios.get_mut(first) {
            Some(scenario) if may_be_repeat => scenario.add(index, scenario_run),
            _ => scenarios.push(DistinctScenario {
                fullest_run: scenario_run,
                run_indexes: vec![index],
            }),
        }
    }
    scenarios.sort_by_key(|scenario| scenario.fullest_run.head.line);
    scenarios
}

impl<'a> DistinctScenario<'a> {
    fn add(&mut self, index: usize, scenario_run: &'a ScenarioRun) {
        let most_steps = self.fullest_run.fullest_attempt().steps.len();
        if scenario_run.fullest_attempt().steps.len() > most_steps {
            self.fullest_run = scenario_run;
        }
        self.run_indexes.push(index);
    }
}

pub fn block(scenario_run: &ScenarioRun) -> Block {
    let mut head = scenario_run.head.clone();
    if spec::is_outline_keyword(None, &head.keyword) {
        head.keyword = "Scenario".into();
    }
    let steps = &scenario_run.fullest_attempt().steps;
    Block {
        head,
        steps: steps.iter().map(step).collect(),
        ..Block::default()
    }
}

fn step(listed: &ListedStep) -> ast::Step {
    let line = listed.line;
    let argument = listed.argument.clone().unwrap_or_default();
    let rows = argument.table.into_iter().map(|cells| Row { cells, line });
    ast::Step {
        keyword: listed.keyword.as_deref().unwrap_or("* ").to_owned().into(),
        role: Role::Any,
        text: listed.text.to_string(),
        table: rows.collect(),
        doc_string: argument.doc_string.map(|text| Box::new((line, text))),
        line,
    }
}
