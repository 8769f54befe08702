//! The command line: one thin file a command.

mod approve;
mod args;
mod build;
mod caller;
mod check;
mod diff;
mod events;
mod explore;
mod github;
mod print;
mod review;
mod serve;
mod steps;
mod terminal;
mod test_target;

use std::{
    ffi::OsString,
    panic::{self, AssertUnwindSafe},
    process::ExitCode,
    sync::{Arc, Mutex},
};

pub use caller::Caller;
use clap::{CommandFactory, FromArgMatches};
pub use test_target::{invocation, test};

use self::args::{Cli, Command};
use crate::{
    driver::{Config, Driver, Purpose, Run, Settings},
    locked,
    problem::{Problem, Result},
    report::{junit, messages::Emitter},
    run::{
        Cancel,
        world::{Starter, panics},
    },
    spec::tree::Embedded,
    store::{JUNIT, Output},
};

/// What the builder was given.
pub struct Program {
    pub world: Starter,
    pub settings: Settings,
    /// The standing selection, as it was written.
    pub selection: Option<String>,
    pub embedded: Embedded,
    pub commands: Vec<ExtraCommand>,
    /// What a user types before a command's name.
    pub invocation: String,
    /// Whether to mark each failure among what the steps print, even when scenarios overlap.
    pub marks_failures: bool,
    pub caller: Caller,
}

pub struct ExtraCommand {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Vec<OsString>) -> ExitCode,
}

/// What the specs say: exit code 0 or 1.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
}

impl Answer {
    fn of(all_is_well: bool) -> Self {
        if all_is_well { Self::Yes } else { Self::No }
    }
}

pub fn main(program: &Program, mut arguments: Vec<OsString>) -> ExitCode {
    let find = |word: Option<&OsString>| {
        program
            .commands
            .iter()
            .find(|command| word.is_some_and(|word| word == command.name))
    };
    if let Some(command) = find(arguments.first()) {
        return (command.run)(arguments.split_off(1));
    }
    if let Some(command) = find(arguments.get(1)).filter(|_| arguments[0] == "help") {
        return (command.run)(vec!["--help".into()]);
    }
    let extras = program
        .commands
        .iter()
        .map(|command| clap::Command::new(command.name).about(command.about));
    let parser = Cli::command()
        .bin_name(&program.invocation)
        .no_binary_name(true)
        .subcommands(extras);
    let cli = match parser
        .try_get_matches_from(arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    match guarded(|| dispatch(program, cli.command.unwrap_or(Command::Build(cli.build)))) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            terminal::problems(terminal::Severity::Error, &error.0);
            github::annotate(github::Level::Error, &error.0);
            ExitCode::from(2)
        }
    }
}

fn dispatch(program: &Program, command: Command) -> Result<Answer> {
    let config = program
        .settings()
        .and_then(|settings| Config::resolve(command.flags(), settings))
        .inspect_err(|error| {
            // An earlier run's stream must not pass for this one's.
            if let Some(path) = command.run_args().emit_messages {
                _ = Emitter::errors(&path, &error.0);
            }
        })?;

    program.with_driver(program.caller.allow(config)?, |driver| match command {
        Command::Build(build) => with_history(driver, build.history, build::run),
        Command::Check { run, diff } => {
            let length = if diff {
                check::Length::Full
            } else {
                check::Length::OneScreen
            };
            check::run(
                driver,
                &run.command_line(&program.invocation, "approve"),
                length,
            )
        }
        Command::Approve { pages, force, .. } => approve::run(driver, &pages, force),
        Command::Review { force, .. } => review::run(driver, force),
        Command::Diff { base, .. } => diff::run(driver, &base),
        Command::Serve {
            port,
            read_only,
            build,
        } => with_history(driver, build.history, |driver| {
            serve::run(driver, port, read_only)
        }),
        Command::Explore(_) => explore::run(driver),
        Command::Steps { .. } => steps::run(driver),
    })
}

impl Program {
    fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.clone();
        if let Some(expression) = &self.selection {
            let problem = |help| {
                Problem::new(
                    format!("the selection \"{expression}\" in `.tags` cannot be read"),
                    help,
                )
            };
            settings.tags = Some(expression.parse().map_err(problem)?);
        }
        Ok(settings)
    }

    fn with_driver<T: Send>(
        &self,
        config: Config,
        work: impl FnOnce(&Driver) -> Result<T> + Send,
    ) -> Result<T> {
        let printer = Mutex::new(events::Printer::default());
        let marks_failures = self.embedded.is_empty()
            && (self.marks_failures || config.jobs.min(config.at_once) == 1);
        let driver = &Driver {
            world: &self.world,
            embedded: &self.embedded,
            config: &config,
            on_event: &|event| locked(&printer).print(event),
            on_failure: marks_failures.then_some(print::failure_now),
            cancel: Cancel::default(),
            explored: None,
            history: None,
        };
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(config.jobs)
            .stack_size(8 << 20)
            .build();
        let threads = threads.map_err(|error| {
            Problem::new(
                format!("cannot start threads: {error}"),
                "Try a smaller --jobs.",
            )
        })?;
        threads.install(|| work(driver))
    }
}

fn with_history(
    driver: &Driver,
    is_wanted: bool,
    then: impl FnOnce(&Driver) -> Result<Answer>,
) -> Result<Answer> {
    let history = is_wanted.then(|| Arc::new(driver.history()));
    then(&Driver {
        history: history.as_ref(),
        cancel: driver.cancel.clone(),
        ..*driver
    })
}

/// Makes the run, and hands it to `then`. If that fails, the reports say so.
fn with_run(
    driver: &Driver,
    out: &Arc<Output>,
    purpose: Purpose,
    then: impl FnOnce(&Run) -> Result<Answer>,
) -> Result<Answer> {
    let run = driver.run(out, purpose)?;
    let answer = then(&run);
    let failure = match &answer {
        Ok(Answer::Yes) => None,
        Ok(Answer::No) if run.passed() => Some("its pages are not the approved ones".into()),
        Ok(Answer::No) => run.failures().first().map(ToString::to_string),
        Err(error) => Some(error.to_string()),
    };
    let concluded = run.conclude(failure.as_deref());
    answer
        .and_then(|answer| concluded.map(|()| answer))
        .inspect_err(|error| _ = out.write(JUNIT, &junit::errors(&error.0)))
}

/// Turns a bug of ours into an error that says so, in place of a panic trace.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let panic_hook = panic::take_hook();
    panic::set_hook(Box::new(panics::hook));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(panic_hook);
    let help = "If no step definition is at fault, this is a bug in Rulebook. Please report it.";
    result.unwrap_or_else(|payload| {
        Err(Problem::new(
            format!("the run broke down: {}", panics::message(&*payload)),
            help,
        )
        .into())
    })
}
