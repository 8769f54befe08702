//! Reads the Cucumber JSON of cucumber-rs.

use std::collections::{HashMap, VecDeque};

use crate::import::json::{
    self,
    dialect::Dialect,
    wire::{self, Element, Step, Text},
};

pub struct CucumberRs;

/// Its ids are paths, its features have no id or line, and no step says where it is defined.
pub fn wrote(feature: &wire::Feature) -> bool {
    feature.id.is_none()
        && feature.line.is_none()
        && feature.elements().any(|element| element.id().contains('/'))
        && feature.steps().all(|step| step.definition.is_none())
}

/// It reports a file that it cannot parse as a feature whose scenario has an id such as `failed-to-parse`.
pub fn stands_for_an_error(feature: &json::Feature) -> bool {
    feature
        .scenarios
        .iter()
        .any(|scenario| scenario.id.starts_with("failed-to-") && scenario.head.line == 0)
}

impl Dialect for CucumberRs {
    fn normalise(&self, feature: &mut wire::Feature) {
        for step in feature.steps_mut() {
            mark_undefined(step);
            move_definition_to_log(step);
        }

        let mut attempts = Vec::new();
        for scenario in pair_up(feature.elements.take().unwrap_or_default()) {
            attempts.extend(scenario.into_attempts());
        }
        feature.elements = Some(attempts);
    }
}

/// It lists no step that it did not start, and calls a step skipped if it has no definition.
fn mark_undefined(step: &mut Step) {
    if let Some(result) = &mut step.result
        && result.status.as_deref() == Some("skipped")
    {
        result.status = Some("undefined".into());
    }
}

/// A failure first says where the step's definition is, which changes with the code around it.
fn move_definition_to_log(step: &mut Step) {
    if let Some(result) = &mut step.result
        && let Some(Text(message)) = &mut result.error_message
        && message.starts_with("Matched: ")
        && let Some(line_end) = message.find('\n')
    {
        let first_line: String = message.drain(..=line_end).collect();
        step.add_output(first_line.trim_end());
    }
}

/// A scenario has one element of its own and one for its Background. Each retry adds its steps to both.
#[derive(Default)]
struct ScenarioElements {
    background: Element,
    own: Element,
}

fn pair_up(elements: Vec<Element>) -> Vec<ScenarioElements> {
    let mut scenarios = Vec::new();
    let mut positions = HashMap::new();
    for element in elements {
        let key = (element.line, element.name.clone());
        let position = *positions.entry(key).or_insert(scenarios.len());
        if position == scenarios.len() {
            scenarios.push(ScenarioElements::default());
        }
        if element.is_background() {
            scenarios[position].background = element;
        } else {
            scenarios[position].own = element;
        }
    }
    scenarios
}

impl ScenarioElements {
    /// Gives an element for each attempt, as other runners do.
    fn into_attempts(mut self) -> Vec<Element> {
        let mut lists = StepLists {
            before: self.own.before.take().unwrap_or_default().into(),
            background: self.background.steps.take().unwrap_or_default().into(),
            own: self.own.steps.take().unwrap_or_default().into(),
            after: self.own.after.take().unwrap_or_default().into(),
        };
        // A scenario whose Background failed has no element of its own.
        let mut heading = if self.own.name.is_some() {
            self.own
        } else {
            self.background
        };
        heading.kind = Some("scenario".into());

        let mut attempts = vec![lists.take_attempt(&heading)];
        while !lists.is_empty() {
            attempts.push(lists.take_attempt(&heading));
        }
        attempts
    }
}

/// The hooks and steps of all attempts at one scenario.
struct StepLists {
    before: VecDeque<Step>,
    background: VecDeque<Step>,
    own: VecDeque<Step>,
    after: VecDeque<Step>,
}

impl StepLists {
    fn is_empty(&self) -> bool {
        self.before.is_empty()
            && self.background.is_empty()
            && self.own.is_empty()
            && self.after.is_empty()
    }

    fn take_attempt(&mut self, heading: &Element) -> Element {
        let before = Vec::from_iter(self.before.pop_front());
        let mut steps = Vec::new();
        for list in [&mut self.background, &mut self.own] {
            if before.iter().chain(&steps).all(Step::has_passed) {
                steps.extend(take_steps_of_one_attempt(list));
            }
        }
        Element {
            before: Some(before),
            steps: Some(steps),
            after: Some(Vec::from_iter(self.after.pop_front())),
            ..heading.clone()
        }
    }
}

/// An attempt ends at a step that does not pass, or where the lines start again.
fn take_steps_of_one_attempt(list: &mut VecDeque<Step>) -> Vec<Step> {
    let mut steps = Vec::new();
    while let Some(step) = list.pop_front() {
        let goes_on = step.has_passed() && list.front().is_some_and(|next| next.line > step.line);
        steps.push(step);
        if !goes_on {
            break;
        }
    }
    steps
}
