//! Adds to another runner's results what only a worker can give: the explorations, and the sentences.

use std::sync::Arc;

use super::agreement;
use crate::{
    driver::{
        Driver, Purpose, Source, live,
        receiver::Receiver,
        running::{Outcomes, Prepared},
        specs::listed_sentences,
    },
    import::Delivered,
    model::{Outcome, Scenario, ScenarioId, Status, Suite},
    problem::{Problem, Result},
    run::{Advice, Player},
};

/// The runner's outcomes for the written scenarios, and the workers' for the explorations.
struct WithExplorations {
    results: Box<dyn Outcomes>,
    player: Player,
}

impl Driver<'_> {
    /// A run whose settings name no runner is left as it is.
    pub(in crate::driver) fn add_live_steps(
        &self,
        mut run: Prepared,
        purpose: Purpose,
    ) -> Result<Prepared> {
        if self.config.workers.is_none() {
            return Ok(run);
        }
        if run
            .suite
            .scenarios()
            .any(|(_, scenario)| is_explored(scenario))
        {
            return self.with_explorations(run);
        }
        if wants_sentences(self, purpose) {
            match self.live_steps() {
                Ok(vocabulary) => run.sentences = listed_sentences(&vocabulary, &[&run.suite]),
                Err(error) => run.suite.warnings.extend(error.0),
            }
        }
        Ok(run)
    }

    fn with_explorations(&self, mut run: Prepared) -> Result<Prepared> {
        let vocabulary = self.live_steps()?;
        run.sentences = listed_sentences(&vocabulary, &[&run.suite]);
        let player = Player {
            vocabulary,
            advice: Advice::nearest(run.sentences.clone()),
            timeout: self.config.timeout,
        };

        let results = run.outcomes;
        let disagreements = agreement::disagreements(&player, &run.suite, &*results, &self.cancel);
        run.suite.faults.extend(disagreements);
        let warning = tried_by_the_runner(&run.suite, &*results);
        run.suite.warnings.extend(warning);
        run.outcomes = Box::new(WithExplorations { results, player });
        Ok(run)
    }
}

fn is_explored(scenario: &Scenario) -> bool {
    scenario.is_exploration() && scenario.is_runnable()
}

/// A gate with nothing to explore starts no worker, so that it takes hardly longer than the suite.
fn wants_sentences(driver: &Driver, purpose: Purpose) -> bool {
    let config = driver.config;
    let has_workers = config.why_no_live_steps().is_none();
    match purpose {
        Purpose::Serve => has_workers,
        Purpose::Build => has_workers && matches!(config.source, Source::Suite(_)),
        Purpose::Judge => false,
    }
}

fn tried_by_the_runner(suite: &Suite, results: &dyn Outcomes) -> Option<Problem> {
    for (id, scenario) in suite.scenarios() {
        let feature = &suite.features[id.feature];
        let status = results.known_status(feature, scenario);
        if is_explored(scenario) && status.is_some_and(Status::fails) {
            let cause =
                "the suite's own runner fails on this exploration, which only Rulebook can play";
            let help = "Tag each exploration @exploration, and have the runner leave out that tag.";
            return Some(Problem::new(cause, help).at(&feature.file, scenario.line));
        }
    }
    None
}

impl Outcomes for WithExplorations {
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let Self { results, player } = *self;
        let delivered = results.deliver(driver, receiver)?;

        let jobs = driver
            .config
            .workers
            .as_ref()
            .map_or(1, |workers| workers.count);
        let part = live::Part {
            includes: is_explored,
            jobs,
            // The code may have changed since the last run, so nothing is remembered.
            memory: None,
            deliver: Box::new(delivery_to(Arc::clone(receiver))),
        };
        live::play(player, driver, &receiver.suite, part)?;
        driver.workers.stop()?;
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
