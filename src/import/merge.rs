//! Merges runs, and the specs on disk that they lack, into one suite.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{
    Imported, ResultFiles,
    activity::{self, Activity},
    in_order::map_in_order,
    on_disk::{self, Standing},
    reading::{self, Played, RanFile, Recorded, Run},
    run_id,
};
use crate::{
    model::{Absence, Feature, Sentence, Suite, naming::Names},
    problem::{Error, Findings, Problem, Result},
    spec::{
        self, Reading,
        ast::Document,
        books,
        expand::expand,
        select::{self, Filter, Selection},
        tree::{Tree, reading_order},
    },
    store::Spool,
    text::counted,
};

pub struct Read {
    pub suite: Suite,
    pub results: Imported,
    /// Each step definition's pattern, and how it is listed.
    pub definitions: BTreeMap<String, Sentence>,
    /// Why these results can be shown, but say nothing about the specs on disk.
    pub doubts: Vec<Problem>,
}

struct Merger<'a> {
    tree: &'a Tree<'a>,
    selection: &'a Selection,
    filter: &'a Filter,
    results: Imported,
    /// One for each run.
    activities: Vec<Activity>,
    /// By reading order.
    files: BTreeMap<(Vec<String>, String, String), File>,
    /// The paths in the tree of the files that some run has.
    found_on_disk: HashSet<String>,
    /// Each label, with whether any of its files is on disk.
    labels: BTreeMap<String, bool>,
    absent: Vec<Absent>,
    /// What `--rerun` adds, by the number of its file, the feature file and the scenario's title.
    reruns: BTreeMap<(usize, (String, String)), Vec<Recorded>>,
    rowless_outlines: Vec<Problem>,
    doubts: Vec<Problem>,
    findings: Findings,
}

struct File {
    /// Without what the standing selection leaves out.
    document: Document,
    /// A file that holds only comments has none.
    feature: Option<Feature>,
    /// The run that brought it, if any did.
    run: Option<usize>,
    /// Of its text in that run.
    text_hash: Option<String>,
}

/// A source that has results, but is not on disk.
struct Absent {
    problem: Problem,
    label: String,
    /// Whether its URI names the features root.
    names_root: bool,
}

struct Expanded {
    /// Without what the standing selection leaves out.
    ran: RanFile,
    feature: Option<Feature>,
    /// The position of each of the whole document's scenarios in the feature.
    positions: Vec<Option<usize>>,
}

impl Expanded {
    fn of(mut ran: RanFile, selection: &Selection) -> Self {
        let (mut kept, admitted) = (0.., selection.prune(&ran.place.file, &mut ran.document));
        let positions = admitted
            .into_iter()
            .map(|is_admitted| is_admitted.then(|| kept.next()).flatten())
            .collect();
        Self {
            feature: expand(&ran.place.path, &ran.place.file, &ran.document),
            positions,
            ran,
        }
    }
}

/// `tree` supplies the books' prose and catalogues, and says what the suite holds.
pub fn read(
    result_files: &ResultFiles,
    tree: &Tree,
    selection: &Selection,
    filter: &Filter,
    mut findings: Findings,
) -> Result<Read> {
    let spool = Spool::new()?;
    let reading::Reading {
        runs,
        files: mut ran,
        definitions,
        mut warnings,
    } = reading::read(
        &result_files.first_attempts,
        &result_files.reruns,
        tree,
        &spool,
    )?;
    findings.warnings.append(&mut warnings);
    let firsts: Vec<&Run> = runs.iter().filter(|run| !run.is_rerun).collect();
    for label in firsts.iter().map(|run| &run.label).collect::<BTreeSet<_>>() {
        let of_label = firsts.iter().filter(|run| run.label == *label);
        run_id::check_shards(
            &of_label
                .map(|run| (run.file.as_str(), run.id.as_ref()))
                .collect::<Vec<_>>(),
        )?;
    }
    let is_filtered = firsts
        .iter()
        .any(|run| run.id.as_ref().is_some_and(|id| id.is_filtered));
    let must_be_complete = !is_filtered
        && firsts
            .iter()
            .all(|run| run.id.as_ref().is_some_and(|id| !id.has_selection));

    ran.sort_by_key(|file| file.origin);
    let mut merger = Merger {
        tree,
        selection,
        filter,
        activities: vec![Activity::default(); runs.len()],
        results: Imported {
            spool,
            runs,
            attempts: HashMap::default(),
            is_filtered,
        },
        files: BTreeMap::new(),
        found_on_disk: HashSet::default(),
        labels: BTreeMap::new(),
        absent: Vec::new(),
        reruns: BTreeMap::new(),
        rowless_outlines: Vec::new(),
        doubts: Vec::new(),
        findings,
    };
    let mut ran = ran.into_iter();
    map_in_order(
        || Ok(ran.next()),
        |file| Ok(Expanded::of(file, selection)),
        |file| merger.add_file(file),
    )?;
    merger.add_reruns();
    if must_be_complete {
        merger.require_every_result()?;
    }
    merger.add_files_without_results();

    let Merger {
        mut results,
        activities,
        mut files,
        labels,
        rowless_outlines,
        mut doubts,
        mut findings,
        ..
    } = merger;
    doubts.splice(..0, activity::dry_runs(&results.runs, &activities));
    doubts.dedup();
    let features = files
        .values_mut()
        .filter_map(|file| file.feature.take())
        .collect();
    rayon::spawn(|| drop(files));
    let mut suite = books::gather(tree, features, books::Origin::Results, &mut findings);
    suite.warnings = findings.into_warnings()?;
    suite.faults = results
        .runs
        .iter()
        .zip(&activities)
        .flat_map(|(run, it)| activity::faults(run, it))
        .collect();
    suite
        .faults
        .extend(rowless_outlines.into_iter().filter(|_| !is_filtered));
    narrow(&mut suite, &mut results, &filter.under(labels.keys()));
    Ok(Read {
        suite,
        results,
        definitions,
        doubts,
    })
}

/// Without a filter of ours, the scenarios that have no result stay in the suite, and are shown as not run.
fn narrow(suite: &mut Suite, results: &mut Imported, filter: &Filter) {
    let missing = suite.scenarios().filter(|(id, it)| {
        !it.is_pending() && !results.has_run(&suite.features[id.feature].path, &it.title)
    });
    let missing: Vec<_> = missing.map(|(id, _)| id).collect();
    results.is_filtered |= !missing.is_empty();
    let has_none = !missing.is_empty()
        && missing.len() == suite.scenarios().filter(|(_, it)| !it.is_pending()).count();
    for feature in suite
        .features
        .iter()
        .filter(|feature| feature.absence == Some(Absence::Unreadable))
    {
        let problem = Problem::new(
            "this file did not run, and cannot be read in full",
            "Correct it, and run the suite again.",
        );
        suite.without_result.push(problem.at(&feature.file, 0));
    }
    if filter.is_set() && results.is_filtered {
        let reason = format!(
            "the imported run left out {}",
            counted(missing.len(), "scenario")
        );
        select::keep(suite, &reason, |path, scenario| {
            results.has_run(path, &scenario.title)
        });
    } else {
        for id in missing {
            suite.note_without_result(id);
        }
    }
    filter.apply(suite);
    // A run that failed before its first scenario has said why.
    if suite.faults.is_empty()
        && suite.scenario_count() > 0
        && (has_none || results.attempts.is_empty() && results.is_filtered)
    {
        suite.faults.push(Problem::new(
            "no scenario was selected by the runner",
            "Check its filters, and that it was no dry run.",
        ));
    } else if suite.faults.is_empty() || !results.attempts.is_empty() {
        select::require_scenarios(suite);
    }
}

impl Merger<'_> {
    fn add_file(
        &mut self,
        Expanded {
            mut ran,
            feature,
            positions,
        }: Expanded,
    ) -> Result {
        let (key, all_played) = (
            reading_order(&ran.place.path),
            std::mem::take(&mut ran.played),
        );
        let line = ran.origin.line;
        match self.files.get(&key) {
            Some(earlier) => self.require_same(earlier, &ran)?,
            None => self.add_new_file(ran, feature)?,
        }
        let mut feature = self
            .files
            .get_mut(&key)
            .and_then(|file| file.feature.as_mut());
        for Played {
            scenario,
            steps,
            attempts,
        } in all_played
        {
            let position = positions.get(scenario).copied().unwrap_or(Some(scenario));
            let found = feature
                .as_deref_mut()
                .zip(position)
                .and_then(|(it, at)| Some((&it.path, it.scenarios.get_mut(at)?)));
            if let Some(last) = attempts.last() {
                self.activities[last.run].add(
                    last,
                    found
                        .as_ref()
                        .is_some_and(|(_, scenario)| !scenario.is_pending()),
                );
            }
            let Some((path, scenario)) = found else {
                continue;
            };
            if let Some(steps) = steps {
                scenario.steps = steps;
            }
            let Some(run) = attempts
                .first()
                .map(|attempt| &self.results.runs[attempt.run])
            else {
                continue;
            };
            let key = (path.clone(), scenario.title.clone());
            if run.is_rerun {
                let known = self.reruns.entry((run.file_number, key)).or_default();
                *known = reading::worse(std::mem::take(known), attempts);
                continue;
            }
            let known = self.results.attempts.entry(key).or_default();
            // Being skipped in one file and run in another is what some runners make of sharding.
            if let Some(other) = known
                .last()
                .filter(|other| !other.is_skipped() && !attempts.iter().all(Recorded::is_skipped))
                && let other = &self.results.runs[other.run]
                && !std::ptr::eq(other, run)
                && (other.file_number != run.file_number || other.id.is_some())
            {
                let cause = format!(
                    "the scenario \"{}\" is repeated: it also ran in {}",
                    scenario.title, other.file
                );
                let help = "Name each run once. Put later attempts after --rerun, and tell browsers apart by LABEL=FILE.";
                return Err(Problem::new(cause, help).at(&run.file, line).into());
            }
            *known = reading::worse(std::mem::take(known), attempts);
        }
        Ok(())
    }

    /// Several runs may have a file, as long as it is the same one.
    fn require_same(&self, earlier: &File, ran: &RanFile) -> Result {
        let Some(other) = earlier.run else {
            return Ok(());
        };
        let texts_differ = ran
            .text_hash
            .as_ref()
            .zip(earlier.text_hash.as_ref())
            .is_some_and(|(one, other)| one != other);
        if !texts_differ && on_disk::have_same_words(&earlier.document, &ran.document) {
            return Ok(());
        }
        let cause = format!(
            "{} has a different {}",
            self.results.runs[other].file, ran.place.path
        );
        Err(self.error_in(
            ran,
            cause,
            "Merge only runs of the same specs, or keep them apart with labels: LABEL=FILE.",
        ))
    }

    fn error_in(&self, ran: &RanFile, cause: String, help: &str) -> Error {
        Problem::new(cause, help)
            .at(&self.results.runs[ran.origin.run].file, ran.origin.line)
            .into()
    }

    fn add_new_file(&mut self, ran: RanFile, feature: Option<Feature>) -> Result {
        let run = &self.results.runs[ran.origin.run];
        if run.is_rerun {
            let cause = format!(
                "this is a rerun of {}, which --results does not have",
                ran.place.path
            );
            return Err(self.error_in(
                &ran,
                cause,
                "Name the first run too, and give both the same label.",
            ));
        }
        let RanFile {
            place, document, ..
        } = ran;
        match ran.standing {
            Standing::Different(problem) => self.doubts.push(problem),
            Standing::Absent => {
                let cause = format!("this file is gone, but {} has results for it", run.file);
                let problem = on_disk::stale(&place.file, cause);
                self.absent.push(Absent {
                    problem,
                    label: place.label.clone(),
                    names_root: place.names_root,
                });
            }
            Standing::Same => {}
        }
        *self.labels.entry(place.label.clone()).or_default() |= place.on_disk.is_some();
        self.found_on_disk
            .extend(place.on_disk.map(|entry| entry.path));
        let rowless = spec::outlines_without_rows(&place.path, &place.file, &document, self.filter);
        if ran.may_lack_rows {
            self.findings.warnings.extend(rowless);
        } else {
            self.rowless_outlines.extend(rowless);
        }
        let former_page = place
            .former_path
            .map(|path| Names::new([&*path]).of(&path) + ".md");
        let feature = feature.map(|feature| Feature {
            label: place.label,
            former_page,
            ..feature
        });
        self.files.insert(
            reading_order(&place.path),
            File {
                document,
                feature,
                run: Some(ran.origin.run),
                text_hash: ran.text_hash,
            },
        );
        Ok(())
    }

    fn add_reruns(&mut self) {
        let mut reruns = std::mem::take(&mut self.reruns);
        // Some runners list what they did not rerun as skipped, and that is no attempt.
        reruns.retain(|_, attempts| !attempts.iter().all(Recorded::is_skipped));
        for ((_, key), attempts) in reruns {
            let known = self.results.attempts.entry(key).or_default();
            known.pop_if(|last| !last.fails());
            known.extend(attempts);
        }
    }

    fn require_every_result(&self) -> Result {
        for feature in self.files.values().filter_map(|file| file.feature.as_ref()) {
            if let Some(scenario) = feature
                .scenarios
                .iter()
                .find(|it| !self.results.has_run(&feature.path, &it.title))
            {
                let help = "The stream is incomplete or was edited. Run the suite again.";
                let problem = Problem::new("the messages have no result for this scenario", help);
                return Err(problem.at(&feature.file, scenario.line).into());
            }
        }
        Ok(())
    }

    /// A file that runs under one label is not missed under another. One that runs under none is missed under each.
    fn add_files_without_results(&mut self) {
        if self.tree.features.is_empty() {
            return;
        }
        // The results may be of specs that live elsewhere, and the folder may hold only catalogues.
        let gone = self
            .absent
            .drain(..)
            .filter(|it| self.labels[&it.label] || (it.names_root && it.label.is_empty()));
        self.doubts.extend(gone.map(|it| it.problem));
        let mut labels: Vec<&str> = self
            .labels
            .iter()
            .filter(|(_, is_here)| **is_here)
            .map(|(label, _)| &**label)
            .collect();
        if labels.is_empty() {
            labels.push("");
        }
        for entry in self
            .tree
            .features
            .iter()
            .filter(|entry| !self.found_on_disk.contains(&entry.path))
        {
            let (mut document, mut found) = spec::read_one(self.tree, entry, Reading::Official);
            let absence = Some(if found.errors.is_empty() {
                Absence::Whole
            } else {
                Absence::Unreadable
            });
            if found.errors.is_empty() {
                self.selection.prune(&entry.file(), &mut document);
            }
            for label in &labels {
                let path = format!("{label}{}", entry.path);
                let Some(feature) = expand(&path, &entry.file(), &document) else {
                    continue;
                };
                let cause = "the results have nothing of this file, so it was not run";
                self.findings
                    .warnings
                    .push(Problem::new(cause, "To fail on that, add --whole.").at(entry.file(), 0));
                self.findings.warnings.append(&mut found.warnings);
                self.results.is_filtered = true;
                let feature = Some(Feature {
                    label: (*label).into(),
                    absence,
                    ..feature
                });
                self.files.entry(reading_order(&path)).or_insert(File {
                    document: Document::default(),
                    feature,
                    run: None,
                    text_hash: None,
                });
            }
        }
    }
}
