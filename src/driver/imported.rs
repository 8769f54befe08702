//! Prepares a run that another program made, from its files of results.

use std::sync::Arc;

use super::{
    Driver,
    receiver::Receiver,
    running::{Outcomes, Prepared},
    specs::listed_sentences,
};
use crate::{
    import::{self, Delivered, Imported, ImportedSuite, ResultFiles},
    model::{Feature, Scenario, Sentence, Status, Suite},
    problem::{Findings, Problem, Result},
    spec::{select::Filter, tree::Tree},
    trends::Fingerprint,
};

pub fn prepare(
    driver: &Driver,
    files: &ResultFiles,
    tree: &Tree,
    filter: &Filter,
    findings: Findings,
) -> Result<Prepared> {
    let config = driver.config;
    if config.shard.is_some() || config.emit_messages.is_some() {
        let cause = "--shard and --emit-messages need a live run, but the settings name results";
        let help = "Leave them out, or use a --config that has no results.";
        return Err(Problem::new(cause, help).into());
    }
    let imported = import::read(files, tree, &config.selection, filter, findings)?;
    driver.report_age(files);
    Ok(prepared(driver, imported))
}

pub fn prepared(driver: &Driver, imported: ImportedSuite) -> Prepared {
    let own_sentences = own_sentences(driver, &imported);
    let has_own_steps = own_sentences.is_some();
    let sentences = match own_sentences {
        Some(sentences) => sentences,
        None => imported.definitions.into_values().collect(),
    };
    Prepared {
        suite: imported.suite,
        sentences,
        doubts: imported.doubts,
        emitter: None,
        has_own_steps,
        guidance: Arc::default(),
        outcomes: Box::new(imported.results),
    }
}

/// If this very program made the run, gives its own list of sentences, which has notes and topics.
fn own_sentences(driver: &Driver, imported: &ImportedSuite) -> Option<Vec<Sentence>> {
    if !imported.results.has_run_of_ours() || imported.definitions.is_empty() {
        return None;
    }
    let vocabulary = driver.start_world();
    let mut ours = vocabulary.backend().definitions().iter();
    if !ours.all(|definition| imported.definitions.contains_key(&definition.pattern)) {
        return None;
    }
    Some(listed_sentences(
        &vocabulary,
        &[&driver.embedded_suite(), &imported.suite],
    ))
}

impl Outcomes for Imported {
    fn known_status(&self, feature: &Feature, scenario: &Scenario) -> Option<Status> {
        self.status_at_only_attempt(&feature.path, scenario)
    }
    fn fingerprint(&self, suite: &Suite, is_fresh: bool) -> Option<Fingerprint> {
        Some(Imported::fingerprint(self, suite, is_fresh))
    }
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
