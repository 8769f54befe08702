//! Plays the typed scenario in memory, and tells what came of it.

use std::sync::Arc;

use serde::Serialize;

use super::{
    EditedFile, Editor, Request,
    offers::{self, Offers},
};
use crate::{
    locked,
    model::{Book, Feature, Outcome, Scenario, story_id},
    problem::{Findings, Problem, Result},
    report::html,
    spec::{addition::Place, ast::Block},
    store::{Attachments, Output, WorkingFolder},
    text::{capitalised, folded},
};

/// What came of playing the typed text. The browser gets it as JSON.
#[derive(Default, Serialize)]
pub struct Trial {
    pub(super) verdict: Verdict,
    pub(super) remarks: Vec<Remark>,
    /// The steps with their pictures. It is empty if nothing could be played.
    html: String,
    #[serde(flatten)]
    offers: Offers,
    /// The scenario, if the text could be read as one.
    #[serde(skip)]
    pub(super) block: Option<Block>,
    #[serde(skip)]
    has_hung: bool,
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
    /// A line of the typed text, or 0 if the remark is about none.
    line: usize,
    pub text: String,
    pub fails: bool,
}

impl Remark {
    fn failure(line: usize, text: String) -> Self {
        Self {
            line,
            text,
            fails: true,
        }
    }

    fn error(problem: &Problem) -> Self {
        let text = format!("{}. {}", capitalised(&problem.cause), problem.help);
        Self::failure(problem.line, text)
    }

    fn warning(problem: &Problem) -> Self {
        Self {
            fails: false,
            ..Self::error(problem)
        }
    }
}

impl Editor {
    pub fn try_out(&self, request: &Request) -> Result<Trial> {
        let mut state = locked(&self.state);
        let edited = match state.edited.take() {
            Some(edited) if edited.file.feature.path == request.file => edited,
            _ => self.read_file(&state, &request.file)?,
        };
        let edited = state.edited.insert(edited);

        let place = edited.place(request)?;
        let mut trial = self.play(edited, &request.text, place)?;

        // The offers come from playing the steps again, so a step that hung would hang again.
        if let Some(block) = trial.block.take()
            && block.examples.is_empty()
            && !trial.has_hung
        {
            let _folder = WorkingFolder::keep();
            trial.offers = offers::after(edited, block, place)?;
        }
        Ok(trial)
    }

    pub(super) fn play(&self, edited: &EditedFile, text: &str, place: Place) -> Result<Trial> {
        let mut findings = Findings::default();
        let Some(block) = edited.parse(text, &mut findings) else {
            findings.warnings.clear();
            return Ok(Trial {
                remarks: remarks_on_text(text, &findings),
                ..Trial::default()
            });
        };
        findings.errors.extend(faults(edited.book(), &block));

        let _folder = WorkingFolder::keep();
        let suite = edited.suite_with_only(block.clone(), place);
        let feature = &suite.features[0];
        let mut outcomes = edited.trials.play(&suite)?;

        let mut remarks = Vec::new();
        for (scenario, outcome) in feature.scenarios.iter().zip(&outcomes) {
            remarks.extend(first_failure(scenario, outcome));
        }
        let verdict = if !findings.errors.is_empty() || block.steps.is_empty() {
            Verdict::Unsound
        } else if remarks.is_empty() {
            Verdict::Passed
        } else {
            Verdict::Failed
        };
        remarks.extend(remarks_on_text(text, &findings));

        let timeout = self.timeout();
        let has_hung = outcomes.iter().any(|outcome| outcome.duration() >= timeout);
        Ok(Trial {
            verdict,
            remarks,
            html: self.draw(feature, &mut outcomes)?,
            offers: Offers::default(),
            block: Some(block),
            has_hung,
        })
    }

    fn draw(&self, feature: &Feature, outcomes: &mut [Outcome]) -> Result<String> {
        let output = Arc::new(Output::in_memory());
        let attachments = Attachments::new(output, true, self.config.show_only.clone());
        for (scenario, outcome) in feature.scenarios.iter().zip(&mut *outcomes) {
            self.config.scrub.apply(scenario, outcome);
            for frame in outcome.results_mut().flat_map(|result| &mut result.frames) {
                attachments.take_image(frame)?;
            }
        }

        let html = html::trial(feature, outcomes, &|name| attachments.load(name));
        Ok(html)
    }
}

fn remarks_on_text(text: &str, findings: &Findings) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = findings.errors.iter().map(Remark::error).collect();
    remarks.extend(findings.warnings.iter().map(Remark::warning));

    // The parser puts some errors just past the end.
    let last_line = text.lines().count();
    for remark in &mut remarks {
        remark.line = remark.line.min(last_line);
    }
    remarks
}

/// Finds what would fail the run even if every step passed.
fn faults(book: &Book, block: &Block) -> Vec<Problem> {
    let mut faults = Vec::new();
    for tag in &block.head.tags {
        if story_id(&tag.name).is_some_and(|id| is_unknown_story(book, id)) {
            let cause = format!("{} names no story of this book", tag.name);
            faults.push(Problem::new(cause, "Choose one.").at("", tag.line));
        }
    }

    if block.is_outline_without_rows() {
        let problem = Problem::new("this Outline has no rows of examples", "Add some.");
        faults.push(problem.at("", block.head.line));
    }
    faults
}

/// A book with no catalogue takes any story tag.
fn is_unknown_story(book: &Book, id: &str) -> bool {
    let id = folded(id);
    book.catalogue.is_some() && book.stories().iter().all(|story| folded(&story.id) != id)
}

fn first_failure(scenario: &Scenario, outcome: &Outcome) -> Option<Remark> {
    for (step, result) in scenario.steps.iter().zip(&outcome.steps) {
        if !result.status.fails() {
            continue;
        }
        let message = &result.message;
        if step.from_background {
            let text = format!("The Background fails at \"{}\": {message}", step.text);
            return Some(Remark::failure(0, text));
        }
        return Some(Remark::failure(step.line, message.clone()));
    }

    let hooks = &outcome.hooks;
    let hook = hooks.iter().find(|hook| hook.result.status.fails())?;
    let text = format!("{}: {}", hook.title(), hook.result.message);
    Some(Remark::failure(0, text))
}
