//! What came of one scenario: its steps, hooks and pictures, in order.

use askama::Template;
use foldhash::HashMap;

use super::{
    board::Boards,
    figure::FrameWriter,
    links::{FAILURE, data_url, fragment},
    table,
    text::{self, Html, Plain, Text, Time},
};
use crate::{
    model::{Entry, Outcome, Scenario, Status, Step, StepResult},
    text::slug,
};

#[derive(Template)]
#[template(path = "trial.html", whitespace = "suppress")]
struct TrialView<'a> {
    definitions: Html,
    scenarios: Vec<(&'a str, Status, Vec<EntryView<'a>>)>,
}

pub enum EntryView<'a> {
    Step {
        keyword: &'a str,
        text: std::borrow::Cow<'a, str>,
        result: &'a StepResult,
        argument: Html,
        id: Option<String>,
    },
    Frames {
        id: String,
        href: String,
        group: &'a str,
        frames: Html,
    },
    /// A step's failure, told again under the turns that the step played.
    Failure { id: String, message: &'a str },
}

/// What the editor shows of the scenarios that it played. `load` gives the bytes of a stored image.
pub fn trial(
    scenarios: &[Scenario],
    outcomes: &[Outcome],
    load: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> String {
    let address = |name: &str| data_url(name, &load(name).unwrap_or_default());
    let mut writer = FrameWriter {
        boards: Boards::new("trial".into()),
        address: &address,
    };
    let mut views = Vec::new();
    for (scenario, outcome) in scenarios.iter().zip(outcomes) {
        let entries = entry_views(
            &mut writer,
            &format!("trial-{}", views.len()),
            scenario,
            outcome,
        );
        views.push((scenario.title.as_str(), outcome.status(scenario), entries));
    }
    TrialView {
        definitions: Html(writer.boards.definitions()),
        scenarios: views,
    }
    .to_string()
}

pub fn entry_views<'a>(
    writer: &mut FrameWriter,
    id: &str,
    scenario: &'a Scenario,
    outcome: &'a Outcome,
) -> Vec<EntryView<'a>> {
    let mut failure_id = Some(format!("{id}{FAILURE}"));
    let mut result_view = |keyword, text, result: &'a StepResult, argument| {
        let id = failure_id.take_if(|_| result.status.fails());
        EntryView::Step {
            keyword,
            text,
            result,
            argument,
            id,
        }
    };
    let mut repeats = HashMap::<&str, usize>::default();
    let mut follows_exploration = false;
    let views = outcome
        .entries(scenario)
        .into_iter()
        .map(|entry| match entry {
            Entry::Step(step, result) => {
                follows_exploration = result.exploration.is_some();
                result_view(
                    &step.keyword,
                    step.text.as_str().into(),
                    result,
                    argument(step),
                )
            }
            Entry::Hook(hook) => {
                follows_exploration = false;
                result_view("", hook.title().into(), &hook.result, Html::default())
            }
            Entry::Frames(frames) => {
                let group = frames[0].group.trim();
                let id = match *repeats
                    .entry(group)
                    .and_modify(|count| *count += 1)
                    .or_insert(1)
                {
                    1 => format!("{id}.{}", slug(group)),
                    nth => format!("{id}.{}.{nth}", slug(group)),
                };
                EntryView::Frames {
                    href: fragment(&id),
                    id,
                    group,
                    frames: if follows_exploration {
                        writer.folded_strip(&frames)
                    } else {
                        writer.strip(&frames)
                    },
                }
            }
        });
    let mut views = views.collect();
    if outcome.status(scenario).fails() {
        anchor_failure_at_its_turn(&mut views);
    }
    views
}

/// One step may play many turns, and it is the last of them that went wrong.
fn anchor_failure_at_its_turn(views: &mut Vec<EntryView>) {
    let Some(failed) = views
        .iter()
        .position(|view| matches!(view, EntryView::Step { id: Some(_), .. }))
    else {
        return;
    };
    let strips = views[failed + 1..].iter().map_while(|view| match view {
        EntryView::Frames { group, .. } => Some(group),
        _ => None,
    });
    let Some(last_turn) = strips
        .zip(failed + 1..)
        .filter(|(group, _)| !group.is_empty())
        .last()
    else {
        return;
    };
    let place = last_turn.1 + 1;
    if let EntryView::Step { id, result, .. } = &mut views[failed]
        && let Some(id) = id.take()
    {
        let message = &result.message;
        views.insert(place, EntryView::Failure { id, message });
    }
}

fn argument(step: &Step) -> Html {
    let mut html = String::new();
    table::write(&mut html, step.table());
    if let Some(doc) = step.doc_string() {
        text::preformatted(&mut html, &doc.content);
    }
    Html(html)
}
