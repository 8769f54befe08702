//! The program that the builder describes, and the driver that is made from it.

use std::{ffi::OsString, process::ExitCode, sync::Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{CallerRuntime, events::Printer, print};
use crate::{
    driver::{Config, Driver, Settings, TeamWorkers},
    locked,
    problem::{Problem, Result},
    run::{Cancel, world::Starter},
    spec::{select::Tags, tree::Embedded},
};

/// The threads get as much stack as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// What the builder was given.
pub struct Program {
    pub world: Starter,
    pub settings: Settings,
    /// The standing selection, as it was written.
    pub selection: Option<String>,
    /// The tag expression of the rules that always hold, as it was written.
    pub always: Option<String>,
    pub embedded: Embedded,
    pub commands: Vec<ExtraCommand>,
    /// What a user types before a command's name.
    pub invocation: String,
    /// Whether to mark each failure among what the steps print, even when scenarios overlap.
    pub marks_failures: bool,
    pub caller: CallerRuntime,
}

/// A command of the program's own, which parses its own arguments.
pub struct ExtraCommand {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Vec<OsString>) -> ExitCode,
}

impl Program {
    /// Gives `None` if the arguments name none of the program's own commands.
    pub(super) fn run_extra_command(&self, arguments: &[OsString]) -> Option<ExitCode> {
        let (first, rest) = arguments.split_first()?;
        if let Some(command) = self.extra_command(first) {
            return Some((command.run)(rest.to_vec()));
        }
        if first != "help" {
            return None;
        }
        let command = self.extra_command(rest.first()?)?;
        Some((command.run)(vec!["--help".into()]))
    }

    fn extra_command(&self, name: &OsString) -> Option<&ExtraCommand> {
        self.commands.iter().find(|command| name == command.name)
    }

    pub(super) fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.clone();
        if let Some(expression) = &self.selection {
            settings.tags = Some(parse_tags(expression, "selection", ".tags")?);
        }
        if let Some(expression) = &self.always {
            settings.always = Some(parse_tags(expression, "expression", ".always")?);
        }
        Ok(settings)
    }

    /// Does the work on as many threads as the settings allow.
    pub(super) fn with_driver<T: Send>(
        &self,
        config: &Config,
        work: impl FnOnce(&Driver) -> Result<T> + Send,
    ) -> Result<T> {
        let printer = Mutex::new(Printer::default());
        let driver = Driver {
            world: &self.world,
            workers: &TeamWorkers::default(),
            embedded: &self.embedded,
            config,
            on_event: &|event| locked(&printer).print(event),
            on_failure: self.failure_marker(config),
            cancel: Cancel::default(),
            explored: None,
            kept: None,
            history: None,
        };
        start_threads(config.jobs)?.install(|| work(&driver))
    }

    /// A mark helps only among what steps print, and the steps of shipped specs print nothing.
    fn failure_marker(&self, config: &Config) -> Option<fn(&Problem)> {
        let is_one_at_a_time = config.jobs == 1 || config.at_once == 1;
        if self.embedded.is_empty() && (self.marks_failures || is_one_at_a_time) {
            Some(print::failure_now)
        } else {
            None
        }
    }
}

fn parse_tags(expression: &str, noun: &str, call: &str) -> Result<Tags> {
    let cause = format!("the {noun} \"{expression}\" in `{call}` cannot be read");
    Ok(expression
        .parse()
        .map_err(|help| Problem::new(cause, help))?)
}

fn start_threads(count: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new()
        .num_threads(count)
        .stack_size(STACK_BYTES);
    builder.build().map_err(|error| {
        let cause = format!("cannot start threads: {error}");
        Problem::new(cause, "Try a smaller --jobs.").into()
    })
}
