//! Gives each step of a scenario its result, and accounts for the steps that the results leave out.

use std::ops::Range;

use super::{
    agreement::{self, Written},
    attempt::{ListedAttempt, ListedStep},
    dialect::Dialect,
    scenario_run::ScenarioRun,
};
use crate::{
    import::{
        attachment::Attachment,
        reading::{Attempt, PlacedAttachment, RanHook},
        slim::SlimOutcome,
    },
    model::{Hook, HookKind, Scenario, Status, Step, StepResult},
};

pub fn attempts(scenario_run: ScenarioRun, written: &Written) -> Vec<Attempt> {
    let scenario = &written.scenario;
    let mut attempts = Vec::with_capacity(scenario_run.attempts.len());
    for listed in scenario_run.attempts {
        // A runner may list the scenarios that its filter left out, with no results.
        if !listed.has_result {
            continue;
        }
        let positions = step_positions(&listed, scenario_run.dialect, written);
        let recorder = Recorder {
            scenario,
            dialect: scenario_run.dialect,
            run: scenario_run.run,
            steps: vec![StepResult::default(); scenario.steps.len()],
            hooks: Vec::new(),
            attachments: Vec::new(),
        };
        attempts.push(recorder.record(listed, &positions));
    }
    attempts
}

/// Gives the position in the scenario of each listed step.
fn step_positions(listed: &ListedAttempt, dialect: &dyn Dialect, written: &Written) -> Vec<usize> {
    if let Some(positions) = agreement::step_positions(listed, dialect, written) {
        return positions;
    }
    // A scenario that was written from the results has their steps, in order.
    let count = listed.steps.len().min(written.scenario.steps.len());
    (0..count).collect()
}

/// Fills in an attempt in which every step starts as skipped.
struct Recorder<'a> {
    scenario: &'a Scenario,
    dialect: &'a dyn Dialect,
    run: usize,
    steps: Vec<StepResult>,
    hooks: Vec<Hook>,
    attachments: Vec<PlacedAttachment>,
}

impl Recorder<'_> {
    fn record(mut self, listed: ListedAttempt, positions: &[usize]) -> Attempt {
        let mut has_stopped = listed.hooks.iter().any(keeps_steps_from_starting);
        let has_failed_hook = listed
            .hooks
            .iter()
            .any(|ran| ran.hook.result.status.fails());

        let mut next = 0;
        for (step, &position) in listed.steps.into_iter().zip(positions) {
            if !has_stopped && next < position {
                self.add_hidden_steps(next..position, step.result.status());
            }
            has_stopped |= step.result.status() != Status::Passed;
            self.add_step(position, step);
            next = position + 1;
        }
        let step_count = self.scenario.steps.len();
        if !has_stopped && !has_failed_hook && next < step_count {
            if next == 0 && self.dialect.lists_only_failure(self.scenario) {
                self.add_hidden_steps(0..step_count, Status::Passed);
            } else {
                self.add_first_unlisted_step(next);
            }
        }

        for ran in listed.hooks {
            self.add_hook(ran, positions);
        }
        self.attachments.shrink_to_fit();
        Attempt {
            run: self.run,
            started: listed.started,
            outcome: SlimOutcome::new(self.steps, self.hooks),
            attachments: self.attachments,
        }
    }

    /// Steps that the runner hid have passed if the run went on after them.
    fn add_hidden_steps(&mut self, hidden: Range<usize>, next_status: Status) {
        if next_status == Status::Skipped {
            self.add_first_unlisted_step(hidden.start);
        } else {
            self.steps[hidden].fill(StepResult::ended(Status::Passed, ""));
        }
    }

    fn add_first_unlisted_step(&mut self, position: usize) {
        self.steps[position] = self.dialect.first_unlisted_step(self.scenario);
    }

    fn add_step(&mut self, position: usize, listed: ListedStep) {
        let mut result = listed.result.into_full();
        if let Some(text) = &listed.doc_string_and_log {
            let log = without_doc_string(text, &self.scenario.steps[position]).trim();
            if !log.is_empty() {
                result.logs.push(log.into());
            }
        }
        self.steps[position] = result;
        self.attach(position, listed.attachments.into());
    }

    fn add_hook(&mut self, ran: RanHook, step_positions: &[usize]) {
        let step_count = self.scenario.steps.len();
        let hook = Hook {
            position: position_among_all_steps(&ran.hook, step_positions, step_count),
            ..ran.hook
        };
        let position = step_count + self.hooks.len();
        self.attach(position, ran.attachments);
        self.hooks.push(hook);
    }

    /// Adds attachments to the step or hook at `position`.
    fn attach(&mut self, position: usize, attachments: Vec<Attachment>) {
        for attachment in attachments {
            self.attachments.push(PlacedAttachment {
                position,
                attachment,
            });
        }
    }
}

fn keeps_steps_from_starting(ran: &RanHook) -> bool {
    ran.hook.position == 0 && ran.hook.result.status != Status::Passed
}

/// The hook's own position counts only the listed steps.
fn position_among_all_steps(hook: &Hook, step_positions: &[usize], step_count: usize) -> usize {
    if hook.kind == HookKind::After && hook.position >= step_positions.len() {
        return step_count;
    }
    match step_positions.get(..hook.position) {
        Some([.., step_before]) => step_before + 1,
        _ => 0,
    }
}

fn without_doc_string<'a>(text: &'a str, step: &Step) -> &'a str {
    match step.doc_string() {
        Some(doc_string) => text.strip_prefix(&doc_string.content).unwrap_or(text),
        None => text,
    }
}
