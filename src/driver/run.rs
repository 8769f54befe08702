//! One run, from specs or results to books.

use std::{path::Path, sync::Arc};

use super::{Driver, Event, Purpose, books::Books, imported, live, receiver::Receiver, unplayed};
use crate::{
    approval::{Comparator, Comparison, baseline::Listing},
    import::{Delivered, GATE_FAILED},
    model::{Coverage, Results, Sentence, Suite},
    problem::{Error, Findings, Problem, Result},
    report::{
        html::{self, Report},
        junit,
        messages::Emitter,
    },
    store::{HOME, HTML, JUNIT, MARKDOWN, OutFolder, Output, overlap, resolved},
    text::{counted, shortened},
};

/// A run that is ready to start. From here on, a live run and an imported one are alike.
pub(super) struct Prepared {
    pub suite: Suite,
    pub sentences: Vec<Sentence>,
    /// Why the run can be shown, but not judged.
    pub doubts: Vec<Problem>,
    pub emitter: Option<Emitter>,
    pub outcomes: Box<dyn Outcomes>,
}

pub(super) trait Outcomes {
    /// Gives the receiver one outcome for each scenario, unless cancelled.
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered>;
}

/// A finished run, whose books are in `out`.
pub struct Run {
    pub suite: Arc<Suite>,
    pub results: Results,
    pub sentences: Vec<Sentence>,
    /// What fails the run besides its scenarios.
    pub faults: Vec<Problem>,
    pub out: Arc<Output>,
    /// The attachments that a page should hold, but that cannot be read. Such a run is never approved.
    pub unreadable: Vec<Problem>,
    has_faulty_specs: bool,
    is_live: bool,
    receiver: Arc<Receiver>,
}

impl Driver<'_> {
    /// Locks the output folder, until the result is dropped.
    pub fn open_out(&self) -> Result<OutFolder> {
        let (out, approved) = (&self.config.out, &self.config.approved);
        let trees = [MARKDOWN, HTML].map(|tree| resolved(&out.join(tree)));
        let is_output = |place: &Path| trees.iter().any(|tree| overlap(tree, place));
        let help =
            "A run would overwrite what it is compared with. Keep --approved and --out apart.";
        if is_output(&resolved(approved)) {
            let cause = format!(
                "the approved folder {} and the output folder {} overlap",
                approved.display(),
                out.display()
            );
            return Err(Problem::new(cause, help).into());
        }
        // A folder that cannot be listed fails the commands that need it.
        if let Some((link, _)) = Listing::of(approved)
            .unwrap_or_default()
            .links
            .iter()
            .find(|(_, target)| is_output(target))
        {
            let cause = format!(
                "this link makes the approved pages overlap the output folder {}",
                out.display()
            );
            return Err(Problem::new(cause, help)
                .at(approved.join(link).display(), 0)
                .into());
        }
        OutFolder::open(out, &|| (self.on_event)(Event::WaitingFor(out)))
    }

    /// The output folder, with no verdict of an earlier run in it, and with room for `reports`.
    pub fn clear_out(&self, reports: &[&str]) -> Result<Arc<Output>> {
        let clear = || {
            let folder = self.open_out()?;
            folder.withdraw_verdict()?;
            folder.require_room_for(reports)?;
            let out = Output::Folder(folder);
            let detail = "It is still going, or it was stopped. Run it again to get the books.";
            out.write(
                HOME,
                html::notice("This run did not finish", detail).as_bytes(),
            )?;
            Ok(Arc::new(out))
        };
        clear().inspect_err(|error| self.emit_error(error))
    }

    /// Makes the run, and writes its books to `out`. If it cannot be made, the home page and the reports say why.
    pub fn run(&self, out: &Arc<Output>, purpose: Purpose) -> Result<Run> {
        // These writes may fail as the run did, which changes nothing.
        self.try_run(out, purpose).inspect_err(|error| {
            _ = out.write(
                HOME,
                html::notice("The run could not be made", &error.to_string()).as_bytes(),
            );
            _ = out.write(JUNIT, &junit::errors(&error.0));
            self.emit_error(error);
        })
    }

    fn emit_error(&self, error: &Error) {
        // An imported run emits nothing, and the file may be its input.
        if let Some(path) = self
            .config
            .emit_messages
            .as_ref()
            .filter(|_| self.config.results.is_empty())
        {
            _ = Emitter::errors(path, &error.0);
        }
    }

    fn try_run(&self, out: &Arc<Output>, purpose: Purpose) -> Result<Run> {
        let mut findings = Findings::default();
        let tree = self.tree(purpose, &mut findings)?;
        let filter = self.filter(&tree)?;
        let Prepared {
            mut suite,
            sentences,
            doubts,
            emitter,
            outcomes,
        } = if self.config.no_run {
            unplayed::prepare(self, &tree, &filter, findings)?
        } else if self.config.results.is_empty() {
            live::prepare(self, &tree, &filter, findings)?
        } else {
            imported::prepare(self, &tree, &filter, findings)?
        };
        if purpose == Purpose::Judge && !doubts.is_empty() {
            return Err(Error(doubts));
        }
        suite.warnings.extend(doubts);
        (self.on_event)(Event::Warnings(&suite.warnings));
        let has_faulty_specs = !suite.faults.is_empty();
        if self.config.whole {
            suite.faults.append(&mut suite.without_result);
        }

        let coverage: Vec<Coverage> = suite
            .books
            .iter()
            .map(|book| Coverage::of(&suite, book))
            .collect();
        let uncovered: Vec<Problem> = if suite.partial.is_none() {
            coverage
                .iter()
                .flat_map(|coverage| coverage.faults.clone())
                .collect()
        } else {
            Vec::new()
        };
        // Books that nothing has run are a draft, which may well have stories with no scenario.
        if suite.is_unplayed {
            (self.on_event)(Event::Warnings(&uncovered));
        } else {
            suite.faults.extend(uncovered);
        }

        let (faults, suite) = (suite.faults.clone(), Arc::new(suite));
        let books = Books::new(
            Arc::clone(&suite),
            Arc::clone(out),
            self.config,
            self.history.cloned(),
        )?;
        let receiver = Arc::new(Receiver::new(
            Arc::clone(&suite),
            books,
            emitter,
            self.config.scrub.clone(),
        ));
        let Delivered {
            run_hooks,
            unreadable,
            mut warnings,
        } = outcomes.deliver(self, &receiver)?;
        if self.cancel.is_requested() {
            return Err(Problem::new("the run was cancelled", "Run it again.").into());
        }
        let results = Results {
            verdicts: receiver.verdicts()?,
            run_hooks,
        };
        warnings.extend(retry_warnings(&suite, &results));

        (self.on_event)(Event::Warnings(&warnings));
        receiver.books.finish(&Report {
            results: &results,
            coverage: &coverage,
            sentences: &sentences,
        })?;
        let is_live = self.config.results.is_empty();
        Ok(Run {
            suite,
            results,
            sentences,
            faults,
            out: Arc::clone(out),
            unreadable,
            has_faulty_specs,
            is_live,
            receiver,
        })
    }

    /// The pages that `approve` would write or delete.
    pub fn compare(&self, run: &Run) -> Result<Comparison> {
        let (approved, images) = (
            &self.config.approved,
            &run.receiver.books.attachments.image_names(),
        );
        let (suite, results, tolerance) = (&run.suite, &run.results, self.config.images);
        Comparator {
            approved,
            suite,
            results,
            out: &run.out,
            images,
            tolerance,
        }
        .compare()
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
            let mut title = self.suite.title_with_label(id);
            if scenario.line != scenario.heading_line {
                title += &format!(" (the row on line {})", scenario.line);
            }
            Problem::new(
                title,
                format!("{}\n{}", failure.step, failure.message).trim(),
            )
            .at(&self.suite.features[id.feature].file, failure.line)
        });
        scenarios.chain(self.faults.iter().cloned()).collect()
    }

    /// What a terminal adds to each failed scenario. Another runner has printed its own logs.
    pub fn failure_logs(&self) -> impl Iterator<Item = &[String]> {
        self.results
            .failures()
            .map(|(_, failure)| if self.is_live { &failure.logs[..] } else { &[] })
    }

    /// How many scenarios ran, and whether that was all of them.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!("{}.", self.results.tally())];
        if let Some(reason) = &self.suite.partial {
            notes.push(format!(
                "This is a partial run ({reason}): only its scenarios are judged, with no story or orphan check."
            ));
        }
        if let not_run @ 1.. = self.results.tally().not_run
            && !self.suite.is_unplayed
        {
            let left_out = counted(not_run, "scenario");
            notes.push(format!("This is a partial run (the imported run left out {left_out}): what was approved of those stays as it is."));
        }
        let flaky: Vec<_> = self
            .results
            .passes_on_retry()
            .map(|id| self.suite.title_with_label(id))
            .collect();
        if !flaky.is_empty() {
            let named: Vec<_> = flaky
                .iter()
                .take(5)
                .map(|title| format!("\"{}\"", shortened(title, 60)))
                .collect();
            let more = if flaky.len() > named.len() {
                ", and more"
            } else {
                ""
            };
            notes.push(format!(
                "{} passed only on retry: {}{more}.",
                counted(flaky.len(), "scenario"),
                named.join(", ")
            ));
        }
        notes
    }

    /// Ends the emitted stream, which must fail whenever the command does. `failure` says why.
    pub fn conclude(&self, failure: Option<&str>) -> Result {
        let Some(emitter) = &self.receiver.emitter else {
            return Ok(());
        };
        // Whoever reads the stream may have other filters, and so could not find a fault of the specs again.
        let prefix = if self.has_faulty_specs {
            ""
        } else {
            GATE_FAILED
        };
        emitter.finish(failure.map(|reason| format!("{prefix}{reason}")).as_deref())
    }

    /// `pages` has a problem for each page that fails the gate.
    pub fn write_junit(&self, pages: &[Problem]) -> Result {
        self.out.write(
            JUNIT,
            &junit::report(&self.suite, &self.results, &self.faults, pages),
        )
    }
}

fn retry_warnings(suite: &Suite, results: &Results) -> Vec<Problem> {
    let warning = |id| {
        let (title, attempt) = (suite.title_with_label(id), results.verdict(id).retries + 1);
        Problem::new(
            format!("\"{title}\" passed only on retry, at attempt {attempt}"),
            "It may be flaky.",
        )
        .at(&suite.features[id.feature].file, suite.scenario(id).line)
    };
    results.passes_on_retry().map(warning).collect()
}
