//! Writes a run as Cucumber Messages. Times are all zero, so that equal runs give equal bytes.

mod document;
mod ids;
mod pickle;
mod test_case;
mod wire;

use std::{
    collections::{BTreeMap, HashMap},
    env,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use self::{
    ids::Ids,
    wire::{Envelope, Product, SourceReference, Time},
};
use crate::{
    import::RunId,
    locked,
    model::{Feature, HookKind, Outcome, PartId, Suite},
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

/// Writes the file of `--emit-messages` as the run goes on.
pub struct Emitter {
    path: PathBuf,
    file: Mutex<BufWriter<File>>,
    run_id: String,
    /// The ids of each feature file, by its path.
    ids: HashMap<String, Ids>,
    /// Parts finish in any order, so they wait on disk.
    spool: Spool,
    parts: Mutex<BTreeMap<PartId, Extent>>,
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
        let mut ids = HashMap::new();
        for (file, source) in sources.iter().enumerate() {
            ids.insert(source.path.clone(), Ids { file });
        }
        let emitter = Self {
            path: path.into(),
            file: Mutex::new(create(path)?),
            run_id: run_id.to_string(),
            ids,
            spool: Spool::default(),
            parts: Mutex::default(),
        };
        emitter
            .write_opening(sources, suite, definitions)
            .at_path(path, "write")?;
        Ok(emitter)
    }

    fn write_opening(
        &self,
        sources: &[SpecFile],
        suite: &Suite,
        definitions: &[Definition],
    ) -> io::Result<()> {
        let out = &mut *locked(&self.file);
        for source in sources {
            write_source(out, self.ids[&source.path], source)?;
        }
        for feature in &suite.features {
            write_pickles(out, self.ids[&feature.path], feature)?;
        }
        write_definitions(out, definitions)?;
        write_hook(out, HookKind::Before, "BEFORE_TEST_CASE")?;
        write_hook(out, HookKind::After, "AFTER_TEST_CASE")?;

        let started = Envelope::TestRunStarted {
            id: &self.run_id,
            timestamp: Time::ZERO,
        };
        started.write_to(out)
    }

    /// Keeps the messages about the scenarios of one part until the run is finished.
    pub fn add_part(&self, feature: &Feature, id: PartId, outcomes: &[Outcome]) -> Result {
        let ids = self.ids[&feature.path];
        let mut messages = Vec::new();
        for (scenario, outcome) in feature.scenarios_of_part(id.part).iter().zip(outcomes) {
            // No file holds it, so it has no pickle. Whoever reads the stream explores anew.
            if scenario.is_learnt() {
                continue;
            }
            let pickle_id = ids.pickle(scenario);
            test_case::write(&mut messages, &self.run_id, &pickle_id, scenario, outcome)
                .at_path(&self.path, "write")?;
        }
        let extent = self.spool.put(&messages)?;
        locked(&self.parts).insert(id, extent);
        Ok(())
    }

    /// Writes the parts in order, and ends the file. `failure` says why the command fails, if it
    /// does.
    pub fn finish(&self, failure: Option<&str>) -> Result {
        let out = &mut *locked(&self.file);
        for extent in locked(&self.parts).values() {
            let messages = self.spool.get(*extent)?;
            out.write_all(&messages).at_path(&self.path, "write")?;
        }
        let finished = wire::RunFinished {
            success: failure.is_none(),
            timestamp: Time::ZERO,
            test_run_started_id: Some(&self.run_id),
            message: failure,
        };
        write_ending(out, finished).at_path(&self.path, "write")
    }

    /// Replaces the file with one that says why the run could not be made.
    pub fn errors(path: &Path, problems: &[Problem]) -> Result {
        let out = &mut create(path)?;
        for problem in problems {
            let error = Envelope::ParseError {
                message: &problem.cause,
                source: SourceReference::at(uri(&problem.file), problem.line),
            };
            error.write_to(out).at_path(path, "write")?;
        }
        let finished = wire::RunFinished {
            message: Some("The run could not be made."),
            ..wire::RunFinished::default()
        };
        write_ending(out, finished).at_path(path, "write")
    }
}

/// Makes the file, and writes its first message.
fn create(path: &Path) -> Result<BufWriter<File>> {
    if !may_replace(path) {
        return Err(ours::in_the_way(path, Kind::Messages));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).at_path(path, "write")?;
    }
    let mut file = BufWriter::new(File::create(path).at_path(path, "write")?);

    let meta = Envelope::Meta {
        protocol_version: PROTOCOL_VERSION,
        implementation: Product {
            name: "rulebook",
            version: Some(env!("CARGO_PKG_VERSION")),
        },
        runtime: Product::named("Rust"),
        os: Product::named(env::consts::OS),
        cpu: Product::named(env::consts::ARCH),
    };
    meta.write_to(&mut file).at_path(path, "write")?;
    Ok(file)
}

fn may_replace(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_named_like_a_spec = extension == "feature" || extension == "md";
    if is_named_like_a_spec && path.exists() {
        return false;
    }
    // A pipe or a device holds nothing to lose.
    !path.is_file() || ours::require_replaceable(&resolved(path), Kind::Messages).is_ok()
}

fn write_source(out: &mut impl Write, ids: Ids, source: &SpecFile) -> io::Result<()> {
    let uri = uri(&source.file);
    let text = Envelope::Source {
        uri,
        data: &source.text,
        media_type: "text/x.cucumber.gherkin+plain",
    };
    text.write_to(out)?;

    let as_written = source.whole_document.as_ref().unwrap_or(&source.document);
    Envelope::GherkinDocument(document::document(ids, uri, as_written)).write_to(out)
}

fn write_pickles(out: &mut impl Write, ids: Ids, feature: &Feature) -> io::Result<()> {
    let uri = uri(&feature.file);
    for scenario in &feature.scenarios {
        Envelope::Pickle(pickle::pickle(ids, uri, feature, scenario)).write_to(out)?;
    }
    Ok(())
}

fn write_definitions(out: &mut impl Write, definitions: &[Definition]) -> io::Result<()> {
    for (index, definition) in definitions.iter().enumerate() {
        let message = Envelope::StepDefinition {
            id: format!("d{index}"),
            pattern: wire::Pattern {
                source: definition.pattern.as_str(),
                r#type: "REGULAR_EXPRESSION",
            },
            source_reference: SourceReference::at(&definition.file, definition.line),
        };
        message.write_to(out)?;
    }
    Ok(())
}

fn write_hook(out: &mut impl Write, kind: HookKind, hook_type: &str) -> io::Result<()> {
    let hook = Envelope::Hook {
        id: kind.word(),
        r#type: hook_type,
        source_reference: SourceReference::default(),
    };
    hook.write_to(out)
}

fn write_ending(out: &mut impl Write, finished: wire::RunFinished) -> io::Result<()> {
    Envelope::TestRunFinished(finished).write_to(out)?;
    out.flush()
}

/// The file's path from the current folder, if it is below that, as other runners give it.
fn uri(file: &str) -> &str {
    let current_folder = env::current_dir().unwrap_or_default();
    match Path::new(file).strip_prefix(current_folder) {
        Ok(relative) => relative.to_str().unwrap_or(file),
        Err(_) => file,
    }
}
