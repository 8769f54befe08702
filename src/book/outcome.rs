//! What came of running one scenario, and the order in which a page tells it.

use super::{Frame, Scenario, Step};

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    Passed,
    #[default]
    Skipped,
    /// Tagged `@pending`, and so not run.
    Pending,
    /// A step that says it is not written yet. Unlike the tag, this fails.
    Unfinished,
    Undefined,
    Ambiguous,
    Failed,
}

impl Status {
    pub const ALL: [Self; 7] =
        [Self::Passed, Self::Skipped, Self::Pending, Self::Unfinished, Self::Undefined, Self::Ambiguous, Self::Failed];

    pub fn fails(self) -> bool {
        self > Self::Pending
    }

    /// These words are part of the page format.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Pending => "pending",
            Self::Unfinished => "pending step",
            Self::Undefined => "undefined",
            Self::Ambiguous => "ambiguous",
            Self::Failed => "failed",
        }
    }

    /// The status with every way of failing as one.
    pub fn broadly(self) -> Self {
        if self.fails() { Self::Failed } else { self }
    }
}

/// The record of one step or hook.
#[derive(Clone, Debug, Default)]
pub struct Act {
    pub status: Status,
    /// Why it did not pass.
    pub message: String,
    pub frames: Vec<Frame>,
    /// Logs and stack traces. They differ from run to run, so only the HTML shows them.
    pub logs: Vec<String>,
}

impl Act {
    pub fn ended(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Hook {
    /// "Before", "After", and so on.
    pub kind: &'static str,
    pub name: String,
    /// How many steps came before it.
    pub position: usize,
    pub act: Act,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// One for each step of the scenario.
    pub steps: Vec<Act>,
    pub hooks: Vec<Hook>,
    /// The earlier attempts at an imported scenario.
    pub retried: Vec<Outcome>,
}

/// A stretch of a scenario's telling.
pub enum Passage<'a> {
    Step(&'a Step, &'a Act),
    Hook(&'a Hook),
    /// Frames that are drawn together. They share a group, or have none and share a step.
    Strip(Vec<&'a Frame>),
}

impl Outcome {
    pub fn not_run(scenario: &Scenario) -> Self {
        Self { steps: vec![Act::default(); scenario.steps.len()], ..Self::default() }
    }

    pub fn status(&self, scenario: &Scenario) -> Status {
        let worst = self.steps.iter().map(|act| act.status).max();
        // Hooks are skipped along with their scenario, so only their failures count.
        let hook_failure = self.hooks.iter().map(|hook| hook.act.status).filter(|status| status.fails()).max();
        match worst.max(hook_failure) {
            Some(Status::Skipped) | None if scenario.is_pending() => Status::Pending,
            Some(status) => status,
            None => Status::Failed,
        }
    }

    pub fn acts_mut(&mut self) -> impl Iterator<Item = &mut Act> {
        self.steps.iter_mut().chain(self.hooks.iter_mut().map(|hook| &mut hook.act))
    }

    /// Steps and hooks in the order in which they ran.
    pub fn acts<'a>(&'a self, scenario: &'a Scenario) -> Vec<(Passage<'a>, &'a Act)> {
        let mut acts = Vec::with_capacity(self.steps.len() + self.hooks.len());
        let mut hooks = self.hooks.iter().peekable();
        for (position, (step, act)) in scenario.steps.iter().zip(&self.steps).enumerate() {
            while let Some(hook) = hooks.next_if(|hook| hook.position <= position) {
                acts.push((Passage::Hook(hook), &hook.act));
            }
            acts.push((Passage::Step(step, act), act));
        }
        acts.extend(hooks.map(|hook| (Passage::Hook(hook), &hook.act)));
        acts
    }

    /// Each strip follows the last step that added to it.
    pub fn passages<'a>(&'a self, scenario: &'a Scenario) -> Vec<Passage<'a>> {
        let acts = self.acts(scenario);
        let mut next_groups = vec![None; acts.len()];
        for index in (1..acts.len()).rev() {
            next_groups[index - 1] = acts[index].1.frames.first().map(|frame| &frame.group).or(next_groups[index]);
        }
        let mut passages = Vec::with_capacity(acts.len() * 2);
        let mut strip = Vec::new();
        for ((passage, act), next_group) in acts.into_iter().zip(next_groups) {
            passages.push(passage);
            for (index, frame) in act.frames.iter().enumerate() {
                strip.push(frame);
                let goes_on = match act.frames.get(index + 1) {
                    Some(next) => next.group == frame.group,
                    None => !frame.group.is_empty() && next_group == Some(&frame.group),
                };
                if !goes_on {
                    passages.push(Passage::Strip(std::mem::take(&mut strip)));
                }
            }
        }
        passages
    }
}

impl Hook {
    pub fn title(&self) -> String {
        format!("{} hook{}{}", self.kind, if self.name.is_empty() { "" } else { ": " }, self.name)
    }
}
