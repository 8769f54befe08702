//! What came of one scenario: its steps, hooks and pictures, in order.

use std::{borrow::Cow, collections::HashMap};

use askama::Template;

use super::{
    board::Boards,
    figure::FrameWriter,
    language::Language,
    links::{FAILURE, data_url, fragment},
    table,
    text::{self, Html, Plain, Text, Time},
};
use crate::{
    model::{Entry, Feature, Outcome, Scenario, Status, Step, StepResult},
    text::slug,
};

#[derive(Template)]
#[template(path = "trial.html", whitespace = "suppress")]
struct TrialView<'a> {
    language: Language,
    definitions: Html,
    scenarios: Vec<TriedScenario<'a>>,
}

struct TriedScenario<'a> {
    title: &'a str,
    status: Status,
    entries: Vec<EntryView<'a>>,
}

pub enum EntryView<'a> {
    /// A step, or a hook if it has no keyword.
    Step {
        keyword: &'a str,
        text: Cow<'a, str>,
        result: &'a StepResult,
        argument: Html,
        /// Only the place where the scenario failed has an id.
        id: Option<String>,
    },
    Frames {
        id: String,
        href: String,
        /// The name of the turn that they show, or empty.
        group: &'a str,
        frames: Html,
    },
    /// A step's failure, told again under the turns that the step played.
    Failure { id: String, message: &'a str },
}

/// Renders the scenarios that the editor played. `load` gives the bytes of a stored image.
pub fn trial(
    feature: &Feature,
    outcomes: &[Outcome],
    load: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> String {
    let mut writer = FrameWriter {
        boards: Boards::new("trial".into()),
        address: &|name| data_url(name, &load(name).unwrap_or_default()),
    };

    let mut tried = Vec::new();
    for (scenario, outcome) in feature.scenarios.iter().zip(outcomes) {
        let id = format!("trial-{}", tried.len());
        tried.push(TriedScenario {
            title: &scenario.title,
            status: outcome.status(scenario),
            entries: entry_views(&mut writer, &id, scenario, outcome),
        });
    }

    let view = TrialView {
        language: Language::of(feature),
        definitions: Html(writer.boards.definitions()),
        scenarios: tried,
    };
    view.to_string()
}

pub fn entry_views<'a>(
    writer: &mut FrameWriter,
    scenario_id: &str,
    scenario: &'a Scenario,
    outcome: &'a Outcome,
) -> Vec<EntryView<'a>> {
    let mut views = Vec::new();
    let mut group_counts = HashMap::new();
    let mut follows_exploration = false;

    for entry in outcome.entries(scenario) {
        match entry {
            Entry::Step(step, result) => {
                follows_exploration = result.exploration.is_some();
                views.push(EntryView::Step {
                    keyword: &step.keyword,
                    text: Cow::Borrowed(&step.text),
                    result,
                    argument: argument(step),
                    id: None,
                });
            }
            Entry::Hook(hook) => {
                follows_exploration = false;
                views.push(EntryView::Step {
                    keyword: "",
                    text: hook.title().into(),
                    result: &hook.result,
                    argument: Html::default(),
                    id: None,
                });
            }
            Entry::Frames(frames) => {
                let group = frames[0].group.trim();
                let id = group_id(scenario_id, group, &mut group_counts);
                let frames = if follows_exploration {
                    writer.folded_strip(&frames)
                } else {
                    writer.strip(&frames)
                };
                views.push(EntryView::Frames {
                    href: fragment(&id),
                    id,
                    group,
                    frames,
                });
            }
        }
    }

    mark_failure(&mut views, scenario_id);
    views
}

/// A name that comes again in the same scenario is numbered from its second time on.
fn group_id<'a>(scenario_id: &str, group: &'a str, counts: &mut HashMap<&'a str, usize>) -> String {
    let count = counts.entry(group).or_default();
    *count += 1;
    match *count {
        1 => format!("{scenario_id}.{}", slug(group)),
        count => format!("{scenario_id}.{}.{count}", slug(group)),
    }
}

/// Gives an id to the place where the scenario failed, if it did.
///
/// One step may play many turns. It is then the last of them that went wrong.
fn mark_failure(views: &mut Vec<EntryView>, scenario_id: &str) {
    let Some(failed) = views.iter().position(EntryView::is_failed_step) else {
        return;
    };
    let failure_id = format!("{scenario_id}{FAILURE}");
    let last_turn = last_turn_of_step(views, failed);

    let EntryView::Step { id, result, .. } = &mut views[failed] else {
        return;
    };
    match last_turn {
        Some(turn) => {
            let failure = EntryView::Failure {
                id: failure_id,
                message: &result.message,
            };
            views.insert(turn + 1, failure);
        }
        None => *id = Some(failure_id),
    }
}

fn last_turn_of_step(views: &[EntryView], step: usize) -> Option<usize> {
    let mut last_turn = None;
    for (index, view) in views.iter().enumerate().skip(step + 1) {
        let EntryView::Frames { group, .. } = view else {
            break;
        };
        if !group.is_empty() {
            last_turn = Some(index);
        }
    }
    last_turn
}

impl EntryView<'_> {
    fn is_failed_step(&self) -> bool {
        matches!(self, Self::Step { result, .. } if result.status.fails())
    }
}

fn argument(step: &Step) -> Html {
    let mut html = String::new();
    table::write(&mut html, step.table());
    if let Some(doc_string) = step.doc_string() {
        text::preformatted(&mut html, &doc_string.content);
    }
    Html(html)
}
