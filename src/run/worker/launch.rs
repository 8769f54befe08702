//! How each runner's worker is started.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{
    connection::{Patience, cannot_start},
    invocation::Invocation,
    jvm,
};
use crate::{
    problem::{Problem, Result},
    process::{Runner, tools},
};

/// Embeds files of a folder beside this one.
macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => {
        vec![$(File {
            path: $name.into(),
            bytes: Cow::Borrowed(include_bytes!(concat!($folder, "/", $name))),
        }),+]
    };
}

/// A team's project, as its settings describe it.
pub struct Project<'a> {
    pub runner: Runner,
    pub folder: &'a Path,
    /// The root of the specs.
    pub features: &'a Path,
    /// The line that runs the suite. It may be empty.
    pub command: &'a str,
    pub hints: Option<&'a str>,
}

/// One of a worker's own files.
pub struct File {
    pub path: PathBuf,
    pub bytes: Cow<'static, [u8]>,
}

/// Gives the command that starts a worker, from the folder that its files are in.
pub type MakeCommand = dyn Fn(&Path) -> Result<Command> + Send + Sync;

/// All that it takes to start another worker.
pub struct Recipe {
    pub files: Vec<File>,
    pub command: Box<MakeCommand>,
    pub hints: Option<String>,
}

/// The reason, if Rulebook has no worker for a runner on this system.
pub fn why_no_live_steps(runner: Runner) -> Option<Problem> {
    let cause = match runner {
        Runner::PytestBdd => "pytest-bdd has no live steps",
        _ if cfg!(not(unix)) => "there are no live steps on Windows, except under WSL",
        Runner::CucumberJs | Runner::Behave | Runner::CucumberJvm => return None,
    };
    let help = "Exploring and the editor need them. The books, the gate and the review do not.";
    Some(Problem::new(cause, help))
}

impl Recipe {
    pub fn of(project: &Project, patience: Patience) -> Result<Self> {
        if let Some(problem) = why_no_live_steps(project.runner) {
            return Err(problem.into());
        }
        match project.runner {
            Runner::CucumberJs => cucumber_js(project),
            Runner::Behave => behave(project),
            _ => jvm::recipe(project, &java_sources(), patience),
        }
    }

    pub fn has_hints(&self) -> bool {
        self.hints.is_some()
    }

    /// Writes the worker's files into `folder`, and gives the command that starts it.
    pub fn unpack(&self, folder: &Path) -> Result<Command, Problem> {
        write_files(&self.files, folder)?;
        let mut command = (self.command)(folder).map_err(|mut error| error.0.remove(0))?;
        match &self.hints {
            Some(hints) => command.env("RULEBOOK_HINTS", hints),
            None => command.env_remove("RULEBOOK_HINTS"),
        };
        Ok(command)
    }
}

pub fn write_files(files: &[File], folder: &Path) -> Result<(), Problem> {
    for file in files {
        let path = folder.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_start)?;
        fs::write(path, &file.bytes).map_err(cannot_start)?;
    }
    Ok(())
}

fn cucumber_js(project: &Project) -> Result<Recipe> {
    let programs = ["cucumber-js", "cucumber.js", "cucumber-js.js"];
    let invocation = Invocation::find(project.command, project.folder, &programs);
    let command = move |files: &Path| {
        let mut command = tools::node(&invocation.folder)?;
        // Steps may start the project's other programs, as they can under `npm run`.
        let programs = command
            .get_current_dir()
            .unwrap_or(files)
            .join("node_modules/.bin");
        tools::prepend_to_list(&mut command, "PATH", &programs);
        command.envs(invocation.environment.clone());
        command.args(invocation.node_flags());
        command
            .arg(files.join("main.cjs"))
            .args(&invocation.arguments);
        Ok(command)
    };
    Ok(Recipe {
        files: embedded!("js": "channel.cjs", "cucumber.cjs", "main.cjs", "play.cjs", "results.cjs", "support.cjs"),
        command: Box::new(command),
        hints: hints_file(project)?,
    })
}

fn behave(project: &Project) -> Result<Recipe> {
    let invocation = Invocation::find(project.command, project.folder, &["behave"]);
    let command = move |files: &Path| {
        let mut command = python_of(&invocation)?;
        command.envs(invocation.environment.clone());
        command
            .arg(files.join("main.py"))
            .args(&invocation.arguments);
        Ok(command)
    };
    Ok(Recipe {
        files: embedded!("python":
            "main.py",
            "rulebook_behave/__init__.py",
            "rulebook_behave/asserts.py",
            "rulebook_behave/channel.py",
            "rulebook_behave/hosts.py",
            "rulebook_behave/light.py",
            "rulebook_behave/project.py",
            "rulebook_behave/results.py",
            "rulebook_behave/steps.py",
            "rulebook_behave/worker.py"
        ),
        command: Box::new(command),
        hints: hints_file(project)?,
    })
}

/// The Python that the command names by its path, or that is beside the behave that it so names.
fn python_of(invocation: &Invocation) -> Result<Command> {
    let named = match invocation
        .before
        .iter()
        .find(|word| word.contains("/python"))
    {
        Some(python) => PathBuf::from(python),
        None if invocation.program.contains('/') => {
            Path::new(&invocation.program).with_file_name("python")
        }
        None => return tools::python(&invocation.folder),
    };
    match std::path::absolute(invocation.folder.join(named)) {
        Ok(python) if python.is_file() => {
            let mut command = Command::new(python);
            command.current_dir(&invocation.folder);
            Ok(command)
        }
        _ => tools::python(&invocation.folder),
    }
}

fn java_sources() -> Vec<File> {
    embedded!("java":
        "rulebook/worker/Channel.java",
        "rulebook/worker/Definitions.java",
        "rulebook/worker/Failures.java",
        "rulebook/worker/Hints.java",
        "rulebook/worker/Json.java",
        "rulebook/worker/Main.java",
        "rulebook/worker/Place.java",
        "rulebook/worker/Play.java",
        "rulebook/worker/Project.java",
        "rulebook/worker/RegisteredGlue.java",
        "rulebook/worker/Result.java",
        "rulebook/worker/ScenarioState.java",
        "rulebook/worker/Settings.java",
        "rulebook/worker/Sides.java",
        "rulebook/worker/Types.java"
    )
}

/// The whole path, since the command may run in another folder.
fn hints_file(project: &Project) -> Result<Option<String>> {
    let Some(name) = project.hints else {
        return Ok(None);
    };
    match std::path::absolute(project.folder.join(name)) {
        Ok(path) if path.is_file() => Ok(Some(path.to_string_lossy().into())),
        _ => {
            let help = "Give `hints` the path of a file, from the folder of rulebook.toml.";
            Err(Problem::new("there is no such file of hints", help)
                .at(name, 0)
                .into())
        }
    }
}
