//! Merges runs, and the specs on disk that they lack, into one suite.

mod attempts;
mod explorations;
mod files;
mod moment;
mod narrow;
mod pruned;

use std::collections::{BTreeMap, BTreeSet};

pub use self::attempts::Attempts;
use self::{files::Merger, pruned::PrunedFile};
use super::{
    Imported, ResultFiles, activity,
    in_order::map_in_order,
    reading::{self, RanFile, Run},
    run_id,
};
use crate::{
    model::{Sentence, Suite},
    problem::{Findings, Problem, Result},
    spec::{
        books,
        select::{Filter, Selection},
        tree::Tree,
    },
    store::Spool,
    text::counted,
};

pub struct ImportedSuite {
    pub suite: Suite,
    pub results: Imported,
    /// Each step definition's pattern, and how it is listed.
    pub definitions: BTreeMap<String, Sentence>,
    /// Why these results can be shown, but say nothing about the specs on disk.
    pub doubts: Vec<Problem>,
    /// Whether any scenario failed, even one that a filter leaves out.
    pub shows_failure: bool,
}

/// `tree` supplies the books' prose and catalogues, and says what the suite holds.
pub fn read(
    result_files: &ResultFiles,
    tree: &Tree,
    selection: &Selection,
    filter: &Filter,
    mut findings: Findings,
) -> Result<ImportedSuite> {
    let spool = Spool::default();
    let reading = reading::read(result_files, tree, &spool)?;
    findings.warnings.extend(reading.warnings);

    let first_runs: Vec<&Run> = reading.runs.iter().filter(|run| !run.is_rerun).collect();
    check_shards_of_each_label(&first_runs)?;
    let was_filtered = first_runs.iter().any(|run| says_it_was_filtered(run));
    let must_be_complete = first_runs.iter().all(|run| says_it_is_complete(run));

    let mut merger = Merger::new(tree, selection, filter, reading.runs, findings);
    add_files(&mut merger, reading.files, selection)?;
    let outdated_reruns = merger.attempts.add_reruns(&merger.runs);
    merger.findings.warnings.extend(outdated_reruns);
    if must_be_complete {
        merger.require_every_result()?;
    }
    merger.add_files_without_results();

    let features = merger.take_features();
    let mut findings = merger.findings;
    let mut suite = books::gather(tree, features, books::Origin::Results, &mut findings);
    suite.warnings = findings.into_warnings()?;
    if selection.explores {
        explorations::set_apart(&mut suite);
    }
    let absence_warning = warning_of_absent_files(&suite);
    let lacks_a_file = absence_warning.is_some();
    suite.warnings.extend(absence_warning);
    suite.faults = merger.runs.iter().flat_map(activity::faults).collect();
    if !was_filtered {
        suite.faults.extend(merger.rowless_outlines);
    }

    let mut doubts = activity::dry_runs(&merger.runs);
    doubts.extend(merger.doubts);
    doubts.dedup();

    let shows_failure = merger.attempts.any_scenario_fails();
    let mut results = Imported {
        spool,
        runs: merger.runs,
        attempts: merger.attempts,
        is_filtered: was_filtered || lacks_a_file,
    };
    let filter = filter.under(merger.labels.keys());
    narrow::narrow(&mut suite, &mut results, &filter);
    Ok(ImportedSuite {
        suite,
        results,
        definitions: reading.definitions,
        doubts,
        shows_failure,
    })
}

/// A partial run of a large suite lacks hundreds of files, so they share one warning.
fn warning_of_absent_files(suite: &Suite) -> Option<Problem> {
    let mut files = BTreeSet::new();
    for feature in &suite.features {
        if feature.absence.is_some() {
            files.insert(&feature.file);
        }
    }

    let first = files.pop_first()?;
    let cause = if files.is_empty() {
        "the results have nothing of this file, so it was not run".to_owned()
    } else {
        let others = counted(files.len(), "other");
        format!("the results have nothing of this file and {others}, so they were not run")
    };
    Some(Problem::new(cause, "To fail on that, add --whole.").at(first, 0))
}

fn check_shards_of_each_label(runs: &[&Run]) -> Result {
    let mut by_label: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
    for run in runs {
        by_label.entry(&run.label).or_default().push(run);
    }
    for runs_of_label in by_label.values() {
        run_id::check_shards(runs_of_label)?;
    }
    Ok(())
}

fn says_it_was_filtered(run: &Run) -> bool {
    run.id.as_ref().is_some_and(|id| id.is_filtered)
}

/// Only our own streams say whether they left any scenario of their files out.
fn says_it_is_complete(run: &Run) -> bool {
    match &run.id {
        Some(id) => !id.is_filtered && !id.has_selection,
        None => false,
    }
}

/// Expands the files on all cores, and adds them in the order in which the results have them.
fn add_files(merger: &mut Merger, mut files: Vec<RanFile>, selection: &Selection) -> Result {
    files.sort_by_key(|file| file.origin);
    let mut files = files.into_iter();
    map_in_order(
        || Ok(files.next()),
        |file| Ok(PrunedFile::new(file, selection)),
        |file| merger.add_file(file),
    )
}
