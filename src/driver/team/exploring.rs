//! Adds to another runner's results what only a worker can give: the explorations, and the sentences.

use super::agreement;
use crate::{
    driver::{
        Driver, Purpose, Source,
        exploring::WithExplorations,
        running::{Outcomes, Prepared},
        specs::listed_sentences,
    },
    model::{Scenario, Status, Suite},
    problem::{Problem, Result},
    run::{Advice, Player},
};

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
        let disagreements =
            agreement::disagreements(&player, &run.suite, &*results, &run.guidance, &self.cancel);
        run.suite.faults.extend(disagreements);
        let warning = tried_by_the_runner(&run.suite, &*results);
        run.suite.warnings.extend(warning);
        let player = self.exploring_player(player.vocabulary, &run.guidance);
        run.outcomes = Box::new(WithExplorations {
            written: results,
            player,
            includes: is_explored,
        });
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
        Purpose::Judge | Purpose::Check => false,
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
