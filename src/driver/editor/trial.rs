//! Plays the typed scenario in memory, and tells what came of it.

use std::sync::Arc;

use serde::Serialize;

use super::{
    EditedFile, Editor, Request,
    offers::{self, Next},
};
use crate::{
    driver::live::make_playable,
    locked,
    model::{Feature, Outcome, Scenario, Suite, story_id},
    problem::{Findings, Problem, Result},
    report::html,
    spec::{Reading, addition::Place, ast::Block},
    store::{Attachments, Output, WorkingFolder},
    text::{capitalised, folded},
};

/// Of an Outline's rows.
const MOST_PLAYED: usize = 50;

#[derive(Default, Serialize)]
pub struct Tried {
    pub(super) verdict: Verdict,
    pub(super) remarks: Vec<Remark>,
    /// The steps with their pictures. It is empty if nothing could be played.
    html: String,
    #[serde(flatten)]
    next: Next,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It cannot be saved as it is.
    #[default]
    Unsound,
    Failed,
    Passed,
}

#[derive(Serialize)]
pub struct Remark {
    /// Of the typed text, or 0.
    line: usize,
    pub text: String,
    pub fails: bool,
}

impl Remark {
    fn of(problem: &Problem, fails: bool) -> Self {
        let text = format!("{}. {}", capitalised(&problem.cause), problem.help);
        Self {
            line: problem.line,
            text,
            fails,
        }
    }
}

impl Editor {
    pub fn try_out(&self, request: &Request) -> Result<Tried> {
        let state = &mut *locked(&self.state);
        let edited = match state.edited.take() {
            Some(edited) if edited.file.feature.path == request.file => edited,
            _ => self.edited_file(state, &request.file)?,
        };
        let edited = state.edited.insert(edited);
        let place = edited.place(request)?;
        let (mut tried, block) = self.play(edited, &request.text, place)?;
        if let Some(block) = block.filter(|block| {
            block.examples.is_empty() && edited.trials.vocabulary().backend().explores()
        }) {
            let _folder = WorkingFolder::keep();
            tried.next = offers::next(edited, block, place)?;
        }
        Ok(tried)
    }

    /// Also gives the scenario, if it can be read and none of its steps hung.
    pub(super) fn play(
        &self,
        edited: &EditedFile,
        text: &str,
        place: Place,
    ) -> Result<(Tried, Option<Block>)> {
        let (mut findings, vocabulary) = (Findings::default(), edited.trials.vocabulary());
        let block = edited.file.parse(
            text,
            Reading::Strict(&|text| vocabulary.is_known(text)),
            &mut findings,
        );
        findings
            .errors
            .extend(block.iter().flat_map(|block| faults(edited, block)));
        let errors = findings
            .errors
            .iter()
            .map(|problem| Remark::of(problem, true));
        let warnings = findings
            .warnings
            .iter()
            .filter(|_| block.is_some())
            .map(|problem| Remark::of(problem, false));
        let mut tried = Tried {
            remarks: errors.chain(warnings).collect(),
            ..Tried::default()
        };
        // The parser puts some errors just past the end.
        let last_line = text.lines().count();
        for remark in &mut tried.remarks {
            remark.line = remark.line.min(last_line);
        }
        let Some(block) = block else {
            return Ok((tried, None));
        };

        let suite = suite_of(edited, edited.file.with_only(block.clone(), place));
        let (scenarios, _folder) = (&suite.features[0].scenarios, WorkingFolder::keep());
        let mut outcomes = edited.trials.play(&suite)?;
        let failures = scenarios
            .iter()
            .zip(&outcomes)
            .filter_map(|(scenario, outcome)| failure(scenario, outcome));
        tried.remarks.splice(..0, failures);
        if findings.errors.is_empty() && !block.steps.is_empty() {
            tried.verdict = if tried.remarks.iter().any(|remark| remark.fails) {
                Verdict::Failed
            } else {
                Verdict::Passed
            };
        }
        tried.html = self.draw(scenarios, &mut outcomes)?;
        let has_hung = outcomes
            .iter()
            .any(|outcome| outcome.duration() >= self.timeout());
        Ok((tried, Some(block).filter(|_| !has_hung)))
    }

    fn draw(&self, scenarios: &[Scenario], outcomes: &mut [Outcome]) -> Result<String> {
        let attachments = Attachments::new(
            Arc::new(Output::in_memory()),
            true,
            self.config.show_only.clone(),
        );
        for (scenario, outcome) in scenarios.iter().zip(&mut *outcomes) {
            self.config.scrub.apply(scenario, outcome);
            for frame in outcome.results_mut().flat_map(|result| &mut result.frames) {
                attachments.take_image(frame)?;
            }
        }
        Ok(html::trial(scenarios, outcomes, &|name| {
            attachments.load(name)
        }))
    }
}

/// A pending scenario is played too, so that its author sees where it stops.
pub(super) fn suite_of(edited: &EditedFile, mut feature: Feature) -> Arc<Suite> {
    feature.scenarios.truncate(MOST_PLAYED);
    for scenario in &mut feature.scenarios {
        scenario.tags = scenario
            .tags
            .iter()
            .filter(|tag| tag.name != "@pending")
            .cloned()
            .collect();
    }
    let mut suite = Suite {
        features: vec![feature],
        ..Suite::default()
    };
    make_playable(&mut suite, edited.trials.vocabulary());
    Arc::new(suite)
}

/// What would fail the run even if every step passed.
fn faults(edited: &EditedFile, block: &Block) -> Vec<Problem> {
    let (book, mut faults) = (edited.book(), Vec::new());
    let is_unknown = |id: &str| {
        book.catalogue.is_some() && book.stories().iter().all(|it| folded(&it.id) != folded(id))
    };
    for tag in block
        .head
        .tags
        .iter()
        .filter(|tag| story_id(&tag.name).is_some_and(is_unknown))
    {
        faults.push(
            Problem::new(
                format!("{} names no story of this book", tag.name),
                "Choose one.",
            )
            .at("", tag.line),
        );
    }
    if block.is_outline_without_rows() {
        faults.push(
            Problem::new("this Outline has no rows of examples", "Add some.")
                .at("", block.head.line),
        );
    }
    faults
}

fn failure(scenario: &Scenario, outcome: &Outcome) -> Option<Remark> {
    if let Some((step, result)) = scenario
        .steps
        .iter()
        .zip(&outcome.steps)
        .find(|(_, result)| result.status.fails())
    {
        return Some(if step.from_background {
            Remark {
                line: 0,
                text: format!(
                    "The Background fails at \"{}\": {}",
                    step.text, result.message
                ),
                fails: true,
            }
        } else {
            Remark {
                line: step.line,
                text: result.message.clone(),
                fails: true,
            }
        });
    }
    let hook = outcome
        .hooks
        .iter()
        .find(|hook| hook.result.status.fails())?;
    Some(Remark {
        line: 0,
        text: format!("{}: {}", hook.title(), hook.result.message),
        fails: true,
    })
}
