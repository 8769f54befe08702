//! Writes a run as Cucumber Messages. Times are all zero, so that equal runs give equal bytes.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde_json::{Value, json};

use super::{
    FRAME_TYPE, FRAME_VERSION, RunId, VersionedFrame,
    attachment::{Extent, Spool},
    document_out::{self, Ids},
};
use crate::{
    book::{Feature, Outcome, Passage, Scenario, Status, Suite},
    locked,
    problem::{AtPath, Problem, Result},
    run::Vocabulary,
    spec::Source,
};

const PROTOCOL_VERSION: &str = "35.0.0";
const ZERO: &str = r#"{"seconds":0,"nanos":0}"#;

pub struct Emitter {
    path: PathBuf,
    file: Mutex<BufWriter<File>>,
    run_id: String,
    ids: HashMap<String, Ids>,
    /// Parts finish in any order, so they wait on disk.
    spool: Spool,
    parts: Mutex<BTreeMap<(usize, usize), Extent>>,
}

fn send(out: &mut impl Write, kind: &str, message: &Value) -> io::Result<()> {
    write!(out, "{{\"{kind}\":")?;
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"}\n")
}

fn create(path: &Path) -> io::Result<BufWriter<File>> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = BufWriter::new(File::create(path)?);
    let product = |name: &str| json!({"name": name});
    let meta = json!({
        "protocolVersion": PROTOCOL_VERSION, "implementation": {"name": "rulebook", "version": env!("CARGO_PKG_VERSION")},
        "runtime": product("Rust"), "os": product(std::env::consts::OS), "cpu": product(std::env::consts::ARCH),
    });
    send(&mut file, "meta", &meta).map(|()| file)
}

/// Relative to the current folder where it can be, as other runners have it.
fn uri(file: &str) -> String {
    let relative = std::env::current_dir()
        .ok()
        .and_then(|here| Some(Path::new(file).strip_prefix(here).ok()?.to_string_lossy().into_owned()));
    relative.unwrap_or(file.into())
}

impl Emitter {
    /// Writes all that is known before any step runs.
    pub fn start(
        path: &Path,
        run_id: &RunId,
        sources: &[Source],
        suite: &Suite,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let ids: HashMap<String, Ids> =
            sources.iter().enumerate().map(|(index, source)| (source.path.clone(), Ids(index))).collect();
        let write = || {
            let mut out = create(path)?;
            for source in sources {
                let uri = uri(&source.file);
                send(
                    &mut out,
                    "source",
                    &json!({"uri": uri, "data": source.text, "mediaType": "text/x.cucumber.gherkin+plain"}),
                )?;
                send(&mut out, "gherkinDocument", &document_out::document(ids[&source.path], &uri, &source.document))?;
            }
            for feature in &suite.features {
                let (ids, uri) = (ids[&feature.path], uri(&feature.file));
                feature.scenarios.iter().try_for_each(|scenario| {
                    send(&mut out, "pickle", &document_out::pickle(ids, &uri, feature, scenario))
                })?;
            }
            for (index, (pattern, location)) in vocabulary.patterns().into_iter().enumerate() {
                let reference = json!({"uri": location.path, "location": {"line": location.line}});
                let pattern = json!({"source": pattern, "type": "REGULAR_EXPRESSION"});
                send(
                    &mut out,
                    "stepDefinition",
                    &json!({"id": format!("d{index}"), "pattern": pattern, "sourceReference": reference}),
                )?;
            }
            for (id, kind) in [("Before", "BEFORE_TEST_CASE"), ("After", "AFTER_TEST_CASE")] {
                send(&mut out, "hook", &json!({"id": id, "type": kind, "sourceReference": {}}))?;
            }
            writeln!(out, r#"{{"testRunStarted":{{"id":"{run_id}","timestamp":{ZERO}}}}}"#).map(|()| out)
        };
        let file = write().at_path(path, "write")?.into();
        Ok(Self {
            path: path.into(),
            file,
            run_id: run_id.to_string(),
            ids,
            spool: Spool::new()?,
            parts: Mutex::default(),
        })
    }

    /// Replaces the file with one that says why the run could not be made.
    pub fn errors(path: &Path, problems: &[Problem]) -> Result {
        let error = |problem: &Problem| json!({"message": problem.cause, "source": {"uri": uri(&problem.file), "location": {"line": problem.line}}});
        let mut out = create(path).at_path(path, "write")?;
        problems
            .iter()
            .try_for_each(|problem| send(&mut out, "parseError", &error(problem)))
            .and_then(|()| out.flush())
            .at_path(path, "write")
    }

    pub fn part(&self, feature: &Feature, position: (usize, usize), outcomes: &[Outcome]) -> Result {
        let mut out = Vec::new();
        let mut scenarios = feature.scenarios[feature.part(position.1)].iter().zip(outcomes);
        scenarios
            .try_for_each(|(scenario, outcome)| self.test_case(&mut out, self.ids[&feature.path], scenario, outcome))
            .at_path(&self.path, "write")?;
        let extent = self.spool.put(&out)?;
        locked(&self.parts).insert(position, extent);
        Ok(())
    }

    fn test_case(&self, out: &mut Vec<u8>, ids: Ids, scenario: &Scenario, outcome: &Outcome) -> io::Result<()> {
        let (pickle, acts) = (ids.pickle(scenario), outcome.acts(scenario));
        let mut pickle_steps = 0..;
        let steps = acts.iter().enumerate().map(|(index, (passage, _))| match passage {
            Passage::Hook(hook) => json!({"id": format!("t{pickle}:{index}"), "hookId": hook.kind}),
            _ => json!({"id": format!("t{pickle}:{index}"), "pickleStepId": format!("{pickle}:{}", pickle_steps.next().unwrap_or(0))}),
        });
        send(
            out,
            "testCase",
            &json!({"id": format!("c{pickle}"), "pickleId": pickle, "testRunStartedId": self.run_id, "testSteps": steps.collect::<Value>()}),
        )?;
        writeln!(
            out,
            r#"{{"testCaseStarted":{{"id":"r{pickle}","testCaseId":"c{pickle}","attempt":0,"timestamp":{ZERO}}}}}"#
        )?;
        for (index, (_, act)) in acts.iter().enumerate() {
            let owner =
                format!(r#""testCaseStartedId":"r{pickle}","testStepId":"t{pickle}:{index}","timestamp":{ZERO}"#);
            writeln!(out, r#"{{"testStepStarted":{{{owner}}}}}"#)?;
            for (order, frame) in act.frames.iter().enumerate() {
                // A step's frames are a nanosecond apart, so that their order outlives any reordering of lines.
                let owner = owner.replace(r#""nanos":0"#, &format!(r#""nanos":{order}"#));
                write!(
                    out,
                    r#"{{"attachment":{{{owner},"mediaType":"{FRAME_TYPE}","contentEncoding":"IDENTITY","body":"#
                )?;
                serde_json::to_writer(
                    &mut *out,
                    &serde_json::to_string(&VersionedFrame { version: FRAME_VERSION, frame })?,
                )?;
                out.extend(b"}}\n");
            }
            let message =
                if act.message.is_empty() { String::new() } else { format!(r#","message":{}"#, json!(act.message)) };
            writeln!(
                out,
                r#"{{"testStepFinished":{{{owner},"testStepResult":{{"status":"{}","duration":{ZERO}{message}}}}}}}"#,
                status(act.status)
            )?;
        }
        writeln!(
            out,
            r#"{{"testCaseFinished":{{"testCaseStartedId":"r{pickle}","willBeRetried":false,"timestamp":{ZERO}}}}}"#
        )
    }

    pub fn finish(&self, success: bool) -> Result {
        let mut file = locked(&self.file);
        for extent in locked(&self.parts).values() {
            file.write_all(&self.spool.get(*extent)?).at_path(&self.path, "write")?;
        }
        writeln!(
            file,
            r#"{{"testRunFinished":{{"testRunStartedId":"{}","success":{success},"timestamp":{ZERO}}}}}"#,
            self.run_id
        )
        .and_then(|()| file.flush())
        .at_path(&self.path, "write")
    }
}

fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "PASSED",
        Status::Skipped | Status::Pending => "SKIPPED",
        Status::Unfinished => "PENDING",
        Status::Undefined => "UNDEFINED",
        Status::Ambiguous => "AMBIGUOUS",
        Status::Failed => "FAILED",
    }
}
