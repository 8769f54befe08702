//! What is remembered of a run once its pages are written.

use std::{collections::HashMap, fmt, time::Duration};

use super::{
    Book, Entry, Frame, Hook, Outcome, Scenario, ScenarioId, Status, StepResult, Suite, story_id,
};
use crate::{problem::Problem, text};

#[derive(Debug, Default)]
pub struct Results {
    /// By feature, then by scenario.
    pub verdicts: Vec<Vec<Verdict>>,
    /// The hooks that ran around an imported run as a whole.
    pub run_hooks: Vec<Hook>,
}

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

#[derive(Clone, Debug)]
pub struct Failure {
    pub line: usize,
    /// The step or hook that failed, or empty.
    pub step: String,
    pub message: String,
    /// What the scenario logged up to there, and where it panicked.
    pub logs: Vec<String>,
}

/// How long the scenarios took, one after another.
pub fn total_time<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Duration {
    verdicts.into_iter().fold(Duration::ZERO, |sum, verdict| {
        sum.saturating_add(verdict.duration)
    })
}

impl Verdict {
    pub fn passed_on_retry(&self) -> bool {
        self.retries > 0 && self.status == Status::Passed
    }

    pub fn of(scenario: &Scenario, outcome: &Outcome) -> Self {
        let status = outcome.status(scenario);
        let frames = outcome.steps.iter().flat_map(|result| &result.frames);
        Self {
            status,
            failure: status
                .fails()
                .then(|| Box::new(Failure::of(scenario, outcome))),
            legend: if scenario.has_tag("@legend") {
                frames.cloned().collect()
            } else {
                Vec::new()
            },
            explored: outcome.explorations().cloned().collect(),
            retries: outcome.retried.len(),
            duration: outcome.duration(),
        }
    }
}

impl Failure {
    pub const NO_STEPS: &str =
        "This scenario has no steps, so it checks nothing. Add some, or tag it @pending.";

    fn of(scenario: &Scenario, outcome: &Outcome) -> Self {
        let ran = outcome.in_order(scenario);
        let Some(failed) = ran.iter().position(|(_, result)| result.status.fails()) else {
            return Self {
                line: scenario.line,
                step: String::new(),
                message: Self::NO_STEPS.into(),
                logs: Vec::new(),
            };
        };
        let (entry, result) = &ran[failed];
        let line = if let Entry::Step(step, _) = entry {
            step.line
        } else {
            scenario.line
        };
        let message = match result.status {
            _ if !result.message.is_empty() => &result.message,
            Status::Unfinished => "This step is pending: its definition is not finished.",
            Status::Undefined => "This step is undefined: no definition matches it.",
            Status::Ambiguous => "This step is ambiguous: more than one definition matches it.",
            _ => "It failed, and gave no reason.",
        }
        .into();
        let logs = ran[..=failed].iter().flat_map(|(_, result)| &result.logs);
        let logs = logs.map(|log| text::shortened(log, 4000).into()).collect();
        Self {
            line,
            step: entry.title(),
            message,
            logs,
        }
    }
}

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

    /// One failure fails the whole; otherwise one pass passes it. `None` for no scenarios.
    pub fn status(&self) -> Option<Status> {
        self.parts().next().map(|(status, _)| status)
    }

    /// The counts that are not zero, most telling first.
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
        self.parts()
            .enumerate()
            .try_for_each(|(index, (status, count))| {
                write!(
                    out,
                    "{} {count} {}",
                    if index == 0 { ":" } else { "," },
                    status.word()
                )
            })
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
        self.all()
            .filter(|(_, verdict)| verdict.passed_on_retry())
            .map(|(id, _)| id)
    }

    pub fn failures(&self) -> impl Iterator<Item = (ScenarioId, &Failure)> {
        self.all()
            .filter_map(|(id, verdict)| Some((id, verdict.failure.as_deref()?)))
    }

    fn all(&self) -> impl Iterator<Item = (ScenarioId, &Verdict)> {
        self.verdicts
            .iter()
            .enumerate()
            .flat_map(|(feature, verdicts)| {
                verdicts
                    .iter()
                    .enumerate()
                    .map(move |(scenario, verdict)| (ScenarioId { feature, scenario }, verdict))
            })
    }
}

/// Which scenarios claim each story of a book.
pub struct Coverage {
    /// For each story of the catalogue, its scenarios.
    pub claims: Vec<Vec<ScenarioId>>,
    /// Stories with no scenario, and tags with no story.
    pub faults: Vec<Problem>,
}

impl Coverage {
    pub fn of(suite: &Suite, book: &Book) -> Self {
        let stories = book.stories();
        let mut coverage = Self {
            claims: vec![Vec::new(); stories.len()],
            faults: Vec::new(),
        };
        if book.catalogue.is_none() {
            return coverage;
        }
        let positions: HashMap<String, usize> = stories
            .iter()
            .map(|story| text::folded(&story.id))
            .zip(0..)
            .collect();
        for &index in &book.features {
            let feature = &suite.features[index];
            let outer_tags = feature
                .tags
                .iter()
                .chain(feature.rules.iter().flat_map(|rule| &rule.tags));
            let claimants = feature.scenarios.iter().enumerate();
            let claims = claimants.flat_map(|(position, scenario)| {
                scenario.tags.iter().map(move |tag| (Some(position), tag))
            });
            for (scenario, tag) in outer_tags.map(|tag| (None, tag)).chain(claims) {
                let Some(id) = story_id(&tag.name) else {
                    continue;
                };
                match positions.get(&text::folded(id)) {
                    Some(&story) => {
                        coverage.claims[story].extend(scenario.map(|scenario| ScenarioId {
                            feature: index,
                            scenario,
                        }))
                    }
                    None => {
                        let help = format!(
                            "Correct the tag, or add story {id} to the table in {}.",
                            book.file
                        );
                        let problem =
                            Problem::new(format!("{} names an unknown story", tag.name), help);
                        coverage.faults.push(problem.at(&feature.file, tag.line));
                    }
                }
            }
        }
        for (story, claims) in stories.iter().zip(&mut coverage.claims) {
            claims.dedup();
            if claims.is_empty() {
                let help = format!(
                    "Tag a scenario @story-{}. Add @pending if it cannot run yet.",
                    story.id
                );
                let problem = Problem::new(format!("story {} has no scenario", story.id), help);
                coverage.faults.push(problem.at(&book.file, story.line));
            }
        }
        coverage.faults.sort();
        coverage.faults.dedup();
        coverage
    }
}
