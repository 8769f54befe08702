//! Reads Cucumber Messages.

mod attempts;
mod compact;
mod definitions;
mod dialect;
mod document;
mod hooks;
mod lines;
mod pickles;
mod runs;
pub mod stream;
mod test_case;
pub mod wire;

use std::mem;

use foldhash::HashMap;
use rayon::prelude::*;

pub use self::{
    dialect::{Dialect, Usual},
    runs::read,
    stream::Stream,
};
use self::{
    document::Source,
    pickles::{Pickles, RanPickle},
    stream::AtLine,
};
use super::{
    GATE_FAILED,
    on_disk::{self, RanSource},
    place::{Place, Places},
    reading::{Origin, RanFile, Reading, Run},
    runners, uri,
};
use crate::{
    problem::{Problem, Result},
    spec::{self, tree::Tree},
};

/// Adds one run to `reading`. `run` says where it comes from.
pub fn add(reading: &mut Reading, mut run: Run, mut stream: Stream, places: &Places) -> Result {
    let run_number = reading.runs.len();
    let attempts = attempts::by_pickle(&mut stream, run_number)?;
    run.id = stream.run_id.clone();
    run.hooks = hooks::around_run(&mut stream)?;
    run.was_cut_short = stream
        .test_cases
        .values()
        .any(|case| !attempts.contains_key(&case.message.pickle_id));
    note_failure(&mut run, &stream);

    let found = places_of_sources(&run, &stream, places)?;
    definitions::add(&stream, run.is_rerun, &mut reading.definitions);
    // Freeing the test cases of a large run takes long enough to be worth another core.
    let test_cases = mem::take(&mut stream.test_cases);
    rayon::spawn(|| drop(test_cases));

    let mut pickles = Pickles::new(mem::take(&mut stream.pickles), attempts);
    let mut files = Vec::new();
    for (source, place) in mem::take(&mut stream.sources).into_iter().zip(found) {
        files.push(UnjoinedFile {
            origin: Origin {
                run: run_number,
                line: source.line,
            },
            pickles: pickles.take_those_of(&source.message),
            source: source.message,
            place,
        });
    }
    let ran_files: Vec<Result<RanFile>> = files
        .into_par_iter()
        .map(|file| file.join(&stream, places.tree))
        .collect();
    for file in ran_files {
        reading.files.push(file?);
    }
    pickles.require_none_left(&stream)?;

    reading.runs.push(run);
    Ok(())
}

/// A feature file whose pickles have not yet been joined to its steps.
struct UnjoinedFile {
    origin: Origin,
    source: Source,
    place: Place,
    pickles: Vec<RanPickle>,
}

impl UnjoinedFile {
    fn join(self, stream: &Stream, tree: &Tree) -> Result<RanFile> {
        let document = &self.source.document;
        spec::check_size([(self.place.file.as_str(), document)].into_iter())?;

        let mut scenarios = Vec::with_capacity(self.pickles.len());
        for pickle in self.pickles {
            scenarios.push(pickle.into_scenario(&self.source, stream)?);
        }

        let text_hash = stream.text_hashes.get(&self.source.uri).cloned();
        let ran = RanSource {
            text_hash: text_hash.as_deref(),
            document,
            may_be_tidied: stream.run_id.as_ref().is_some_and(|id| !id.is_as_written),
        };
        Ok(RanFile {
            on_disk: on_disk::compare(tree, &self.place, &ran),
            place: self.place,
            origin: self.origin,
            document: self.source.document,
            text_hash,
            may_lack_rows: false,
            scenarios,
        })
    }
}

fn places_of_sources(run: &Run, stream: &Stream, places: &Places) -> Result<Vec<Place>> {
    let named: Vec<_> = stream
        .sources
        .iter()
        .map(|source| runners::source_of_uri(&source.message.uri))
        .collect();
    let mut found = places.of(&run.label, &named);

    let mut files_by_path = HashMap::default();
    for (index, place) in found.iter_mut().enumerate() {
        let AtLine { line, message } = &stream.sources[index];
        let file = uri::file(&message.uri);
        if let Some(other) = files_by_path.insert(place.path.clone(), file.clone())
            && other != file
        {
            let path = &place.path;
            let cause = format!("two sources would both be {path} under the features root");
            let help = "Point --features at a folder that holds both.";
            return Err(stream.error(*line, cause, help));
        }
        // The first release took a project's name for part of the path.
        if run.label.is_empty() && !named[index].project.is_empty() {
            place.former_path = uri::paths_under(&places.tree.root, &[file]).pop();
        }
    }
    Ok(found)
}

fn note_failure(run: &mut Run, stream: &Stream) {
    let Some(finished) = &stream.run_finished else {
        return;
    };
    let message = finished.message.message.as_deref();
    let exception = finished.message.exception.as_ref();
    let reason = exception
        .and_then(|exception| exception.message.as_deref())
        .or(message)
        .unwrap_or("See that run's own output.");
    let problem =
        Problem::new("the run itself says that it failed", reason).at(&stream.file, finished.line);

    // Our own streams also fail for what is judged again here: the stories, and the approved pages.
    let is_judged_again =
        run.is_ours() && message.is_some_and(|text| text.starts_with(GATE_FAILED));
    if exception.is_some() {
        run.faults.push(problem);
    } else if finished.message.success == Some(false) && !is_judged_again {
        run.failure = Some(problem);
    }
}
