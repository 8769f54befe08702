//! Makes the books from the specs alone, for `--no-run`.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Driver,
    receiver::Receiver,
    running::{Outcomes, Prepared},
};
use crate::{
    import::Delivered,
    model::Outcome,
    problem::{Findings, Result},
    spec::{
        self, Reading,
        select::{self, Filter},
        tree::Tree,
    },
};

pub fn prepare(
    driver: &Driver,
    tree: &Tree,
    filter: &Filter,
    findings: Findings,
) -> Result<Prepared> {
    let (mut suite, files) =
        spec::read(tree, &driver.config.selection, Reading::Official, findings)?;
    for file in &files {
        suite.warnings.extend(file.outlines_without_rows(filter));
    }

    filter.apply(&mut suite);
    if suite.features.is_empty() {
        select::require_scenarios(&mut suite);
    }
    suite.is_unplayed = true;
    Ok(Prepared {
        suite,
        sentences: Vec::new(),
        doubts: Vec::new(),
        emitter: None,
        has_own_steps: false,
        guidance: Arc::default(),
        outcomes: Box::new(Unplayed),
    })
}

/// Gives every scenario the outcome of one that did not run.
struct Unplayed;

impl Outcomes for Unplayed {
    fn deliver(self: Box<Self>, _: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let scenarios = receiver.suite.scenarios().par_bridge();
        scenarios.for_each(|(id, scenario)| {
            let mut outcome = Outcome::skipped(scenario);
            outcome.is_missing = !scenario.is_pending();
            receiver.accept(id, outcome);
        });
        Ok(Delivered::default())
    }
}
