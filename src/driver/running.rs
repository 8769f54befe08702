//! Makes one run, from specs or results to books.

use std::sync::Arc;

use super::{
    Driver, Purpose, Run, Source,
    books::{Books, Extras},
    face, imported, live,
    receiver::Receiver,
    run_log::{Addition, Upcoming},
    team_suite, unplayed,
};
use crate::{
    explore::Guidance,
    import::Delivered,
    model::{Coverage, Feature, Results, Scenario, Sentence, Status, Suite},
    problem::{Error, Findings, Problem, Result},
    report::{
        html::{self, Report},
        junit,
        messages::Emitter,
    },
    store::{HOME, JUNIT, Output},
    trends::Fingerprint,
};

/// A run that is ready to start. From here on, every source is treated alike.
pub struct Prepared {
    pub suite: Suite,
    pub sentences: Vec<Sentence>,
    /// Why the run can be shown, but not judged.
    pub doubts: Vec<Problem>,
    pub emitter: Option<Emitter>,
    /// Whether its steps are those of this program's World.
    pub has_own_steps: bool,
    pub guidance: Arc<Guidance>,
    pub outcomes: Box<dyn Outcomes>,
}

pub trait Outcomes {
    /// How a scenario ended under another runner, if it was played there exactly once.
    fn known_status(&self, _feature: &Feature, _scenario: &Scenario) -> Option<Status> {
        None
    }
    /// `None` unless the results exist already. `is_fresh` says that this command ran their suite.
    fn fingerprint(&self, _suite: &Suite, _is_fresh: bool) -> Option<Fingerprint> {
        None
    }
    /// Gives the receiver one outcome for each scenario, unless the run is cancelled.
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered>;
}

impl Driver<'_> {
    /// Makes the run, and writes its books to `out`.
    ///
    /// If it cannot be made, the home page and the reports say why.
    pub fn run(&self, out: &Arc<Output>, purpose: Purpose) -> Result<Run> {
        self.try_run(out, purpose).inspect_err(|error| {
            // These writes may fail as the run did, which changes nothing.
            let notice = html::notice("The run could not be made", &error.to_string());
            _ = out.write(HOME, notice.as_bytes());
            _ = out.write(JUNIT, &junit::errors(&error.0));
            self.emit_error(error);
        })
    }

    pub(super) fn emit_error(&self, error: &Error) {
        // An imported run emits nothing, and the file may be its input.
        if let Some(path) = &self.config.emit_messages
            && !self.config.source.is_imported()
        {
            _ = Emitter::errors(path, &error.0);
        }
    }

    fn try_run(&self, out: &Arc<Output>, purpose: Purpose) -> Result<Run> {
        let face = face::read(self.config)?;
        let open_log = self.open_log()?;
        let Prepared {
            mut suite,
            sentences,
            doubts,
            emitter,
            guidance,
            outcomes,
            ..
        } = self.prepare(purpose)?;
        if purpose.judges() && !doubts.is_empty() {
            return Err(Error(doubts));
        }
        let mut log = None;
        if let Some(open_log) = open_log {
            let is_fresh = matches!(self.config.source, Source::Suite(_));
            let upcoming = Upcoming {
                suite: &suite,
                fingerprint: outcomes.fingerprint(&suite, is_fresh),
                is_in_doubt: !doubts.is_empty(),
                purpose,
            };
            log = Some(self.read_log(open_log, upcoming)?);
        }
        suite.warnings.extend(doubts);
        self.warn(&suite.warnings);

        let has_faulty_specs = !suite.faults.is_empty();
        if self.config.whole {
            suite.faults.append(&mut suite.without_result);
        }
        let coverage = self.check_coverage(&mut suite);

        let suite = Arc::new(suite);
        let extras = Extras {
            history: self.history.cloned(),
            past_runs: log.as_ref().map(|log| Arc::clone(&log.past)),
            face,
        };
        let books = Books::new(Arc::clone(&suite), Arc::clone(out), self.config, extras)?;
        let scrub = self.config.scrub.clone();
        let receiver = Receiver::new(Arc::clone(&suite), books, emitter, scrub, guidance);
        let receiver = Arc::new(receiver);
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
        self.warn(&warnings);
        let (trends, addition) = log.map(|log| log.finish(&suite, &results)).unzip();
        let report = Report {
            results: &results,
            coverage: &coverage,
            sentences: &sentences,
            has_selection: self.config.selection.is_set(),
            trends: trends.as_ref(),
        };
        let (finished, log_warnings) = rayon::join(
            || receiver.books.finish(&report),
            || addition.flatten().map(Addition::write),
        );
        self.warn(&log_warnings.unwrap_or_default());
        finished?;
        Ok(Run {
            suite,
            results,
            sentences,
            out: Arc::clone(out),
            unreadable,
            has_faulty_specs,
            is_imported: self.config.source.is_imported(),
            attachments: Arc::clone(&receiver.books.attachments),
            emitter: receiver.emitter.clone(),
            guidance: Arc::clone(&receiver.guidance),
        })
    }

    fn prepare(&self, purpose: Purpose) -> Result<Prepared> {
        let mut findings = Findings::default();
        let tree = self.tree(purpose, &mut findings)?;
        let filter = self.filter(&tree)?;
        // The suite may share a database with the workers, and their code may have changed.
        if self.kept_results().is_none()
            && let Err(error) = self.workers.retire()
        {
            self.warn(&error.0);
        }
        let prepared = match &self.config.source {
            Source::Live => live::prepare(self, &tree, &filter, findings),
            Source::Results(files) => imported::prepare(self, files, &tree, &filter, findings),
            Source::Suite(suite) => team_suite::prepare(self, suite, &tree, &filter, findings),
            Source::SpecsOnly => unplayed::prepare(self, &tree, &filter, findings),
        };
        self.add_explorations(prepared?, &tree, &filter, purpose)
    }

    /// Gives each book's coverage of its stories. In a whole run, a gap there is a fault.
    fn check_coverage(&self, suite: &mut Suite) -> Vec<Coverage> {
        let coverage: Vec<_> = suite
            .books
            .iter()
            .map(|book| Coverage::of(suite, book))
            .collect();
        if suite.partial.is_some() {
            return coverage;
        }
        for of_book in &coverage {
            if suite.is_unplayed {
                // Books that nothing has run are a draft, whose stories may well lack scenarios.
                self.warn(&of_book.faults);
            } else {
                suite.faults.extend(of_book.faults.iter().cloned());
            }
        }
        coverage
    }
}

fn retry_warnings(suite: &Suite, results: &Results) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for id in results.passes_on_retry() {
        let title = suite.title_with_label(id);
        let attempt = results.verdict(id).retries + 1;
        let cause = format!("\"{title}\" passed only on retry, at attempt {attempt}");
        let warning = Problem::new(cause, "It may be flaky.");
        warnings.push(warning.at(&suite.features[id.feature].file, suite.scenario(id).line));
    }
    warnings
}
