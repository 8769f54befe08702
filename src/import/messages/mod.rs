//! Cucumber Messages.

mod compact;
mod document;
mod lines;
mod stream;
mod test_cases;
mod wire;

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use rayon::prelude::*;
pub use stream::{Stream, read};

use self::{
    compact::{Id, Ids, listed},
    document::Converted,
    stream::At,
};
use super::{
    GATE_FAILED,
    on_disk::{self, Ran},
    place::{Place, Places},
    reading::{Origin, Played, RanFile, Reading, Recorded, Run},
    uri,
};
use crate::{
    model::{Sentence, Step, StepKind},
    problem::{Problem, Result},
    run,
    spec::{self, tree::Tree},
};

/// Adds one run to `reading`. `run` says where it comes from.
pub fn add(reading: &mut Reading, mut run: Run, mut stream: Stream, places: &Places) -> Result {
    let number = reading.runs.len();
    let mut attempts = test_cases::attempts(&mut stream, number)?;
    run.hooks = test_cases::run_hooks(&mut stream)?;
    run.was_cut_short = stream
        .cases
        .values()
        .any(|(_, case)| !attempts.contains_key(&case.pickle_id));
    note_failure(&mut run, &stream);

    let documents = std::mem::take(&mut stream.documents);
    let found = places_of(&run, &stream, &documents, places)?;
    note_definitions(reading, &stream, &documents);
    let cases = std::mem::take(&mut stream.cases);
    rayon::spawn(|| drop(cases));
    // The pickles that have no scenario yet, by their URI and the nodes that they come from.
    let (mut pickles, mut unplaced) =
        (HashMap::<String, HashMap<Ids, Case>>::default(), Vec::new());
    let mut in_order: Vec<_> = std::mem::take(&mut stream.pickles).into_values().collect();
    in_order.sort_unstable_by_key(|(line, _)| *line);
    for (line, pickle) in in_order {
        let (of_file, attempts) = (
            pickles.entry(pickle.uri.clone()).or_default(),
            attempts.remove(&pickle.id),
        );
        let case = Case {
            line,
            attempts: attempts.unwrap_or_default(),
            pickle,
        };
        // Two pickles of one scenario would leave a result unjudged.
        match of_file.entry(case.pickle.ast_node_ids.clone()) {
            Entry::Vacant(place) => _ = place.insert(case),
            Entry::Occupied(_) if case.attempts.is_empty() => {}
            Entry::Occupied(mut place) => {
                let earlier = place.insert(case);
                if !earlier.attempts.is_empty() {
                    unplaced.push(earlier);
                }
            }
        }
    }
    let mut files = Vec::new();
    for ((line, converted), place) in documents.into_iter().zip(found) {
        let mut of_file = pickles.get_mut(&converted.uri);
        let cases: Vec<_> = converted
            .origins
            .iter()
            .map(|origin| of_file.as_mut()?.remove(origin))
            .collect();
        files.push((Origin { run: number, line }, converted, place, cases));
    }
    let tree = places.tree;
    let files = files
        .into_par_iter()
        .map(|(origin, converted, place, cases)| {
            ran_file(&stream, tree, origin, converted, place, cases)
        });
    for file in files.collect::<Vec<_>>() {
        reading.files.push(file?);
    }
    if let Some(Case { line, pickle, .. }) = pickles
        .values()
        .flat_map(HashMap::values)
        .chain(&unplaced)
        .min_by_key(|it| it.line)
    {
        return Err(stream.dangling(
            *line,
            "scenario",
            format!("{} in {}", listed(&pickle.ast_node_ids), pickle.uri),
        ));
    }
    reading.runs.push(Run {
        id: stream.run_id.take(),
        ..run
    });
    Ok(())
}

/// A pickle, with its line and what came of it.
struct Case {
    line: usize,
    pickle: wire::Pickle,
    attempts: Vec<Recorded>,
}

/// `cases` has a place for each scenario of the document.
fn ran_file(
    stream: &Stream,
    tree: &Tree,
    origin: Origin,
    converted: Converted,
    place: Place,
    cases: Vec<Option<Case>>,
) -> Result<RanFile> {
    spec::check_size([(place.file.as_str(), &converted.document)].into_iter())?;
    let mut played = Vec::with_capacity(cases.len());
    for (scenario, case) in cases.into_iter().enumerate() {
        let Some(Case {
            line,
            pickle,
            attempts,
        }) = case
        else {
            continue;
        };
        let mut steps = Vec::with_capacity(pickle.steps.len());
        for mut step in pickle.steps {
            let text = std::mem::take(&mut step.text);
            let known = converted
                .step(&step)
                .ok_or_else(|| stream.dangling(line, "step", listed(&step.ast_node_ids)))?;
            steps.push(Step { text, ..known });
        }
        played.push(Played {
            scenario,
            steps: Some(steps),
            attempts,
        });
    }
    let (text_hash, document) = (
        stream.sources.get(&converted.uri).cloned(),
        converted.document,
    );
    let may_be_tidied = stream.run_id.as_ref().is_some_and(|id| !id.is_as_written);
    let ran = Ran {
        text_hash: text_hash.as_deref(),
        document: &document,
        may_be_tidied,
    };
    let standing = on_disk::standing(tree, &place, &ran, &stream.file);
    Ok(RanFile {
        place,
        origin,
        document,
        text_hash,
        standing,
        may_lack_rows: false,
        played,
    })
}

fn places_of(
    run: &Run,
    stream: &Stream,
    documents: &[At<Converted>],
    places: &Places,
) -> Result<Vec<Place>> {
    let sources: Vec<_> = documents
        .iter()
        .map(|(_, document)| uri::split_project(&document.uri))
        .collect();
    let mut found = places.of(&run.label, &sources);
    let mut uris_by_path = HashMap::default();
    for ((line, Converted { uri, .. }), place) in documents.iter().zip(&mut found) {
        if uris_by_path
            .insert(place.path.clone(), uri)
            .is_some_and(|other| uri::file(other) != uri::file(uri))
        {
            let cause = format!(
                "two sources would both be {} under the features root",
                place.path
            );
            return Err(stream.error(
                *line,
                cause,
                "Point --features at a folder that holds both.",
            ));
        }
        // The first release took a project's name for part of the path.
        if run.label.is_empty() && !uri::split_project(uri).0.is_empty() {
            place.former_path = uri::paths_under(&places.tree.root, &[uri::file(uri)]).pop();
        }
    }
    Ok(found)
}

fn note_failure(run: &mut Run, stream: &Stream) {
    let Some((line, finished)) = &stream.finished else {
        return;
    };
    let message = finished.message.as_deref();
    let reason = finished
        .exception
        .as_ref()
        .and_then(|exception| exception.message.as_deref())
        .or(message);
    let problem = Problem::new(
        "the run itself says that it failed",
        reason.unwrap_or("See that run's own output."),
    );
    // Our own streams also fail for what is judged again here: the stories, and the approved pages.
    let is_judged_again =
        stream.run_id.is_some() && message.is_some_and(|message| message.starts_with(GATE_FAILED));
    if finished.exception.is_some() {
        run.faults.push(problem.at(&stream.file, *line));
    } else if finished.success == Some(false) && !is_judged_again {
        run.failure = Some(problem.at(&stream.file, *line));
    }
}

/// A definition's example is its use that sorts first, so that the order of the lines makes no difference.
fn note_definitions(reading: &mut Reading, stream: &Stream, documents: &[At<Converted>]) {
    let mut uses = HashMap::<&Id, (&wire::PickleStep, &String)>::default();
    for (_, case) in stream.cases.values() {
        let pickle = &stream.pickles[&case.pickle_id].1;
        for (step, used) in case
            .test_steps
            .iter()
            .filter(|step| step.pickle_step_id.is_some())
            .zip(&pickle.steps)
        {
            if let Some([id]) = step
                .step_definition_ids
                .as_deref()
                .filter(|_| step.pickle_step_id.as_ref() == Some(&used.id))
            {
                let best = uses.entry(id).or_insert((used, &pickle.uri));
                *best = std::cmp::min_by_key(*best, (used, &pickle.uri), |(step, uri)| {
                    (&step.text, *uri, &step.id)
                });
            }
        }
    }
    let by_uri: HashMap<_, _> = documents
        .iter()
        .map(|(_, document)| (&document.uri, document))
        .collect();
    for definition in &stream.definitions {
        let source = &definition.pattern.source;
        let text = if definition.pattern.r#type == "CUCUMBER_EXPRESSION" {
            source.clone()
        } else {
            run::readable(source)
        };
        let example = uses
            .get(&definition.id)
            .and_then(|(step, uri)| by_uri.get(uri)?.step(step));
        reading
            .definitions
            .entry(source.clone())
            .or_insert(Sentence {
                topic: String::new(),
                kind: StepKind::Any,
                text,
                note: String::new(),
                example,
            });
    }
}
