//! Settles where a run's outcomes come from, and who plays live steps in another language.

use std::{
    num::NonZero,
    path::{Path, PathBuf},
};

use super::{Flags, file::SettingsFile};
use crate::{
    import::{Named, ResultFiles},
    problem::{Problem, Result},
    process::Runner,
};

/// Where a run's outcomes come from.
#[derive(Clone)]
pub enum Source {
    /// The scenarios are played here, on the program's own World.
    Live,
    /// Another runner has played them, and written these files.
    Results(ResultFiles),
    /// Rulebook starts the team's own suite, and then reads its results.
    Suite(TeamSuite),
    /// Nothing is played, and the books are made from the specs alone.
    SpecsOnly,
}

#[derive(Clone)]
pub struct TeamSuite {
    /// The folder of the settings file, in which the suite runs.
    pub folder: PathBuf,
    pub launch: Launch,
    pub delivery: Delivery,
}

/// What starts a team's suite.
#[derive(Clone)]
pub enum Launch {
    /// A line for the shell.
    Command(String),
    UsualCommandOf(Runner),
}

/// How the results of a team's suite reach Rulebook.
#[derive(Clone)]
pub enum Delivery {
    /// The suite writes these files of its own accord.
    Files(ResultFiles),
    AskedOf(Runner),
}

/// The processes that play live steps in the team's language.
#[derive(Clone)]
pub struct WorkerSettings {
    pub runner: Runner,
    /// The folder of the settings file, in which the workers run.
    pub folder: PathBuf,
    /// The line that runs the suite, which says how its runner is started.
    pub command: Option<String>,
    pub count: usize,
    /// As it is written: a file under `folder`, or on the JVM a class.
    pub hints: Option<String>,
}

impl Source {
    pub(super) fn resolve(flags: &Flags, file: &SettingsFile) -> Result<Self> {
        if flags.no_run {
            return Ok(Self::SpecsOnly);
        }
        let reruns = named_on_the_command_line(&flags.reruns);
        if let Some(arguments) = &flags.settings.results {
            return Ok(Self::Results(ResultFiles {
                first_attempts: named_on_the_command_line(arguments),
                reruns,
            }));
        }

        let first_attempts = file.results();
        if first_attempts.is_empty() && !reruns.is_empty() {
            let cause = "--rerun adds to --results, and there are none";
            return Err(Problem::new(cause, "Name the first run too.").into());
        }
        let files = ResultFiles {
            first_attempts,
            reruns,
        };
        Self::of_file(file, files)
    }

    fn of_file(file: &SettingsFile, files: ResultFiles) -> Result<Self> {
        let runner = file.settings.runner;
        let names_results = !files.first_attempts.is_empty();
        let launch = match (&file.settings.command, runner) {
            (Some(line), _) => Launch::Command(line.0.clone()),
            (None, Some(runner)) => Launch::UsualCommandOf(runner),
            (None, None) if names_results => return Ok(Self::Results(files)),
            (None, None) => return Ok(Self::Live),
        };
        let delivery = match runner {
            _ if names_results => Delivery::Files(files),
            Some(runner) => Delivery::AskedOf(runner),
            None => {
                let cause = "`command` needs `results` or `runner`";
                let help = "Name the files that it writes, as in results = [\"reports/*.ndjson\"], \
                            or what it runs, as in runner = \"cucumber-js\".";
                return Err(file.at_key("command", Problem::new(cause, help)).into());
            }
        };
        Ok(Self::Suite(TeamSuite {
            folder: file.folder(),
            launch,
            delivery,
        }))
    }

    /// The files of results, if they are written without Rulebook asking.
    pub fn result_files(&self) -> Option<&ResultFiles> {
        match self {
            Self::Results(files) => Some(files),
            Self::Live | Self::Suite(_) | Self::SpecsOnly => None,
        }
    }

    /// The files of results that the user named, whoever starts the suite that writes them.
    pub fn named_results(&self) -> Option<&ResultFiles> {
        if let Self::Suite(suite) = self
            && let Delivery::Files(files) = &suite.delivery
        {
            return Some(files);
        }
        self.result_files()
    }

    /// Whether another runner plays the written scenarios.
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Results(_) | Self::Suite(_))
    }
}

impl WorkerSettings {
    /// There are none without a `runner`, or when nothing may be started.
    pub(super) fn resolve(flags: &Flags, file: &SettingsFile) -> Option<Self> {
        if flags.no_run {
            return None;
        }
        Some(Self {
            runner: file.settings.runner?,
            folder: file.folder(),
            command: file.settings.command.as_ref().map(|line| line.0.clone()),
            count: file.settings.workers.map_or(1, NonZero::get),
            hints: file.settings.hints.clone(),
        })
    }
}

fn named_on_the_command_line(arguments: &[PathBuf]) -> Vec<Named> {
    arguments
        .iter()
        .map(|argument| Named::parse(argument, Path::to_owned))
        .collect()
}
