//! Applies the standing selection to a file that ran, without losing track of which result is whose.

use std::mem;

use crate::{
    import::reading::{RanFile, RanScenario},
    model::Feature,
    spec::{expand::expand, select::Selection},
};

pub struct PrunedFile {
    /// Its document and its scenarios are only those that the selection admits.
    pub ran: RanFile,
    /// A file that holds only comments has no feature.
    pub feature: Option<Feature>,
    /// The scenarios that the selection leaves out. Their positions mean nothing.
    pub left_out: Vec<RanScenario>,
}

impl PrunedFile {
    pub fn new(mut ran: RanFile, selection: &Selection) -> Self {
        let is_admitted = selection.prune(&ran.place.file, &mut ran.document);
        let new_positions = positions_after_pruning(&is_admitted);

        let mut left_out = Vec::new();
        for mut scenario in mem::take(&mut ran.scenarios) {
            match new_positions.get(scenario.position) {
                Some(None) => left_out.push(scenario),
                Some(&Some(position)) => {
                    scenario.position = position;
                    ran.scenarios.push(scenario);
                }
                // Without a selection the list is empty, and nothing moves.
                None => ran.scenarios.push(scenario),
            }
        }
        Self {
            feature: expand(&ran.place.path, &ran.place.file, &ran.document),
            ran,
            left_out,
        }
    }
}

fn positions_after_pruning(is_admitted: &[bool]) -> Vec<Option<usize>> {
    let mut positions = Vec::new();
    let mut next = 0;
    for &is_admitted in is_admitted {
        if is_admitted {
            positions.push(Some(next));
            next += 1;
        } else {
            positions.push(None);
        }
    }
    positions
}
