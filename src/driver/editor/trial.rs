//! Plays the typed text in memory, and tells what came of it.

use std::{sync::Arc, time::Duration};

use serde::Serialize;

use super::{
    EditedFile, Editor, PENDING, Request,
    offers::{self, Offers},
    remarks::{self, Remark},
};
use crate::{
    model::{Feature, Outcome, Scenario, Status, Suite},
    problem::{Findings, Result},
    report::html,
    run,
    spec::{
        Reading,
        ast::{Block, Role},
        editing::{Target, Typed},
    },
    store::{Attachments, Output, WorkingFolder},
};

const MOST_ROWS_WHILE_TYPING: usize = 50;
/// Before a save, an exploration or a long Outline is played for this long.
const TIME_FOR_LONG_PLAYS: Duration = Duration::from_secs(3);

/// What came of playing the typed text. The browser gets it as JSON.
#[derive(Default, Serialize)]
pub struct Trial {
    pub(super) verdict: Verdict,
    /// The verdict as a sentence.
    pub(super) summary: &'static str,
    pub(super) remarks: Vec<Remark>,
    /// Whether the text has a tag `@pending` that it no longer needs.
    built: bool,
    /// The steps with their pictures. It is empty if nothing could be played.
    html: String,
    #[serde(flatten)]
    offers: Offers,
    /// The text, if it could be read.
    #[serde(skip)]
    pub(super) typed: Option<Typed>,
    /// Whether it would be a new failure of the run. A pending scenario is not played there.
    #[serde(rename = "breaks")]
    pub(super) would_fail_the_run: bool,
    #[serde(skip)]
    pub(super) has_undefined_step: bool,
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
    /// Nothing has failed, but some of it was not played.
    Unfinished,
    /// It was played, and has nothing that could fail as a Then does.
    Unchecked,
    Passed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// The pictures are drawn, and what takes long is left out.
    Typing,
    Saving,
}

impl Editor {
    pub fn try_out(&self, request: &Request) -> Result<Trial> {
        let mut state = self.state.for_a_request();
        let edited = match state.edited.take() {
            Some(edited) if edited.file.feature.path == request.file => edited,
            _ => self.read_file(&state, request)?,
        };
        let fails_already = state.fails_already(&edited, request);
        let edited = state.edited.insert(edited);

        let target = request.target_in(&edited.file.feature)?;
        let mut trial = self.play(edited, &request.text, target, Occasion::Typing)?;
        trial.would_fail_the_run &= !fails_already;

        // The offers come from playing the steps again, so a step that hung would hang again.
        if let Some(typed) = &trial.typed
            && !trial.has_hung
        {
            let _folder = WorkingFolder::keep();
            trial.offers = offers::after(edited, typed, target)?;
        }
        Ok(trial)
    }

    pub(super) fn play(
        &self,
        edited: &EditedFile,
        text: &str,
        target: Target,
        occasion: Occasion,
    ) -> Result<Trial> {
        let mut findings = Findings::default();
        let reading = Reading::Strict(&|text| edited.vocabulary().is_known(text));
        let Some(typed) = edited.file.parse(text, target, reading, &mut findings) else {
            findings.warnings.clear();
            return Ok(Trial {
                summary: "This cannot be read yet.",
                remarks: remarks::on_text(text, &findings),
                ..Trial::default()
            });
        };
        let faults = remarks::faults(edited.book(), &typed, target);
        findings.errors.extend(faults);
        let repeats = remarks::repeated_titles(edited, &typed, target);
        findings.warnings.extend(repeats);

        let mut trial = Trial {
            verdict: Verdict::Unchecked,
            summary: "There are no steps to play here.",
            ..Trial::default()
        };
        if let Some(block) = typed.block_to_play() {
            let feature = edited.file.with_only(block.clone(), target, &typed);
            if typed.scenario.is_some() {
                let reasons = remarks::reasons_not_to_run(&feature, &self.config.selection);
                findings.warnings.extend(reasons);
            }
            trial = self.play_feature(edited, feature, &typed, occasion)?;
        }
        if !findings.errors.is_empty() {
            trial.conclude(Verdict::Unsound, "It cannot be saved yet.");
        }

        let has_pending_tag = remarks::typed_tags(&typed)
            .iter()
            .any(|it| it.name == PENDING);
        trial.built =
            has_pending_tag && typed.scenario.is_some() && trial.verdict == Verdict::Passed;
        trial.remarks.extend(remarks::on_text(text, &findings));
        trial.typed = Some(typed);
        Ok(trial)
    }

    /// `feature` has the typed scenario alone, or each row of the typed Outline.
    fn play_feature(
        &self,
        edited: &EditedFile,
        mut feature: Feature,
        typed: &Typed,
        occasion: Occasion,
    ) -> Result<Trial> {
        let pending: Vec<bool> = feature.scenarios.iter().map(Scenario::is_pending).collect();
        if occasion == Occasion::Typing {
            feature.scenarios.truncate(MOST_ROWS_WHILE_TYPING);
        }
        let suite = edited.playable(feature);
        let feature = &suite.features[0];
        let mut outcomes = outcomes_of(edited, &suite, occasion)?;

        let mut trial = Trial::default();
        let mut is_all_played = outcomes.len() == pending.len();
        for (position, outcome) in outcomes.iter().enumerate() {
            let scenario = &feature.scenarios[position];
            let status = outcome.status(scenario);
            if let Some(remark) = remarks::on_first_failure(scenario, outcome) {
                trial.remarks.push(remark);
                trial.would_fail_the_run |= !pending[position];
            }
            is_all_played &= status == Status::Passed;
            trial.has_undefined_step |= status == Status::Undefined;
            trial.has_hung |= outcome.results().any(run::is_stuck);
        }

        match &typed.scenario {
            Some(block) if block.steps.is_empty() => trial.judge_stepless(pending == [true]),
            Some(_) if !trial.remarks.is_empty() => trial.judge_failed(),
            Some(_) if !is_all_played => trial.judge_unfinished(feature, occasion),
            Some(block) => trial.judge_played(block),
            None => trial.judge_background(is_all_played),
        }
        if occasion == Occasion::Typing {
            trial.html = self.draw(feature, &mut outcomes)?;
        }
        Ok(trial)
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

fn outcomes_of(
    edited: &EditedFile,
    suite: &Arc<Suite>,
    occasion: Occasion,
) -> Result<Vec<Outcome>> {
    let _folder = WorkingFolder::keep();
    let scenarios = &suite.features[0].scenarios;
    let may_take_long =
        scenarios.len() > MOST_ROWS_WHILE_TYPING || scenarios.iter().any(Scenario::is_exploration);
    if may_take_long && occasion == Occasion::Saving {
        edited.trials.play_for(TIME_FOR_LONG_PLAYS, suite)
    } else {
        edited.trials.play(suite)
    }
}

impl Trial {
    fn conclude(&mut self, verdict: Verdict, summary: &'static str) {
        self.verdict = verdict;
        self.summary = summary;
    }

    fn judge_stepless(&mut self, is_pending: bool) {
        if is_pending {
            self.conclude(Verdict::Unchecked, "It is pending, and has no steps yet.");
        } else {
            self.conclude(Verdict::Unsound, "The scenario has no steps yet.");
        }
    }

    fn judge_failed(&mut self) {
        let summary = match (self.would_fail_the_run, self.has_undefined_step) {
            (false, _) => "It fails, and stays pending.",
            (true, true) => "It has a step that is not known. Check its wording.",
            (true, false) => "It fails. To ask for this behaviour, save it as pending.",
        };
        self.conclude(Verdict::Failed, summary);
    }

    fn judge_unfinished(&mut self, feature: &Feature, occasion: Occasion) {
        let is_exploration = feature.scenarios.iter().any(Scenario::is_exploration);
        let summary = match (is_exploration, occasion) {
            (true, Occasion::Typing) => "It has not been explored. That is done when you save.",
            (true, Occasion::Saving) => {
                "It takes too long to explore here, so it may yet fail once it is saved."
            }
            (false, _) => "Only some of it was played, so it may yet fail.",
        };
        self.conclude(Verdict::Unfinished, summary);
    }

    fn judge_played(&mut self, block: &Block) {
        let mut roles = block.steps.iter().map(|step| step.role);
        if roles.any(|role| matches!(role, Role::Then | Role::Any)) {
            self.conclude(Verdict::Passed, "It passes.");
        } else {
            self.conclude(Verdict::Unchecked, "It checks nothing yet: it has no Then.");
        }
    }

    fn judge_background(&mut self, is_all_played: bool) {
        if !self.remarks.is_empty() {
            self.conclude(Verdict::Failed, "The Background fails.");
        } else if is_all_played {
            let summary = "The Background can be played. Its scenarios are tried when you save.";
            self.conclude(Verdict::Unchecked, summary);
        } else {
            self.conclude(Verdict::Unchecked, "There are no steps to play here.");
        }
    }
}
