//! Adds to a run the explorations that are played apart from its written scenarios.
//!
//! Those are the ones that `[explore]` asks for, and all that a worker plays for a team's suite.

use std::{sync::Arc, time::Duration};

use super::{
    Driver, Purpose, Source,
    live::{self, make_playable},
    receiver::Receiver,
    running::{Outcomes, Prepared},
    specs::suite_if_readable,
};
use crate::{
    explore::{self, Guidance, GuidanceSettings},
    import::Delivered,
    model::{Feature, Outcome, Scenario, ScenarioId, Status, Suite},
    problem::Result,
    run::{Advice, Player, Vocabulary},
    spec::{select::Filter, tree::Tree},
    trends::Fingerprint,
};

/// How long a step may take in a play that nobody wrote, unless the project sets its own timeout.
const LIMIT_FOR_A_LEARNT_STEP: Duration = Duration::from_secs(5);

/// The outcomes of the written scenarios, and then those of some explorations.
pub struct WithExplorations {
    pub written: Box<dyn Outcomes>,
    pub player: Player,
    pub includes: fn(&Scenario) -> bool,
}

impl Driver<'_> {
    /// Settles how the run explores, and adds the scenarios that `[explore]` asks for.
    pub(super) fn add_explorations(
        &self,
        mut run: Prepared,
        tree: &Tree,
        filter: &Filter,
        purpose: Purpose,
    ) -> Result<Prepared> {
        let config = self.config;
        let learns =
            config.guidance.explore.is_some() && !matches!(config.source, Source::SpecsOnly);
        if learns
            && !run.has_own_steps
            && let Some(problem) = config.why_no_live_steps()
        {
            return Err(config.at_explore_table(problem).into());
        }
        if learns || run.suite.scenarios().any(|(_, it)| it.is_exploration()) {
            let vocabulary = self.live_steps()?;
            run.guidance = self.guidance(config.guidance.clone(), &run.suite, tree, &vocabulary);
            run.suite.faults.extend(run.guidance.faults.iter().cloned());

            let is_whole = run.suite.partial.is_none();
            explore::add_scenarios(&mut run.suite, &run.guidance, |feature, scenario| {
                let is_selected =
                    filter.admits(&feature.path, &scenario.title, scenario.tags.iter());
                is_whole || (is_selected && config.shard.is_none())
            });
            if learns && config.workers.is_none() {
                run.outcomes = Box::new(WithExplorations {
                    written: run.outcomes,
                    player: self.exploring_player(vocabulary, &run.guidance),
                    includes: Scenario::is_learnt,
                });
            }
        }
        self.add_live_steps(run, purpose)
    }

    fn guidance(
        &self,
        settings: GuidanceSettings,
        suite: &Suite,
        tree: &Tree,
        vocabulary: &Vocabulary,
    ) -> Arc<Guidance> {
        let reads_the_suite = settings.always.is_set() || settings.explore.is_some();
        // Some runners' results do not say which steps are Givens and which are Thens.
        let is_as_written = !self.config.source.is_imported() || tree.features.is_empty();
        if !reads_the_suite || (suite.partial.is_none() && is_as_written) {
            return Arc::new(Guidance::new(settings, suite, vocabulary));
        }
        let mut whole = suite_if_readable(tree, &self.config.selection);
        make_playable(&mut whole, vocabulary);
        Arc::new(Guidance::new(settings, &whole, vocabulary))
    }

    /// Where moves are learnt, every step has a time limit, since one that nobody wrote may not end.
    pub(super) fn exploring_player(&self, vocabulary: Vocabulary, guidance: &Guidance) -> Player {
        let learns = guidance.settings.explore.is_some();
        Player {
            advice: Advice::nearest(Vec::new()),
            vocabulary,
            timeout: self
                .config
                .timeout
                .or(learns.then_some(LIMIT_FOR_A_LEARNT_STEP)),
        }
    }

    /// How many explorations may be under way together.
    pub(super) fn exploring_jobs(&self) -> usize {
        match &self.config.workers {
            Some(workers) => workers.count,
            None => self.config.jobs,
        }
    }
}

impl Outcomes for WithExplorations {
    fn known_status(&self, feature: &Feature, scenario: &Scenario) -> Option<Status> {
        self.written.known_status(feature, scenario)
    }

    fn fingerprint(&self, suite: &Suite, is_fresh: bool) -> Option<Fingerprint> {
        self.written.fingerprint(suite, is_fresh)
    }

    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let delivered = self.written.deliver(driver, receiver)?;
        // This program's code cannot change between two runs. A team's can, unless its run is kept.
        let remembers = driver.config.workers.is_none() || driver.kept.is_some();
        let part = live::Part {
            includes: self.includes,
            jobs: driver.exploring_jobs(),
            guidance: Arc::clone(&receiver.guidance),
            memory: driver.explored.filter(|_| remembers).cloned(),
            deliver: Box::new(delivery_to(Arc::clone(receiver))),
        };
        if let Some(kept) = driver.kept {
            kept.keep_explorations(&receiver.suite, &part);
        }
        live::play(self.player, driver, &receiver.suite, part)?;
        if driver.kept.is_none() {
            // Those of a kept run have yet to explore, and the editor needs them at once.
            driver.workers.stop()?;
        }
        Ok(delivered)
    }
}

/// An exploration's page is never scrubbed, so it is kept free of the suite's own attachments.
fn delivery_to(receiver: Arc<Receiver>) -> impl Fn(ScenarioId, Outcome) {
    move |id, mut outcome| {
        for result in outcome.results_mut() {
            if result.exploration.is_none() {
                result.frames.clear();
            }
        }
        outcome.hooks.retain(|hook| !hook.result.shows_nothing());
        receiver.accept(id, outcome);
    }
}
