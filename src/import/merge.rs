//! Merges streams, and the specs on disk that they lack, into one suite.

use std::{collections::BTreeMap, path::PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    Imported,
    document::Converted,
    on_disk::{self, Ran, Standing},
    run_id,
    stream::Stream,
    test_cases::{self, Recorded},
    uri,
    verdict::{self, Activity},
    wire,
};
use crate::{
    model::{Absence, Feature, Sentence, Step, StepKind, Suite},
    problem::{Findings, Problem, Result},
    run,
    spec::{
        self, Source,
        books::{self, Origin},
        expand::expand,
        select::{self, Filter, Tags},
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
    selection: &'a Tags,
    results: Imported,
    /// By reading order.
    files: BTreeMap<Key, File>,
    definitions: BTreeMap<String, Sentence>,
    faults: Vec<Problem>,
    doubts: Vec<Problem>,
    /// Sources that are not on disk, each with whether its URI names the features root.
    absent: Vec<(Problem, bool)>,
}

type Key = (Vec<String>, String, String);

struct File {
    source: Source,
    /// A file that holds only comments has none.
    feature: Option<Feature>,
    /// The stream that brought it, and the hash of its text there.
    origin: Option<(usize, Option<String>)>,
}

/// A stream's pickles that have no scenario yet, by their URI and the nodes that they come from.
type Pickles<'a> = HashMap<(&'a str, Vec<String>), (usize, &'a wire::Pickle)>;

/// `tree` supplies the books' prose and catalogues, and says what the suite holds.
pub fn read(files: &[PathBuf], tree: &Tree, selection: &Tags, filter: &Filter, mut findings: Findings) -> Result<Read> {
    let spool = Spool::new()?;
    let streams: Vec<_> = files.par_iter().map(|file| Stream::read(file, &spool)).collect();
    let streams = streams.into_iter().collect::<Result<Vec<_>>>()?;
    run_id::check_shards(
        &streams.iter().map(|stream| (stream.file.as_str(), stream.run_id.as_ref())).collect::<Vec<_>>(),
    )?;
    let is_filtered = streams.iter().any(|stream| stream.run_id.as_ref().is_some_and(|id| id.is_filtered));
    let must_be_complete =
        !is_filtered && streams.iter().all(|stream| stream.run_id.as_ref().is_some_and(|id| !id.has_selection));

    let activities: Vec<Activity> = streams.iter().map(|stream| Activity::of(stream, selection)).collect();
    let names = streams.iter().map(|stream| stream.file.clone()).collect();
    let results = Imported { spool, files: names, runs: HashMap::default(), run_hooks: Vec::new(), is_filtered };
    let (files, definitions, faults, absent) = Default::default();
    let mut merger = Merger {
        tree,
        selection,
        results,
        files,
        definitions,
        faults,
        doubts: dry_runs(&streams, &activities),
        absent,
    };
    for (index, stream) in streams.into_iter().enumerate() {
        merger.add_stream(index, stream, &activities[index])?;
    }
    if must_be_complete {
        merger.require_every_result()?;
    }
    merger.add_files_without_results(&mut findings);

    let Merger { mut results, files, definitions, mut faults, doubts, .. } = merger;
    let mut features = Vec::new();
    for File { source, feature, origin } in files.into_values() {
        if origin.is_some() && !is_filtered {
            faults.extend(spec::outlines_without_rows(&source, filter));
        }
        features.extend(feature);
    }
    let mut suite = books::gather(tree, features, Origin::Messages, &mut findings);
    (suite.warnings, suite.faults) = (findings.into_warnings()?, faults);
    narrow(&mut suite, &mut results, filter);
    Ok(Read { suite, results, definitions, doubts })
}

/// Without a filter of ours, the scenarios that have no result stay in the suite, and are shown as not run.
fn narrow(suite: &mut Suite, results: &mut Imported, filter: &Filter) {
    let missing = suite
        .scenarios()
        .filter(|(id, it)| !it.is_pending() && !results.has_run(&suite.features[id.feature].path, &it.title));
    let missing: Vec<_> = missing.map(|(id, _)| id).collect();
    results.is_filtered |= !missing.is_empty();
    let has_none = !missing.is_empty() && missing.len() == suite.scenarios().filter(|(_, it)| !it.is_pending()).count();
    for feature in suite.features.iter().filter(|feature| feature.absence == Some(Absence::Unreadable)) {
        let problem =
            Problem::new("this file did not run, and cannot be read in full", "Correct it, and run the suite again.");
        suite.without_result.push(problem.at(&feature.file, 0));
    }
    if filter.is_set() && results.is_filtered {
        let reason = format!("the imported run left out {}", counted(missing.len(), "scenario"));
        select::keep(suite, &reason, |path, scenario| results.has_run(path, &scenario.title));
    } else {
        for id in missing {
            suite.note_without_result(id);
        }
    }
    filter.apply(suite);
    // A run that failed before its first scenario has said why.
    if suite.faults.is_empty()
        && suite.scenario_count() > 0
        && (has_none || results.runs.is_empty() && results.is_filtered)
    {
        suite
            .faults
            .push(Problem::new("no scenario was selected by the runner", "Check the filters that it was given."));
    } else if suite.faults.is_empty() || !results.runs.is_empty() {
        select::require_scenarios(suite);
    }
}

fn dry_runs(streams: &[Stream], activities: &[Activity]) -> Vec<Problem> {
    let has_real_run = activities.iter().any(Activity::has_outcome);
    let dry = streams.iter().zip(activities).filter(|(_, activity)| activity.is_dry(has_real_run));
    let problem =
        Problem::new("no step ran in these results: all were skipped", "Run the suite for real, not as a dry run.");
    dry.map(|(stream, _)| problem.clone().at(&stream.file, 0)).collect()
}

impl Merger<'_> {
    fn add_stream(&mut self, index: usize, mut stream: Stream, activity: &Activity) -> Result {
        let mut attempts = test_cases::attempts(&mut stream)?;
        let run_hooks = test_cases::run_hooks(&mut stream)?;
        let is_explained = activity.explains_failure(&stream);
        self.faults.extend(verdict::faults(&stream, &run_hooks, is_explained));
        self.results.run_hooks.extend(run_hooks.into_iter().map(|(hook, attachments)| (index, hook, attachments)));

        let documents = std::mem::take(&mut stream.documents);
        let uris: Vec<&str> =
            documents.iter().map(|(_, document)| document.uri.as_deref().unwrap_or_default()).collect();
        let files: Vec<String> = uris.iter().map(|uri| uri::file(uri)).collect();
        let mut pickles: Pickles = HashMap::default();
        for (line, pickle) in stream.pickles.values() {
            pickles.insert((pickle.uri.as_str(), pickle.ast_node_ids.clone()), (*line, pickle));
        }
        let (mut examples, mut files_by_path) = (HashMap::default(), HashMap::default());
        let paths = uri::paths_under(&self.tree.root, &files);
        for (((path, file), uri), (line, document)) in paths.into_iter().zip(&files).zip(uris).zip(&documents) {
            if files_by_path.insert(path.clone(), file).is_some_and(|other| other != file) {
                let cause = format!("two sources would both be {path} under the features root");
                return Err(stream.error(*line, cause, "Point --features at a folder that holds both."));
            }
            let mut converted = Converted::of(document.feature.as_ref());
            spec::check_size([(file.as_str(), &converted.document)].into_iter())?;
            let text_hash = stream.sources.get(uri).map(String::as_str);
            let ran = Ran {
                path: &path,
                file,
                text_hash,
                document: &converted.document,
                may_be_tidied: stream.run_id.as_ref().is_some_and(|id| !id.is_as_written),
            };
            let standing = (!self.files.contains_key(&reading_order(&path)))
                .then(|| on_disk::standing(self.tree, &ran, &stream.file));
            match standing {
                Some(Standing::Different(problem)) => self.doubts.push(problem),
                Some(Standing::Absent) => {
                    let cause = format!("this file is gone, but {} has results for it", stream.file);
                    self.absent.push((on_disk::stale(file, cause), *file != path));
                }
                Some(Standing::Same) | None => {}
            }
            for origin in converted.select(self.selection) {
                if let Some((_, pickle)) = pickles.remove(&(uri, origin)) {
                    attempts.remove(&pickle.id);
                }
            }
            let source = Source {
                path,
                file: file.clone(),
                text: String::new(),
                document: std::mem::take(&mut converted.document),
                whole_document: None,
            };
            let key = self.add_source(source, (index, text_hash), &stream, *line)?;
            let found = std::mem::take(&mut converted.origins).into_iter().map(|origin| pickles.remove(&(uri, origin)));
            let found: Vec<_> = found.collect();
            self.add_pickles(key, found, &converted, (index, &stream), &mut attempts, &mut examples)?;
        }
        // Two pickles of one scenario would leave a result unjudged.
        let unplaced = pickles
            .into_values()
            .chain(attempts.keys().map(|id| &stream.pickles[id]).map(|(line, pickle)| (*line, pickle)));
        if let Some((line, pickle)) = unplaced.min_by_key(|(line, _)| *line) {
            return Err(stream.dangling(
                line,
                "scenario",
                &format!("{} in {}", pickle.ast_node_ids.join(", "), pickle.uri),
            ));
        }
        self.note_definitions(&stream, &examples);
        Ok(())
    }

    /// Returns the file's key. Several streams may have a file, as long as it is the same one.
    fn add_source(
        &mut self,
        source: Source,
        (index, hash): (usize, Option<&str>),
        stream: &Stream,
        line: usize,
    ) -> Result<Key> {
        let key = reading_order(&source.path);
        let Some(File { source: earlier, origin: Some((other, other_hash)), .. }) = self.files.get(&key) else {
            let feature = expand(&source.path, &source.file, &source.document);
            self.files.insert(key.clone(), File { source, feature, origin: Some((index, hash.map(str::to_owned))) });
            return Ok(key);
        };
        let texts_differ = hash.zip(other_hash.as_deref()).is_some_and(|(one, other)| one != other);
        if texts_differ || earlier.document != source.document {
            let cause = format!("{} has a different {}", self.results.files[*other], source.path);
            return Err(stream.error(
                line,
                cause,
                "Merge only runs of the same specs, or give the files different names.",
            ));
        }
        Ok(key)
    }

    /// `found` has the pickle, if any, of each scenario of the file.
    fn add_pickles<'s>(
        &mut self,
        key: Key,
        found: Vec<Option<(usize, &'s wire::Pickle)>>,
        converted: &Converted,
        (index, stream): (usize, &Stream),
        attempts: &mut HashMap<String, Vec<Recorded>>,
        examples: &mut HashMap<&'s str, Step>,
    ) -> Result {
        let Some(feature) = self.files.get_mut(&key).and_then(|file| file.feature.as_mut()) else { return Ok(()) };
        for (scenario, pickle) in feature.scenarios.iter_mut().zip(found) {
            let Some((line, pickle)) = pickle else { continue };
            let steps = pickle.steps.iter().map(|step| {
                converted.step(step).ok_or_else(|| stream.dangling(line, "step", &step.ast_node_ids.join(", ")))
            });
            scenario.steps = steps.collect::<Result<_>>()?;
            if stream.run_id.is_none() {
                examples.extend(pickle.steps.iter().map(|step| step.id.as_str()).zip(scenario.steps.iter().cloned()));
            }
            if let Some(run) = attempts.remove(&pickle.id)
                && let Some((other, _)) =
                    self.results.runs.insert((feature.path.clone(), scenario.title.clone()), (index, run))
            {
                let cause = format!(
                    "the scenario \"{}\" is repeated: it also ran in {}",
                    scenario.title, self.results.files[other]
                );
                return Err(stream.error(line, cause, "Name each run once."));
            }
        }
        Ok(())
    }

    fn require_every_result(&self) -> Result {
        for feature in self.files.values().filter_map(|file| file.feature.as_ref()) {
            if let Some(scenario) = feature.scenarios.iter().find(|it| !self.results.has_run(&feature.path, &it.title))
            {
                let help = "The stream is incomplete or was edited. Run the suite again.";
                let problem = Problem::new("the messages have no result for this scenario", help);
                return Err(problem.at(&feature.file, scenario.line).into());
            }
        }
        Ok(())
    }

    fn add_files_without_results(&mut self, findings: &mut Findings) {
        // The results may be of specs that live elsewhere, and the folder may hold only catalogues.
        let is_any_here = self.absent.len() < self.files.len();
        let gone = self.absent.drain(..).filter(|(_, names_root)| is_any_here || *names_root);
        if !self.tree.features.is_empty() {
            self.doubts.extend(gone.map(|(problem, _)| problem));
        }
        for entry in self
            .tree
            .features
            .iter()
            .filter(|entry| !self.files.contains_key(&reading_order(&entry.path)))
            .collect::<Vec<_>>()
        {
            let (mut source, is_readable) = spec::read_leniently(self.tree, entry);
            if is_readable {
                self.selection.prune(&mut source.document);
            }
            let Some(mut feature) = expand(&source.path, &source.file, &source.document) else { continue };
            feature.absence = Some(if is_readable { Absence::Whole } else { Absence::Unreadable });
            self.results.is_filtered = true;
            let problem = Problem::new(
                "the results have nothing of this file, so it was not run",
                "To fail on that, add --whole.",
            );
            findings.warnings.push(problem.at(&source.file, 0));
            self.files.insert(reading_order(&source.path), File { source, feature: Some(feature), origin: None });
        }
    }

    fn note_definitions(&mut self, stream: &Stream, examples: &HashMap<&str, Step>) {
        let mut uses = HashMap::<&str, &Step>::default();
        for step in stream.cases.values().flat_map(|(_, case)| &case.test_steps) {
            if let (Some([id]), Some(example)) =
                (step.step_definition_ids.as_deref(), step.pickle_step_id.as_deref().and_then(|id| examples.get(id)))
            {
                let best = uses.entry(id).or_insert(example);
                *best = std::cmp::min_by_key(*best, example, |step| (step.line, &step.text));
            }
        }
        for definition in &stream.definitions {
            let source = &definition.pattern.source;
            let text =
                if definition.pattern.r#type == "CUCUMBER_EXPRESSION" { source.clone() } else { run::readable(source) };
            self.definitions.entry(source.clone()).or_insert(Sentence {
                topic: "",
                kind: StepKind::Any,
                text,
                example: uses.get(definition.id.as_str()).copied().cloned(),
            });
        }
    }
}
