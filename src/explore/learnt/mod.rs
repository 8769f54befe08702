//! Explores a suite that was not written for it, with moves and facts learnt from its own steps.
//!
//! Approved pages depend on every choice that is made here. A change to one must keep older pages
//! passing, as `docs/page-format.md` says.

mod corpus;
mod edges;
mod experience;
mod lesson;
mod lots;
mod material;
mod offers;
mod quantity;
mod repeating;
mod route;
mod scenarios;
mod thens;
mod tour;
mod values;
mod variations;
mod walker;
mod wording;

use std::collections::BTreeSet;

pub use self::{
    corpus::Corpus,
    offers::{Listing, editor_moves, editor_probes, listing},
    scenarios::add_scenarios,
};
use self::{
    corpus::{Group, Script},
    material::{Material, Setback},
};
use super::{
    play::{Failure, Start},
    walks::{MOST_MOVES, are_too_many_moves},
};
use crate::model::exploration::{ExplorationReport, Probe};

pub async fn explore(
    start: &Start<'_>,
    walks: usize,
    length: usize,
) -> Result<ExplorationReport, Failure> {
    if are_too_many_moves(walks, length) {
        return Err(Failure::new(format!(
            "That passes the limit of {MOST_MOVES} moves for one feature. Lower `walks` or `moves`."
        )));
    }
    let mut material = Material::gather(start).await?;
    // The page must not depend on when a phrase was found out, so the walks start afresh without it.
    loop {
        match tour::take(start, &material, walks, length).await {
            Ok(report) => return Ok(report),
            Err(Setback::Unusable(phrase, why)) => material.leave_out(phrase, why),
            Err(Setback::Fatal(failure)) => return Err(failure),
        }
    }
}

fn group_of<'a>(start: &Start<'a>) -> Option<&'a Group> {
    let corpus = start.guidance.corpus.as_ref()?;
    corpus.group(&start.feature.file, start.scenario.explored_rule())
}

fn scripts_for(start: &Start) -> Vec<Script> {
    match &start.guidance.corpus {
        Some(corpus) => corpus.scripts_for(group_of(start)),
        None => Vec::new(),
    }
}

/// No two have one topic, and none is barred or undefined.
fn playable_probes<'a>(start: &Start, probes: impl Iterator<Item = &'a Probe>) -> Vec<Probe> {
    let mut topics = BTreeSet::new();
    let playable =
        probes.filter(|probe| start.can_play(&probe.step) && topics.insert(probe.topic()));
    playable.cloned().collect()
}
