//! Decides whether what the results hold of a scenario agrees with the feature file.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    attempt::{ListedAttempt, ListedStep},
    dialect::Dialect,
    likeness::{Likeness, Wildcards, plain},
    scenario_run::ScenarioRun,
};
use crate::{
    model::Scenario,
    spec::{
        ast::{Block, Document, Group},
        expand::expand,
    },
};

/// A scenario of a feature file.
pub struct Written {
    pub scenario: Scenario,
    /// For a row, its Outline with the placeholders unfilled, as some runners list them.
    template: Option<Arc<Scenario>>,
}

/// Gives what the document expands to.
pub fn written_in(document: &Document) -> Vec<Written> {
    let templates = templates_in(document);
    let mut written = Vec::new();
    for scenario in scenarios_in(document) {
        written.push(Written {
            template: templates.get(&scenario.heading_line).cloned(),
            scenario,
        });
    }
    written
}

/// Gives each Outline as a scenario with its placeholders unfilled, by its line.
pub fn templates_in(document: &Document) -> HashMap<usize, Arc<Scenario>> {
    let mut outlines = Document::default();
    for group in &document.groups {
        let mut blocks = Vec::new();
        for block in group.scenarios.iter().filter(|block| is_outline(block)) {
            blocks.push(Block {
                head: block.head.clone(),
                steps: block.steps.clone(),
                ..Block::default()
            });
        }
        outlines.groups.push(Group {
            head: group.head.clone(),
            background: group.background.clone(),
            scenarios: blocks,
        });
    }

    let templates = scenarios_in(&outlines).into_iter();
    templates.map(|it| (it.line, Arc::new(it))).collect()
}

fn is_outline(block: &Block) -> bool {
    block.has_outline_keyword || !block.examples.is_empty()
}

fn scenarios_in(document: &Document) -> Vec<Scenario> {
    match expand("", "", document) {
        Some(feature) => feature.scenarios,
        None => Vec::new(),
    }
}

pub fn is_run_of(scenario_run: &ScenarioRun, written: &Written) -> bool {
    let mut attempts = scenario_run.attempts.iter();
    names_agree(&scenario_run.head.name, &written.scenario.name)
        && attempts.all(|attempt| step_positions(attempt, scenario_run.dialect, written).is_some())
}

/// Runners add the Rule's name, leave placeholders unfilled, or compute the title.
fn names_agree(listed: &str, written: &str) -> bool {
    let listed = plain(listed);
    let written = plain(written);
    listed.contains(written.as_ref()) || listed.contains('<') || written.contains(['<', '$', '`'])
}

/// Gives the position in the scenario of each listed step, if the attempt can be one at that scenario.
pub fn step_positions(
    attempt: &ListedAttempt,
    dialect: &dyn Dialect,
    written: &Written,
) -> Option<Vec<usize>> {
    let scenario = &written.scenario;
    let mut positions = Vec::with_capacity(attempt.steps.len());
    if scenario.steps.is_empty() {
        // Some runners play the Background of a scenario that has no steps.
        let lists_own_step = attempt
            .steps
            .iter()
            .any(|step| step.line >= scenario.heading_line);
        return if lists_own_step {
            None
        } else {
            Some(positions)
        };
    }

    let mut next = 0;
    for listed in &attempt.steps {
        let position = position_from(next, listed, dialect, written)?;
        positions.push(position);
        next = position + 1;
    }

    let ends_early = next < scenario.steps.len();
    let may_end_early = dialect.may_end_early() || dialect.lists_only_failure(scenario);
    if ends_early && !attempt.has_stopped() && !may_end_early {
        return None;
    }
    Some(positions)
}

/// Finds the listed step at `start`, or after some steps that the runner hid.
fn position_from(
    start: usize,
    listed: &ListedStep,
    dialect: &dyn Dialect,
    written: &Written,
) -> Option<usize> {
    let steps = &written.scenario.steps;
    for (position, step) in steps.iter().enumerate().skip(start) {
        // Only the lines tell a step that was hidden from one that has been added since.
        let may_be_here = position == start || listed.line == step.line;
        if may_be_here && is_step_at(position, listed, dialect, written) {
            return Some(position);
        }
        if !dialect.may_hide(step, &written.scenario) {
            break;
        }
    }
    None
}

fn is_step_at(
    position: usize,
    listed: &ListedStep,
    dialect: &dyn Dialect,
    written: &Written,
) -> bool {
    let step = &written.scenario.steps[position];
    let exactly = Likeness {
        dialect,
        wildcards: Wildcards::Never,
    };
    let Some(template) = &written.template else {
        return exactly.of_sentences(listed, step) && exactly.of_arguments(listed, step);
    };

    let unfilled = template.steps.get(position).unwrap_or(step);
    let mut as_row = exactly;
    if dialect.fills_more_placeholders() {
        as_row.wildcards = Wildcards::OutsideMarkup;
    }
    (as_row.of_sentences(listed, step) || exactly.of_sentences(listed, unfilled))
        && (as_row.of_arguments(listed, step) || exactly.of_arguments(listed, unfilled))
}
