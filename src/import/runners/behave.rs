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
            take_row_number(element);
        }
        for step in feature.steps_mut() {
            convert_seconds(step);
        }
    }

    fn lists_arguments(&self) -> bool {
        true
    }

    /// It fills those of a Background, and has some of its own, such as `<row.id>`.
    fn fills_more_placeholders(&self) -> bool {
        true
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
fn take_row_number(element: &mut wire::Element) {
    if let Some(name) = &element.name
        && let Some((title, ending)) = name.rsplit_once(" -- @")
    {
        element.row_number = row_number(ending);
        element.name = Some(title.into());
    }
}

/// The number may be followed by the name of the Examples.
fn row_number(ending: &str) -> Option<wire::RowNumber> {
    let (examples, row) = ending.split(' ').next()?.split_once('.')?;
    Some(wire::RowNumber {
        examples: examples.parse().ok()?,
        row: row.parse().ok()?,
    })
}

fn convert_seconds(step: &mut wire::Step) {
    if let Some(result) = &mut step.result
        && let Some(duration) = &mut result.duration
    {
        *duration *= 1e9;
    }
}
