//! Runs Cucumber-JVM under Maven or Gradle, with a Java agent that takes its messages.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use percent_encoding::percent_decode;
use regex::bytes::{Captures, Regex};

use super::{Adapter, Exchange, add_to_variable};
use crate::{
    problem::{AtPath, Problem, Result},
    process::tools::JvmBuild,
    store::resolved,
    text,
};

const AGENT: &str = include_str!("../../templates/runners/Agent.java");
const METHOD_WRAPPER: &str = include_str!("../../templates/runners/MethodWrapper.java");

/// The folders of a module from which feature files are copied to its class path.
const SOURCE_FOLDERS: [&str; 2] = ["src/test/resources", "src/test/java"];

static CLASS_PATH_URI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""uri":"classpath:/?([^"]+)""#).expect("it is valid"));

pub struct CucumberJvm;

impl Adapter for CucumberJvm {
    fn usual_command(&self, project: &Path) -> Result<Command> {
        let build = JvmBuild::of(project)?;
        let mut command = build.command(project)?;
        // One module's failure must not keep the others from running.
        match build {
            JvmBuild::Maven => command.args(["--batch-mode", "--fail-at-end", "test"]),
            // Gradle would otherwise skip tests that it has run before.
            JvmBuild::Gradle => {
                command.args(["--continue", "--no-build-cache", "cleanTest", "test"])
            }
        };
        Ok(command)
    }

    fn install(&self, command: &mut Command, exchange: &Exchange) -> Result {
        let mut option = format!("-javaagent:{}", agent_jar(exchange)?.display());
        if option.contains(char::is_whitespace) {
            option = format!("\"{option}\"");
        }
        add_to_variable(command, "JAVA_TOOL_OPTIONS", " ", &option);
        Ok(())
    }

    /// Gives one file for each module, since two suites of a module may share a scenario.
    fn collect(&self, exchange: &Exchange, project: &Path) -> Result<Vec<PathBuf>> {
        let mut runs_by_module = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for run in exchange.result_files()? {
            let module = module_of(&run, exchange, project)?;
            runs_by_module.entry(module).or_default().push(run);
        }

        let mut files = Vec::new();
        for (module, runs) in runs_by_module {
            let name = format!("module-{}.ndjson", files.len() + 1);
            let file = exchange.folder().join(name);
            join_runs(&runs, project, &module, &file).at_path(&file, "write")?;
            files.push(file);
        }
        Ok(files)
    }
}

/// The module's folder under the project's. It is empty for the project's own tests.
fn module_of(run: &Path, exchange: &Exchange, project: &Path) -> Result<PathBuf> {
    let name = run.file_name().unwrap_or_default().display();
    let note = exchange.folder().join(format!("{name}.module"));
    let folder = fs::read_to_string(&note).at_path(&note, "read")?;
    match resolved(Path::new(&folder)).strip_prefix(resolved(project)) {
        Ok(module) => Ok(module.to_owned()),
        Err(_) => Ok(PathBuf::new()),
    }
}

fn join_runs(runs: &[PathBuf], project: &Path, module: &Path, file: &Path) -> io::Result<()> {
    let mut output = BufWriter::new(File::create(file)?);
    for run in runs {
        for line in BufReader::new(File::open(run)?).split(b'\n') {
            let line = line?;
            let with_sources = CLASS_PATH_URI.replace_all(&line, |found: &Captures| {
                source_uri(&found[1], project, module).unwrap_or_else(|| found[0].to_vec())
            });
            output.write_all(&with_sources)?;
            output.write_all(b"\n")?;
        }
    }
    output.flush()
}

/// A `uri` field that names a feature by its module's sources, as a class path names no module.
fn source_uri(on_class_path: &[u8], project: &Path, module: &Path) -> Option<Vec<u8>> {
    if module.as_os_str().is_empty() {
        return None;
    }
    let path = percent_decode(on_class_path).decode_utf8().ok()?;
    let source = SOURCE_FOLDERS
        .iter()
        .map(|folder| module.join(folder).join(&*path))
        .find(|source| project.join(source).is_file())?;
    let uri = serde_json::Value::from(text::with_slashes(&source));
    Some(format!("\"uri\":{uri}").into_bytes())
}

/// Compiling the agent takes seconds, so it is kept in the user's cache where there is one.
fn agent_jar(exchange: &Exchange) -> Result<PathBuf> {
    let version = text::content_hash([AGENT, METHOD_WRAPPER].concat().as_bytes());
    let Some(cache) = cache_folder() else {
        return compile_agent(exchange);
    };
    let cached = cache.join(format!("agent-{version}.jar"));
    if cached.is_file() {
        return Ok(cached);
    }
    let compiled = compile_agent(exchange)?;
    match copy_whole(&compiled, &cache, &cached) {
        Ok(()) => Ok(cached),
        Err(_) => Ok(compiled),
    }
}

fn cache_folder() -> Option<PathBuf> {
    let caches = match env::var_os("XDG_CACHE_HOME").or_else(|| env::var_os("LOCALAPPDATA")) {
        Some(folder) => PathBuf::from(folder),
        None => env::home_dir()?.join(".cache"),
    };
    caches.is_absolute().then(|| caches.join("rulebook"))
}

/// Another run must never see half of the file.
fn copy_whole(file: &Path, folder: &Path, destination: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut copy = tempfile::NamedTempFile::new_in(folder)?;
    copy.write_all(&fs::read(file)?)?;
    copy.persist(destination)?;
    Ok(())
}

fn compile_agent(exchange: &Exchange) -> Result<PathBuf> {
    exchange.write("Agent.java", AGENT)?;
    exchange.write("MethodWrapper.java", METHOD_WRAPPER)?;
    exchange.write("manifest", "Premain-Class: rulebook.suite.Agent\n")?;
    // The tests may run on an older Java than the one that compiles this.
    let compile = "-source 8 -target 8 -nowarn -d . Agent.java MethodWrapper.java";
    run_jdk_tool("javac", compile, exchange)?;
    run_jdk_tool("jar", "cfm agent.jar manifest rulebook", exchange)?;
    Ok(exchange.folder().join("agent.jar"))
}

fn run_jdk_tool(name: &str, arguments: &str, exchange: &Exchange) -> Result {
    let in_java_home = env::var_os("JAVA_HOME")
        .and_then(|home| which::which(Path::new(&home).join("bin").join(name)).ok());
    let output = Command::new(in_java_home.unwrap_or(name.into()))
        .args(arguments.split(' '))
        .current_dir(exchange.folder())
        .output();
    let reason = match output {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(error) => error.to_string(),
    };
    let cause = format!("Rulebook's Java agent cannot be built with {name}: {reason}");
    let help = "Install a JDK, and set JAVA_HOME to it.";
    Err(Problem::new(cause.trim_end(), help).into())
}
