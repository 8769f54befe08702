//! Reads the Cucumber JSON of Karate 1, and has what Karate 2 shares with it.

use std::path::Path;

use super::Advice;
use crate::{
    import::json::{
        dialect::Dialect,
        wire::{self, Text},
    },
    model::{Scenario, Status, Step, StepResult},
};

pub(super) const ADVICE: Advice = Advice {
    signs: &["karate", "Karate"],
    text: "With Karate, call outputCucumberJson(true), and name the .json files in karate-reports, \
        or from Karate 2 on, those in karate-reports/cucumber-json.",
};

/// A scenario with one of these runs only when another calls it.
pub(super) const EXCLUDING_TAGS: &[&str] = &["@ignore", "@setup"];

pub struct Karate;

/// Names the other report that Karate writes, if `text` is the start of one.
pub fn own_format(text: &str) -> Option<&'static str> {
    if text.starts_with('{') && text.contains(r#""scenarioResults""#) {
        Some("Karate's own JSON")
    } else {
        None
    }
}

/// Karate 1 saves what a step embeds beside its results, under a name such as `shop.till_2_1767225600000.json`.
pub fn is_attachment_file(path: &Path) -> bool {
    const MILLISECOND_DIGITS: usize = 13;

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let Some((_, time)) = stem.rsplit_once('_') else {
        return false;
    };
    time.len() == MILLISECOND_DIGITS
        && time.bytes().all(|byte| byte.is_ascii_digit())
        && path.with_file_name("karate-summary-json.txt").is_file()
}

pub fn wrote(feature: &wire::Feature) -> bool {
    // pytest-bdd names a feature by its path too, if it has no title.
    feature.has_definition_at("karate")
        || (is_named_by_its_path(feature) && !feature.has_definition_at(""))
}

fn is_named_by_its_path(feature: &wire::Feature) -> bool {
    feature.uri.is_some() && feature.name == feature.uri
}

impl Dialect for Karate {
    fn normalise(&self, feature: &mut wire::Feature) {
        if is_named_by_its_path(feature) {
            take_title_from_description(feature);
        }
        for step in feature.steps_mut() {
            step.doc_string_and_log = step.doc_string.take().and_then(|doc| doc.value);
        }
        for element in feature.elements_mut() {
            fold_called_steps(element);
            mark_made_up_steps(element);
        }
        feature.add_spaces_to_keywords();
    }

    fn lists_retries(&self) -> bool {
        false
    }

    fn lists_arguments(&self) -> bool {
        true
    }

    fn keeps_white_space(&self) -> bool {
        false
    }

    fn excluding_tags(&self) -> &'static [&'static str] {
        EXCLUDING_TAGS
    }

    /// Karate can be told to hide the steps that start with `*`.
    fn may_hide(&self, step: &Step, _scenario: &Scenario) -> bool {
        step.keyword.starts_with('*')
    }

    fn may_end_early(&self) -> bool {
        true
    }

    fn first_unlisted_step(&self, _scenario: &Scenario) -> StepResult {
        let message = "The results leave out this step, which may have failed. \
            Turn on showAllSteps, and remove any @report=false.";
        StepResult::ended(Status::Failed, message)
    }
}

fn take_title_from_description(feature: &mut wire::Feature) {
    let Text(text) = feature.description.take().unwrap_or_default();
    let (title, description) = text.split_once('\n').unwrap_or((&text, ""));
    feature.name = Some(title.into());
    feature.description = Some(Text(description.into()));
}

/// The steps of a called feature are listed after the step that calls it. They become that step's log.
pub(super) fn fold_called_steps(element: &mut wire::Element) {
    let mut own_steps: Vec<wire::Step> = Vec::new();
    for step in element.steps.take().unwrap_or_default() {
        let is_called = step.keyword().is_empty() || step.keyword().starts_with('>');
        match own_steps.last_mut() {
            Some(caller) if is_called => fold_into(caller, step),
            _ => own_steps.push(step),
        }
    }
    element.steps = Some(own_steps);
}

fn fold_into(caller: &mut wire::Step, called: wire::Step) {
    let output = called.output.as_ref().map(|Text(output)| output.as_str());
    let log = called
        .doc_string_and_log
        .as_deref()
        .or(output)
        .unwrap_or_default();
    let lines = format!("{} {}\n{log}", called.keyword().trim(), called.name());
    caller.add_output(lines.trim());

    if has_failed(&called) && !has_failed(caller) {
        caller.result = called.result;
    }
    let embeddings = caller.embeddings.get_or_insert_default();
    embeddings.extend(called.embeddings.unwrap_or_default());
}

fn has_failed(step: &wire::Step) -> bool {
    step.result.is_some() && !matches!(step.status(), Some("passed" | "skipped"))
}

/// What happens around the steps is listed as a step on the scenario's own line. It counts as a hook.
pub(super) fn mark_made_up_steps(element: &mut wire::Element) {
    let Some(scenario_line) = element.line else {
        return;
    };
    for step in element.steps_mut() {
        if step.line == Some(scenario_line) {
            step.hidden = Some(true);
        }
    }
}
