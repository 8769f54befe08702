//! Takes each outcome of a run, live or imported, and keeps only its verdict once its part is written.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use super::{books::Books, parts::Parts};
use crate::{
    locked,
    model::{Feature, Outcome, ScenarioId, Suite, Verdict},
    problem::{Error, Problem, Result},
    report::messages::Emitter,
    scrub::Scrub,
};

pub struct Receiver {
    pub suite: Arc<Suite>,
    pub books: Books,
    pub emitter: Option<Emitter>,
    scrub: Scrub,
    parts: Parts,
    /// By feature and part.
    verdicts: Mutex<BTreeMap<(usize, usize), Vec<Verdict>>>,
    first_error: Mutex<Option<Error>>,
}

impl Receiver {
    pub fn new(suite: Arc<Suite>, books: Books, emitter: Option<Emitter>, scrub: Scrub) -> Self {
        Self {
            parts: Parts::new(&suite),
            suite,
            books,
            emitter,
            scrub,
            verdicts: Mutex::default(),
            first_error: Mutex::default(),
        }
    }

    /// Whichever thread brings a part's last outcome writes that part.
    pub fn accept(&self, id: ScenarioId, mut outcome: Outcome) {
        let scenario = self.suite.scenario(id);
        // An exploration must be repeatable, so nothing in it is volatile.
        if outcome.explorations().next().is_none() {
            self.scrub.apply(scenario, &mut outcome);
        }
        if let Some(outcomes) = self.parts.add(&self.suite, id, outcome)
            && let Err(error) = self.write_part(id.feature, Feature::part_of(id.scenario), outcomes)
        {
            locked(&self.first_error).get_or_insert(error);
        }
    }

    fn write_part(&self, position: usize, part: usize, mut outcomes: Vec<Outcome>) -> Result {
        let feature = &self.suite.features[position];
        if let Some(emitter) = &self.emitter {
            emitter.add_part(feature, position, part, &outcomes)?;
        }
        self.books.add_part(position, part, &mut outcomes)?;
        let scenarios = feature.scenarios[feature.part(part)].iter();
        let verdicts = scenarios
            .zip(&outcomes)
            .map(|(scenario, outcome)| Verdict::of(scenario, outcome))
            .collect();
        locked(&self.verdicts).insert((position, part), verdicts);
        Ok(())
    }

    /// Every scenario's verdict, by feature, once all have been delivered.
    pub fn verdicts(&self) -> Result<Vec<Vec<Verdict>>> {
        if let Some(error) = locked(&self.first_error).take() {
            return Err(error);
        }
        let mut all = Vec::new();
        for (position, feature) in self.suite.features.iter().enumerate() {
            if feature.scenarios.is_empty() {
                self.write_part(position, 0, Vec::new())?;
            }
            let parts = (0..feature.part_count())
                .filter_map(|part| locked(&self.verdicts).remove(&(position, part)));
            let verdicts: Vec<Verdict> = parts.flatten().collect();
            if verdicts.len() < feature.scenarios.len() {
                let cause = "Rulebook lost the result of a scenario in this file";
                return Err(
                    Problem::new(cause, "This is a bug in Rulebook. Please report it.")
                        .at(&feature.file, 0)
                        .into(),
                );
            }
            all.push(verdicts);
        }
        Ok(all)
    }
}
