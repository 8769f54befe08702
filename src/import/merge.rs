//! Takes a run from files of messages.

use std::{collections::BTreeMap, path::PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    attachment::Attached,
    document::Converted,
    run_id,
    stream::Stream,
    test_cases::{self, Recorded},
    uri,
};
use crate::{
    model::{Feature, Hook, Outcome, ScenarioId, Sentence, Status, Step, StepKind, Suite},
    problem::{Findings, Problem, Result},
    run::{self, Cancel},
    spec::{
        self, Source,
        books::{self, Origin},
        expand::expand,
        select::{self, Filter, Tags},
        tree::{Tree, reading_order},
    },
    store::{Attachments, Spool},
    text::counted,
};

/// A run's results, waiting to be drawn.
pub struct Imported {
    spool: Spool,
    files: Vec<String>,
    /// By feature file and scenario title: the stream that ran it, and its attempts.
    runs: HashMap<(String, String), (usize, Vec<Recorded>)>,
    run_hooks: Vec<(usize, Hook, Vec<Attached>)>,
    /// Each step definition's pattern, and how it is listed.
    pub definitions: BTreeMap<String, Sentence>,
}

/// `tree` supplies the books' prose and catalogues.
pub fn read(
    files: &[PathBuf],
    tree: &Tree,
    selection: &Tags,
    filter: &Filter,
    mut findings: Findings,
) -> Result<(Suite, Imported)> {
    let spool = Spool::new()?;
    let streams: Vec<_> = files.par_iter().map(|file| Stream::read(file, &spool)).collect();
    let streams = streams.into_iter().collect::<Result<Vec<_>>>()?;
    run_id::check_shards(
        &streams.iter().map(|stream| (stream.file.as_str(), stream.run_id.as_ref())).collect::<Vec<_>>(),
    )?;
    let is_filtered = streams.iter().any(|stream| stream.run_id.as_ref().is_some_and(|id| id.is_filtered));
    let is_ours = streams.iter().all(|stream| stream.run_id.is_some());

    let files = streams.iter().map(|stream| stream.file.clone()).collect();
    let mut imported =
        Imported { spool, files, runs: HashMap::default(), run_hooks: Vec::new(), definitions: BTreeMap::new() };
    let (mut sources, mut faults) = (BTreeMap::new(), Vec::new());
    for (index, stream) in streams.into_iter().enumerate() {
        faults.extend(imported.absorb(index, stream, tree, selection, &mut sources)?);
    }
    let (sources, features): (Vec<Source>, Vec<Option<Feature>>) = sources.into_values().unzip();
    let mut suite = books::gather(tree, features.into_iter().flatten().collect(), Origin::Messages, &mut findings);
    suite.warnings = findings.into_warnings()?;
    let outlines =
        sources.iter().filter(|_| !is_filtered).flat_map(|source| spec::outlines_without_rows(source, filter));
    suite.faults = outlines.chain(faults).collect();

    let scenarios =
        suite.features.iter().flat_map(|feature| feature.scenarios.iter().map(move |scenario| (feature, scenario)));
    let missing: Vec<_> =
        scenarios.filter(|(feature, scenario)| !imported.has_run(&feature.path, &scenario.title)).collect();
    if let Some((feature, scenario)) = missing.first().filter(|_| is_ours && !is_filtered) {
        let problem = Problem::new(
            "the messages have no result for this scenario",
            "The stream is incomplete or was edited. Run the suite again.",
        );
        return Err(problem.at(&feature.file, scenario.line).into());
    }
    let left_out = missing.iter().filter(|(_, scenario)| !scenario.is_pending()).count();
    if is_filtered || left_out > 0 {
        let reason = if is_filtered {
            "filtered".into()
        } else {
            format!("the imported run left out {}", counted(left_out, "scenario"))
        };
        select::keep(&mut suite, &reason, |path, scenario| imported.has_run(path, &scenario.title));
    }
    filter.apply(&mut suite);
    select::require_scenarios(&mut suite);
    Ok((suite, imported))
}

/// By reading order. A file that holds only comments has no feature.
type Sources = BTreeMap<(Vec<String>, String, String), (Source, Option<Feature>)>;

impl Imported {
    fn has_run(&self, path: &str, title: &str) -> bool {
        self.runs.contains_key(&(path.into(), title.into()))
    }

    /// Adds one stream, and returns what fails it besides its scenarios.
    fn absorb(
        &mut self,
        index: usize,
        mut stream: Stream,
        tree: &Tree,
        selection: &Tags,
        sources: &mut Sources,
    ) -> Result<Vec<Problem>> {
        let mut attempts = test_cases::attempts(&mut stream)?;
        let run_hooks = test_cases::run_hooks(&mut stream)?;
        let faults = faults(&stream, &run_hooks, is_failure_explained(&stream, &attempts, selection));
        self.run_hooks.extend(run_hooks.into_iter().map(|(hook, attachments)| (index, hook, attachments)));

        let documents = std::mem::take(&mut stream.documents);
        let files: Vec<String> =
            documents.iter().map(|(_, document)| uri::file(document.uri.as_deref().unwrap_or_default())).collect();
        let mut pickles: HashMap<_, _> = stream
            .pickles
            .values()
            .map(|(line, pickle)| ((pickle.uri.as_str(), pickle.ast_node_ids.clone()), (*line, pickle)))
            .collect();
        let (mut examples, mut paths_here) = (HashMap::default(), HashMap::default());
        for ((path, file), (line, document)) in
            uri::paths_under(&tree.root, &files).into_iter().zip(files.iter()).zip(&documents)
        {
            if paths_here.insert(path.clone(), file).is_some_and(|other| other != file) {
                return Err(stream.error(
                    *line,
                    format!("two sources would both be {path} under the features root"),
                    "Point --features at a folder that holds both.",
                ));
            }
            let mut converted = Converted::of(document.feature.as_ref());
            spec::check_size([(file.as_str(), &converted.document)].into_iter())?;
            let uri = document.uri.as_deref().unwrap_or_default();
            for origin in converted.select(selection) {
                if let Some((_, pickle)) = pickles.remove(&(uri, origin)) {
                    attempts.remove(&pickle.id);
                }
            }
            let (_, feature) = sources.entry(reading_order(&path)).or_insert_with(|| {
                let source = Source {
                    path: path.clone(),
                    file: file.clone(),
                    text: String::new(),
                    document: std::mem::take(&mut converted.document),
                };
                let feature = expand(&path, file, &source.document);
                (source, feature)
            });
            let scenarios = feature.as_mut().map_or(&mut [][..], |feature| &mut feature.scenarios);
            if scenarios.len() != converted.origins.len() {
                return Err(stream.error(
                    *line,
                    format!("another stream has a different {path}"),
                    "Merge only runs of the same specs.",
                ));
            }
            let found: Vec<_> = std::mem::take(&mut converted.origins)
                .into_iter()
                .map(|origin| pickles.remove(&(uri, origin)))
                .collect();
            for (scenario, (line, pickle)) in
                scenarios.iter_mut().zip(found).filter_map(|(scenario, pickle)| Some((scenario, pickle?)))
            {
                let steps = pickle.steps.iter().map(|step| {
                    converted.step(step).ok_or_else(|| stream.dangling(line, "step", &step.ast_node_ids.join(", ")))
                });
                scenario.steps = steps.collect::<Result<_>>()?;
                if stream.run_id.is_none() {
                    examples
                        .extend(pickle.steps.iter().map(|step| step.id.as_str()).zip(scenario.steps.iter().cloned()));
                }
                if let Some((other, _)) = attempts
                    .remove(&pickle.id)
                    .and_then(|run| self.runs.insert((path.clone(), scenario.title.clone()), (index, run)))
                {
                    return Err(stream.error(
                        line,
                        format!(
                            "the scenario \"{}\" is repeated: it also ran in {}",
                            scenario.title, self.files[other]
                        ),
                        "Name each run once.",
                    ));
                }
            }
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
        Ok(faults)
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

    /// Hands every outcome to `accept`. Returns the hooks around the run, and warnings.
    pub fn hand_over(
        mut self,
        suite: &Suite,
        store: &Attachments,
        cancel: &Cancel,
        accept: &(dyn Fn(ScenarioId, Outcome) + Sync),
    ) -> Result<(Vec<Hook>, Vec<Problem>)> {
        let mut jobs = Vec::new();
        for (id, scenario) in suite.scenarios() {
            let run = self.runs.remove(&(suite.features[id.feature].path.clone(), scenario.title.clone()));
            // Other runners do not know @pending, and may have run the scenario.
            jobs.push((id, scenario, if scenario.is_pending() { None } else { run }));
        }
        // Taken in order, so that only a few parts are in memory at a time.
        let warnings: Vec<Vec<Problem>> = jobs
            .into_iter()
            .par_bridge()
            .filter(|_| !cancel.is_requested())
            .map(|(id, scenario, run)| {
                let mut warnings = Vec::new();
                let (stream, attempts) = run.unwrap_or_default();
                let mut outcomes = attempts
                    .into_iter()
                    .map(|attempt| self.completed(stream, attempt, store, &mut warnings))
                    .collect::<Result<Vec<_>>>()?;
                let last = outcomes.pop().unwrap_or_else(|| Outcome::skipped(scenario));
                accept(id, Outcome { retried: outcomes, ..last });
                Ok(warnings)
            })
            .collect::<Result<_>>()?;
        let mut warnings = warnings.concat();
        let mut hooks = Vec::new();
        for (stream, mut hook, attachments) in std::mem::take(&mut self.run_hooks) {
            for attached in attachments {
                warnings.extend(attached.add_to(&mut hook.result, &self.files[stream], &self.spool, store)?);
            }
            hooks.push(hook);
        }
        warnings.sort();
        Ok((hooks, warnings))
    }

    fn completed(
        &self,
        stream: usize,
        Recorded { mut outcome, attachments }: Recorded,
        store: &Attachments,
        warnings: &mut Vec<Problem>,
    ) -> Result<Outcome> {
        let mut results: Vec<_> = outcome.results_mut().collect();
        for (position, attached) in attachments {
            if let Some(result) = results.get_mut(position) {
                warnings.extend(attached.add_to(result, &self.files[stream], &self.spool, store)?);
            }
        }
        Ok(outcome)
    }
}

/// Whether the scenarios account for a run that says it failed. One that is pending or outside the
/// selection does, though it fails no gate, unless its failure may have kept others from running.
fn is_failure_explained(stream: &Stream, attempts: &HashMap<String, Vec<Recorded>>, selection: &Tags) -> bool {
    let is_pending = |pickle: &str| {
        let mut tags = stream.pickles[pickle].1.tags.iter().map(|tag| tag.name.as_str());
        !selection.admits(tags.clone()) || tags.any(|tag| tag == "@pending")
    };
    let results = attempts.iter().filter_map(|(pickle, attempts)| Some((is_pending(pickle), attempts.last()?)));
    let any_fails = |pending| {
        results
            .clone()
            .any(|(is_pending, last)| is_pending == pending && (last.fails() || last.outcome.steps.is_empty()))
    };
    let was_skipped = |last: &Recorded| last.outcome.steps.iter().all(|result| result.status == Status::Skipped);
    let all_ran = attempts.len() >= stream.cases.len()
        && !results.clone().any(|(is_pending, last)| !is_pending && was_skipped(last));
    any_fails(false) || (any_fails(true) && all_ran)
}

fn faults(stream: &Stream, run_hooks: &[(Hook, Vec<Attached>)], is_explained: bool) -> Vec<Problem> {
    let failed_hooks = run_hooks.iter().map(|(hook, _)| hook).filter(|hook| hook.result.status.fails());
    let mut faults: Vec<_> = failed_hooks
        .map(|hook| Problem::new(format!("the {} failed", hook.title()), &hook.result.message).at(&stream.file, 0))
        .collect();
    if let Some((line, finished)) = &stream.finished
        && (finished.exception.is_some() || (finished.success == Some(false) && !is_explained && faults.is_empty()))
    {
        let reason = finished
            .exception
            .as_ref()
            .and_then(|exception| exception.message.as_deref())
            .or(finished.message.as_deref());
        faults.push(
            Problem::new("the run itself says that it failed", reason.unwrap_or("See that run's own output."))
                .at(&stream.file, *line),
        );
    }
    faults
}
