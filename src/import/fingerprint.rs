//! What the log of runs needs to know of imported results, before they are drawn.

use super::Imported;
use crate::{
    model::Suite,
    trends::{Fingerprint, Hasher},
};

impl Imported {
    /// It depends on what the files say, and not on their names or their order.
    ///
    /// `is_fresh` says that this very command ran the suite.
    pub fn fingerprint(&self, suite: &Suite, is_fresh: bool) -> Fingerprint {
        let mut hasher = Hasher::default();
        for (id, scenario) in suite.scenarios().filter(|(_, it)| !it.is_pending()) {
            let feature = &suite.features[id.feature];
            for attempt in self.attempts.at(&feature.path, &scenario.title) {
                let outcome = attempt.outcome.to_full();
                hasher.add(feature, scenario, outcome.status(scenario));
                hasher.add_times(attempt.started, outcome.duration());
            }
        }
        let written = self.runs.iter().filter_map(|run| run.file_modified).max();
        hasher.finish(written, is_fresh)
    }
}
