//! Draws a change that an exploration found: both sides of the move, and a scenario that shows it.

use askama::Template;

use super::marked;
use crate::{
    Frame, Token,
    approval::{Change, Example},
    explore::Draft,
    model::{OldAndNew, Scenario, StepKind, with_keywords},
    report::{
        gherkin,
        html::{
            figure::FrameWriter,
            text::{Html, Text},
        },
    },
};

const MOST_FRAMES_OF_A_DRAFT: usize = 3;
const NOTHING: &str = "(nothing)";

#[derive(Template)]
#[template(path = "explored.html", whitespace = "suppress")]
pub struct ExploredView<'a> {
    examples: Vec<ExampleView<'a>>,
    draft: Option<DraftView>,
}

struct ExampleView<'a> {
    example: &'a Example,
    action: &'a str,
    rows: Vec<SidesRow>,
    /// The recorded play, as Gherkin.
    play: String,
}

/// One thing that the move left differently, or that helps to see how.
struct SidesRow {
    label: String,
    before: String,
    sides: OldAndNew<Html>,
}

struct DraftView {
    /// The scenario's text up to its Thens.
    opening: String,
    /// These are the facts that changed, so they are marked.
    thens: String,
    /// The last pictures, which end with the move that changed.
    pictures: Html,
}

pub fn view<'a>(writer: &mut FrameWriter, change: &'a Change) -> Option<ExploredView<'a>> {
    if change.examples.is_empty() && change.draft.is_none() {
        return None;
    }
    Some(ExploredView {
        examples: change.examples.iter().map(ExampleView::of).collect(),
        draft: change
            .draft
            .as_deref()
            .map(|draft| DraftView::of(writer, draft)),
    })
}

impl<'a> ExampleView<'a> {
    fn of(example: &'a Example) -> Self {
        let mut rows = Vec::new();
        if example.failure.old != example.failure.new {
            let endings = example.failure.as_ref().map(|failure| match failure {
                Some(message) => format!("fails: {message}"),
                None => "passes".into(),
            });
            rows.push(SidesRow::of("the step", "", endings));
        }
        for fact in &example.facts {
            let before = fact.before.as_deref().unwrap_or(NOTHING);
            let after = fact
                .after
                .clone()
                .map(|side| side.unwrap_or(NOTHING.into()));
            rows.push(SidesRow::of(&fact.topic, before, after));
        }
        let captions = example.captions.as_ref().map(|lines| lines.join("\n"));
        if captions != OldAndNew::default() {
            rows.push(SidesRow::of("what is shown", "", captions));
        }

        let mut play = String::new();
        for step in with_keywords(example.steps.iter()) {
            gherkin::step(&mut play, &step, "");
            play.push('\n');
        }
        let action = example.steps.last().map_or("", |step| &step.text);
        Self {
            example,
            action,
            rows,
            play,
        }
    }
}

impl SidesRow {
    fn of(label: &str, before: &str, sides: OldAndNew<String>) -> Self {
        Self {
            label: label.into(),
            before: before.into(),
            sides: marked::apart(sides.as_ref().map(String::as_str)).map(Html),
        }
    }
}

impl DraftView {
    fn of(writer: &mut FrameWriter, draft: &Draft) -> Self {
        let steps = &draft.scenario.steps;
        let last_move = steps.iter().rposition(|step| step.kind != StepKind::Then);
        let (moves, thens) = steps.split_at(last_move.map_or(0, |position| position + 1));

        let whole = gherkin::scenario(&draft.scenario);
        let opening = gherkin::scenario(&Scenario {
            keyword: draft.scenario.keyword.clone(),
            name: draft.scenario.name.clone(),
            title: draft.scenario.title.clone(),
            tags: draft.scenario.tags.clone(),
            steps: moves.to_vec(),
            ..Scenario::default()
        });

        let results = draft.outcome.steps.iter();
        let frames: Vec<&Frame> = results.flat_map(|result| &result.frames).collect();
        let first_drawn = frames.len().saturating_sub(MOST_FRAMES_OF_A_DRAFT);
        let mut pictures = String::new();
        for (number, frame) in frames.iter().enumerate().skip(first_drawn) {
            // The last picture shows the facts that changed. They begin with whom they are about.
            let is_last = number + 1 == frames.len();
            let is_marked = |token: &Token| {
                is_last && thens.iter().any(|then| then.text.starts_with(&*token.name))
            };
            writer.frame(&mut pictures, frame, &Text(&frame.caption), is_marked);
        }

        Self {
            thens: whole.strip_prefix(&opening).unwrap_or_default().into(),
            opening,
            pictures: Html(pictures),
        }
    }
}
