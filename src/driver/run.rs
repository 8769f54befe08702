//! One run, from specs or results to books.

use std::sync::Arc;

use super::{Driver, Event, IfNoSpecs, books::Books, imported, live, receiver::Receiver};
use crate::{
    approval::{Comparator, PageChange},
    model::{Coverage, Hook, Results, Sentence, Status, Suite},
    problem::{Error, Findings, Problem, Result},
    report::{
        html::{self, Report},
        junit,
        messages::Emitter,
    },
    store::{HOME, HTML, JUNIT, MARKDOWN, OutFolder, Output, resolved},
};

/// A run that is ready to start. From here on, a live run and an imported one are alike.
pub(super) struct Prepared {
    pub suite: Suite,
    pub sentences: Vec<Sentence>,
    pub emitter: Option<Emitter>,
    pub outcomes: Box<dyn Outcomes>,
}

pub(super) trait Outcomes {
    /// Gives the receiver one outcome for each scenario, unless cancelled. Returns the hooks around the run.
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Vec<Hook>>;
}

/// A finished run, whose books are in `out`.
pub struct Run {
    pub suite: Arc<Suite>,
    pub results: Results,
    /// What fails the run besides its scenarios.
    pub faults: Vec<Problem>,
    pub out: Arc<Output>,
    images: Vec<String>,
}

impl Driver<'_> {
    /// Locks the output folder, until the result is dropped.
    pub fn open_out(&self) -> Result<OutFolder> {
        let (out, approved) = (&self.config.out, &self.config.approved);
        for tree in [MARKDOWN, HTML].map(|tree| resolved(&out.join(tree))) {
            if tree.starts_with(resolved(approved)) || resolved(approved).starts_with(&tree) {
                let cause = format!(
                    "the approved folder {} and the output folder {} overlap",
                    approved.display(),
                    out.display()
                );
                let help = "A run would overwrite what it is compared with. Keep --approved and --out apart.";
                return Err(Problem::new(cause, help).into());
            }
        }
        OutFolder::open(out, &|| (self.on_event)(Event::WaitingFor(out)))
    }

    /// The output folder, with no verdict of an earlier run in it, and with room for `reports`.
    pub fn clear_out(&self, reports: &[&str]) -> Result<Arc<Output>> {
        let folder = self.open_out()?;
        folder.withdraw_verdict()?;
        folder.require_room_for(reports)?;
        let out = Output::Folder(folder);
        let detail = "It is still going, or it was stopped. Run it again to get the books.";
        out.write(HOME, html::notice("This run did not finish", detail).as_bytes())?;
        Ok(Arc::new(out))
    }

    /// Makes the run, and writes its books to `out`. If it cannot be made, the home page and the reports say why.
    pub fn run(&self, out: &Arc<Output>, if_no_specs: IfNoSpecs) -> Result<Run> {
        self.try_run(out, if_no_specs).inspect_err(|error| {
            _ = out.write(HOME, html::notice("The run could not be made", &error.to_string()).as_bytes());
            self.report_error(out, error);
        })
    }

    /// Leaves no report that could pass for success. These writes may fail as the run did, which changes nothing.
    pub fn report_error(&self, out: &Output, error: &Error) {
        _ = out.write(JUNIT, &junit::errors(&error.0));
        if let Some(path) = &self.config.emit_messages {
            _ = Emitter::errors(path, &error.0);
        }
    }

    fn try_run(&self, out: &Arc<Output>, if_no_specs: IfNoSpecs) -> Result<Run> {
        let mut findings = Findings::default();
        let tree = self.tree(if_no_specs, &mut findings)?;
        let prepare = if self.config.results.is_empty() { live::prepare } else { imported::prepare };
        let Prepared { suite, sentences, emitter, outcomes } = prepare(self, &tree, &self.filter(&tree)?, findings)?;
        (self.on_event)(Event::Warnings(&suite.warnings));

        let suite = Arc::new(suite);
        let books = Books::new(Arc::clone(&suite), Arc::clone(out), self.config)?;
        let receiver = Arc::new(Receiver::new(Arc::clone(&suite), books, emitter));
        let run_hooks = outcomes.deliver(self, &receiver)?;
        if self.cancel.is_requested() {
            return Err(Problem::new("the run was cancelled", "Run it again.").into());
        }
        let results = Results { verdicts: receiver.verdicts()?, run_hooks };
        (self.on_event)(Event::Warnings(&retry_warnings(&suite, &results)));
        if let Some(emitter) = &receiver.emitter {
            emitter.finish(suite.faults.is_empty() && results.failures().next().is_none())?;
        }

        let coverage: Vec<Coverage> = suite.books.iter().map(|book| Coverage::of(&suite, book)).collect();
        let mut faults = suite.faults.clone();
        if suite.partial.is_none() {
            faults.extend(coverage.iter().flat_map(|coverage| coverage.faults.clone()));
        }
        receiver.books.finish(&Report {
            results: &results,
            coverage: &coverage,
            faults: &faults,
            sentences: &sentences,
        })?;
        Ok(Run { suite, results, faults, out: Arc::clone(out), images: receiver.books.attachments.image_names() })
    }

    /// The pages that `approve` would write or delete.
    pub fn changes(&self, run: &Run) -> Result<Vec<PageChange>> {
        Comparator::against_run(&self.config.approved, &run.suite, &run.out, &run.images)
    }
}

impl Run {
    pub fn passed(&self) -> bool {
        self.faults.is_empty() && self.results.failures().next().is_none()
    }

    /// The failed scenarios, then whatever else fails the run.
    pub fn failures(&self) -> Vec<Problem> {
        let scenarios = self.results.failures().map(|(id, failure)| {
            let scenario = self.suite.scenario(id);
            let mut title = scenario.title.clone();
            if scenario.line != scenario.heading_line {
                title += &format!(" (the row on line {})", scenario.line);
            }
            Problem::new(title, format!("{}\n{}", failure.step, failure.message).trim())
                .at(&self.suite.features[id.feature].file, failure.line)
        });
        scenarios.chain(self.faults.iter().cloned()).collect()
    }

    /// How many scenarios ran, and whether that was all of them.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!("{}.", self.results.tally())];
        if let Some(reason) = &self.suite.partial {
            notes.push(format!(
                "This is a partial run ({reason}): only its scenarios are judged, with no story or orphan check."
            ));
        }
        notes
    }

    /// `pages` has a problem for each page that fails the gate.
    pub fn write_junit(&self, pages: &[Problem]) -> Result {
        self.out.write(JUNIT, &junit::report(&self.suite, &self.results, &self.faults, pages))
    }
}

fn retry_warnings(suite: &Suite, results: &Results) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for (id, scenario) in suite.scenarios() {
        let verdict = results.verdict(id);
        if verdict.retries > 0 && verdict.status == Status::Passed {
            let cause = format!("\"{}\" passed only on retry, at attempt {}", scenario.title, verdict.retries + 1);
            warnings.push(Problem::new(cause, "It may be flaky.").at(&suite.features[id.feature].file, scenario.line));
        }
    }
    warnings
}
