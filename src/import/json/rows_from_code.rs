//! Some runners can take an Outline's rows from code. Each such row that ran becomes a scenario after its Outline.

use std::{mem, ops::RangeInclusive};

use foldhash::HashMap;

use super::{
    agreement, from_results,
    likeness::{Likeness, Wildcards},
    scenario_run::ScenarioRun,
};
use crate::{
    model::Scenario,
    spec::ast::{Block, Document, Examples},
};

/// Gives the lines of each Outline that has gained rows.
pub fn add(document: &mut Document, scenario_runs: &[ScenarioRun]) -> Vec<RangeInclusive<usize>> {
    let mut spans = Vec::new();
    let templates = agreement::templates_in(document);
    if templates.is_empty() {
        return spans;
    }
    let mut by_last_line = by_last_line(scenario_runs);

    for group in &mut document.groups {
        for block in mem::take(&mut group.scenarios) {
            let mut rows = Vec::new();
            if let Some(template) = templates.get(&block.head.line) {
                for step in &block.steps {
                    rows.extend(by_last_line.remove(&step.line).unwrap_or_default());
                }
                rows.retain(|row| is_from_code(row, &block) && fits(row, template));
            }

            let row_blocks = row_blocks(&block, &rows);
            if !rows.is_empty() {
                spans.push(lines_of(&block));
            }
            if rows.is_empty() || !block.is_outline_without_rows() {
                group.scenarios.push(block);
            }
            group.scenarios.extend(row_blocks);
        }
    }
    spans
}

fn by_last_line(scenario_runs: &[ScenarioRun]) -> HashMap<usize, Vec<&ScenarioRun>> {
    let mut by_line: HashMap<usize, Vec<&ScenarioRun>> = HashMap::default();
    for scenario_run in scenario_runs {
        if let Some(step) = scenario_run.fullest_attempt().steps.last() {
            by_line.entry(step.line).or_default().push(scenario_run);
        }
    }
    by_line
}

/// Any other run of the Outline must be of a row in the file, or else the file has changed.
fn is_from_code(row: &ScenarioRun, outline: &Block) -> bool {
    outline.is_outline_without_rows() || examples_filled_by(row, outline).is_some()
}

/// Finds the Examples to which code added this row.
fn examples_filled_by<'a>(row: &ScenarioRun, outline: &'a Block) -> Option<&'a Examples> {
    if let Some(number) = row.row_number {
        let examples = outline.examples.get(number.examples.checked_sub(1)?)?;
        let is_written = number.row < examples.rows.len();
        return (!is_written).then_some(examples);
    }

    // A row that has no line of its own is given that of its Examples, or of their header.
    let mut without_rows = outline.examples.iter().filter(|it| !it.has_rows());
    without_rows
        .find(|examples| (examples.head.line..=last_line(examples)).contains(&row.head.line))
}

fn last_line(examples: &Examples) -> usize {
    examples
        .rows
        .last()
        .map_or(examples.head.line, |row| row.line)
}

fn lines_of(outline: &Block) -> RangeInclusive<usize> {
    let first = outline.head.line;
    first..=outline.examples.last().map_or(first, last_line)
}

/// Whether each of the row's own steps is the Outline's step on that line, with some values filled in.
fn fits(row: &ScenarioRun, template: &Scenario) -> bool {
    let likeness = Likeness {
        dialect: row.dialect,
        wildcards: Wildcards::Always,
    };
    let steps = &row.fullest_attempt().steps;
    let mut own_steps = steps.iter().filter(|step| step.line >= template.line);
    own_steps.all(|listed| {
        let written = template.steps.iter().find(|step| step.line == listed.line);
        written.is_some_and(|written| {
            likeness.of_sentences(listed, written) && likeness.of_arguments(listed, written)
        })
    })
}

fn row_blocks(outline: &Block, rows: &[&ScenarioRun]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for scenario in from_results::distinct_scenarios(rows) {
        blocks.push(row_block(outline, scenario.fullest_run));
    }
    if let Some(first) = blocks.first_mut()
        && outline.is_outline_without_rows()
    {
        first.head.description.clone_from(&outline.head.description);
    }
    blocks
}

fn row_block(outline: &Block, row: &ScenarioRun) -> Block {
    let mut block = from_results::block(row);
    block.head.description.clear();
    // The document already has the steps of the Background.
    block.steps.retain(|step| step.line >= outline.head.line);
    // The steps after the last listed one must be accounted for, as in any other scenario.
    let last_listed = block.steps.last().map_or(0, |step| step.line);
    let unlisted = outline.steps.iter().filter(|step| step.line > last_listed);
    block.steps.extend(unlisted.cloned());

    block.head.tags.clone_from(&outline.head.tags);
    let own_examples = examples_filled_by(row, outline);
    for examples in &outline.examples {
        if outline.is_outline_without_rows() || own_examples == Some(examples) {
            block.head.tags.extend_from_slice(&examples.head.tags);
        }
    }
    block
}
