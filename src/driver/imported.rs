//! A run that another program made.

use std::sync::Arc;

use super::{
    Driver, Event,
    receiver::Receiver,
    run::{Outcomes, Prepared},
};
use crate::{
    import::{self, Imported},
    model::Hook,
    problem::{Findings, Problem, Result},
    spec::{select::Filter, tree::Tree},
};

pub fn prepare(driver: &Driver, tree: &Tree, filter: &Filter, findings: Findings) -> Result<Prepared> {
    let config = driver.config;
    if config.shard.is_some() || config.emit_messages.is_some() {
        let cause = "--shard and --emit-messages need a live run, but the settings name results";
        return Err(Problem::new(cause, "Leave them out, or use a --config that has no results.").into());
    }
    let files = import::files_matching(&config.results)?;
    let (suite, mut imported) = import::read(&files, tree, &config.selection, filter, findings)?;
    let (definitions, vocabulary) = (std::mem::take(&mut imported.definitions), driver.system.vocabulary());
    let is_our_vocabulary =
        !definitions.is_empty() && vocabulary.patterns().all(|(pattern, _)| definitions.contains_key(pattern));
    let sentences = if is_our_vocabulary {
        vocabulary.sentences(&[&driver.embedded_suite(), &suite])
    } else {
        definitions.into_values().collect()
    };
    Ok(Prepared { suite, sentences, emitter: None, outcomes: Box::new(imported) })
}

impl Outcomes for Imported {
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Vec<Hook>> {
        let accept = |id, outcome| receiver.accept(id, outcome);
        let (run_hooks, warnings) =
            self.hand_over(&receiver.suite, &receiver.books.attachments, &driver.cancel, &accept)?;
        (driver.on_event)(Event::Warnings(&warnings));
        Ok(run_hooks)
    }
}
