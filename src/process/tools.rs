//! Finds the interpreter or build tool that a project uses.
//!
//! Each function takes the project's folder, and gives a command that will run in that folder.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use crate::problem::{Problem, Result};

/// The tools that keep a project's Python environment, each with the file that shows its use.
const PYTHON_MANAGERS: [(&str, &str); 2] = [("uv", "uv.lock"), ("poetry", "poetry.lock")];

/// The project's `.venv`, or else the environment that uv or Poetry keeps, or else `PATH`'s Python.
pub fn python(project: &Path) -> Result<Command> {
    if let Some(python) = python_in_venv(project) {
        let mut command = command_in(project, python);
        // Steps may start the environment's other programs.
        activate_venv(&mut command, project);
        return Ok(command);
    }

    for (name, lock_file) in PYTHON_MANAGERS {
        if find_upward(project, lock_file).is_some()
            && let Ok(manager) = which::which(name)
        {
            let mut command = command_in(project, manager);
            command.args(["run", "python"]);
            return Ok(command);
        }
    }

    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        for name in ["python3", "python"] {
            if let Some(python) = program_in(&folder, name) {
                return Ok(command_in(project, python));
            }
        }
    }
    let help = "Make the project's .venv, or install Python and put it on PATH.";
    Err(Problem::new("there is no Python to run the suite with", help).into())
}

/// Puts the programs of the project's `.venv`, if it has one, first on the command's `PATH`.
pub fn activate_venv(command: &mut Command, project: &Path) {
    if let Some(python) = python_in_venv(project)
        && let Some(programs) = python.parent()
    {
        prepend_to_list(command, "PATH", programs);
    }
}

fn python_in_venv(project: &Path) -> Option<PathBuf> {
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let mut folders = folders_upward(project).into_iter();
    folders.find_map(|folder| program_in(&folder.join(".venv").join(programs), "python"))
}

pub fn node(project: &Path) -> Result<Command> {
    on_path(project, "node", "Install Node.js, and put it on PATH.")
}

/// A program that the project's packages installed, here or higher up in a monorepo.
pub fn node_program(project: &Path, name: &str) -> Result<Command> {
    // Node itself looks in every folder above, whether or not that is in the repository.
    for folder in absolute(project).ancestors() {
        let programs = folder.join("node_modules").join(".bin");
        if let Some(program) = program_in(&programs, name) {
            let mut command = command_in(project, program);
            prepend_to_list(&mut command, "PATH", &programs);
            return Ok(command);
        }
    }
    let help = "Install the project's packages, as with `npm ci`.";
    // Yarn's Plug'n'Play has no `node_modules`.
    if find_upward(project, ".pnp.cjs").is_some() {
        let mut command = on_path(project, "yarn", "Install Yarn, and put it on PATH.")?;
        command.args(["run", name]);
        return Ok(command);
    }
    on_path(project, name, help)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JvmBuild {
    Maven,
    Gradle,
}

impl JvmBuild {
    pub fn of(project: &Path) -> Result<Self> {
        const GRADLE_FILES: [&str; 4] = [
            "build.gradle",
            "build.gradle.kts",
            "settings.gradle",
            "settings.gradle.kts",
        ];
        if project.join("pom.xml").is_file() {
            return Ok(Self::Maven);
        }
        if GRADLE_FILES.iter().any(|name| project.join(name).is_file()) {
            return Ok(Self::Gradle);
        }
        let cause = "there is no pom.xml or build.gradle beside rulebook.toml";
        let help = "Move rulebook.toml to the folder of the build, or give it a `command`.";
        Err(Problem::new(cause, help).into())
    }

    /// The project's wrapper, which a module shares with the folders above it, or else `PATH`'s tool.
    pub fn command(self, project: &Path) -> Result<Command> {
        let (wrapper, name, help) = match self {
            Self::Maven => ("mvnw", "mvn", "Install Maven, or add its wrapper, mvnw."),
            Self::Gradle => (
                "gradlew",
                "gradle",
                "Install Gradle, or add its wrapper, gradlew.",
            ),
        };
        for folder in folders_upward(project) {
            if let Some(program) = program_in(&folder, wrapper) {
                return Ok(command_in(project, program));
            }
            // A wrapper that was committed from Windows often lacks the right to be run.
            if cfg!(unix) && folder.join(wrapper).is_file() {
                let mut command = command_in(project, "sh");
                command.arg(folder.join(wrapper));
                return Ok(command);
            }
        }
        on_path(project, name, help)
    }
}

/// Puts a folder first in a variable that lists folders, such as `PATH`.
pub fn prepend_to_list(command: &mut Command, variable: &str, folder: &Path) {
    let mut folders = vec![folder.to_owned()];
    if let Some(inherited) = env::var_os(variable).filter(|list| !list.is_empty()) {
        folders.extend(env::split_paths(&inherited));
    }
    // A folder whose name holds the separator cannot be listed.
    if let Ok(list) = env::join_paths(folders) {
        command.env(variable, list);
    }
}

/// The project's folder and those above it, as far as the root of its repository.
pub fn folders_upward(project: &Path) -> Vec<PathBuf> {
    let project = absolute(project);
    let mut folders = Vec::new();
    for folder in project.ancestors() {
        folders.push(folder.to_owned());
        if folder.join(".git").exists() {
            return folders;
        }
    }
    // Outside a repository, what lies above is not the project's.
    vec![project]
}

fn find_upward(project: &Path, name: &str) -> Option<PathBuf> {
    folders_upward(project)
        .into_iter()
        .map(|folder| folder.join(name))
        .find(|path| path.exists())
}

fn on_path(project: &Path, name: &str, help: &str) -> Result<Command> {
    match which::which(name) {
        Ok(program) => Ok(command_in(project, program)),
        Err(_) => Err(Problem::new(format!("{name} cannot be found"), help).into()),
    }
}

/// On Windows this also finds `NAME.exe`, `NAME.cmd` and the like.
fn program_in(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which(absolute(folder).join(name)).ok()
}

fn command_in(project: &Path, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(absolute(project));
    command
}

fn absolute(folder: &Path) -> PathBuf {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt};

    use super::*;

    /// A repository with these programs in it, and a project in `apps/shop`.
    fn repository(programs: &[&str]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for folder in [".git", "apps/shop"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        for program in programs {
            let path = root.path().join(program);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, "").unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        root
    }

    #[test]
    fn the_nearest_tool_of_a_monorepo_is_used() {
        let repository = repository(&[
            ".venv/bin/python",
            "apps/shop/.venv/bin/python",
            "node_modules/.bin/cucumber-js",
            "gradlew",
        ]);
        let root = repository.path();
        let project = root.join("apps/shop");

        let python = python(&project).unwrap();
        assert_eq!(python.get_program(), project.join(".venv/bin/python"));
        assert_eq!(python.get_current_dir(), Some(&*project));
        let cucumber = node_program(&project, "cucumber-js").unwrap();
        assert_eq!(
            cucumber.get_program(),
            root.join("node_modules/.bin/cucumber-js")
        );
        let gradle = JvmBuild::Gradle.command(&project).unwrap();
        assert_eq!(gradle.get_program(), root.join("gradlew"));
    }

    #[test]
    fn a_wrapper_that_may_not_be_run_is_given_to_the_shell() {
        let repository = repository(&[]);
        let wrapper = repository.path().join("mvnw");
        fs::write(&wrapper, "").unwrap();
        let maven = JvmBuild::Maven.command(repository.path()).unwrap();
        assert_eq!(maven.get_program(), "sh");
        assert_eq!(maven.get_args().collect::<Vec<_>>(), [&wrapper]);
    }
}
