//! Decides whether what the results hold of a scenario agrees with the feature file.

use std::borrow::Cow;

use super::{
    attempt::{ListedAttempt, ListedStep},
    dialect::Dialect,
    scenario_run::ScenarioRun,
};
use crate::{
    decode,
    model::{Argument, Scenario, Step},
    text,
};

pub fn is_run_of(scenario_run: &ScenarioRun, scenario: &Scenario) -> bool {
    let mut attempts = scenario_run.attempts.iter();
    names_agree(&scenario_run.head.name, &scenario.name)
        && attempts.all(|attempt| step_positions(attempt, scenario_run.dialect, scenario).is_some())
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
    scenario: &Scenario,
) -> Option<Vec<usize>> {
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
        while !steps_agree(listed, scenario.steps.get(next)?, scenario) {
            if !dialect.may_hide(&scenario.steps[next], scenario) {
                return None;
            }
            next += 1;
        }
        positions.push(next);
        next += 1;
    }

    let ends_early = next < scenario.steps.len();
    if ends_early && !attempt.has_stopped() && !dialect.may_end_early() {
        return None;
    }
    Some(positions)
}

fn steps_agree(listed: &ListedStep, written: &Step, scenario: &Scenario) -> bool {
    let is_row = scenario.line != scenario.heading_line;
    let is_unfilled = is_row
        && listed.line == written.line
        && listed.text.contains('<') != written.text.contains('<');
    if !is_unfilled && !texts_agree(&listed.text, &written.text) {
        return false;
    }

    let Some(argument) = &listed.argument else {
        return true;
    };
    let listed_data = bare_data(argument);
    (is_row && listed_data.contains('<'))
        || Some(listed_data) == written.argument.as_deref().map(bare_data)
}

fn texts_agree(listed: &str, written: &str) -> bool {
    listed == written || plain(listed) == plain(written) || unescaped(listed) == unescaped(written)
}

/// Gives a text without what runners do to it: one adds its table, and another takes away the colon before that.
pub fn plain(text: &str) -> Cow<'_, str> {
    let first_line = text.lines().next().unwrap_or_default();
    match decode::tidied(first_line.trim_end().trim_end_matches(':')) {
        Cow::Borrowed(line) => text::one_line(line),
        Cow::Owned(line) => text::one_line(&line).into_owned().into(),
    }
}

/// Some parsers leave the escapes in a cell as they are written.
fn unescaped(text: &str) -> String {
    text.replace('\n', "n").replace('\\', "")
}

/// Gives a table or doc string without its white space and escapes, which parsers disagree on.
fn bare_data(argument: &Argument) -> String {
    let mut data = String::new();
    for cell in argument.table.iter().flatten() {
        data.push_str(&unescaped(cell));
        data.push('|');
    }
    if let Some(doc_string) = &argument.doc_string {
        data.push_str(&doc_string.content);
    }
    let mut data = decode::tidied(&data).into_owned();
    data.retain(|character| !character.is_whitespace() && character != '\\');
    data
}
