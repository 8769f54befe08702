//! Takes each outcome of a run, live or imported, and writes it into the books.
//!
//! Once a part is written, only its verdicts are kept.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use super::{books::Books, parts::Parts};
use crate::{
    explore::Guidance,
    locked,
    model::{Outcome, PartId, ScenarioId, Suite, Verdict},
    problem::{Error, Problem, Result},
    report::messages::Emitter,
    scrub::Scrub,
};

pub struct Receiver {
    pub suite: Arc<Suite>,
    pub books: Books,
    pub emitter: Option<Arc<Emitter>>,
    pub guidance: Arc<Guidance>,
    scrub: Scrub,
    parts: Parts,
    verdicts: Mutex<BTreeMap<PartId, Vec<Verdict>>>,
    /// A thread that fails to write a part cannot stop the run, so the error waits here.
    first_error: Mutex<Option<Error>>,
}

impl Receiver {
    pub fn new(
        suite: Arc<Suite>,
        books: Books,
        emitter: Option<Emitter>,
        scrub: Scrub,
        guidance: Arc<Guidance>,
    ) -> Self {
        Self {
            suite,
            books,
            emitter: emitter.map(Arc::new),
            guidance,
            scrub,
            parts: Parts::default(),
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

        let Some(outcomes) = self.parts.add(&self.suite, id, outcome) else {
            return;
        };
        if let Err(error) = self.write_part(id.part(), outcomes) {
            locked(&self.first_error).get_or_insert(error);
        }
    }

    fn write_part(&self, id: PartId, mut outcomes: Vec<Outcome>) -> Result {
        let feature = &self.suite.features[id.feature];
        if let Some(emitter) = &self.emitter {
            emitter.add_part(feature, id, &outcomes)?;
        }
        self.books.add_part(id, &mut outcomes)?;

        let scenarios = feature.scenarios_of_part(id.part).iter();
        let verdicts = scenarios
            .zip(&outcomes)
            .map(|(scenario, outcome)| Verdict::of(scenario, outcome))
            .collect();
        locked(&self.verdicts).insert(id, verdicts);
        Ok(())
    }

    /// Every scenario's verdict, by feature, once all have been delivered.
    pub fn verdicts(&self) -> Result<Vec<Vec<Verdict>>> {
        if let Some(error) = locked(&self.first_error).take() {
            return Err(error);
        }
        (0..self.suite.features.len())
            .map(|feature| self.take_verdicts(feature))
            .collect()
    }

    fn take_verdicts(&self, index: usize) -> Result<Vec<Verdict>> {
        let feature = &self.suite.features[index];
        // No outcome arrives for a feature with no scenarios, but it still gets its page.
        if feature.scenarios.is_empty() {
            self.write_part(
                PartId {
                    feature: index,
                    part: 0,
                },
                Vec::new(),
            )?;
        }

        let mut verdicts = Vec::new();
        for part in 0..feature.part_count() {
            let id = PartId {
                feature: index,
                part,
            };
            let Some(of_part) = locked(&self.verdicts).remove(&id) else {
                let cause = "Rulebook lost the result of a scenario in this file";
                let help = "This is a bug in Rulebook. Please report it.";
                return Err(Problem::new(cause, help).at(&feature.file, 0).into());
            };
            verdicts.extend(of_part);
        }
        Ok(verdicts)
    }
}
