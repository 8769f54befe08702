//! Collects the messages of one run, which may come in any order.

use std::{collections::hash_map::Entry, fmt::Display, path::Path, time::Duration};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

pub use super::compact::Id;
use super::{Dialect, wire};
use crate::{
    import::{
        RunId,
        attachment::{Attachment, Encoding, RawAttachment},
        runners, uri,
    },
    problem::{Error, Problem, Result},
    store::{Spool, Spooled},
};

/// A message with the number of its line.
pub struct AtLine<T> {
    pub line: usize,
    pub message: T,
}

/// A bulky message, which waits on disk until its feature file has its turn.
pub struct Waiting<T, Owner> {
    pub line: usize,
    /// What it belongs to: the URI of a file, or the id of a pickle.
    pub owner: Owner,
    pub message: Spooled<T>,
}

pub type WaitingDocument = Waiting<wire::Document, String>;
pub type WaitingPickle = Waiting<wire::Pickle, String>;
pub type WaitingTestCase = Waiting<wire::TestCase, Id>;

/// The messages of one run.
#[derive(Default)]
pub struct Stream {
    pub file: String,
    /// This is set once the stream has had its `meta`.
    runner_name: Option<String>,
    has_started: bool,
    /// When the run started, as the time since the epoch.
    pub started: Option<Duration>,
    pub run_id: Option<RunId>,
    /// The hash of each file's text, by its URI.
    pub text_hashes: HashMap<String, String>,
    pub documents: Vec<WaitingDocument>,
    pub pickles: HashMap<Id, WaitingPickle>,
    pub definitions: Vec<wire::StepDefinition>,
    pub hooks: HashMap<Id, wire::Hook>,
    pub test_cases: HashMap<Id, WaitingTestCase>,
    /// By the id of `testCaseStarted`, which the other messages of an attempt refer to.
    pub attempts: HashMap<Id, AttemptMessages>,
    /// By the id of `testRunHookStarted`.
    pub run_hooks: HashMap<Id, RunHookMessages>,
    /// These belong to no attempt and no hook.
    pub loose_attachments: Vec<Attachment>,
    pub run_finished: Option<AtLine<wire::RunFinished>>,
    parse_errors: Vec<Problem>,
}

/// The messages of one attempt at a test case.
#[derive(Default)]
pub struct AttemptMessages {
    pub first_line: usize,
    pub started: Option<AtLine<wire::CaseStarted>>,
    pub results: Vec<FinishedStep>,
    pub attachments: Vec<StepAttachment>,
    /// Each `testCaseFinished`. A sound attempt has one.
    pub endings: Vec<AtLine<wire::CaseFinished>>,
}

pub struct FinishedStep {
    pub line: usize,
    pub test_step_id: Id,
    pub result: wire::StepResult,
}

pub struct StepAttachment {
    pub time: Duration,
    pub test_step_id: Option<Id>,
    pub attachment: Attachment,
}

/// The messages of one run of a hook around the whole run.
#[derive(Default)]
pub struct RunHookMessages {
    pub first_line: usize,
    pub started: Option<AtLine<wire::RunHookStarted>>,
    /// A sound run of a hook has one result.
    pub results: Vec<AtLine<wire::StepResult>>,
    pub attachments: Vec<Attachment>,
}

impl Stream {
    pub fn new(path: &Path) -> Self {
        Self {
            file: path.display().to_string(),
            ..Self::default()
        }
    }

    /// Whether Rulebook itself wrote this stream.
    pub fn is_ours(&self) -> bool {
        self.run_id.is_some()
    }

    pub fn dialect(&self) -> &'static dyn Dialect {
        runners::messages_dialect(self.runner_name.as_deref().unwrap_or_default())
    }

    /// Whether this is a message that a run has only once, and that this finished run has had.
    pub fn has_had_its_only(&self, envelope: &wire::Envelope) -> bool {
        (envelope.meta.is_some() && self.runner_name.is_some())
            || (envelope.test_run_started.is_some() && self.has_started)
            || envelope.test_run_finished.is_some()
    }

    /// Requires that the run is whole, now that it has had all its messages.
    pub fn finish(mut self, last_line: usize) -> Result<Self> {
        self.dialect().normalise(&mut self);
        if let Some(line) = self.first_repeated_ending() {
            return Err(self.repeated(line));
        }
        if !self.parse_errors.is_empty() {
            return Err(Error(self.parse_errors));
        }
        if self.run_finished.is_none() {
            let cause = "the stream ends here, with no testRunFinished";
            return Err(self.error(last_line, cause, self.dialect().cut_short_help()));
        }
        Ok(self)
    }

    /// Gives the first line on which an attempt or a hook finishes for the second time.
    fn first_repeated_ending(&self) -> Option<usize> {
        let mut lines = Vec::new();
        for attempt in self.attempts.values() {
            lines.extend(attempt.endings.get(1).map(|ending| ending.line));
        }
        for hook in self.run_hooks.values() {
            lines.extend(hook.results.get(1).map(|result| result.line));
        }
        lines.into_iter().min()
    }

    pub fn add(&mut self, line: usize, mut envelope: wire::Envelope, spool: &Spool) -> Result {
        self.add_about_run(line, &mut envelope);
        self.add_about_specs(line, &mut envelope, spool)?;
        self.add_about_attempts(line, &mut envelope, spool)?;
        self.add_about_hooks(line, &mut envelope)?;
        if let Some(attachment) = envelope.attachment {
            self.add_attachment(line, *attachment, spool)?;
        }
        if let Some(attachment) = envelope.external_attachment {
            self.add_attachment(line, *attachment, spool)?;
        }
        Ok(())
    }

    fn add_about_run(&mut self, line: usize, envelope: &mut wire::Envelope) {
        if let Some(meta) = envelope.meta.take() {
            let name = meta.implementation.and_then(|product| product.name);
            self.runner_name = Some(name.unwrap_or_default());
        }
        if let Some(started) = envelope.test_run_started.take() {
            self.has_started = true;
            self.started = started.timestamp.if_given();
            self.run_id = started.id.as_deref().and_then(RunId::parse);
        }
        if let Some(finished) = envelope.test_run_finished.take() {
            self.run_finished = Some(AtLine::new(line, *finished));
        }
    }

    fn add_about_specs(
        &mut self,
        line: usize,
        envelope: &mut wire::Envelope,
        spool: &Spool,
    ) -> Result {
        if let Some(source) = envelope.source.take()
            && let Some(wire::TextHash(hash)) = source.data
            && let Some(earlier) = self.text_hashes.insert(source.uri, hash.clone())
            && earlier != hash
        {
            return Err(self.repeated(line));
        }
        if let Some(document) = envelope.gherkin_document.take() {
            self.documents.push(Waiting {
                line,
                message: spool.put_value(&*document)?,
                owner: document.uri.unwrap_or_default(),
            });
        }
        if let Some(error) = envelope.parse_error.take() {
            self.parse_errors.push(parse_problem(*error));
        }
        if let Some(pickle) = envelope.pickle.take() {
            let waiting = Waiting {
                line,
                message: spool.put_value(&*pickle)?,
                owner: pickle.uri,
            };
            if !keep_first(&mut self.pickles, pickle.id, waiting, spool)? {
                return Err(self.repeated(line));
            }
        }
        if let Some(definition) = envelope.step_definition.take() {
            self.definitions.push(*definition);
        }
        Ok(())
    }

    fn add_about_attempts(
        &mut self,
        line: usize,
        envelope: &mut wire::Envelope,
        spool: &Spool,
    ) -> Result {
        if let Some(case) = envelope.test_case.take() {
            let waiting = Waiting {
                line,
                message: spool.put_value(&*case)?,
                owner: case.pickle_id,
            };
            if !keep_first(&mut self.test_cases, case.id, waiting, spool)? {
                return Err(self.repeated(line));
            }
        }
        if let Some(started) = envelope.test_case_started.take() {
            let attempt = self.attempt(line, started.id.clone());
            if attempt.started.is_some() {
                return Err(self.repeated(line));
            }
            attempt.started = Some(AtLine::new(line, *started));
        }
        if let Some(step) = envelope.test_step_started.take() {
            // It says nothing more than that its attempt must exist.
            self.attempt(line, step.test_case_started_id);
        }
        if let Some(step) = envelope.test_step_finished.take() {
            let attempt = self.attempt(line, step.test_case_started_id);
            attempt.results.push(FinishedStep {
                line,
                test_step_id: step.test_step_id,
                result: step.test_step_result,
            });
        }
        if let Some(finished) = envelope.test_case_finished.take() {
            let attempt = self.attempt(line, finished.test_case_started_id.clone());
            attempt.endings.push(AtLine::new(line, *finished));
            attempt.shrink_to_fit();
        }
        Ok(())
    }

    fn add_about_hooks(&mut self, line: usize, envelope: &mut wire::Envelope) -> Result {
        if let Some(hook) = envelope.hook.take() {
            self.hooks.insert(hook.id.clone(), *hook);
        }
        if let Some(started) = envelope.test_run_hook_started.take() {
            let hook = self.run_hook(line, started.id.clone());
            if hook.started.is_some() {
                return Err(self.repeated(line));
            }
            hook.started = Some(AtLine::new(line, *started));
        }
        if let Some(finished) = envelope.test_run_hook_finished.take() {
            let hook = self.run_hook(line, finished.test_run_hook_started_id);
            hook.results.push(AtLine::new(line, finished.result));
        }
        Ok(())
    }

    fn add_attachment(&mut self, line: usize, message: wire::Attachment, spool: &Spool) -> Result {
        let encoding = if message.content_encoding == "BASE64" {
            Encoding::Base64
        } else {
            Encoding::Plain
        };
        let raw = RawAttachment {
            media_type: message.media_type.as_str(),
            name: message.file_name.as_str(),
            body: message.body.as_str(),
            encoding,
            url: message.url.as_str(),
            line,
        };
        let attachment = raw.put_in(spool)?;

        if let Some(id) = message.test_case_started_id {
            self.attempt(line, id).attachments.push(StepAttachment {
                time: message.timestamp.0,
                test_step_id: message.test_step_id,
                attachment,
            });
        } else if let Some(id) = message.test_run_hook_started_id {
            self.run_hook(line, id).attachments.push(attachment);
        } else {
            self.loose_attachments.push(attachment);
        }
        Ok(())
    }

    fn attempt(&mut self, line: usize, id: Id) -> &mut AttemptMessages {
        self.attempts.entry(id).or_insert_with(|| AttemptMessages {
            first_line: line,
            ..AttemptMessages::default()
        })
    }

    fn run_hook(&mut self, line: usize, id: Id) -> &mut RunHookMessages {
        self.run_hooks.entry(id).or_insert_with(|| RunHookMessages {
            first_line: line,
            ..RunHookMessages::default()
        })
    }

    pub fn error(&self, line: usize, cause: impl Into<String>, help: &str) -> Error {
        Problem::new(cause, help).at(&self.file, line).into()
    }

    /// A message is missing that the one on `line` needs.
    pub fn incomplete(&self, line: usize, cause: impl Into<String>) -> Error {
        let help = "The stream is incomplete or was edited. Run the suite again.";
        self.error(line, cause, help)
    }

    /// The message on `line` refers to something that no message defines.
    pub fn dangling(&self, line: usize, kind: &str, id: impl Display) -> Error {
        let cause =
            format!("this message refers to the {kind} \"{id}\", which the stream does not have");
        self.incomplete(line, cause)
    }

    fn repeated(&self, line: usize) -> Error {
        let help = "Give each run a file of its own, and name them all after --results.";
        self.error(line, "this message repeats an earlier one", help)
    }
}

impl AttemptMessages {
    /// Every attempt of the run is in memory at once, so a finished one keeps no room to spare.
    fn shrink_to_fit(&mut self) {
        self.results.shrink_to_fit();
        self.attachments.shrink_to_fit();
        self.endings.shrink_to_fit();
    }
}

impl<T> AtLine<T> {
    pub fn new(line: usize, message: T) -> Self {
        Self { line, message }
    }
}

fn parse_problem(error: wire::ParseError) -> Problem {
    let cause = format!("the run could not read its specs: {}", error.message);
    let file = uri::file(&error.source.uri.unwrap_or_default());
    let location = error.source.location.unwrap_or_default();
    Problem::new(cause, "Correct that, and run the suite again.").at(file, location.line)
}

/// Gives whether the message agrees with any earlier one of its id.
///
/// A message may come again word for word, as when a runner in a browser has to load a spec again.
fn keep_first<T: PartialEq + DeserializeOwned, Owner>(
    known: &mut HashMap<Id, Waiting<T, Owner>>,
    id: Id,
    new: Waiting<T, Owner>,
    spool: &Spool,
) -> Result<bool> {
    match known.entry(id) {
        Entry::Occupied(first) => {
            Ok(spool.get_value(&first.get().message)? == spool.get_value(&new.message)?)
        }
        Entry::Vacant(vacancy) => {
            vacancy.insert(new);
            Ok(true)
        }
    }
}
