//! Runs Cucumber-JVM under Maven or Gradle, with a Java agent that takes its messages.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
};

use super::{Adapter, Exchange, add_to_variable};
use crate::{
    problem::{AtPath, Problem, Result},
    process::tools::JvmBuild,
    text,
};

/// Embeds a file of the agent, with its name.
macro_rules! source {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../../templates/runners/", $name)),
        )
    };
}

const AGENT_SOURCES: [(&str, &str); 3] = [
    source!("Agent.java"),
    source!("MessageWriter.java"),
    source!("MethodWrapper.java"),
];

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

    /// Gives one file, since two suites may share a scenario, and two files may not.
    fn collect(&self, exchange: &Exchange) -> Result<Vec<PathBuf>> {
        let runs = exchange.result_files()?;
        if runs.len() < 2 {
            return Ok(runs);
        }
        let joined = exchange.folder().join("runs.ndjson");
        concatenate(&runs, &joined).at_path(&joined, "write")?;
        Ok(vec![joined])
    }
}

fn concatenate(files: &[PathBuf], destination: &Path) -> io::Result<()> {
    let mut output = File::create(destination)?;
    for file in files {
        io::copy(&mut File::open(file)?, &mut output)?;
    }
    Ok(())
}

/// Compiling the agent takes seconds, so it is kept in the user's cache where there is one.
fn agent_jar(exchange: &Exchange) -> Result<PathBuf> {
    let version = text::content_hash(AGENT_SOURCES.map(|(_, text)| text).concat().as_bytes());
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
    // The tests may run on an older Java than the one that compiles this.
    let mut compile = "-source 8 -target 8 -nowarn -d .".to_owned();
    for (name, text) in AGENT_SOURCES {
        exchange.write(name, text)?;
        compile += &format!(" {name}");
    }
    exchange.write("manifest", "Premain-Class: rulebook.suite.Agent\n")?;
    run_jdk_tool("javac", &compile, exchange)?;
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
