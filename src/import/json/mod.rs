//! Cucumber JSON. It drops Rules, prose and Examples, so those come from the feature files where they are at hand.

mod array;
mod attempt;
mod dialect;
mod document;
mod feature;
mod fit;
mod record;
mod wire;

use std::{collections::BTreeMap, io::Read, path::Path, time::Duration};

use rayon::prelude::*;

use self::{
    attempt::Attempt,
    dialect::Dialect,
    feature::{Entry, Feature},
};
use super::{
    on_disk::{self, Standing},
    place::{Place, Places},
    reading::{Origin, Played, RanFile, Reading, Run},
};
use crate::{
    model::Scenario,
    problem::{Problem, Result},
    spec::{self, ast::Document, expand::expand, tree::Tree},
    store::Spool,
};

/// One file of results.
pub struct Report(Vec<Feature>);

pub fn read(path: &Path, source: impl Read + Send, spool: &Spool) -> Result<Report> {
    let mut features = array::read(path, source, |feature, line| {
        if feature.uri.is_none() && feature.location.is_none() && feature.elements.is_none() {
            let cause = "this file is not Cucumber JSON: this object has no uri and no elements";
            return Err(Problem::new(
                cause,
                "Name the file that the runner's JSON formatter wrote.",
            )
            .at(path.display(), line)
            .into());
        }
        feature::read(feature, line, spool)
    })?;
    correct_milliseconds(&mut features);
    Ok(Report(features))
}

/// cucumber-js 2 and 3 count in milliseconds, and nothing else tells their files from later ones. In nanoseconds, no
/// run is so quick that its slowest step stays under this.
fn correct_milliseconds(features: &mut [Feature]) {
    const SLOWEST: Duration = Duration::from_nanos(60_000);
    let of_js = features
        .iter_mut()
        .filter(|feature| feature.dialect == Dialect::CucumberJs);
    let attempts = of_js
        .flat_map(|feature| &mut feature.entries)
        .flat_map(|entry| &mut entry.attempts);
    let durations: Vec<&mut Duration> = attempts
        .flat_map(Attempt::results_mut)
        .map(|result| &mut result.duration)
        .collect();
    if durations.iter().all(|duration| **duration < SLOWEST) {
        for duration in durations {
            *duration *= 1_000_000;
        }
    }
}

/// The features of all files, by their path. Shards and reruns each have only part of a feature.
#[derive(Default)]
pub struct Features(BTreeMap<String, Placed>);

struct Placed {
    place: Place,
    /// The first run that has it.
    run: usize,
    feature: Feature,
}

impl Features {
    pub fn add(
        &mut self,
        reading: &mut Reading,
        mut run: Run,
        Report(mut features): Report,
        places: &Places,
    ) -> Result {
        let number = reading.runs.len();
        for feature in features.extract_if(.., |feature| stands_for_an_error(feature)) {
            let reasons = feature
                .entries
                .iter()
                .flat_map(|entry| entry.fullest().results())
                .map(|result| &*result.message);
            let problem = Problem::new(
                "the run itself says that it failed",
                reasons.collect::<Vec<_>>().join("\n").trim(),
            );
            run.faults.push(problem.at(&run.file, feature.line));
        }
        // A runner that could not start writes the same as one that had nothing to do.
        if features.iter().all(|feature| feature.entries.is_empty())
            && !run.is_rerun
            && run.faults.is_empty()
        {
            let help = "See the runner's own output, and check the filters that it was given.";
            run.faults
                .push(Problem::new("these results hold no scenario", help).at(&run.file, 0));
        }
        feature::split_projects_off_titles(&mut features);
        let sources: Vec<_> = features
            .iter()
            .map(|feature| (&*feature.project, &*feature.uri))
            .collect();
        for (place, mut feature) in places.of(&run.label, &sources).into_iter().zip(features) {
            if feature.has_failed
                && !feature
                    .entries
                    .iter()
                    .flat_map(|entry| &entry.attempts)
                    .any(Attempt::fails)
            {
                let cause = format!(
                    "the feature \"{}\" failed outside its scenarios",
                    feature.head.name
                );
                run.faults.push(
                    Problem::new(cause, "See the runner's own output.").at(&run.file, feature.line),
                );
            }
            for entry in &mut feature.entries {
                entry.run = number;
            }
            let place = places.by_ending(place, &feature.uri, &feature.head.name);
            match self.0.get_mut(&place.path) {
                Some(first) if first.feature.head.name != feature.head.name => {
                    let other = reading.runs.get(first.run).unwrap_or(&run);
                    let help = "Merge only runs of the same specs, or keep them apart with labels: LABEL=FILE.";
                    let problem = Problem::new(
                        format!("{} has a different {}", other.file, place.path),
                        help,
                    );
                    return Err(problem.at(&run.file, feature.line).into());
                }
                Some(first) => first.feature.entries.append(&mut feature.entries),
                None => {
                    _ = self.0.insert(
                        place.path.clone(),
                        Placed {
                            place,
                            run: number,
                            feature,
                        },
                    )
                }
            }
        }
        reading.runs.push(run);
        Ok(())
    }

    pub fn finish(self, reading: &mut Reading, tree: &Tree) -> Result {
        let features: Vec<_> = self.0.into_values().collect();
        let files = features
            .into_par_iter()
            .map(|placed| ran_file(placed, &reading.runs, tree));
        for file in files.collect::<Vec<_>>() {
            let (file, warnings) = file?;
            reading.files.push(file);
            reading.warnings.extend(warnings);
        }
        Ok(())
    }
}

/// The JVM and cucumber-rs make up a feature for an error that belongs to none.
fn stands_for_an_error(feature: &Feature) -> bool {
    feature.uri.ends_with("io/cucumber/core/failure.feature")
        || feature
            .entries
            .iter()
            .any(|entry| entry.id.starts_with("failed-to-") && entry.head.line == 0)
}

fn ran_file(
    Placed {
        place,
        run,
        feature,
    }: Placed,
    runs: &[Run],
    tree: &Tree,
) -> Result<(RanFile, Vec<Problem>)> {
    let (is_rerun, results, mut warnings) =
        (|run: usize| runs[run].is_rerun, &runs[run].file, Vec::new());
    let Feature {
        head,
        language,
        entries,
        dialect,
        line,
        ..
    } = feature;
    let (fitted, standing) = match &place.on_disk {
        Some(file) => {
            let (official, mut findings) = spec::read_one(tree, file, spec::Reading::Official);
            let is_readable = findings.errors.is_empty();
            // behave takes "given" for a keyword, as our own near misses do.
            let as_meant = || spec::read_one(tree, file, spec::Reading::Strict(&|_| false)).0;
            let fitted = is_readable
                .then(|| fitted(official, &entries, is_rerun))
                .flatten();
            if fitted.is_some() {
                warnings.append(&mut findings.warnings);
            }
            let fitted = fitted.or_else(|| self::fitted(as_meant(), &entries, is_rerun));
            if fitted.is_none() && !is_readable {
                let help = "So its page has only what the results say of it.";
                let unread = |error: Problem| Problem {
                    help: format!("{}\n{help}", error.help),
                    ..error
                };
                warnings.extend(findings.errors.into_iter().take(1).map(unread));
            }
            let standing = if fitted.is_none() && is_readable {
                on_disk::changed(&place, results)
            } else {
                Standing::Same
            };
            (fitted, standing)
        }
        None if dialect == Dialect::PytestBdd => {
            let cause = "pytest-bdd does not report an undefined step, and only the feature files can show one";
            warnings.push(Problem::new(cause, "Name them with --features.").at(results, 0));
            (None, Standing::Absent)
        }
        None => (None, Standing::Absent),
    };
    let (document, scenarios, positions) = match fitted {
        Some(fitted) => fitted,
        None => {
            let (document, positions) = document::of_entries(head, language, &entries, is_rerun);
            spec::check_size([(place.file.as_str(), &document)].into_iter())?;
            let scenarios = scenarios(&document);
            (document, scenarios, positions)
        }
    };
    let played = entries
        .into_iter()
        .zip(positions)
        .map(|(entry, scenario)| Played {
            scenario,
            steps: None,
            attempts: record::attempts(entry, &scenarios[scenario]),
        });
    let (origin, played) = (Origin { run, line }, played.collect());
    Ok((
        RanFile {
            place,
            origin,
            document,
            text_hash: None,
            standing,
            may_lack_rows: true,
            played,
        },
        warnings,
    ))
}

/// The document, its scenarios, and the position of each entry's among them. `None` if the entries are of another.
fn fitted(
    mut document: Document,
    entries: &[Entry],
    is_rerun: impl Fn(usize) -> bool,
) -> Option<(Document, Vec<Scenario>, Vec<usize>)> {
    document::add_dynamic_rows(&mut document, entries, &is_rerun);
    let scenarios = scenarios(&document);
    let positions = fit::scenarios_of(entries, &scenarios, is_rerun)?;
    Some((document, scenarios, positions))
}

fn scenarios(document: &Document) -> Vec<Scenario> {
    expand("", "", document)
        .map(|feature| feature.scenarios)
        .unwrap_or_default()
}
