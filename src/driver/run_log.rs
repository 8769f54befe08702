//! Sets a run among the logged ones, and logs it if it is a whole `build` or `check`.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use super::{
    Driver, Event, Purpose,
    checkout::{self, Checkout},
};
use crate::{
    model::{Results, Suite},
    problem::{Problem, Result},
    report::html::{Standing, Trends},
    store::resolved,
    text::shortened,
    trends::{Fingerprint, Hasher, Heading, Keys, Log, LoggedRun, Timeline},
};

/// The log keeps this many characters of each key and value of `--about`.
const LONGEST_ABOUT: usize = 200;

/// The log, while the run's suite is not known yet.
pub struct OpenLog {
    log: Log,
    /// Git is asked while the specs are read.
    checkout: JoinHandle<Result<Checkout>>,
}

/// What is known of a run before its outcomes are drawn.
pub struct Upcoming<'a> {
    pub suite: &'a Suite,
    /// Imported results have one from the start.
    pub fingerprint: Option<Fingerprint>,
    pub is_in_doubt: bool,
    pub purpose: Purpose,
}

/// The log, while the run's outcomes are drawn.
pub struct RunLog {
    /// The runs before this one.
    pub past: Arc<Timeline>,
    log: Log,
    keys: Keys,
    heading: Heading,
    fingerprint: Option<Fingerprint>,
    standing: Standing,
}

/// A run that is yet to be added to the log.
pub struct Addition {
    log: Log,
    keys: Keys,
    run: Arc<LoggedRun>,
    fingerprint: Fingerprint,
}

impl Driver<'_> {
    /// It fails before the suite runs, if `runs` names some other file.
    pub(super) fn open_log(&self) -> Result<Option<OpenLog>> {
        let Some(path) = &self.config.runs else {
            return Ok(None);
        };
        let log = Log::at(path)?;
        let settings_file = resolved(&self.config.settings_file);
        let outputs = checkout::outputs_of(self.config);
        let checkout = thread::spawn(move || Checkout::around(&settings_file, &outputs));
        Ok(Some(OpenLog { log, checkout }))
    }

    pub(super) fn read_log(&self, open: OpenLog, run: Upcoming) -> Result<RunLog> {
        let OpenLog { mut log, checkout } = open;
        let keys = Keys::of(run.suite);
        // Without git or a commit there are still trends.
        let checkout = checkout.join().ok().and_then(Result::ok);
        let Checkout { commit, edits } = checkout.unwrap_or_default();
        let past = log.read(&keys, run.fingerprint.as_ref(), &commit)?;
        self.warn(&past.warnings);

        let standing = match why_not_whole(&run) {
            Some(reason) => Standing::LeftOut(reason),
            None if past.same_run.is_some() => Standing::LoggedBefore {
                later_count: past.later_count,
            },
            None if run.purpose.is_logged() => Standing::Logged,
            None => Standing::NotLogged,
        };
        if run.purpose.is_logged() && !run.suite.is_unplayed {
            self.tell_why_not_logged(standing);
        }

        let heading = past.same_run.unwrap_or_else(|| Heading {
            commit,
            edits,
            specs: keys.specs.clone(),
            about: self.about_for_the_log(),
            ..Heading::default()
        });
        Ok(RunLog {
            past: Arc::new(Timeline::new(run.suite, past.runs)),
            log,
            keys,
            heading,
            fingerprint: run.fingerprint,
            standing,
        })
    }

    fn tell_why_not_logged(&self, standing: Standing) {
        let note = match standing {
            Standing::LeftOut(reason) => format!("This run is not logged, because {reason}."),
            Standing::LoggedBefore { .. } => "The log of runs already has these results.".into(),
            Standing::Logged | Standing::NotLogged => return,
        };
        (self.on_event)(Event::Note(&note));
    }

    fn about_for_the_log(&self) -> Vec<(String, String)> {
        let mut about = Vec::new();
        for line in &self.config.about {
            let key = shortened(&line.key, LONGEST_ABOUT);
            let value = shortened(&line.value, LONGEST_ABOUT);
            about.push((key.into(), value.into()));
        }
        about
    }
}

/// The reason completes the word "because".
fn why_not_whole(run: &Upcoming) -> Option<&'static str> {
    let suite = run.suite;
    if suite.is_unplayed {
        Some("it plays nothing")
    } else if suite.partial.is_some() {
        Some("it is partial")
    } else if !suite.without_result.is_empty() {
        Some("its runner left out scenarios that `tags` in the settings does not")
    } else if run.is_in_doubt {
        Some("its results cannot be judged")
    } else if suite.scenario_count() == 0 {
        Some("it has no scenarios")
    } else {
        None
    }
}

impl RunLog {
    /// Gives what the Trends page shows, and what is to be logged.
    pub fn finish(mut self, suite: &Suite, results: &Results) -> (Trends, Option<Addition>) {
        let mut trends = Trends {
            timeline: Timeline::clone(&self.past),
            standing: self.standing,
        };
        if let Standing::LeftOut(_) = self.standing {
            return (trends, None);
        }

        let fingerprint = self
            .fingerprint
            .unwrap_or_else(|| live_fingerprint(suite, results));
        self.heading.id.clone_from(&fingerprint.id);
        if !matches!(self.standing, Standing::LoggedBefore { .. }) {
            self.heading.time = fingerprint.time;
        }
        let run = Arc::new(LoggedRun::of_results(self.heading, suite, results));
        trends.timeline = self.past.followed_by(Arc::clone(&run));

        let addition = Addition {
            log: self.log,
            keys: self.keys,
            run,
            fingerprint,
        };
        let is_wanted = self.standing == Standing::Logged;
        (trends, is_wanted.then_some(addition))
    }
}

/// It has no times, and so is the one that the run's emitted messages have.
fn live_fingerprint(suite: &Suite, results: &Results) -> Fingerprint {
    let mut hasher = Hasher::default();
    for (id, scenario) in suite.scenarios() {
        if !scenario.is_pending() && !scenario.is_learnt() {
            let feature = &suite.features[id.feature];
            hasher.add(feature, scenario, results.verdict(id).status);
        }
    }
    hasher.finish(None, true)
}

impl Addition {
    /// Gives warnings, because the log has no say in the verdict.
    pub fn write(self) -> Vec<Problem> {
        let Err(mut error) = self.log.add(&self.run, &self.keys, &self.fingerprint) else {
            return Vec::new();
        };
        for problem in &mut error.0 {
            problem.cause.insert_str(0, "this run is not logged: ");
        }
        error.0
    }
}
