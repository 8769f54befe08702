//! What came of running one scenario, and the order in which a page tells it.

use std::{sync::Arc, time::Duration};

use super::{Exploration, Frame, Scenario, Step, exploration::BrokenRule};

/// How a step or a scenario ended. The variants are in order from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    Passed,
    #[default]
    Skipped,
    /// The scenario is tagged `@pending`, and so was not run.
    Pending,
    /// An imported run has no result for it.
    NotRun,
    /// A step that says it is not written yet. Unlike the tag, this fails.
    Unfinished,
    Undefined,
    Ambiguous,
    Failed,
}

impl Status {
    pub const ALL: [Self; 8] = [
        Self::Passed,
        Self::Skipped,
        Self::Pending,
        Self::NotRun,
        Self::Unfinished,
        Self::Undefined,
        Self::Ambiguous,
        Self::Failed,
    ];

    pub fn fails(self) -> bool {
        self > Self::NotRun
    }

    /// Its name on a page. These words are part of the page format.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Pending => "pending",
            Self::NotRun => "not run",
            Self::Unfinished => "pending step",
            Self::Undefined => "undefined",
            Self::Ambiguous => "ambiguous",
            Self::Failed => "failed",
        }
    }

    /// Whether the scenario's steps were never started, and so have no results of their own to show.
    pub fn is_unplayed(self) -> bool {
        matches!(self, Self::Pending | Self::NotRun)
    }

    /// Its class in the style sheet.
    pub fn class(self) -> &'static str {
        if self == Self::NotRun {
            Self::Skipped.word()
        } else {
            self.broadly().word()
        }
    }

    /// The status with every way of failing as one.
    pub fn broadly(self) -> Self {
        if self.fails() { Self::Failed } else { self }
    }
}

/// The record of one step or hook.
#[derive(Clone, Debug, Default)]
pub struct StepResult {
    pub status: Status,
    /// Why it did not pass.
    pub message: String,
    pub frames: Vec<Frame>,
    /// Logs and stack traces. They differ from run to run, so only the HTML shows them.
    pub logs: Vec<String>,
    /// How long it took. It is zero if that is not known.
    pub duration: Duration,
    /// What an exploring step found. Its frames draw this.
    pub exploration: Option<Arc<Exploration>>,
    /// This is set if what failed was an assertion, and not some other error.
    pub assertion: Option<Box<Assertion>>,
}

/// The two sides of a failed assertion, as bare text. Not every assertion tells them.
#[derive(Clone, Debug, Default)]
pub struct Assertion {
    pub actual: Option<String>,
    pub expected: Option<String>,
}

impl StepResult {
    /// Whether it passed or was skipped, and left nothing to read.
    pub fn shows_nothing(&self) -> bool {
        !self.status.fails()
            && self.frames.is_empty()
            && self.logs.is_empty()
            && self.message.is_empty()
    }

    pub fn broken_rules(&self) -> &[BrokenRule] {
        match self.exploration.as_deref() {
            Some(Exploration::Broken(rules)) => rules,
            _ => &[],
        }
    }

    pub fn ended(status: Status, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            ..Self::default()
        }
    }
}

/// When a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookKind {
    BeforeAll,
    Before,
    BeforeStep,
    AfterStep,
    After,
    AfterAll,
    /// Holds what was attached to a run outside any hook.
    Run,
}

impl HookKind {
    pub const ALL: [Self; 7] = [
        Self::BeforeAll,
        Self::Before,
        Self::BeforeStep,
        Self::AfterStep,
        Self::After,
        Self::AfterAll,
        Self::Run,
    ];

    /// Its name on a page. These words are part of the page format.
    pub fn word(self) -> &'static str {
        match self {
            Self::BeforeAll => "BeforeAll",
            Self::Before => "Before",
            Self::BeforeStep => "BeforeStep",
            Self::AfterStep => "AfterStep",
            Self::After => "After",
            Self::AfterAll => "AfterAll",
            Self::Run => "Run",
        }
    }
}

/// A hook that ran, with its result.
#[derive(Clone, Debug)]
pub struct Hook {
    pub kind: HookKind,
    pub name: String,
    /// How many steps came before it.
    pub position: usize,
    pub result: StepResult,
}

/// Everything that was recorded while one scenario ran.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// One result for each step of the scenario.
    pub steps: Vec<StepResult>,
    pub hooks: Vec<Hook>,
    /// The earlier attempts at an imported scenario.
    pub retried: Vec<Outcome>,
    /// Whether an imported run has no result for the scenario.
    pub is_missing: bool,
    /// The time taken by hooks that are not listed in `hooks`.
    pub unlisted_time: Duration,
}

/// One thing that a page shows of a scenario.
#[derive(Clone)]
pub enum Entry<'a> {
    Step(&'a Step, &'a StepResult),
    Hook(&'a Hook),
    /// Frames that are drawn together. They share a group, or have none and share a step.
    Frames(Vec<&'a Frame>),
}

impl Outcome {
    pub fn skipped(scenario: &Scenario) -> Self {
        Self {
            steps: vec![StepResult::default(); scenario.steps.len()],
            ..Self::default()
        }
    }

    /// The worst status among the steps and the hooks that failed.
    pub fn status(&self, scenario: &Scenario) -> Status {
        if self.is_missing {
            return Status::NotRun;
        }

        let mut worst = self.steps.iter().map(|result| result.status).max();
        for hook in &self.hooks {
            // Hooks are skipped along with their scenario, so only their failures count.
            if hook.result.status.fails() {
                worst = worst.max(Some(hook.result.status));
            }
        }
        match worst {
            Some(Status::Skipped) | None if scenario.is_pending() => Status::Pending,
            Some(status) => status,
            // A scenario with no steps checks nothing, so it must not pass.
            None => Status::Failed,
        }
    }

    /// The results of the steps, and then those of the hooks.
    pub fn results(&self) -> impl Iterator<Item = &StepResult> {
        let of_hooks = self.hooks.iter().map(|hook| &hook.result);
        self.steps.iter().chain(of_hooks)
    }

    pub fn results_mut(&mut self) -> impl Iterator<Item = &mut StepResult> {
        let of_hooks = self.hooks.iter_mut().map(|hook| &mut hook.result);
        self.steps.iter_mut().chain(of_hooks)
    }

    /// The results of its exploring steps.
    pub fn explorations(&self) -> impl Iterator<Item = &StepResult> {
        self.steps
            .iter()
            .filter(|result| result.exploration.is_some())
    }

    pub fn duration(&self) -> Duration {
        let mut total = self.unlisted_time;
        for result in self.results() {
            total = total.saturating_add(result.duration);
        }
        total
    }

    /// Steps and hooks in the order in which they ran.
    pub fn in_order<'a>(&'a self, scenario: &'a Scenario) -> Vec<(Entry<'a>, &'a StepResult)> {
        let mut results = Vec::with_capacity(self.steps.len() + self.hooks.len());
        let mut hooks = self.hooks.iter().peekable();
        for (position, (step, result)) in scenario.steps.iter().zip(&self.steps).enumerate() {
            while let Some(hook) = hooks.next_if(|hook| hook.position <= position) {
                results.push((Entry::Hook(hook), &hook.result));
            }
            results.push((Entry::Step(step, result), result));
        }
        for hook in hooks {
            results.push((Entry::Hook(hook), &hook.result));
        }
        results
    }

    /// Steps, hooks and frames, in the order in which a page shows them.
    ///
    /// Frames that are drawn together follow the last step that added to them.
    pub fn entries<'a>(&'a self, scenario: &'a Scenario) -> Vec<Entry<'a>> {
        let played = self.in_order(scenario);
        let mut frames_to_come = played
            .iter()
            .flat_map(|(_, result)| &result.frames)
            .peekable();

        let mut entries = Vec::new();
        let mut strip = Vec::new();
        for (entry, result) in &played {
            entries.push(entry.clone());
            for (index, frame) in result.frames.iter().enumerate() {
                strip.push(frame);
                frames_to_come.next();

                let next_shares_group = frames_to_come
                    .peek()
                    .is_some_and(|next| next.group == frame.group);
                let next_shares_step = index + 1 < result.frames.len();
                let strip_goes_on =
                    next_shares_group && (next_shares_step || !frame.group.is_empty());
                if !strip_goes_on {
                    entries.push(Entry::Frames(std::mem::take(&mut strip)));
                }
            }
        }
        entries
    }
}

impl Entry<'_> {
    pub fn title(&self) -> String {
        match self {
            Self::Step(step, _) => step.sentence(),
            Self::Hook(hook) => hook.title(),
            Self::Frames(frames) => frames[0].group.clone(),
        }
    }
}

impl Hook {
    pub fn title(&self) -> String {
        let kind = self.kind.word();
        if self.name.is_empty() {
            format!("{kind} hook")
        } else {
            format!("{kind} hook: {}", self.name)
        }
    }
}
