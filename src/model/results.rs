//! What is remembered of a run once its pages are written.

use std::{fmt, time::Duration};

use super::{Book, Entry, Frame, Hook, Outcome, Scenario, ScenarioId, Status, StepResult};
use crate::text;

/// How many characters of each log a failure keeps.
const LONGEST_LOG: usize = 4000;

/// The verdicts of a whole run.
#[derive(Debug, Default)]
pub struct Results {
    /// One list for each feature, with one verdict for each of its scenarios.
    pub verdicts: Vec<Vec<Verdict>>,
    /// The hooks that ran around an imported run as a whole.
    pub run_hooks: Vec<Hook>,
}

/// What the indexes and the reports need of one scenario's outcome.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub status: Status,
    pub failure: Option<Box<Failure>>,
    /// The frames of a `@legend` scenario, which its book's index repeats.
    pub legend: Vec<Frame>,
    /// The result of each exploring step, for its book's "Every case" page.
    pub explored: Vec<StepResult>,
    pub retries: usize,
    pub duration: Duration,
}

/// Where and why a scenario failed.
#[derive(Clone, Debug)]
pub struct Failure {
    pub line: usize,
    /// The step or hook that failed. It is empty if the scenario has no steps.
    pub step: String,
    pub message: String,
    /// What the scenario logged up to there, and where it panicked.
    pub logs: Vec<String>,
}

/// How long the scenarios took, one after another.
pub fn total_time<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Duration {
    let mut total = Duration::ZERO;
    for verdict in verdicts {
        total = total.saturating_add(verdict.duration);
    }
    total
}

impl Verdict {
    pub fn passed_on_retry(&self) -> bool {
        self.retries > 0 && self.status == Status::Passed
    }

    pub fn of(scenario: &Scenario, outcome: &Outcome) -> Self {
        let mut verdict = Self {
            status: outcome.status(scenario),
            failure: None,
            legend: Vec::new(),
            explored: outcome.explorations().cloned().collect(),
            retries: outcome.retried.len(),
            duration: outcome.duration(),
        };
        if verdict.status.fails() {
            verdict.failure = Some(Box::new(Failure::of(scenario, outcome)));
        }
        if scenario.has_tag("@legend") {
            for result in &outcome.steps {
                verdict.legend.extend_from_slice(&result.frames);
            }
        }
        verdict
    }
}

impl Failure {
    pub const NO_STEPS: &str =
        "This scenario has no steps, so it checks nothing. Add some, or tag it @pending.";

    fn of(scenario: &Scenario, outcome: &Outcome) -> Self {
        let mut logs = Vec::new();
        for (entry, result) in outcome.in_order(scenario) {
            for log in &result.logs {
                logs.push(text::shortened(log, LONGEST_LOG).into_owned());
            }
            if result.status.fails() {
                let line = match entry {
                    Entry::Step(step, _) => step.line,
                    _ => scenario.line,
                };
                return Self {
                    line,
                    step: entry.title(),
                    message: reason_for_failure(result).into(),
                    logs,
                };
            }
        }
        Self {
            line: scenario.line,
            step: String::new(),
            message: Self::NO_STEPS.into(),
            logs: Vec::new(),
        }
    }
}

fn reason_for_failure(result: &StepResult) -> &str {
    if !result.message.is_empty() {
        return &result.message;
    }
    match result.status {
        Status::Unfinished => "This step is pending: its definition is not finished.",
        Status::Undefined => "This step is undefined: no definition matches it.",
        Status::Ambiguous => "This step is ambiguous: more than one definition matches it.",
        _ => "It failed, and gave no reason.",
    }
}

/// How many scenarios ended in each way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub pending: usize,
    pub skipped: usize,
    pub not_run: usize,
}

impl Tally {
    pub fn total(&self) -> usize {
        self.passed + self.failed + self.pending + self.skipped + self.not_run
    }

    /// One failure fails the whole; otherwise one pass passes it. No scenarios have no status.
    pub fn status(&self) -> Option<Status> {
        self.parts().next().map(|(status, _)| status)
    }

    /// The counts that are not zero, the most important first.
    pub fn parts(&self) -> impl Iterator<Item = (Status, usize)> + use<> {
        let parts = [
            (Status::Failed, self.failed),
            (Status::Passed, self.passed),
            (Status::Pending, self.pending),
            (Status::Skipped, self.skipped),
            (Status::NotRun, self.not_run),
        ];
        parts.into_iter().filter(|(_, count)| *count > 0)
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.pending += other.pending;
        self.skipped += other.skipped;
        self.not_run += other.not_run;
    }
}

impl<'a> FromIterator<&'a Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Verdict>>(verdicts: I) -> Self {
        verdicts.into_iter().map(|verdict| verdict.status).collect()
    }
}

impl FromIterator<Status> for Tally {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut tally = Self::default();
        for status in statuses {
            match status {
                Status::Passed => tally.passed += 1,
                Status::Pending => tally.pending += 1,
                Status::Skipped => tally.skipped += 1,
                Status::NotRun => tally.not_run += 1,
                _ => tally.failed += 1,
            }
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&text::counted(self.total(), "scenario"))?;
        for (index, (status, count)) in self.parts().enumerate() {
            let separator = if index == 0 { ":" } else { "," };
            write!(out, "{separator} {count} {}", status.word())?;
        }
        Ok(())
    }
}

impl Results {
    pub fn tally(&self) -> Tally {
        self.verdicts.iter().flatten().collect()
    }

    pub fn of_book<'a>(&'a self, book: &'a Book) -> impl Iterator<Item = &'a Verdict> {
        book.features
            .iter()
            .flat_map(|&feature| &self.verdicts[feature])
    }

    pub fn verdict(&self, id: ScenarioId) -> &Verdict {
        &self.verdicts[id.feature][id.scenario]
    }

    pub fn tally_of(&self, scenarios: &[ScenarioId]) -> Tally {
        scenarios.iter().map(|&id| self.verdict(id)).collect()
    }

    pub fn passes_on_retry(&self) -> impl Iterator<Item = ScenarioId> {
        self.ids().filter(|&id| self.verdict(id).passed_on_retry())
    }

    pub fn failures(&self) -> impl Iterator<Item = (ScenarioId, &Failure)> {
        self.ids().filter_map(|id| {
            let failure = self.verdict(id).failure.as_deref()?;
            Some((id, failure))
        })
    }

    fn ids(&self) -> impl Iterator<Item = ScenarioId> {
        let features = self.verdicts.iter().enumerate();
        features.flat_map(|(feature, verdicts)| ScenarioId::all_of(feature, verdicts.len()))
    }
}
