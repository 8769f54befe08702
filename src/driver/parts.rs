//! Gathers outcomes, which come in any order, into the parts that pages are written in.

use std::{collections::BTreeMap, sync::Mutex};

use crate::{
    locked,
    model::{Outcome, PartId, ScenarioId, Suite},
};

/// The outcomes that have arrived for each part that is not whole yet.
#[derive(Default)]
pub struct Parts {
    waiting: Mutex<BTreeMap<PartId, Vec<Arrival>>>,
}

struct Arrival {
    id: ScenarioId,
    outcome: Outcome,
}

impl Parts {
    /// Gives the part's outcomes, in order, if this was the last that it lacked.
    pub fn add(&self, suite: &Suite, id: ScenarioId, outcome: Outcome) -> Option<Vec<Outcome>> {
        let mut whole_part = self.take_if_whole(suite, Arrival { id, outcome })?;
        whole_part.sort_unstable_by_key(|arrival| arrival.id);
        Some(
            whole_part
                .into_iter()
                .map(|arrival| arrival.outcome)
                .collect(),
        )
    }

    fn take_if_whole(&self, suite: &Suite, arrival: Arrival) -> Option<Vec<Arrival>> {
        let id = arrival.id.part();
        let size = suite.features[id.feature].part(id.part).len();

        let mut waiting = locked(&self.waiting);
        let arrivals = waiting.entry(id).or_default();
        arrivals.push(arrival);
        if arrivals.len() < size {
            return None;
        }
        waiting.remove(&id)
    }
}
