//! `--no-run`: books from the specs alone.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Driver,
    receiver::Receiver,
    run::{Outcomes, Prepared},
};
use crate::{
    import::Delivered,
    model::Outcome,
    problem::{Findings, Result},
    spec::{
        self, Reading, Source,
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
    let (mut suite, sources) =
        spec::read(tree, &driver.config.selection, Reading::Official, findings)?;
    for Source {
        path,
        file,
        document,
        ..
    } in &sources
    {
        suite
            .warnings
            .extend(spec::outlines_without_rows(path, file, document, filter));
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
        outcomes: Box::new(Unplayed),
    })
}

struct Unplayed;

impl Outcomes for Unplayed {
    fn deliver(self: Box<Self>, _: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        receiver
            .suite
            .scenarios()
            .par_bridge()
            .for_each(|(id, scenario)| {
                receiver.accept(
                    id,
                    Outcome {
                        is_missing: !scenario.is_pending(),
                        ..Outcome::skipped(scenario)
                    },
                );
            });
        Ok(Delivered::default())
    }
}
