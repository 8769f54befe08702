//! Prepares the worker for Cucumber-JVM.
//!
//! Maven or Gradle compiles the tests and names their class path. The worker is then compiled
//! against that, so that it fits the project's own version of Cucumber.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Instant,
};

use walkdir::WalkDir;

use super::{
    channel::private_folder,
    child::Child,
    connection::{Fault, Patience, TICK, cannot_start},
    invocation::Invocation,
    launch::{File, Project, Recipe, write_files},
};
use crate::{
    problem::{Problem, Result},
    process::tools::JvmBuild,
};

const KNOWN_MAJOR_VERSIONS: [&str; 2] = ["7", "8"];
/// Where Maven writes each module's dependencies, from that module's folder.
const MAVEN_LISTING: &str = "target/rulebook-classpath.txt";
/// Maven and the compiler run for too short a time to gain from being optimised themselves.
const FOR_A_SHORT_RUN: &str = "-XX:TieredStopAtLevel=1";
const DEEPEST_MODULE: usize = 4;
const GRADLE_SCRIPT: &str = include_str!("java/class-path.gradle");

/// A part of the build that has tests.
struct Module {
    folder: PathBuf,
    class_path: Vec<PathBuf>,
}

pub fn recipe(project: &Project, sources: &[File], patience: Patience) -> Result<Recipe> {
    let programs = ["mvn", "mvnw", "gradle", "gradlew"];
    let invocation = Invocation::find(project.command, project.folder, &programs);
    let scratch = private_folder().map_err(cannot_start)?;
    let modules = match JvmBuild::of(&invocation.folder)? {
        JvmBuild::Maven => maven_modules(&invocation, patience)?,
        JvmBuild::Gradle => gradle_modules(&invocation, scratch.path(), patience)?,
    };
    let module = module_with_cucumber(modules, project.features)?;
    require_known_version(&module)?;
    let files = compile(sources, &module, scratch.path(), patience)?;

    let command = move |classes: &Path| {
        let mut command = Command::new(jdk_program("java"));
        command
            .current_dir(&module.folder)
            .envs(invocation.environment.clone());
        // Surefire and Gradle enable assertions too.
        command
            .arg("-ea")
            .args(options_starting_with(&invocation, &["-D"]));
        command
            .arg(class_path_argument(&module, classes)?)
            .arg("rulebook.worker.Main");
        Ok(command)
    };
    Ok(Recipe {
        files,
        command: Box::new(command),
        hints: project.hints.map(str::to_owned),
    })
}

fn maven_modules(invocation: &Invocation, patience: Patience) -> Result<Vec<Module>> {
    let mut maven = build_command(JvmBuild::Maven, invocation)?;
    maven.args(["--batch-mode", "test-compile", "dependency:build-classpath"]);
    maven.args([
        "-Dmdep.regenerateFile=true",
        &format!("-Dmdep.outputFile={MAVEN_LISTING}"),
    ]);
    let options = env::var("MAVEN_OPTS").unwrap_or_default();
    maven.env("MAVEN_OPTS", format!("{FOR_A_SHORT_RUN} {options}"));
    let root = maven
        .get_current_dir()
        .unwrap_or(&invocation.folder)
        .to_owned();
    run("Maven cannot compile the tests", maven, patience)?;

    let mut modules = Vec::new();
    let entries = WalkDir::new(root)
        .max_depth(DEEPEST_MODULE)
        .sort_by_file_name()
        .into_iter();
    for entry in entries
        .filter_entry(|entry| entry.file_type().is_dir())
        .flatten()
    {
        let listing = entry.path().join(MAVEN_LISTING);
        let Ok(dependencies) = fs::read_to_string(&listing) else {
            continue;
        };
        _ = fs::remove_file(listing);
        let folder = entry.into_path();
        let mut class_path = vec![
            folder.join("target/test-classes"),
            folder.join("target/classes"),
        ];
        class_path.extend(env::split_paths(dependencies.trim()));
        modules.push(Module { folder, class_path });
    }
    Ok(modules)
}

fn gradle_modules(
    invocation: &Invocation,
    scratch: &Path,
    patience: Patience,
) -> Result<Vec<Module>> {
    let script = scratch.join("class-path.gradle");
    fs::write(&script, GRADLE_SCRIPT).map_err(cannot_start)?;
    let listing = scratch.join("modules");
    let mut gradle = build_command(JvmBuild::Gradle, invocation)?;
    // A daemon would outlive Rulebook.
    gradle.args(["--quiet", "--no-daemon", "--no-configuration-cache"]);
    gradle.arg("--init-script").arg(script);
    gradle
        .arg("rulebookClassPath")
        .arg(format!("-PrulebookListing={}", listing.display()));
    run("Gradle cannot compile the tests", gradle, patience)?;

    let mut modules = Vec::new();
    for line in fs::read_to_string(listing).unwrap_or_default().lines() {
        if let Some((folder, class_path)) = line.split_once('\t') {
            modules.push(Module {
                folder: folder.into(),
                class_path: env::split_paths(class_path).collect(),
            });
        }
    }
    Ok(modules)
}

/// The build tool, with the team's own properties and profiles.
fn build_command(build: JvmBuild, invocation: &Invocation) -> Result<Command> {
    let mut command = build.command(&invocation.folder)?;
    command.envs(invocation.environment.clone());
    command.args(options_starting_with(
        invocation,
        &["-D", "-P", "--offline"],
    ));
    Ok(command)
}

/// A value that is a word of its own, as in `-P ci`, is joined to its option.
fn options_starting_with(invocation: &Invocation, starts: &[&str]) -> Vec<String> {
    let mut options = Vec::new();
    let mut words = invocation.arguments.iter();
    while let Some(word) = words.next() {
        let mut option = word.clone();
        if word == "-D" || word == "-P" {
            option.extend(words.next().map(String::as_str));
        }
        if starts.iter().any(|start| option.starts_with(start)) {
            options.push(option);
        }
    }
    options
}

/// Of several, it is the innermost one that holds the specs.
fn module_with_cucumber(mut modules: Vec<Module>, features: &Path) -> Result<Module> {
    modules.retain(|module| module.cucumber_version().is_some());
    if modules.len() > 1 {
        let features = fs::canonicalize(features).unwrap_or_default();
        modules.retain(|module| {
            fs::canonicalize(&module.folder).is_ok_and(|folder| features.starts_with(folder))
        });
        modules.sort_by_key(|module| module.folder.as_os_str().len());
    }
    modules.pop().ok_or_else(|| {
        let cause = "no one module of this build has both Cucumber and the specs";
        let help = "Live steps are played in one module. Set `features` to the specs of that one.";
        Problem::new(cause, help).into()
    })
}

impl Module {
    fn cucumber_version(&self) -> Option<&str> {
        self.class_path.iter().find_map(|entry| {
            let name = entry.file_name()?.to_str()?;
            name.strip_prefix("cucumber-core-")?.strip_suffix(".jar")
        })
    }
}

fn require_known_version(module: &Module) -> Result {
    let version = module.cucumber_version().unwrap_or_default();
    let major = version.split('.').next().unwrap_or_default();
    if KNOWN_MAJOR_VERSIONS.contains(&major) {
        return Ok(());
    }
    let cause = format!("live steps need Cucumber-JVM 7 or 8, and this project has {version}");
    Err(Problem::new(
        cause,
        "Use one of those, or see whether a newer Rulebook knows yours.",
    )
    .into())
}

/// Gives the worker's class files.
fn compile(
    sources: &[File],
    module: &Module,
    scratch: &Path,
    patience: Patience,
) -> Result<Vec<File>> {
    write_files(sources, scratch)?;
    let classes = scratch.join("classes");
    let mut javac = Command::new(jdk_program("javac"));
    javac.arg(format!("-J{FOR_A_SHORT_RUN}"));
    javac.args(["-proc:none", "-nowarn", "-encoding", "UTF-8"]);
    javac
        .arg(class_path_argument(module, scratch)?)
        .arg("-d")
        .arg(&classes);
    javac.args(sources.iter().map(|source| scratch.join(&source.path)));
    run(
        "the worker cannot be compiled, which needs a JDK of version 17 or later",
        javac,
        patience,
    )?;

    let mut files = Vec::new();
    for entry in WalkDir::new(&classes).into_iter().flatten() {
        if let Ok(path) = entry.path().strip_prefix(&classes)
            && entry.file_type().is_file()
        {
            files.push(File {
                path: path.into(),
                bytes: fs::read(entry.path()).map_err(cannot_start)?.into(),
            });
        }
    }
    Ok(files)
}

/// Writes the module's class path, followed by `folder`, to a file of arguments in that folder.
///
/// A large project's class path is longer than one argument may be.
fn class_path_argument(module: &Module, folder: &Path) -> Result<String> {
    let mut list = String::new();
    for entry in &module.class_path {
        list += &format!("{}:", entry.display());
    }
    list += &folder.to_string_lossy();
    let quoted = list.replace('\\', "\\\\").replace('"', "\\\"");

    let path = folder.join("class-path");
    fs::write(&path, format!("-cp \"{quoted}\"")).map_err(cannot_start)?;
    Ok(format!("@{}", path.display()))
}

/// That of `JAVA_HOME`, which the build tools prefer too, or else the one on `PATH`.
fn jdk_program(name: &str) -> PathBuf {
    match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Path::new(&home).join("bin").join(name),
        None => name.into(),
    }
}

fn run(failure: &str, command: Command, patience: Patience) -> Result {
    let child = Child::spawn(command).map_err(|error| Problem::new(failure, error.to_string()))?;
    let start = Instant::now();
    let fault = loop {
        match patience.check(start, &child) {
            Ok(()) => thread::sleep(TICK),
            Err(fault) => break fault,
        }
    };
    match fault {
        _ if child.exit_status().is_some_and(|status| status.success()) => Ok(()),
        Fault::TimedOut(limit) => {
            Err(Problem::new(format!("{failure}: it took over {limit:?}"), child.end()).into())
        }
        _ => Err(Problem::new(failure, child.end()).into()),
    }
}
