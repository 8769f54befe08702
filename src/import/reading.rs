//! What any format of results is read into. From here on, the formats are alike.

use std::{borrow::Cow, collections::BTreeMap};

use rayon::prelude::*;

use super::{
    Named, RunId,
    attachment::Attached,
    files,
    format::{self, Format},
    json, messages,
    on_disk::Standing,
    place::{Place, Places},
};
use crate::{
    decode,
    model::{Hook, Outcome, Sentence, Status, Step},
    problem::{Problem, Result},
    spec::{ast::Document, tree::Tree},
    store::Spool,
};

#[derive(Default)]
pub struct Reading {
    pub runs: Vec<Run>,
    pub files: Vec<RanFile>,
    /// Each step definition's pattern, and how it is listed.
    pub definitions: BTreeMap<String, Sentence>,
    pub warnings: Vec<Problem>,
}

/// One run of another program. A file of results holds one or more.
#[derive(Default)]
pub struct Run {
    pub file: String,
    /// Tells apart two mentions of one file.
    pub file_number: usize,
    pub label: String,
    pub is_rerun: bool,
    /// Only our own streams have one.
    pub id: Option<RunId>,
    pub hooks: Vec<(Hook, Vec<Attached>)>,
    /// What fails it, whatever its scenarios did.
    pub faults: Vec<Problem>,
    /// Set if it says that it failed. That is a fault unless a scenario accounts for it.
    pub failure: Option<Problem>,
    /// Whether it planned scenarios that it never started.
    pub was_cut_short: bool,
}

/// A feature file, with what came of its scenarios.
pub struct RanFile {
    pub place: Place,
    pub origin: Origin,
    pub document: Document,
    /// Not every runner gives the text.
    pub text_hash: Option<String>,
    pub standing: Standing,
    /// Whether its runner may take an Outline's rows from elsewhere, so that having none is no fault.
    pub may_lack_rows: bool,
    pub played: Vec<Played>,
}

/// The run that brought a feature file, and the line of the results at which it did.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub run: usize,
    pub line: usize,
}

pub struct Played {
    /// Its position among all that the document expands to.
    pub scenario: usize,
    /// As the runner expanded them, if it says.
    pub steps: Option<Vec<Step>>,
    /// In the order in which they were made. None, if it did not run.
    pub attempts: Vec<Recorded>,
}

/// One attempt at a scenario. Each attachment has the position of its step or hook in [`Outcome::results_mut`].
pub struct Recorded {
    pub run: usize,
    pub outcome: Outcome,
    pub attachments: Vec<(usize, Attached)>,
}

/// Reads the files that the patterns name. The runs of `reruns` come last.
pub fn read(results: &[Named], reruns: &[Named], tree: &Tree, spool: &Spool) -> Result<Reading> {
    enum Parsed {
        Messages(Vec<messages::Stream>),
        Json(json::Report),
    }
    // With no failure there may be no rerun, and so no file.
    let (results, reruns) = (
        files::matching(results, false)?,
        files::matching(reruns, true)?,
    );
    let files: Vec<&Named> = results.iter().chain(&reruns).collect();
    let parse = |Named { path, .. }: &&Named| match format::open(path)? {
        (Format::Messages, reader) => messages::read(path, reader, spool).map(Parsed::Messages),
        (Format::Json, reader) => json::read(path, reader, spool).map(Parsed::Json),
    };
    let parsed: Vec<Result<Parsed>> = files.par_iter().map(parse).collect();

    let (mut reading, places, mut of_json) = (
        Reading::default(),
        Places::new(tree),
        json::Features::default(),
    );
    for (index, (named, parsed)) in files.into_iter().zip(parsed).enumerate() {
        let (file, is_rerun) = (named.path.display().to_string(), index >= results.len());
        let run = || Run {
            file: file.clone(),
            file_number: index,
            label: named.label.clone(),
            is_rerun,
            ..Run::default()
        };
        match parsed? {
            Parsed::Messages(streams) => {
                streams
                    .into_iter()
                    .try_for_each(|stream| messages::add(&mut reading, run(), stream, &places))?;
            }
            Parsed::Json(report) => of_json.add(&mut reading, run(), report, &places)?,
        }
    }
    of_json.finish(&mut reading, tree)?;
    Ok(reading)
}

impl Recorded {
    pub fn fails(&self) -> bool {
        self.outcome.results().any(|result| result.status.fails())
    }

    pub fn is_skipped(&self) -> bool {
        !self.fails()
            && self
                .outcome
                .steps
                .iter()
                .any(|result| result.status == Status::Skipped)
    }
}

/// A scenario that was run twice, and not as a retry, is as bad as its worse run.
pub fn worse(earlier: Vec<Recorded>, later: Vec<Recorded>) -> Vec<Recorded> {
    if earlier.is_empty() {
        return later;
    }
    let weight = |attempts: &[Recorded]| {
        attempts
            .last()
            .map(|last| (last.fails(), !last.is_skipped(), attempts.len()))
    };
    if weight(&earlier) > weight(&later) {
        earlier
    } else {
        later
    }
}

/// A heading's keyword on one line, and never empty.
pub fn heading_keyword(keyword: &str) -> Cow<'static, str> {
    let keyword = keyword.trim();
    if keyword.is_empty() {
        "Untitled".into()
    } else {
        keyword.replace('\n', " ").into()
    }
}

/// A heading's name or description, as our own reader would give it.
pub fn heading_text(text: &str) -> String {
    decode::tidied(&decode::with_line_feeds(text.into())).into_owned()
}
