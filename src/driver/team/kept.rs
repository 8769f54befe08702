//! Lets `serve` show a team's results at once, explore afterwards, and run the suite only once.
//!
//! The first run after a save postpones its explorations. They are then made with no run around
//! them, and a second run puts them together with the results of the first.

use std::sync::{Arc, Mutex};

use crate::{
    driver::{
        Config, Driver, TeamWorkers, exploring::WithExplorations, live, receiver::Receiver,
        running::Outcomes, team_suite::Finished,
    },
    explore::Guidance,
    import::Delivered,
    locked,
    model::{Feature, Scenario, Status, Suite},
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

/// Takes its explorations from the driver's memory, or postpones them.
pub struct Remembering(pub WithExplorations);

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
}

impl Outcomes for Remembering {
    fn known_status(&self, feature: &Feature, scenario: &Scenario) -> Option<Status> {
        self.0.known_status(feature, scenario)
    }

    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        if let Some(kept) = driver.kept {
            *locked(&kept.explorations) = Some(Explorations {
                suite: Arc::clone(&receiver.suite),
                guidance: Arc::clone(&receiver.guidance),
                includes: self.0.includes,
            });
        }

        // The memory is dropped when the team's code changes, so it can be trusted as that of the
        // program's own World is. And as a World would, the workers stay up for the editor.
        let config = Config {
            jobs: driver.exploring_jobs(),
            workers: None,
            ..driver.config.clone()
        };
        let as_for_a_world = Driver {
            config: &config,
            workers: &TeamWorkers::default(),
            cancel: driver.cancel.clone(),
            ..*driver
        };
        Box::new(self.0).deliver(&as_for_a_world, receiver)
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
