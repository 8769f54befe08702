//! A run that another program made.

use std::sync::Arc;

use super::{
    Driver,
    receiver::Receiver,
    run::{Outcomes, Prepared},
};
use crate::{
    import::{self, Delivered, Imported, Read},
    problem::{Findings, Problem, Result},
    run::Vocabulary,
    spec::{select::Filter, tree::Tree},
};

pub fn prepare(
    driver: &Driver,
    tree: &Tree,
    filter: &Filter,
    findings: Findings,
) -> Result<Prepared> {
    let config = driver.config;
    if config.shard.is_some() || config.emit_messages.is_some() {
        let cause = "--shard and --emit-messages need a live run, but the settings name results";
        return Err(Problem::new(
            cause,
            "Leave them out, or use a --config that has no results.",
        )
        .into());
    }
    let files = [&config.results[..], &config.reruns];
    let Read {
        suite,
        results,
        definitions,
        doubts,
    } = import::read(files, tree, &config.selection, filter, findings)?;
    // Compiling the patterns takes time, and only a stream of ours can have them.
    let vocabulary =
        (results.has_run_of_ours() && !definitions.is_empty()).then(|| driver.system.vocabulary());
    let is_its_vocabulary = |ours: &Vocabulary| {
        ours.patterns()
            .all(|(pattern, _)| definitions.contains_key(pattern))
    };
    let sentences = if let Some(vocabulary) = vocabulary.filter(is_its_vocabulary) {
        driver.vocabulary(&vocabulary, &[&driver.embedded_suite(), &suite])
    } else {
        definitions.into_values().collect()
    };
    Ok(Prepared {
        suite,
        sentences,
        doubts,
        emitter: None,
        outcomes: Box::new(results),
    })
}

impl Outcomes for Imported {
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let accept = |id, outcome| receiver.accept(id, outcome);
        self.hand_over(
            &receiver.suite,
            &receiver.books.attachments,
            &driver.cancel,
            &accept,
        )
    }
}
