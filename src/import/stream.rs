//! Reads one file of messages, line by line and in any order.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashMap;

use super::{RunId, attachment::Attached, on_disk, uri, wire};
use crate::{
    decode,
    problem::{AtPath, Error, Problem, Result},
    store::Spool,
};

const LINE_BYTES: u64 = 256 << 20;

/// A message with the number of its line.
pub type At<T> = (usize, T);

#[derive(Default)]
pub struct Stream {
    pub file: String,
    pub run_id: Option<RunId>,
    /// The hash of each file's text, by its URI.
    pub sources: HashMap<String, String>,
    pub documents: Vec<At<wire::Document>>,
    pub pickles: HashMap<String, At<wire::Pickle>>,
    pub definitions: Vec<wire::StepDefinition>,
    pub hooks: HashMap<String, At<wire::Hook>>,
    pub cases: HashMap<String, At<wire::TestCase>>,
    /// By the id of `testCaseStarted`, which the other messages of an attempt refer to.
    pub attempts: HashMap<String, Attempt>,
    /// By the id of `testRunHookStarted`.
    pub run_hooks: HashMap<String, RunHook>,
    pub loose_attachments: Vec<Attached>,
    pub finished: Option<At<wire::RunFinished>>,
    parse_errors: Vec<Problem>,
}

#[derive(Default)]
pub struct Attempt {
    pub first_line: usize,
    pub started: Option<At<wire::CaseStarted>>,
    pub results: Vec<At<(String, wire::StepResult)>>,
    pub attachments: Vec<Attached>,
    pub will_be_retried: Option<bool>,
}

#[derive(Default)]
pub struct RunHook {
    pub first_line: usize,
    pub started: Option<At<wire::RunHookStarted>>,
    pub result: Option<wire::StepResult>,
    pub attachments: Vec<Attached>,
}

impl Stream {
    pub fn read(path: &Path, spool: &Spool) -> Result<Self> {
        let mut stream = Self { file: path.display().to_string(), ..Self::default() };
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path).at_path(path, "read")?);
        let (mut bytes, mut number, mut is_first) = (Vec::new(), 0, true);
        while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes).at_path(path, "read")? > 0 {
            number += 1;
            let line = match Encoding::for_bom(&bytes) {
                Some((encoding, length)) if encoding == UTF_8 => bytes[length..].trim_ascii(),
                Some(_) => {
                    let help = "Have the runner write the file itself, not through a shell's >.";
                    return Err(stream.error(number, "this file is UTF-16, and Cucumber Messages are UTF-8", help));
                }
                None => bytes.trim_ascii(),
            };
            if !line.is_empty() && std::mem::take(&mut is_first) {
                stream.refuse_other_formats(number, line)?;
            }
            if bytes.len() as u64 == LINE_BYTES {
                return Err(stream.error(
                    number,
                    format!("this line passes the limit of {} MiB", LINE_BYTES >> 20),
                    "Attach less in one step.",
                ));
            }

            if !line.is_empty() {
                let envelope = parse(line).map_err(|cause| {
                    stream.error(number, cause, "The file is cut short or damaged. Run the suite again.")
                })?;
                stream.take(number, envelope, spool)?;
            }
            bytes.clear();
        }
        if !stream.parse_errors.is_empty() {
            return Err(Error(stream.parse_errors));
        }
        if stream.finished.is_none() {
            return Err(stream.error(
                number.max(1),
                "the stream ends here, with no testRunFinished",
                "The run was cut short, or this is not a file of Cucumber Messages. Run the suite again.",
            ));
        }
        Ok(stream)
    }

    fn refuse_other_formats(&self, number: usize, line: &[u8]) -> Result {
        if line.starts_with(b"[") {
            let help = "Ask for Messages instead: --format message:FILE in cucumber-js, --format message --out FILE in Ruby,\n--plugin message:FILE in Cucumber-JVM, and the message formatter in Reqnroll.";
            return Err(self.error(number, "this is the legacy Cucumber JSON format, not Cucumber Messages", help));
        }
        Ok(())
    }

    fn take(&mut self, line: usize, envelope: wire::Envelope, spool: &Spool) -> Result {
        self.documents.extend(envelope.gherkin_document.map(|document| (line, *document)));
        self.definitions.extend(envelope.step_definition);
        self.parse_errors.extend(envelope.parse_error.map(|error| {
            let problem = Problem::new(
                format!("the run could not read its specs: {}", error.message),
                "Correct that, and run the suite again.",
            );
            problem.at(uri::file(&error.source.uri.unwrap_or_default()), error.source.location.map_or(0, |at| at.line))
        }));
        if let Some(started) = envelope.test_run_started {
            self.run_id = started.id.as_deref().and_then(RunId::parse);
        }
        let mut is_repeat = false;
        if let Some(wire::Source { uri, data: Some(data) }) = envelope.source {
            let hash = on_disk::text_hash(&decode::utf8(data.as_bytes()).text);
            is_repeat |= self.sources.insert(uri, hash.clone()).is_some_and(|other| other != hash);
        }
        if let Some(pickle) = envelope.pickle {
            is_repeat |= self.pickles.insert(pickle.id.clone(), (line, pickle)).is_some();
        }
        if let Some(hook) = envelope.hook {
            self.hooks.insert(hook.id.clone(), (line, hook));
        }
        if let Some(case) = envelope.test_case {
            is_repeat |= self.cases.insert(case.id.clone(), (line, case)).is_some();
        }
        if let Some(finished) = envelope.test_run_finished {
            is_repeat |= self.finished.replace((line, finished)).is_some();
        }
        if let Some(started) = envelope.test_case_started {
            is_repeat |= self.attempt(line, started.id.clone()).started.replace((line, started)).is_some();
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
            is_repeat |= self.run_hook(line, started.id.clone()).started.replace((line, started)).is_some();
        }
        if let Some(finished) = envelope.test_run_hook_finished {
            is_repeat |=
                self.run_hook(line, finished.test_run_hook_started_id).result.replace(finished.result).is_some();
        }
        if is_repeat {
            return Err(self.error(
                line,
                "this message repeats an earlier one",
                "Give each run a file of its own, and name them all after --results.",
            ));
        }
        for mut attachment in envelope.attachment.into_iter().chain(envelope.external_attachment) {
            let owners = (attachment.test_case_started_id.take(), attachment.test_run_hook_started_id.take());
            let attached = Attached::keep(spool, line, attachment)?;
            match owners {
                (Some(id), _) => self.attempt(line, id).attachments.push(attached),
                (None, Some(id)) => self.run_hook(line, id).attachments.push(attached),
                (None, None) => self.loose_attachments.push(attached),
            }
        }
        Ok(())
    }

    fn attempt(&mut self, first_line: usize, id: String) -> &mut Attempt {
        self.attempts.entry(id).or_insert_with(|| Attempt { first_line, ..Attempt::default() })
    }

    fn run_hook(&mut self, first_line: usize, id: String) -> &mut RunHook {
        self.run_hooks.entry(id).or_insert_with(|| RunHook { first_line, ..RunHook::default() })
    }

    pub fn error(&self, line: usize, cause: impl Into<String>, help: &str) -> Error {
        Problem::new(cause, help).at(&self.file, line).into()
    }

    /// A message is missing that the one on `line` needs.
    pub fn incomplete(&self, line: usize, cause: impl Into<String>) -> Error {
        self.error(line, cause, "The stream is incomplete or was edited. Run the suite again.")
    }

    pub fn dangling(&self, line: usize, kind: &str, id: &str) -> Error {
        self.incomplete(line, format!("this message refers to the {kind} \"{id}\", which the stream does not have"))
    }
}

fn parse(line: &[u8]) -> Result<wire::Envelope, String> {
    if !line.starts_with(b"{") {
        return Err("this line is not a JSON object".into());
    }
    serde_json::from_slice(line).map_err(|error| {
        let cause = error.to_string();
        format!(
            "this line is not {}: {}",
            if error.is_data() { "a valid message" } else { "JSON" },
            cause.replace(" at line 1 ", " at ")
        )
    })
}
