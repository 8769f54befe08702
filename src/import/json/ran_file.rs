//! Joins a feature's results to its file on disk, or else to a document that is written from them.

use std::{mem, ops::RangeInclusive};

use super::{
    Feature,
    agreement::{self, Written},
    fit, from_results, outcome, rows_from_code,
    scenario_run::ScenarioRun,
    several_tests::{self, TestRun},
};
use crate::{
    import::{
        excluded,
        on_disk::{OnDisk, Words},
        place::Place,
        reading::{Origin, RanFile, RanScenario, Run, free_replaced_steps},
    },
    problem::{Problem, Result},
    spec::{
        self, Reading,
        ast::Document,
        tree::{Entry, Tree},
    },
};

/// A feature with its scenarios from all runs.
pub struct PlacedFeature {
    pub place: Place,
    pub first_run: usize,
    pub feature: Feature,
}

pub struct FittedFile {
    pub file: RanFile,
    pub warnings: Vec<Problem>,
}

/// A document that has a scenario for each scenario run of a feature.
struct Fit {
    document: Document,
    /// What the document expands to.
    scenarios: Vec<Written>,
    /// For each scenario run, the position of its scenario.
    positions: Vec<usize>,
    /// The lines of each Outline that has rows from code.
    filled_outlines: Vec<RangeInclusive<usize>>,
}

/// What came of looking for a feature's scenarios in its file.
enum FileFit {
    Fits(Fit),
    Changed,
    Unreadable,
    Absent,
}

impl PlacedFeature {
    pub fn into_ran_file(self, runs: &[Run], tree: &Tree) -> Result<FittedFile> {
        let mut warnings = Vec::new();
        let file_fit = match &self.place.on_disk {
            Some(file) => fit_file(tree, file, &self.feature, &mut warnings),
            None => {
                if let Some(cause) = self.feature.dialect.blind_spot_without_files() {
                    let warning = Problem::new(cause, "Name them with --features.");
                    warnings.push(warning.at(&runs[self.first_run].file, 0));
                }
                FileFit::Absent
            }
        };
        let on_disk = match file_fit {
            FileFit::Fits(_) | FileFit::Unreadable => OnDisk::Same,
            FileFit::Changed => OnDisk::Changed,
            FileFit::Absent => OnDisk::Absent,
        };
        let mut fit = match file_fit {
            FileFit::Fits(fit) => fit,
            _ => self.fit_from_results()?,
        };

        let mut tests = Vec::new();
        for (mut scenario_run, position) in self.feature.scenarios.into_iter().zip(fit.positions) {
            let test_id = mem::take(&mut scenario_run.id);
            let scenario = RanScenario {
                position,
                steps: None,
                attempts: outcome::attempts(scenario_run, &fit.scenarios[position]),
            };
            tests.push(TestRun { test_id, scenario });
        }
        if self.feature.dialect.tells_runs_apart_by_id() {
            several_tests::withhold_passes(&mut tests, runs);
        }

        let mut scenarios: Vec<RanScenario> = tests.into_iter().map(|it| it.scenario).collect();
        for ran in &mut scenarios {
            // A scenario that ran several times gives its steps to the first of its runs.
            let steps = mem::take(&mut fit.scenarios[ran.position].scenario.steps);
            ran.steps = (!steps.is_empty()).then_some(steps);
        }
        let words = Words::of(&fit.document);
        free_replaced_steps(&mut fit.document, &scenarios);

        let file = RanFile {
            place: self.place,
            origin: Origin {
                run: self.first_run,
                line: self.feature.line,
            },
            words,
            document: fit.document,
            text_hash: None,
            on_disk,
            may_lack_rows: true,
            scenarios,
        };
        Ok(FittedFile { file, warnings })
    }

    fn fit_from_results(&self) -> Result<Fit> {
        let written = from_results::write(&self.feature);
        spec::check_size([(self.place.file.as_str(), &written.document)].into_iter())?;
        Ok(Fit {
            scenarios: agreement::written_in(&written.document),
            document: written.document,
            positions: written.positions,
            filled_outlines: Vec::new(),
        })
    }
}

fn fit_file(tree: &Tree, file: &Entry, feature: &Feature, warnings: &mut Vec<Problem>) -> FileFit {
    let (official, findings) = spec::read_one(tree, file, Reading::Official);
    if findings.errors.is_empty()
        && let Some(fit) = fit_document(official, feature)
    {
        // The file does not show the columns and rows that code gives an Outline.
        for warning in findings.warnings {
            if !fit
                .filled_outlines
                .iter()
                .any(|it| it.contains(&warning.line))
            {
                warnings.push(warning);
            }
        }
        return FileFit::Fits(fit);
    }

    // A runner with its own parser may take "given" for a keyword, as our own near misses do.
    let (as_meant, _) = spec::read_one(tree, file, Reading::Strict(&|_| false));
    if let Some(fit) = fit_document(as_meant, feature) {
        return FileFit::Fits(fit);
    }

    let Some(mut error) = findings.errors.into_iter().next() else {
        return FileFit::Changed;
    };
    error.help += "\nSo its page has only what the results say of it.";
    warnings.push(error);
    FileFit::Unreadable
}

/// Gives `None` if the results are of another document.
fn fit_document(document: Document, feature: &Feature) -> Option<Fit> {
    // A runner that is told to run an excluded scenario does so, and then it is judged like any other.
    let tags = feature.dialect.excluding_tags();
    if !tags.is_empty() {
        let mut usual_part = document.clone();
        if excluded::remove(&mut usual_part, tags)
            && let Some(fit) = fit_scenarios(usual_part, &feature.scenarios)
        {
            return Some(fit);
        }
    }
    fit_scenarios(document, &feature.scenarios)
}

fn fit_scenarios(mut document: Document, scenario_runs: &[ScenarioRun]) -> Option<Fit> {
    let filled_outlines = rows_from_code::add(&mut document, scenario_runs);
    let scenarios = agreement::written_in(&document);
    let positions = fit::positions(scenario_runs, &scenarios)?;
    Some(Fit {
        document,
        scenarios,
        positions,
        filled_outlines,
    })
}
