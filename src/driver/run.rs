//! A finished run, and what can be said of it.

use std::sync::Arc;

use crate::{
    explore::Guidance,
    import::GATE_FAILED,
    model::{Results, Sentence, Suite},
    problem::{Problem, Result},
    report::{junit, messages::Emitter},
    store::{Attachments, JUNIT, Output},
    text::{counted, shortened},
};

/// How many scenarios that passed only on retry are named in a note.
const MOST_FLAKY_NAMED: usize = 5;

/// A finished run, whose books are in `out`.
pub struct Run {
    pub suite: Arc<Suite>,
    pub results: Results,
    pub sentences: Vec<Sentence>,
    pub out: Arc<Output>,
    /// The attachments that a page should hold, but that cannot be read.
    pub(super) unreadable: Vec<Problem>,
    pub(super) has_faulty_specs: bool,
    pub(super) is_imported: bool,
    pub(super) attachments: Arc<Attachments>,
    pub(super) emitter: Option<Arc<Emitter>>,
    pub(super) guidance: Arc<Guidance>,
}

impl Run {
    /// Frees the scenarios' steps, to make room for a review. The gate reads them from the pages,
    /// and needs the suite's own only to replay an exploration.
    pub fn free_steps(&mut self) {
        if let Some(suite) = Arc::get_mut(&mut self.suite)
            && !suite.scenarios().any(|(_, it)| it.is_exploration())
        {
            for feature in &mut suite.features {
                for scenario in &mut feature.scenarios {
                    scenario.steps = Vec::new();
                }
            }
        }
    }

    /// What fails the run besides its scenarios.
    pub fn faults(&self) -> &[Problem] {
        &self.suite.faults
    }

    pub fn passed(&self) -> bool {
        self.faults().is_empty() && self.results.failures().next().is_none()
    }

    /// The failed scenarios, and then whatever else fails the run.
    pub fn failures(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (id, failure) in self.results.failures() {
            let scenario = self.suite.scenario(id);
            let mut title = self.suite.title_with_label(id);
            if scenario.line != scenario.heading_line {
                title += &format!(" (the row on line {})", scenario.line);
            }
            let detail = format!("{}\n{}", failure.step, failure.message);
            let file = &self.suite.features[id.feature].file;
            problems.push(Problem::new(title, detail.trim()).at(file, failure.line));
        }
        problems.extend_from_slice(self.faults());
        problems
    }

    /// What a terminal adds to each failed scenario. Another runner has printed its own logs.
    pub fn failure_logs(&self) -> impl Iterator<Item = &[String]> {
        let failures = self.results.failures();
        failures.map(|(_, failure)| {
            if self.is_imported {
                &[]
            } else {
                &failure.logs[..]
            }
        })
    }

    /// How many scenarios ran, and whether that was all of them.
    pub fn notes(&self) -> Vec<String> {
        let tally = self.results.tally();
        let mut notes = vec![format!("{tally}.")];
        if let Some(reason) = &self.suite.partial {
            notes.push(format!(
                "This is a partial run ({reason}): only its scenarios are judged, with no story \
                 or orphan check."
            ));
        }
        if tally.not_run > 0 && !self.suite.is_unplayed {
            notes.push(format!(
                "This is a partial run (the imported run left out {}): what was approved of \
                 those stays as it is.",
                counted(tally.not_run, "scenario")
            ));
        }
        notes.extend(self.note_on_retries());
        notes
    }

    fn note_on_retries(&self) -> Option<String> {
        let flaky: Vec<_> = self.results.passes_on_retry().collect();
        if flaky.is_empty() {
            return None;
        }
        let mut names = Vec::new();
        for &id in flaky.iter().take(MOST_FLAKY_NAMED) {
            names.push(format!(
                "\"{}\"",
                shortened(&self.suite.title_with_label(id), 60)
            ));
        }
        if flaky.len() > MOST_FLAKY_NAMED {
            names.push("and more".into());
        }
        let count = counted(flaky.len(), "scenario");
        Some(format!(
            "{count} passed only on retry: {}.",
            names.join(", ")
        ))
    }

    /// Ends the emitted stream, which must fail whenever the command does. `failure` says why.
    pub fn conclude(&self, failure: Option<&str>) -> Result {
        let Some(emitter) = &self.emitter else {
            return Ok(());
        };
        // The stream's reader may have other filters, and so could not find a fault of the specs
        // again. Any other failure is marked as the gate's, which that reader decides anew.
        let prefix = if self.has_faulty_specs {
            ""
        } else {
            GATE_FAILED
        };
        let reason = failure.map(|reason| format!("{prefix}{reason}"));
        emitter.finish(reason.as_deref())
    }

    /// `pages` has a problem for each page that fails the gate.
    pub fn write_junit(&self, pages: &[Problem]) -> Result {
        let report = junit::report(&self.suite, &self.results, self.faults(), pages);
        self.out.write(JUNIT, &report)
    }
}
