//! Notices when a spec, a file of results or a team's code is saved, and cancels the outdated run.
//!
//! It polls the files. A system's own notices stop when a folder is replaced, and never come for
//! a link's target or from many mounted disks.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use super::inputs::{Inputs, Snapshot};
use crate::{
    driver::{Config, Sources},
    locked,
    problem::{Problem, Result},
    run::Cancel,
};

const SHORTEST_PAUSE: Duration = Duration::from_millis(40);
/// A pause lasts this many times as long as a poll, so that a large suite keeps no core busy.
const PAUSE_TO_POLL_RATIO: u32 = 20;

#[derive(Clone)]
pub struct Watch {
    run: Arc<Mutex<CurrentRun>>,
    /// This is notified when a save has outdated the run.
    saved: Arc<Condvar>,
}

struct CurrentRun {
    is_outdated: bool,
    cancel: Cancel,
    /// The run is not cancelled before this time, even if it is outdated.
    spared_until: Instant,
}

impl CurrentRun {
    fn new(spared: Duration) -> Self {
        Self {
            is_outdated: false,
            cancel: Cancel::default(),
            spared_until: Instant::now() + spared,
        }
    }
}

impl Watch {
    pub fn start(config: &Config) -> Result<Self> {
        let watch = Self {
            run: Arc::new(Mutex::new(CurrentRun::new(Duration::ZERO))),
            saved: Arc::default(),
        };

        // The first snapshot is taken before the first run reads anything, so no save is missed.
        let inputs = Inputs::of(config);
        let first = inputs.snapshot();
        let sources = Sources::of(config);
        let poller = watch.clone();
        thread::Builder::new()
            .spawn(move || poller.poll_forever(&inputs, first, sources))
            .map_err(|error| {
                Problem::new(format!("cannot watch the specs: {error}"), "Use build.")
            })?;
        Ok(watch)
    }

    /// Marks the start of a run. A later save cancels it, though not before `spared` has passed.
    pub fn begin(&self, spared: Duration) -> Cancel {
        let mut run = locked(&self.run);
        *run = CurrentRun::new(spared);
        run.cancel.clone()
    }

    /// Gives the token for more work on what the last run read. Any save since then cancels it.
    pub fn current(&self) -> Cancel {
        let mut run = locked(&self.run);
        run.spared_until = Instant::now();
        run.cancel.clone()
    }

    /// Returns once something has been saved since the last run began.
    pub fn wait_for_save(&self) {
        let mut run = locked(&self.run);
        run.spared_until = Instant::now();
        while !run.is_outdated {
            run = self.saved.wait(run).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn poll_forever(&self, inputs: &Inputs, mut previous: Snapshot, mut sources: Option<Sources>) {
        loop {
            let start = Instant::now();
            let snapshot = inputs.snapshot();
            let has_new_code = sources.as_mut().is_some_and(Sources::have_changed);
            let pause = SHORTEST_PAUSE.max(start.elapsed() * PAUSE_TO_POLL_RATIO);

            let mut run = locked(&self.run);
            if has_new_code || snapshot.differs_from(&previous) {
                run.is_outdated = true;
            }
            if run.is_outdated && start >= run.spared_until {
                run.cancel.request();
                self.saved.notify_all();
            }
            drop(run);

            previous = snapshot;
            thread::sleep(pause);
        }
    }
}
