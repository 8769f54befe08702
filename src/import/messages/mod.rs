//! Cucumber Messages.

mod document;
mod stream;
mod test_cases;
mod wire;

use foldhash::HashMap;
pub use stream::{Stream, read};

use self::document::Converted;
use super::{
    GATE_FAILED,
    on_disk::{self, Ran},
    place::{Place, Places},
    reading::{Played, RanFile, Reading, Run},
    uri,
};
use crate::{
    model::{Sentence, Step, StepKind},
    problem::{Problem, Result},
    run, spec,
};

/// Adds one run to `reading`. `run` says where it comes from.
pub fn add(reading: &mut Reading, mut run: Run, mut stream: Stream, places: &Places) -> Result {
    let number = reading.runs.len();
    let mut attempts = test_cases::attempts(&mut stream, number)?;
    run.hooks = test_cases::run_hooks(&mut stream)?;
    run.was_cut_short = stream.cases.values().any(|(_, case)| !attempts.contains_key(&case.pickle_id));
    note_failure(&mut run, &stream);

    // The pickles that have no scenario yet, by their URI and the nodes that they come from.
    let mut pickles = HashMap::default();
    for (line, pickle) in stream.pickles.values() {
        pickles.insert((pickle.uri.as_str(), pickle.ast_node_ids.clone()), (*line, pickle));
    }
    let documents = std::mem::take(&mut stream.documents);
    let uris: Vec<String> = documents.iter().map(|(_, document)| document.uri.clone().unwrap_or_default()).collect();
    let mut examples = HashMap::default();
    let places_in_order = places_of(&run, &stream, &documents, &uris, places)?;
    for (((line, document), uri), place) in documents.into_iter().zip(&uris).zip(places_in_order) {
        let mut converted = Converted::of(document.feature.as_ref());
        spec::check_size([(place.file.as_str(), &converted.document)].into_iter())?;
        let mut played = Vec::new();
        for (scenario, origin) in std::mem::take(&mut converted.origins).into_iter().enumerate() {
            let Some((line, pickle)) = pickles.remove(&(uri.as_str(), origin)) else { continue };
            let steps = pickle.steps.iter().map(|step| {
                converted.step(step).ok_or_else(|| stream.dangling(line, "step", &step.ast_node_ids.join(", ")))
            });
            let steps: Vec<Step> = steps.collect::<Result<_>>()?;
            if stream.run_id.is_none() {
                examples.extend(pickle.steps.iter().map(|step| step.id.as_str()).zip(steps.iter().cloned()));
            }
            played.push(Played {
                scenario,
                steps: Some(steps),
                attempts: attempts.remove(&pickle.id).unwrap_or_default(),
            });
        }
        let (document, text_hash) = (converted.document, stream.sources.get(uri).cloned());
        let may_be_tidied = stream.run_id.as_ref().is_some_and(|id| !id.is_as_written);
        let ran = Ran { text_hash: text_hash.as_deref(), document: &document, may_be_tidied };
        let standing = on_disk::standing(places.tree, &place, &ran, &stream.file);
        let origin = (number, line);
        reading.files.push(RanFile { place, origin, document, text_hash, standing, may_lack_rows: false, played });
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
    note_definitions(reading, &stream, &examples);
    reading.runs.push(Run { id: stream.run_id, ..run });
    Ok(())
}

fn places_of(
    run: &Run,
    stream: &Stream,
    documents: &[(usize, wire::Document)],
    uris: &[String],
    places: &Places,
) -> Result<Vec<Place>> {
    let sources: Vec<_> = uris.iter().map(|uri| uri::split_project(uri)).collect();
    let mut found = places.of(&run.label, &sources);
    let mut uris_by_path = HashMap::default();
    for (((line, _), uri), place) in documents.iter().zip(uris).zip(&mut found) {
        if uris_by_path.insert(place.path.clone(), uri).is_some_and(|other| uri::file(other) != uri::file(uri)) {
            let cause = format!("two sources would both be {} under the features root", place.path);
            return Err(stream.error(*line, cause, "Point --features at a folder that holds both."));
        }
        // The first release took a project's name for part of the path.
        if run.label.is_empty() && !uri::split_project(uri).0.is_empty() {
            place.former_path = uri::paths_under(&places.tree.root, &[uri::file(uri)]).pop();
        }
    }
    Ok(found)
}

fn note_failure(run: &mut Run, stream: &Stream) {
    let Some((line, finished)) = &stream.finished else { return };
    let message = finished.message.as_deref();
    let reason = finished.exception.as_ref().and_then(|exception| exception.message.as_deref()).or(message);
    let problem = Problem::new("the run itself says that it failed", reason.unwrap_or("See that run's own output."));
    // Our own streams also fail for what is judged again here: the stories, and the approved pages.
    let is_judged_again = stream.run_id.is_some() && message.is_some_and(|message| message.starts_with(GATE_FAILED));
    if finished.exception.is_some() {
        run.faults.push(problem.at(&stream.file, *line));
    } else if finished.success == Some(false) && !is_judged_again {
        run.failure = Some(problem.at(&stream.file, *line));
    }
}

fn note_definitions(reading: &mut Reading, stream: &Stream, examples: &HashMap<&str, Step>) {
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
        let example = uses.get(definition.id.as_str()).copied().cloned();
        reading.definitions.entry(source.clone()).or_insert(Sentence {
            topic: "",
            kind: StepKind::Any,
            text,
            note: String::new(),
            example,
        });
    }
}
