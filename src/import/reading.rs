//! Reads files of either format into one shape. From here on, the formats are alike.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs,
    time::{Duration, SystemTime},
};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{
    Named, ResultFiles, RunId,
    activity::Activity,
    attachment::Attachment,
    files,
    format::{self, Format},
    json, messages,
    on_disk::{OnDisk, Words},
    place::{Place, Places},
    slim::SlimOutcome,
};
use crate::{
    decode,
    model::{Hook, Sentence, Status, Step},
    problem::{Problem, Result},
    spec::{ast::Document, tree::Tree},
    store::Spool,
};

/// All that the files of results hold.
#[derive(Default)]
pub struct Reading {
    /// Other things refer to a run by its position here.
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
    pub file_modified: Option<SystemTime>,
    /// Its runner takes a scenario with one of these tags for no part of the suite.
    pub excluding_tags: &'static [&'static str],
    /// Only our own streams have an id.
    pub id: Option<RunId>,
    /// The hooks around the whole run.
    pub hooks: Vec<RanHook>,
    /// What fails the run, whatever its scenarios did.
    pub faults: Vec<Problem>,
    /// Set if the run says that it failed. That is a fault unless a scenario accounts for it.
    pub failure: Option<Problem>,
    /// Whether it planned scenarios that it never started.
    pub was_cut_short: bool,
    /// The merge fills this in.
    pub activity: Activity,
}

/// A feature file, with what came of its scenarios.
pub struct RanFile {
    pub place: Place,
    pub origin: Origin,
    /// It may lack the steps of a scenario that brings its own.
    pub document: Document,
    /// Those of the whole document.
    pub words: Words,
    /// Not every runner gives the text.
    pub text_hash: Option<String>,
    pub on_disk: OnDisk,
    /// Whether its runner may take an Outline's rows from elsewhere, so that having none is no fault.
    pub may_lack_rows: bool,
    pub scenarios: Vec<RanScenario>,
}

/// The run that brought a feature file, and the line of the results at which it did.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub run: usize,
    pub line: usize,
}

pub struct RanScenario {
    /// Its position among all the scenarios that the document expands to.
    pub position: usize,
    /// Its steps, if they have been expanded already.
    pub steps: Option<Vec<Step>>,
    /// In the order in which they were made. This is empty if the scenario did not run.
    pub attempts: Vec<Attempt>,
}

pub struct RanHook {
    pub hook: Hook,
    pub attachments: Vec<Attachment>,
}

/// One attempt at a scenario.
pub struct Attempt {
    pub run: usize,
    /// When it started, as the time since the epoch. Not all results say.
    pub started: Option<Duration>,
    pub outcome: SlimOutcome,
    pub attachments: Vec<PlacedAttachment>,
}

pub struct PlacedAttachment {
    /// The position of its step or hook, among the steps and then the hooks.
    pub position: usize,
    pub attachment: Attachment,
}

enum ParsedFile {
    Messages(Vec<messages::Stream>),
    Json(json::Report),
}

/// Reads the files that the patterns name. The reruns come last.
pub fn read(patterns: &ResultFiles, tree: &Tree, spool: &Spool) -> Result<Reading> {
    let mut files = files::matching(&patterns.first_attempts, false)?;
    let first_rerun = files.len();
    // With no failure there may be no rerun, and so no file.
    files.extend(files::matching(&patterns.reruns, true)?);
    let parsed_files: Vec<_> = files.par_iter().map(|file| parse(file, spool)).collect();

    let places = Places::new(tree);
    let mut reading = Reading::default();
    let mut json_features = json::Features::default();
    for (file_number, parsed) in parsed_files.into_iter().enumerate() {
        let file = &files[file_number];
        match parsed? {
            ParsedFile::Messages(streams) => {
                for stream in streams {
                    let run = Run::new(file, file_number, first_rerun);
                    messages::add(&mut reading, run, stream, &places, spool)?;
                }
            }
            ParsedFile::Json(report) => {
                let run = Run::new(file, file_number, first_rerun);
                json_features.add(&mut reading, run, report, &places)?;
            }
        }
    }
    json_features.finish(&mut reading, tree)?;
    Ok(reading)
}

fn parse(file: &Named, spool: &Spool) -> Result<ParsedFile> {
    let path = &file.path;
    let open = format::open(path)?;
    Ok(match open.format {
        Format::Messages => ParsedFile::Messages(messages::read(path, open.reader, spool)?),
        Format::Json => ParsedFile::Json(json::read(path, open.reader, spool)?),
    })
}

impl Run {
    fn new(file: &Named, file_number: usize, first_rerun: usize) -> Self {
        let metadata = fs::metadata(&file.path).ok().filter(fs::Metadata::is_file);
        Self {
            file: file.path.display().to_string(),
            file_number,
            label: file.label.clone(),
            is_rerun: file_number >= first_rerun,
            file_modified: metadata.and_then(|metadata| metadata.modified().ok()),
            ..Self::default()
        }
    }

    /// Whether Rulebook itself made this run.
    pub fn is_ours(&self) -> bool {
        self.id.is_some()
    }
}

impl Attempt {
    pub fn fails(&self) -> bool {
        self.outcome.fails()
    }

    pub fn is_skipped(&self) -> bool {
        !self.fails() && self.outcome.has_step(Status::Skipped)
    }
}

/// How bad a series of attempts is. The variants go from best to worst.
#[derive(PartialEq, PartialOrd)]
enum Severity {
    NotRun,
    Skipped { attempts: usize },
    Passed { attempts: usize },
    Failed { attempts: usize },
}

impl Severity {
    fn of(series: &[Attempt]) -> Self {
        let attempts = series.len();
        match series.last() {
            None => Self::NotRun,
            Some(last) if last.fails() => Self::Failed { attempts },
            Some(last) if last.is_skipped() => Self::Skipped { attempts },
            Some(_) => Self::Passed { attempts },
        }
    }
}

/// A scenario that was run twice, and not as a retry, is as bad as its worse run.
pub fn keep_worse(kept: &mut Vec<Attempt>, later: Vec<Attempt>) {
    if kept.is_empty() || Severity::of(&later) >= Severity::of(kept) {
        *kept = later;
    }
}

/// Frees the steps of each Scenario that brings its own, so that the run is not in memory twice.
pub fn free_replaced_steps(document: &mut Document, scenarios: &[RanScenario]) {
    let with_steps = scenarios.iter().filter(|it| it.steps.is_some());
    let replaced: HashSet<usize> = with_steps.map(|it| it.position).collect();

    let mut position = 0;
    for group in &mut document.groups {
        for block in &mut group.scenarios {
            if !block.examples.is_empty() {
                let row_count: usize = block.tables().map(|table| table.rows.len()).sum();
                position += row_count;
                continue;
            }
            if replaced.contains(&position) {
                block.steps = Vec::new();
            }
            position += 1;
        }
    }
}

/// Two runs have different files under one path.
pub fn different_file_problem(other_run: &Run, path: &str) -> Problem {
    let cause = format!("{} has a different {path}", other_run.file);
    let help = "Merge only runs of the same specs, or keep them apart with labels: LABEL=FILE.";
    Problem::new(cause, help)
}

/// Gives a heading's keyword on one line, and never empty.
pub fn heading_keyword(keyword: &str) -> Cow<'static, str> {
    let keyword = keyword.trim();
    if keyword.is_empty() {
        "Untitled".into()
    } else {
        keyword.replace('\n', " ").into()
    }
}

/// Gives a heading's name or description as our own reader would.
pub fn heading_text(text: &str) -> String {
    decode::tidied(&decode::with_line_feeds(text.into())).into_owned()
}
