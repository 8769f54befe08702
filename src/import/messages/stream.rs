//! Reads a file of messages, line by line and in any order.

use std::{collections::hash_map::Entry, io::BufRead, path::Path, time::Duration};

use foldhash::HashMap;

use super::{compact::Id, document::Converted, lines, wire};
use crate::{
    import::{
        RunId,
        attachment::{Attached, Encoding, Given},
        uri,
    },
    problem::{Error, Problem, Result},
    store::Spool,
};

/// A message with the number of its line.
pub type At<T> = (usize, T);

/// The messages of one run.
#[derive(Default)]
pub struct Stream {
    pub file: String,
    /// The runner's name, once it has given one.
    runner: Option<String>,
    has_started: bool,
    pub run_id: Option<RunId>,
    /// The hash of each file's text, by its URI.
    pub sources: HashMap<String, String>,
    pub documents: Vec<At<Converted>>,
    pub pickles: HashMap<Id, At<wire::Pickle>>,
    pub definitions: Vec<wire::StepDefinition>,
    pub hooks: HashMap<Id, At<wire::Hook>>,
    pub cases: HashMap<Id, At<wire::TestCase>>,
    /// By the id of `testCaseStarted`, which the other messages of an attempt refer to.
    pub attempts: HashMap<Id, Attempt>,
    /// By the id of `testRunHookStarted`.
    pub run_hooks: HashMap<Id, RunHook>,
    pub loose_attachments: Vec<Attached>,
    pub finished: Option<At<wire::RunFinished>>,
    parse_errors: Vec<Problem>,
}

#[derive(Default)]
pub struct Attempt {
    pub first_line: usize,
    pub started: Option<At<wire::CaseStarted>>,
    pub results: Vec<At<(Id, wire::StepResult)>>,
    /// Each with its time, and the id of its step.
    pub attachments: Vec<(Duration, Option<Id>, Attached)>,
    pub will_be_retried: Option<bool>,
}

#[derive(Default)]
pub struct RunHook {
    pub first_line: usize,
    pub started: Option<At<wire::RunHookStarted>>,
    pub result: Option<wire::StepResult>,
    pub attachments: Vec<Attached>,
}

/// Reads a file, which may hold one run after another.
pub fn read(path: &Path, reader: impl BufRead + Send, spool: &Spool) -> Result<Vec<Stream>> {
    let new_stream = || Stream {
        file: path.display().to_string(),
        ..Stream::default()
    };
    let (mut finished, mut stream) = (Vec::new(), new_stream());
    // What follows the end of a run is part of it after all, unless another run turns out to have begun.
    let mut undecided = Vec::new();
    let last_line = lines::read(path, reader, |number, envelope| {
        if stream.finished.is_none() {
            stream.take(number, envelope, spool)?;
        } else if stream.has_the_like_of(&envelope) {
            finished.push(std::mem::replace(&mut stream, new_stream()).checked(number)?);
            for (line, envelope) in undecided.drain(..).chain([(number, envelope)]) {
                stream.take(line, envelope, spool)?;
            }
        } else {
            undecided.push((number, envelope));
        }
        Ok(())
    })?;
    for (line, envelope) in undecided {
        stream.take(line, envelope, spool)?;
    }
    finished.push(stream.checked(last_line)?);
    Ok(finished)
}

impl Stream {
    /// Whether this is one of the messages that a run has only once, and that this run has had.
    fn has_the_like_of(&self, envelope: &wire::Envelope) -> bool {
        (envelope.meta.is_some() && self.runner.is_some())
            || (envelope.test_run_started.is_some() && self.has_started)
            || envelope.test_run_finished.is_some()
    }

    fn checked(self, last_line: usize) -> Result<Self> {
        if !self.parse_errors.is_empty() {
            return Err(Error(self.parse_errors));
        }
        if self.finished.is_some() {
            return Ok(self);
        }
        let help = if self.runner.as_deref() == Some("cucumber-js") {
            "cucumber-js ends its stream so when a BeforeAll or AfterAll hook fails, or when it is killed.\n\
            See its own output, and run the suite again."
        } else {
            "The run was cut short, or this is not a file of Cucumber Messages. Run the suite again."
        };
        Err(self.error(
            last_line,
            "the stream ends here, with no testRunFinished",
            help,
        ))
    }

    fn take(&mut self, line: usize, envelope: wire::Envelope, spool: &Spool) -> Result {
        self.documents
            .extend(envelope.gherkin_document.map(|document| (line, *document)));
        self.definitions
            .extend(envelope.step_definition.map(|definition| *definition));
        self.parse_errors.extend(envelope.parse_error.map(|error| {
            let problem = Problem::new(
                format!("the run could not read its specs: {}", error.message),
                "Correct that, and run the suite again.",
            );
            problem.at(
                uri::file(&error.source.uri.unwrap_or_default()),
                error.source.location.map_or(0, |at| at.line),
            )
        }));
        if let Some(meta) = envelope.meta {
            self.runner = Some(
                meta.implementation
                    .and_then(|product| product.name)
                    .unwrap_or_default(),
            );
        }
        if let Some(started) = envelope.test_run_started {
            self.has_started = true;
            self.run_id = started.id.as_deref().and_then(RunId::parse);
        }
        let mut is_repeat = false;
        if let Some(wire::Source {
            uri,
            data: Some(wire::TextHash(hash)),
        }) = envelope.source.map(|source| *source)
        {
            is_repeat |= self
                .sources
                .insert(uri, hash.clone())
                .is_some_and(|other| other != hash);
        }
        if let Some(pickle) = envelope.pickle {
            is_repeat |= contradicts(&mut self.pickles, pickle.id.clone(), (line, *pickle));
        }
        if let Some(hook) = envelope.hook {
            self.hooks.insert(hook.id.clone(), (line, *hook));
        }
        if let Some(case) = envelope.test_case {
            is_repeat |= contradicts(&mut self.cases, case.id.clone(), (line, *case));
        }
        if let Some(finished) = envelope.test_run_finished {
            self.finished = Some((line, *finished));
        }
        if let Some(started) = envelope.test_case_started {
            is_repeat |= self
                .attempt(line, started.id.clone())
                .started
                .replace((line, *started))
                .is_some();
        }
        if let Some(step) = envelope.test_step_started {
            self.attempt(line, step.test_case_started_id);
        }
        if let Some(step) = envelope.test_step_finished {
            self.attempt(line, step.test_case_started_id)
                .results
                .push((line, (step.test_step_id, step.test_step_result)));
        }
        if let Some(finished) = envelope.test_case_finished {
            is_repeat |= self
                .attempt(line, finished.test_case_started_id)
                .will_be_retried
                .replace(finished.will_be_retried)
                .is_some();
        }
        if let Some(started) = envelope.test_run_hook_started {
            is_repeat |= self
                .run_hook(line, started.id.clone())
                .started
                .replace((line, *started))
                .is_some();
        }
        if let Some(finished) = envelope.test_run_hook_finished {
            is_repeat |= self
                .run_hook(line, finished.test_run_hook_started_id)
                .result
                .replace(finished.result)
                .is_some();
        }
        if is_repeat {
            return Err(self.error(
                line,
                "this message repeats an earlier one",
                "Give each run a file of its own, and name them all after --results.",
            ));
        }
        for attachment in envelope
            .attachment
            .into_iter()
            .chain(envelope.external_attachment)
        {
            let given = Given {
                media_type: attachment.media_type.as_str(),
                name: attachment.file_name.as_str(),
                body: attachment.body.as_str(),
                encoding: if attachment.content_encoding == "BASE64" {
                    Encoding::Base64
                } else {
                    Encoding::Plain
                },
            };
            let mut attached = Attached::keep(spool, given)?;
            (attached.line, attached.url) = (line, attachment.url.as_str().map(str::to_owned));
            let time = attachment.timestamp.0;
            match (
                attachment.test_case_started_id,
                attachment.test_run_hook_started_id,
            ) {
                (Some(id), _) => self.attempt(line, id).attachments.push((
                    time,
                    attachment.test_step_id,
                    attached,
                )),
                (None, Some(id)) => self.run_hook(line, id).attachments.push(attached),
                (None, None) => self.loose_attachments.push(attached),
            }
        }
        Ok(())
    }

    fn attempt(&mut self, first_line: usize, id: Id) -> &mut Attempt {
        self.attempts.entry(id).or_insert_with(|| Attempt {
            first_line,
            ..Attempt::default()
        })
    }

    fn run_hook(&mut self, first_line: usize, id: Id) -> &mut RunHook {
        self.run_hooks.entry(id).or_insert_with(|| RunHook {
            first_line,
            ..RunHook::default()
        })
    }

    pub fn error(&self, line: usize, cause: impl Into<String>, help: &str) -> Error {
        Problem::new(cause, help).at(&self.file, line).into()
    }

    /// A message is missing that the one on `line` needs.
    pub fn incomplete(&self, line: usize, cause: impl Into<String>) -> Error {
        self.error(
            line,
            cause,
            "The stream is incomplete or was edited. Run the suite again.",
        )
    }

    pub fn dangling(&self, line: usize, kind: &str, id: impl std::fmt::Display) -> Error {
        self.incomplete(
            line,
            format!("this message refers to the {kind} \"{id}\", which the stream does not have"),
        )
    }
}

/// Keeps the message, unless one has its id. Cypress repeats some word for word, when it loads a spec again.
fn contradicts<T: PartialEq>(known: &mut HashMap<Id, At<T>>, id: Id, message: At<T>) -> bool {
    match known.entry(id) {
        Entry::Occupied(earlier) => earlier.get().1 != message.1,
        Entry::Vacant(place) => {
            place.insert(message);
            false
        }
    }
}
