//! Lets `serve` show a team's results at once, explore afterwards, and run the suite only once.
//!
//! The first run after a save postpones its explorations. They are then made with no run around
//! them, and a second run puts them together with the results of the first.

use std::sync::{Arc, Mutex};

use crate::{
    driver::{Driver, live, team_suite::Finished},
    explore::Guidance,
    locked,
    model::{Scenario, Suite},
    problem::Result,
    store::WorkingFolder,
};

/// What holds for as long as neither the specs nor the team's code are saved again.
#[derive(Default)]
pub struct KeptRun {
    results: Mutex<Option<Arc<Finished>>>,
    explorations: Mutex<Option<Explorations>>,
}

#[derive(Clone)]
struct Explorations {
    suite: Arc<Suite>,
    guidance: Arc<Guidance>,
    includes: fn(&Scenario) -> bool,
}

impl KeptRun {
    pub fn forget(&self) {
        *locked(&self.results) = None;
        *locked(&self.explorations) = None;
    }

    pub(in crate::driver) fn results(&self) -> Option<Arc<Finished>> {
        locked(&self.results).clone()
    }

    pub(in crate::driver) fn keep_results(&self, results: Arc<Finished>) {
        *locked(&self.results) = Some(results);
    }

    pub(in crate::driver) fn keep_explorations(&self, suite: &Arc<Suite>, part: &live::Part) {
        *locked(&self.explorations) = Some(Explorations {
            suite: Arc::clone(suite),
            guidance: Arc::clone(&part.guidance),
            includes: part.includes,
        });
    }
}

impl Driver<'_> {
    /// Makes the explorations of the kept run, only so that they are remembered.
    pub fn explore_kept_run(&self) -> Result {
        let Some(wanted) = self
            .kept
            .and_then(|kept| locked(&kept.explorations).clone())
        else {
            return Ok(());
        };
        let _restored_afterwards = WorkingFolder::keep();
        let player = self.exploring_player(self.live_steps()?, &wanted.guidance);
        let part = live::Part {
            includes: wanted.includes,
            jobs: self.exploring_jobs(),
            guidance: wanted.guidance,
            memory: self.explored.cloned(),
            deliver: Box::new(|_, _| {}),
        };
        live::play(player, self, &wanted.suite, part)
    }

    /// The results of the team's suite, if this run is to use them again.
    pub(in crate::driver) fn kept_results(&self) -> Option<Arc<Finished>> {
        self.kept?.results()
    }
}
