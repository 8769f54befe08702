//! Gathers outcomes, which come in any order, into the parts that pages are written in.

use std::sync::Mutex;

use crate::{
    locked,
    model::{Feature, Outcome, ScenarioId, Suite},
};

/// By feature, then by part.
pub struct Parts(Vec<Vec<Mutex<Arrived>>>);

/// Each outcome, with the position of its scenario.
type Arrived = Vec<(usize, Outcome)>;

impl Parts {
    pub fn new(suite: &Suite) -> Self {
        let parts_of = |feature: &Feature| {
            (0..feature.part_count())
                .map(|_| Mutex::default())
                .collect()
        };
        Self(suite.features.iter().map(parts_of).collect())
    }

    /// Returns the part's outcomes, in order, if this was the last that it lacked.
    pub fn add(&self, suite: &Suite, id: ScenarioId, outcome: Outcome) -> Option<Vec<Outcome>> {
        let part = Feature::part_of(id.scenario);
        let mut arrived = locked(&self.0[id.feature][part]);
        arrived.push((id.scenario, outcome));
        if arrived.len() < suite.features[id.feature].part(part).len() {
            return None;
        }
        arrived.sort_unstable_by_key(|(scenario, _)| *scenario);
        Some(
            std::mem::take(&mut *arrived)
                .into_iter()
                .map(|(_, outcome)| outcome)
                .collect(),
        )
    }
}
