//! Reads the Cucumber JSON of behave.

use super::Advice;
use crate::import::json::{dialect::Dialect, wire};

pub(super) const ADVICE: Advice = Advice {
    signs: &["@scenario.begin"],
    text: "With behave, add -f json -o FILE.",
};

pub struct Behave;

pub fn wrote(feature: &wire::Feature) -> bool {
    feature.uri.is_none() && feature.location.is_some()
}

impl Dialect for Behave {
    fn normalise(&self, feature: &mut wire::Feature) {
        drop_backgrounds(feature);
        feature.add_spaces_to_keywords();
        for element in feature.elements_mut() {
            drop_row_number(element);
        }
        for step in feature.steps_mut() {
            convert_seconds(step);
        }
    }
}

/// Every scenario repeats the steps of its Background.
fn drop_backgrounds(feature: &mut wire::Feature) {
    let mut scenarios: Vec<wire::Element> = Vec::new();
    for element in feature.elements.take().unwrap_or_default() {
        if !element.is_background() {
            scenarios.push(element);
        } else if let Some(previous) = scenarios.last_mut()
            && previous.status.is_none()
        {
            // The verdict on the scenario before a Rule lands on that Rule's Background.
            previous.status = element.status;
        }
    }
    feature.elements = Some(scenarios);
}

/// A row's name ends as in "Pay -- @1.2", so adding one row would rename the others.
fn drop_row_number(element: &mut wire::Element) {
    if let Some(name) = &mut element.name
        && let Some(start) = name.rfind(" -- @")
    {
        name.truncate(start);
    }
}

fn convert_seconds(step: &mut wire::Step) {
    if let Some(result) = &mut step.result
        && let Some(duration) = &mut result.duration
    {
        *duration *= 1e9;
    }
}
