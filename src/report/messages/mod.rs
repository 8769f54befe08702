//! Writes a run as Cucumber Messages. Times are all zero, so that equal runs give equal bytes.

mod document;
mod wire;

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use self::{
    document::Ids,
    wire::{Envelope, Location, Product, SourceReference, Time},
};
use crate::{
    import::{FRAME_TYPE, FRAME_VERSION, LOG_TYPE, RunId, VersionedFrame},
    locked,
    model::{Entry, Feature, HookKind, Outcome, Scenario, Status, StepResult, Suite},
    problem::{AtPath, Problem, Result},
    run::Definition,
    spec::SpecFile,
    store::{
        Extent, Spool,
        ours::{self, Kind},
        resolved,
    },
};

const PROTOCOL_VERSION: &str = "35.0.0";
const ZERO: Time = Time {
    seconds: 0,
    nanos: 0,
};

pub struct Emitter {
    path: PathBuf,
    file: Mutex<BufWriter<File>>,
    run_id: String,
    ids: HashMap<String, Ids>,
    /// Parts finish in any order, so they wait on disk.
    spool: Spool,
    parts: Mutex<BTreeMap<(usize, usize), Extent>>,
}

fn send(out: &mut impl Write, message: &Envelope) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")
}

fn create(path: &Path) -> Result<BufWriter<File>> {
    if path
        .extension()
        .is_some_and(|extension| extension == "feature" || extension == "md")
        && path.exists()
    {
        return Err(ours::in_the_way(path, Kind::Messages));
    }
    // A pipe or a device holds nothing to lose.
    if path.is_file() {
        ours::require_replaceable(&resolved(path), Kind::Messages)
            .map_err(|_| ours::in_the_way(path, Kind::Messages))?;
    }
    let file = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create(path));
    let mut file = BufWriter::new(file.at_path(path, "write")?);
    let product = |name| Product {
        name,
        version: None,
    };
    let meta = Envelope::Meta {
        protocol_version: PROTOCOL_VERSION,
        implementation: Product {
            name: "rulebook",
            version: Some(env!("CARGO_PKG_VERSION")),
        },
        runtime: product("Rust"),
        os: product(std::env::consts::OS),
        cpu: product(std::env::consts::ARCH),
    };
    send(&mut file, &meta).at_path(path, "write")?;
    Ok(file)
}

/// Relative to the current folder where it can be, as other runners have it.
fn uri(file: &str) -> &str {
    let here = std::env::current_dir().unwrap_or_default();
    Path::new(file)
        .strip_prefix(here)
        .ok()
        .and_then(Path::to_str)
        .unwrap_or(file)
}

fn reference(uri: &str, line: usize) -> SourceReference<'_> {
    SourceReference {
        uri: Some(uri),
        location: Some(Location { line }),
    }
}

impl Emitter {
    /// Writes all that is known before any step runs.
    pub fn start(
        path: &Path,
        run_id: &RunId,
        sources: &[SpecFile],
        suite: &Suite,
        definitions: &[Definition],
    ) -> Result<Self> {
        let emitter = Self {
            path: path.into(),
            file: create(path)?.into(),
            run_id: run_id.to_string(),
            ids: sources
                .iter()
                .enumerate()
                .map(|(index, source)| (source.path.clone(), Ids(index)))
                .collect(),
            spool: Spool::new()?,
            parts: Mutex::default(),
        };
        emitter
            .specs(sources, suite, definitions)
            .at_path(path, "write")?;
        Ok(emitter)
    }

    fn specs(
        &self,
        sources: &[SpecFile],
        suite: &Suite,
        definitions: &[Definition],
    ) -> io::Result<()> {
        let out = &mut *locked(&self.file);
        for source in sources {
            let uri = uri(&source.file);
            send(
                out,
                &Envelope::Source {
                    uri,
                    data: &source.text,
                    media_type: "text/x.cucumber.gherkin+plain",
                },
            )?;
            send(
                out,
                &Envelope::GherkinDocument(document::document(
                    self.ids[&source.path],
                    uri,
                    source.whole_document.as_ref().unwrap_or(&source.document),
                )),
            )?;
        }
        for feature in &suite.features {
            let (ids, uri) = (self.ids[&feature.path], uri(&feature.file));
            for scenario in &feature.scenarios {
                send(
                    out,
                    &Envelope::Pickle(document::pickle(ids, uri, feature, scenario)),
                )?;
            }
        }
        for (index, definition) in definitions.iter().enumerate() {
            let source = definition.pattern.as_str();
            let pattern = wire::Pattern {
                source,
                r#type: "REGULAR_EXPRESSION",
            };
            let source_reference = reference(&definition.file, definition.line);
            send(
                out,
                &Envelope::StepDefinition {
                    id: format!("d{index}"),
                    pattern,
                    source_reference,
                },
            )?;
        }
        for (kind, r#type) in [
            (HookKind::Before, "BEFORE_TEST_CASE"),
            (HookKind::After, "AFTER_TEST_CASE"),
        ] {
            send(
                out,
                &Envelope::Hook {
                    id: kind.word(),
                    r#type,
                    source_reference: SourceReference::default(),
                },
            )?;
        }
        send(
            out,
            &Envelope::TestRunStarted {
                id: &self.run_id,
                timestamp: ZERO,
            },
        )
    }

    /// Replaces the file with one that says why the run could not be made.
    pub fn errors(path: &Path, problems: &[Problem]) -> Result {
        let mut out = create(path)?;
        for Problem {
            cause, file, line, ..
        } in problems
        {
            send(
                &mut out,
                &Envelope::ParseError {
                    message: cause,
                    source: reference(uri(file), *line),
                },
            )
            .at_path(path, "write")?;
        }
        let finished = wire::RunFinished {
            message: Some("The run could not be made."),
            ..wire::RunFinished::default()
        };
        send(&mut out, &Envelope::TestRunFinished(finished))
            .and_then(|()| out.flush())
            .at_path(path, "write")
    }

    /// `position` is that of the feature in its suite.
    pub fn add_part(
        &self,
        feature: &Feature,
        position: usize,
        part: usize,
        outcomes: &[Outcome],
    ) -> Result {
        let mut out = Vec::new();
        for (scenario, outcome) in feature.scenarios[feature.part(part)].iter().zip(outcomes) {
            self.test_case(&mut out, self.ids[&feature.path], scenario, outcome)
                .at_path(&self.path, "write")?;
        }
        let extent = self.spool.put(&out)?;
        locked(&self.parts).insert((position, part), extent);
        Ok(())
    }

    fn test_case(
        &self,
        out: &mut Vec<u8>,
        ids: Ids,
        scenario: &Scenario,
        outcome: &Outcome,
    ) -> io::Result<()> {
        let (pickle, results) = (ids.pickle(scenario), outcome.in_order(scenario));
        let (case, attempt) = (format!("c{pickle}"), format!("r{pickle}"));
        let (mut steps, mut pickle_steps) = (Vec::new(), 0);
        for (entry, _) in &results {
            let mut step = wire::TestStep {
                id: format!("t{pickle}:{}", steps.len()),
                ..wire::TestStep::default()
            };
            if let Entry::Hook(hook) = entry {
                step.hook_id = Some(hook.kind.word());
            } else {
                step.pickle_step_id = Some(format!("{pickle}:{pickle_steps}"));
                pickle_steps += 1;
            }
            steps.push(step);
        }
        send(
            out,
            &Envelope::TestCase {
                id: &case,
                pickle_id: &pickle,
                test_run_started_id: &self.run_id,
                test_steps: &steps,
            },
        )?;
        send(
            out,
            &Envelope::TestCaseStarted {
                id: &attempt,
                test_case_id: &case,
                attempt: 0,
                timestamp: ZERO,
            },
        )?;
        for (step, (_, result)) in steps.iter().zip(results) {
            test_step(out, &attempt, &step.id, result)?;
        }
        send(
            out,
            &Envelope::TestCaseFinished {
                test_case_started_id: &attempt,
                will_be_retried: false,
                timestamp: ZERO,
            },
        )
    }

    /// `failure` says why the command fails, if it does.
    pub fn finish(&self, failure: Option<&str>) -> Result {
        let file = &mut *locked(&self.file);
        for extent in locked(&self.parts).values() {
            file.write_all(&self.spool.get(*extent)?)
                .at_path(&self.path, "write")?;
        }
        let finished = wire::RunFinished {
            success: failure.is_none(),
            timestamp: ZERO,
            test_run_started_id: Some(&self.run_id),
            message: failure,
        };
        send(file, &Envelope::TestRunFinished(finished))
            .and_then(|()| file.flush())
            .at_path(&self.path, "write")
    }
}

fn test_step(
    out: &mut Vec<u8>,
    test_case_started_id: &str,
    test_step_id: &str,
    result: &StepResult,
) -> io::Result<()> {
    let event = |test_step_result| wire::StepEvent {
        test_case_started_id,
        test_step_id,
        timestamp: ZERO,
        test_step_result,
    };
    send(out, &Envelope::TestStepStarted(event(None)))?;
    let frames = result.frames.iter().map(|frame| {
        serde_json::to_string(&VersionedFrame {
            version: FRAME_VERSION,
            frame,
        })
    });
    let logs = result.logs.iter().map(|log| (LOG_TYPE, Ok(log.clone())));
    for (order, (media_type, body)) in frames
        .map(|body| (FRAME_TYPE, body))
        .chain(logs)
        .enumerate()
    {
        let attachment = wire::Attachment {
            test_case_started_id,
            test_step_id,
            // A step's frames are a nanosecond apart, so that their order outlives any reordering of lines.
            timestamp: Time {
                seconds: 0,
                nanos: order,
            },
            media_type,
            content_encoding: "IDENTITY",
            body: body?,
        };
        send(out, &Envelope::Attachment(attachment))?;
    }
    let status = match result.status {
        Status::Passed => "PASSED",
        Status::Skipped | Status::Pending | Status::NotRun => "SKIPPED",
        Status::Unfinished => "PENDING",
        Status::Undefined => "UNDEFINED",
        Status::Ambiguous => "AMBIGUOUS",
        Status::Failed => "FAILED",
    };
    let message = (!result.message.is_empty()).then_some(result.message.as_str());
    send(
        out,
        &Envelope::TestStepFinished(event(Some(wire::StepResult {
            status,
            duration: ZERO,
            message,
        }))),
    )
}
