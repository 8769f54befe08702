//! Reads Cucumber Messages.

mod attempts;
mod by_file;
mod compact;
mod definitions;
mod dialect;
mod document;
mod hooks;
mod join;
mod lines;
mod pickles;
mod runs;
pub mod stream;
mod test_case;
pub mod wire;

use foldhash::HashMap;

use self::{definitions::Uses, join::Joiner};
pub use self::{
    dialect::{Dialect, Usual},
    runs::read,
    stream::Stream,
};
use super::{
    GATE_FAILED,
    in_order::map_in_order,
    place::{Place, Places},
    reading::{Reading, Run},
    runners, uri,
};
use crate::{
    problem::{Problem, Result},
    store::Spool,
};

/// Adds one run to `reading`. `run` says where it comes from.
pub fn add(
    reading: &mut Reading,
    mut run: Run,
    mut stream: Stream,
    places: &Places,
    spool: &Spool,
) -> Result {
    run.id = stream.run_id.clone();
    run.hooks = hooks::around_run(&mut stream)?;
    note_failure(&mut run, &stream);

    let found = places_of_sources(&run, &stream, places)?;
    let mut files = by_file::split(&mut stream, found).into_iter();
    let joiner = Joiner {
        stream: &stream,
        run_number: reading.runs.len(),
        tree: places.tree,
    };
    let mut uses = Uses::default();
    map_in_order(
        || Ok(files.next()),
        |file| joiner.join(file.unpack(spool)?),
        |joined| {
            reading.files.extend(joined.ran_files);
            uses.absorb(joined.uses);
            run.was_cut_short |= joined.was_cut_short;
            Ok(())
        },
    )?;

    definitions::add(&stream, uses, run.is_rerun, &mut reading.definitions);
    reading.runs.push(run);
    Ok(())
}

fn places_of_sources(run: &Run, stream: &Stream, places: &Places) -> Result<Vec<Place>> {
    let named: Vec<_> = stream
        .documents
        .iter()
        .map(|document| runners::source_of_uri(&document.owner))
        .collect();
    let mut found = places.of(&run.label, &named);

    let mut files_by_path = HashMap::default();
    for (index, place) in found.iter_mut().enumerate() {
        let document = &stream.documents[index];
        let file = uri::file(&document.owner);
        if let Some(other) = files_by_path.insert(place.path.clone(), file.clone())
            && other != file
        {
            let path = &place.path;
            let cause = format!("two sources would both be {path} under the features root");
            let help = "Point --features at a folder that holds both.";
            return Err(stream.error(document.line, cause, help));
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
