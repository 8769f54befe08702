//! Reads Cucumber JSON. It drops Rules, prose and Examples, so those come from the feature files if they are at hand.

mod agreement;
mod array;
mod attempt;
pub mod dialect;
mod feature;
mod fit;
mod from_results;
mod likeness;
mod outcome;
mod ran_file;
mod rows_from_code;
mod scenario_run;
mod several_tests;
pub mod wire;

use std::{collections::BTreeMap, io::Read, path::Path};

use rayon::prelude::*;

pub use self::feature::Feature;
use self::ran_file::PlacedFeature;
use super::{
    attachment,
    place::{Place, Places, Source},
    reading::{self, Reading, Run},
    runners,
};
use crate::{
    problem::{Problem, Result},
    spec::tree::Tree,
    store::Spool,
};

/// One file of results.
pub struct Report {
    features: Vec<Feature>,
}

pub fn read(path: &Path, source: impl Read + Send, spool: &Spool) -> Result<Report> {
    let mut features = array::read(path, source, |feature, line| {
        if feature.uri.is_none() && feature.location.is_none() && feature.elements.is_none() {
            let cause = "this file is not Cucumber JSON: this object has no uri and no elements";
            let help = "Name the file that the runner's JSON formatter wrote.";
            return Err(Problem::new(cause, help).at(path.display(), line).into());
        }
        Feature::read(feature, line, spool)
    })?;

    if let Some(first) = features.iter().find(|feature| feature.has_steps()) {
        first.dialect.correct_file(&mut features);
    }
    let attachments = features.iter_mut().flat_map(Feature::attachments_mut);
    attachment::settle_encodings(attachments.collect());
    Ok(Report { features })
}

/// The features of all files. Shards and reruns each have only a part of a feature.
#[derive(Default)]
pub struct Features {
    by_path: BTreeMap<String, PlacedFeature>,
}

impl Features {
    /// Adds one run to `reading`. Its features wait here until [`finish`](Self::finish).
    pub fn add(
        &mut self,
        reading: &mut Reading,
        mut run: Run,
        report: Report,
        places: &Places,
    ) -> Result {
        let (errors, features): (Vec<_>, Vec<_>) = report
            .features
            .into_iter()
            .partition(runners::stands_for_an_error);
        note_errors(&mut run, &errors);
        note_faults(&mut run, &features);
        if let Some(first) = features.first() {
            run.excluding_tags = first.dialect.excluding_tags();
        }

        let sources: Vec<Source> = features.iter().map(Feature::source).collect();
        let found = places.of(&run.label, &sources);
        reading.runs.push(run);
        for (place, feature) in found.into_iter().zip(features) {
            let place = places.corrected_by_ending(place, &feature.uri, &feature.head.name);
            self.add_to_last_run(place, feature, &reading.runs)?;
        }
        Ok(())
    }

    fn add_to_last_run(&mut self, place: Place, mut feature: Feature, runs: &[Run]) -> Result {
        let run = runs.len() - 1;
        for scenario in &mut feature.scenarios {
            scenario.run = run;
            scenario.is_rerun = runs[run].is_rerun;
        }

        let Some(first) = self.by_path.get_mut(&place.path) else {
            let placed = PlacedFeature {
                place,
                first_run: run,
                feature,
            };
            self.by_path.insert(placed.place.path.clone(), placed);
            return Ok(());
        };
        if first.feature.head.name != feature.head.name {
            let problem = reading::different_file_problem(&runs[first.first_run], &place.path);
            return Err(problem.at(&runs[run].file, feature.line).into());
        }
        first.feature.scenarios.extend(feature.scenarios);
        Ok(())
    }

    /// Fits each feature to its file, on all cores, and adds it to `reading`.
    pub fn finish(self, reading: &mut Reading, tree: &Tree) -> Result {
        let fitted_files: Vec<_> = self
            .by_path
            .into_par_iter()
            .map(|(_, placed)| placed.into_ran_file(&reading.runs, tree))
            .collect();
        for fitted in fitted_files {
            let fitted = fitted?;
            reading.files.push(fitted.file);
            reading.warnings.extend(fitted.warnings);
        }
        Ok(())
    }
}

/// `errors` are the features that the runner made up, each for an error that belongs to no feature.
fn note_errors(run: &mut Run, errors: &[Feature]) {
    for feature in errors {
        let mut reasons = Vec::new();
        for scenario in &feature.scenarios {
            reasons.extend(scenario.fullest_attempt().messages());
        }
        let cause = "the run itself says that it failed";
        let problem = Problem::new(cause, reasons.join("\n").trim());
        run.faults.push(problem.at(&run.file, feature.line));
    }
}

fn note_faults(run: &mut Run, features: &[Feature]) {
    // A runner that could not start writes the same as one that had nothing to do.
    let is_empty = features.iter().all(|feature| feature.scenarios.is_empty());
    if is_empty && !run.is_rerun && run.faults.is_empty() {
        let help = "See the runner's own output, and check the filters that it was given.";
        let problem = Problem::new("these results hold no scenario", help);
        run.faults.push(problem.at(&run.file, 0));
    }

    for feature in features {
        if feature.has_failed_outside_scenarios() {
            let title = &feature.head.name;
            let cause = format!("the feature \"{title}\" failed outside its scenarios");
            let problem = Problem::new(cause, "See the runner's own output.");
            run.faults.push(problem.at(&run.file, feature.line));
        }
    }
}
