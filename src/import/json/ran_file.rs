//! Joins a feature's results to its file on disk, or else to a document that is written from them.

use super::{Feature, fit, from_results, outcome, scenario_run::ScenarioRun};
use crate::{
    import::{
        on_disk::OnDisk,
        place::Place,
        reading::{Origin, RanFile, RanScenario, Run},
    },
    model::Scenario,
    problem::{Problem, Result},
    spec::{
        self, Reading,
        ast::Document,
        expand::expand,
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
    scenarios: Vec<Scenario>,
    /// For each scenario run, the position of its scenario.
    positions: Vec<usize>,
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
            Some(file) => fit_file(tree, file, &self.feature.scenarios, &mut warnings),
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
        let fit = match file_fit {
            FileFit::Fits(fit) => fit,
            _ => self.fit_from_results()?,
        };

        let mut scenarios = Vec::new();
        for (scenario_run, position) in self.feature.scenarios.into_iter().zip(fit.positions) {
            scenarios.push(RanScenario {
                position,
                steps: None,
                attempts: outcome::attempts(scenario_run, &fit.scenarios[position]),
            });
        }
        let file = RanFile {
            place: self.place,
            origin: Origin {
                run: self.first_run,
                line: self.feature.line,
            },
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
            scenarios: scenarios_of(&written.document),
            document: written.document,
            positions: written.positions,
        })
    }
}

fn fit_file(
    tree: &Tree,
    file: &Entry,
    scenario_runs: &[ScenarioRun],
    warnings: &mut Vec<Problem>,
) -> FileFit {
    let (official, findings) = spec::read_one(tree, file, Reading::Official);
    if findings.errors.is_empty()
        && let Some(fit) = fit_document(official, scenario_runs)
    {
        warnings.extend(findings.warnings);
        return FileFit::Fits(fit);
    }

    // A runner with its own parser may take "given" for a keyword, as our own near misses do.
    let (as_meant, _) = spec::read_one(tree, file, Reading::Strict(&|_| false));
    if let Some(fit) = fit_document(as_meant, scenario_runs) {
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
fn fit_document(mut document: Document, scenario_runs: &[ScenarioRun]) -> Option<Fit> {
    from_results::add_rows_from_code(&mut document, scenario_runs);
    let scenarios = scenarios_of(&document);
    let positions = fit::positions(scenario_runs, &scenarios)?;
    Some(Fit {
        document,
        scenarios,
        positions,
    })
}

fn scenarios_of(document: &Document) -> Vec<Scenario> {
    match expand("", "", document) {
        Some(feature) => feature.scenarios,
        None => Vec::new(),
    }
}
