//! Sorts the messages of a run by their feature file, so that only a few files are unpacked at a time.

use std::mem;

use foldhash::HashMap;

use super::{
    Stream,
    compact::Id,
    document::Source,
    stream::{AtLine, AttemptMessages, WaitingDocument, WaitingPickle, WaitingTestCase},
    wire,
};
use crate::{import::place::Place, problem::Result, store::Spool};

/// The position of the group for messages that lead to no document. It comes first, as it explains
/// whatever the others lack.
const STRAYS: usize = 0;

/// The messages that lead to one URI.
#[derive(Default)]
pub struct WaitingFile {
    /// A runner that loads a spec again may send its document again.
    documents: Vec<(WaitingDocument, Place)>,
    pickles: Vec<WaitingPickle>,
    test_cases: Vec<WaitingTestCase>,
    attempts: Vec<(Id, AttemptMessages)>,
}

/// The same, back in memory.
pub struct UnpackedFile {
    pub sources: Vec<PlacedSource>,
    pub plan: Plan,
    /// Each with the id of its `testCaseStarted`.
    pub attempts: Vec<(Id, AttemptMessages)>,
}

pub struct PlacedSource {
    pub line: usize,
    pub source: Source,
    pub place: Place,
}

/// What the runner was to play of a file.
#[derive(Default)]
pub struct Plan {
    pub pickles: HashMap<Id, AtLine<wire::Pickle>>,
    pub test_cases: HashMap<Id, AtLine<wire::TestCase>>,
}

/// Takes the messages out of the stream. `places` has one for each of its documents.
pub fn split(stream: &mut Stream, places: Vec<Place>) -> Vec<WaitingFile> {
    let mut files = vec![WaitingFile::default()];
    let mut positions: HashMap<String, usize> = HashMap::default();
    for (document, place) in mem::take(&mut stream.documents).into_iter().zip(places) {
        let position = *positions
            .entry(document.owner.clone())
            .or_insert(files.len());
        if position == files.len() {
            files.push(WaitingFile::default());
        }
        files[position].documents.push((document, place));
    }

    // An attempt leads to its test case, that to its pickle, and that to its document.
    for (id, attempt) in mem::take(&mut stream.attempts) {
        let started = attempt.started.as_ref();
        let test_case = started.and_then(|it| stream.test_cases.get(&it.message.test_case_id));
        let pickle = test_case.and_then(|case| stream.pickles.get(&case.owner));
        files[position_of(pickle, &positions)]
            .attempts
            .push((id, attempt));
    }
    for test_case in mem::take(&mut stream.test_cases).into_values() {
        let pickle = stream.pickles.get(&test_case.owner);
        files[position_of(pickle, &positions)]
            .test_cases
            .push(test_case);
    }
    for pickle in mem::take(&mut stream.pickles).into_values() {
        files[position_of(Some(&pickle), &positions)]
            .pickles
            .push(pickle);
    }
    files
}

fn position_of(pickle: Option<&WaitingPickle>, by_uri: &HashMap<String, usize>) -> usize {
    let position = pickle.and_then(|pickle| by_uri.get(&pickle.owner));
    position.copied().unwrap_or(STRAYS)
}

impl WaitingFile {
    pub fn unpack(mut self, spool: &Spool) -> Result<UnpackedFile> {
        // The spool is quickest when it is read in the order in which it was written.
        self.pickles.sort_unstable_by_key(|pickle| pickle.line);
        self.test_cases.sort_unstable_by_key(|case| case.line);

        let mut sources = Vec::new();
        for (document, place) in self.documents {
            sources.push(PlacedSource {
                line: document.line,
                source: spool.get_value(&document.message)?.into(),
                place,
            });
        }

        let mut plan = Plan::default();
        let pickles = spool.get_values(self.pickles.iter().map(|it| &it.message))?;
        for (pickle, waiting) in pickles.into_iter().zip(self.pickles) {
            plan.pickles
                .insert(pickle.id.clone(), AtLine::new(waiting.line, pickle));
        }
        let test_cases = spool.get_values(self.test_cases.iter().map(|it| &it.message))?;
        for (case, waiting) in test_cases.into_iter().zip(self.test_cases) {
            plan.test_cases
                .insert(case.id.clone(), AtLine::new(waiting.line, case));
        }

        Ok(UnpackedFile {
            sources,
            plan,
            attempts: self.attempts,
        })
    }
}
