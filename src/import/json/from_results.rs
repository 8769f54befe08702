//! Writes scenarios from what the results say of them, where no feature file does.

use std::mem;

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

/// Some runners can take an Outline's rows from code. Each row that ran then becomes a scenario in its place.
pub fn add_rows_from_code(document: &mut Document, scenario_runs: &[ScenarioRun]) {
    if !document.blocks().any(Block::is_outline_without_rows) {
        return;
    }
    let mut by_last_line: HashMap<usize, Vec<&ScenarioRun>> = HashMap::default();
    for scenario_run in scenario_runs {
        if let Some(step) = scenario_run.fullest_attempt().steps.last() {
            by_last_line
                .entry(step.line)
                .or_default()
                .push(scenario_run);
        }
    }

    for group in &mut document.groups {
        for block in mem::take(&mut group.scenarios) {
            let mut rows = Vec::new();
            if block.is_outline_without_rows() {
                for step in &block.steps {
                    rows.extend(by_last_line.remove(&step.line).unwrap_or_default());
                }
            }
            if rows.is_empty() {
                group.scenarios.push(block);
            } else {
                group.scenarios.extend(row_blocks(&block, &rows));
            }
        }
    }
}

fn row_blocks(outline: &Block, rows: &[&ScenarioRun]) -> Vec<Block> {
    let mut tags = outline.head.tags.clone();
    for examples in &outline.examples {
        tags.extend_from_slice(&examples.head.tags);
    }

    let mut blocks = Vec::new();
    let mut description = outline.head.description.clone();
    for scenario in distinct_scenarios(rows) {
        let mut row = block(scenario.fullest_run);
        // The document already has the steps of the Background.
        row.steps.retain(|step| step.line >= outline.head.line);
        row.head.tags.clone_from(&tags);
        row.head.description = mem::take(&mut description);
        blocks.push(row);
    }
    blocks
}

/// The runs of one scenario.
struct DistinctScenario<'a> {
    /// The run that lists the most steps.
    fullest_run: &'a ScenarioRun,
    run_indexes: Vec<usize>,
}

/// Groups the runs by their scenario, and sorts the scenarios by their lines.
fn distinct_scenarios<'a>(scenario_runs: &[&'a ScenarioRun]) -> Vec<DistinctScenario<'a>> {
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

fn block(scenario_run: &ScenarioRun) -> Block {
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
        keyword: listed.keyword.clone().into(),
        role: Role::Any,
        text: listed.text.clone(),
        table: rows.collect(),
        doc_string: argument.doc_string.map(|text| Box::new((line, text))),
        line,
    }
}
