//! Finds the scenario that each pickle was made from.

use foldhash::HashMap;

use super::{
    Stream,
    compact::{Id, Ids, listed},
    document::Source,
    stream::AtLine,
    wire,
};
use crate::{
    import::reading::{Attempt, RanScenario},
    problem::Result,
};

/// A pickle, with what came of it.
pub struct RanPickle {
    line: usize,
    pickle: wire::Pickle,
    attempts: Vec<Attempt>,
    /// The position of its scenario in its document, once that is known.
    position: usize,
}

/// The pickles of one file that have no scenario yet.
#[derive(Default)]
pub struct Pickles {
    /// By the nodes of the document that they come from.
    by_origin: HashMap<Ids, RanPickle>,
    /// These ran, but a later pickle of the same scenario did too. Their results would go unjudged.
    displaced: Vec<RanPickle>,
}

impl Pickles {
    pub fn new(
        by_id: HashMap<Id, AtLine<wire::Pickle>>,
        mut attempts: HashMap<Id, Vec<Attempt>>,
    ) -> Self {
        let mut in_order: Vec<_> = by_id.into_values().collect();
        in_order.sort_unstable_by_key(|pickle| pickle.line);

        let mut pickles = Self::default();
        for AtLine { line, message } in in_order {
            pickles.add(RanPickle {
                line,
                attempts: attempts.remove(&message.id).unwrap_or_default(),
                pickle: message,
                position: 0,
            });
        }
        pickles
    }

    fn add(&mut self, ran: RanPickle) {
        let origin = ran.pickle.ast_node_ids.clone();
        if ran.attempts.is_empty() {
            self.by_origin.entry(origin).or_insert(ran);
        } else if let Some(earlier) = self.by_origin.insert(origin, ran)
            && !earlier.attempts.is_empty()
        {
            self.displaced.push(earlier);
        }
    }

    pub fn take_those_of(&mut self, source: &Source) -> Vec<RanPickle> {
        let mut taken = Vec::with_capacity(self.by_origin.len());
        for (position, origin) in source.scenario_origins.iter().enumerate() {
            if let Some(ran) = self.by_origin.remove(origin) {
                taken.push(RanPickle { position, ..ran });
            }
        }
        taken
    }

    pub fn require_none_left(&self, stream: &Stream) -> Result {
        let untaken = self.by_origin.values();
        let Some(first) = untaken.chain(&self.displaced).min_by_key(|ran| ran.line) else {
            return Ok(());
        };
        let pickle = &first.pickle;
        let scenario = format!("{} in {}", listed(&pickle.ast_node_ids), pickle.uri);
        Err(stream.dangling(first.line, "scenario", scenario))
    }
}

impl RanPickle {
    pub fn into_scenario(self, source: &Source, stream: &Stream) -> Result<RanScenario> {
        let mut steps = Vec::with_capacity(self.pickle.steps.len());
        for pickle_step in self.pickle.steps {
            let origin = pickle_step.ast_node_ids.clone();
            let Some(step) = source.step(pickle_step) else {
                return Err(stream.dangling(self.line, "step", listed(&origin)));
            };
            steps.push(step);
        }
        Ok(RanScenario {
            position: self.position,
            steps: Some(steps),
            attempts: self.attempts,
        })
    }
}
