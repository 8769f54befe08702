//! Gathers the feature files of all runs, and the files on disk that no run has.

use std::{
    collections::{BTreeMap, HashSet},
    mem,
};

use super::{Attempts, pruned::PrunedFile};
use crate::{
    import::{
        excluded,
        on_disk::{self, OnDisk, Words},
        reading::{self, RanFile, RanScenario, Run},
    },
    model::{Absence, Feature, naming::Names},
    problem::{Error, Findings, Problem, Result},
    spec::{
        self, Reading,
        ast::Document,
        expand::expand,
        select::{Filter, Selection},
        tree::{Entry, Tree, reading_order},
    },
};

pub struct Merger<'a> {
    tree: &'a Tree<'a>,
    selection: &'a Selection,
    filter: &'a Filter,
    pub runs: Vec<Run>,
    pub attempts: Attempts,
    /// By their path, with its label.
    features: BTreeMap<String, Feature>,
    /// By their path, with its label.
    sources: BTreeMap<String, FirstSource>,
    /// The paths in the tree of the files that some run has.
    found_on_disk: HashSet<String>,
    absent_files: Vec<AbsentFile>,
    /// Each label, with whether any of its files is on disk.
    pub labels: BTreeMap<String, bool>,
    pub rowless_outlines: Vec<Problem>,
    pub doubts: Vec<Problem>,
    pub findings: Findings,
}

/// A feature file as the first run that has it had it. Later runs must have the same.
struct FirstSource {
    run: usize,
    words: Words,
    text_hash: Option<String>,
}

/// A file that has results, but is not on disk.
struct AbsentFile {
    problem: Problem,
    label: String,
    /// Whether its URI names the features root.
    names_root: bool,
}

impl<'a> Merger<'a> {
    pub fn new(
        tree: &'a Tree,
        selection: &'a Selection,
        filter: &'a Filter,
        runs: Vec<Run>,
        findings: Findings,
    ) -> Self {
        Self {
            tree,
            selection,
            filter,
            runs,
            attempts: Attempts::default(),
            features: BTreeMap::new(),
            sources: BTreeMap::new(),
            found_on_disk: HashSet::new(),
            absent_files: Vec::new(),
            labels: BTreeMap::new(),
            rowless_outlines: Vec::new(),
            doubts: Vec::new(),
            findings,
        }
    }

    pub fn add_file(&mut self, file: PrunedFile) -> Result {
        let mut ran = file.ran;
        let path = ran.place.path.clone();
        let line = ran.origin.line;
        let scenarios = mem::take(&mut ran.scenarios);
        match self.sources.get(&path) {
            Some(first) => self.require_same(first, &ran)?,
            None => self.add_new_file(ran, file.feature)?,
        }

        for scenario in scenarios {
            self.add_scenario(&path, scenario, line)?;
        }
        for scenario in &file.left_out {
            self.note_unjudged(scenario);
        }
        Ok(())
    }

    fn add_scenario(&mut self, path: &str, ran: RanScenario, line: usize) -> Result {
        let feature = self.features.get_mut(path);
        let Some(scenario) = feature.and_then(|feature| feature.scenarios.get_mut(ran.position))
        else {
            self.note_unjudged(&ran);
            return Ok(());
        };

        if let Some(last) = ran.attempts.last() {
            let activity = &mut self.runs[last.run].activity;
            if scenario.is_pending() {
                activity.add_unjudged(last);
            } else {
                activity.add_judged(last);
            }
        }
        if let Some(steps) = ran.steps {
            scenario.steps = steps;
        }
        self.attempts
            .add(path, &scenario.title, ran.attempts, &self.runs, line)
    }

    fn note_unjudged(&mut self, scenario: &RanScenario) {
        if let Some(last) = scenario.attempts.last() {
            self.runs[last.run].activity.add_unjudged(last);
        }
    }

    /// Several runs may have a file, as long as it is the same one.
    fn require_same(&self, first: &FirstSource, ran: &RanFile) -> Result {
        let texts_differ = match (&first.text_hash, &ran.text_hash) {
            (Some(first_hash), Some(hash)) => first_hash != hash,
            _ => false,
        };
        if texts_differ || first.words != ran.words {
            let problem = reading::different_file_problem(&self.runs[first.run], &ran.place.path);
            return Err(self.error_in_results(ran, problem));
        }
        Ok(())
    }

    fn error_in_results(&self, ran: &RanFile, problem: Problem) -> Error {
        let run = &self.runs[ran.origin.run];
        problem.at(&run.file, ran.origin.line).into()
    }

    fn add_new_file(&mut self, ran: RanFile, feature: Option<Feature>) -> Result {
        if self.runs[ran.origin.run].is_rerun {
            let path = &ran.place.path;
            let cause = format!("this is a rerun of {path}, which --results does not have");
            let help = "Name the first run too, and give both the same label.";
            return Err(self.error_in_results(&ran, Problem::new(cause, help)));
        }
        self.note_whether_on_disk(&ran);

        let place = ran.place;
        let rowless =
            spec::outlines_without_rows(&place.path, &place.file, &ran.document, self.filter);
        if ran.may_lack_rows {
            self.findings.warnings.extend(rowless);
        } else {
            self.rowless_outlines.extend(rowless);
        }

        if let Some(mut feature) = feature {
            feature.label = place.label;
            feature.former_page = place.former_path.as_deref().map(page_of);
            self.features.insert(place.path.clone(), feature);
        }
        let source = FirstSource {
            run: ran.origin.run,
            words: ran.words,
            text_hash: ran.text_hash,
        };
        self.sources.insert(place.path, source);
        Ok(())
    }

    fn note_whether_on_disk(&mut self, ran: &RanFile) {
        let place = &ran.place;
        let results = &self.runs[ran.origin.run].file;
        match ran.on_disk {
            OnDisk::Same => {}
            OnDisk::Changed => self.doubts.push(on_disk::changed_problem(place, results)),
            OnDisk::Absent => self.absent_files.push(AbsentFile {
                problem: on_disk::absent_problem(place, results),
                label: place.label.clone(),
                names_root: place.names_root,
            }),
        }

        let label_is_on_disk = self.labels.entry(place.label.clone()).or_default();
        if let Some(file) = &place.on_disk {
            *label_is_on_disk = true;
            self.found_on_disk.insert(file.path.clone());
        }
    }

    pub fn require_every_result(&self) -> Result {
        for feature in self.features.values() {
            for scenario in &feature.scenarios {
                if !self.attempts.has_run(&feature.path, scenario) {
                    let cause = "the messages have no result for this scenario";
                    let help = "The stream is incomplete or was edited. Run the suite again.";
                    let problem = Problem::new(cause, help).at(&feature.file, scenario.line);
                    return Err(problem.into());
                }
            }
        }
        Ok(())
    }

    /// A file that runs under one label is not missed under another. One that runs under none is missed under each.
    pub fn add_files_without_results(&mut self) {
        // The results may be of specs that live elsewhere, and the folder may hold only catalogues.
        if self.tree.features.is_empty() {
            return;
        }
        for absent in mem::take(&mut self.absent_files) {
            let belongs_here = absent.names_root && absent.label.is_empty();
            if belongs_here || self.labels[&absent.label] {
                self.doubts.push(absent.problem);
            }
        }

        let labels = self.labels_on_disk();
        for file in &self.tree.features {
            if !self.found_on_disk.contains(&file.path) {
                self.add_file_without_results(file, &labels);
            }
        }
    }

    /// Gives the labels whose files are on disk, or else only the empty label.
    fn labels_on_disk(&self) -> Vec<String> {
        let mut labels = Vec::new();
        for (label, &is_on_disk) in &self.labels {
            if is_on_disk {
                labels.push(label.clone());
            }
        }
        if labels.is_empty() {
            labels.push(String::new());
        }
        labels
    }

    fn add_file_without_results(&mut self, file: &Entry, labels: &[String]) {
        // Its warnings are left for a run that has the file.
        let (mut document, findings) = spec::read_one(self.tree, file, Reading::Official);
        let absence = if findings.errors.is_empty() {
            if self.is_all_excluded(&mut document) {
                return;
            }
            self.selection.prune(&file.file(), &mut document);
            Absence::Whole
        } else {
            Absence::Unreadable
        };

        for label in labels {
            let path = format!("{label}{}", file.path);
            let Some(mut feature) = expand(&path, &file.file(), &document) else {
                continue;
            };
            feature.label.clone_from(label);
            feature.absence = Some(absence);
            if !self.sources.contains_key(&path) {
                self.features.entry(path).or_insert(feature);
            }
        }
    }

    /// Removes what the runners never run by itself. Gives whether that was all the file had.
    fn is_all_excluded(&self, document: &mut Document) -> bool {
        let mut tag_lists = self.runs.iter().map(|run| run.excluding_tags);
        let tags = tag_lists.find(|tags| !tags.is_empty()).unwrap_or_default();
        excluded::remove(document, tags) && document.blocks().next().is_none()
    }

    /// Gives the features in reading order. No file can be added after this.
    pub fn take_features(&mut self) -> Vec<Feature> {
        let mut features: Vec<Feature> = mem::take(&mut self.features).into_values().collect();
        features.sort_by_cached_key(|feature| reading_order(&feature.path));
        features
    }
}

fn page_of(path: &str) -> String {
    Names::new([path]).of(path) + ".md"
}
