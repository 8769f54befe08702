//! The command line: one thin file a command.

mod approve;
mod args;
mod build;
mod check;
mod diff;
mod github;
mod progress;
mod report;
mod review;
mod serve;
mod server;
mod session;
mod steps;
mod terminal;
mod test_target;

use std::{
    ffi::OsString,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
};

use clap::{CommandFactory, FromArgMatches};
pub use test_target::{invocation, test};

use self::args::{Cli, Command};
use crate::{
    problem::{Problem, Result},
    run::{System, panic_message},
    spec::tree::Embedded,
};

pub struct Program {
    pub system: Arc<dyn System>,
    pub settings: Settings,
    /// What a user types before a command's name.
    pub invocation: String,
}

pub struct Settings {
    pub features: PathBuf,
    pub approved: PathBuf,
    pub out: PathBuf,
    pub embedded: Embedded,
    pub commands: Vec<ExtraCommand>,
}

pub struct ExtraCommand {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Vec<OsString>) -> ExitCode,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            features: "features".into(),
            approved: "docs/rules".into(),
            out: "target/rulebook".into(),
            embedded: Vec::new(),
            commands: Vec::new(),
        }
    }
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
        program.settings.commands.iter().find(|command| word.is_some_and(|word| word == command.name))
    };
    if let Some(command) = find(arguments.first()) {
        return (command.run)(arguments.split_off(1));
    }
    if let Some(command) = find(arguments.get(1)).filter(|_| arguments[0] == "help") {
        return (command.run)(vec!["--help".into()]);
    }
    let extras = program.settings.commands.iter().map(|command| clap::Command::new(command.name).about(command.about));
    let parser = Cli::command().bin_name(&program.invocation).no_binary_name(true).subcommands(extras);
    let cli = match parser.try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    match guarded(|| dispatch(program, cli.command.unwrap_or(Command::Build(cli.run)))) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            terminal::problems(terminal::Severity::Error, &error.0);
            github::annotate("error", &error.0);
            ExitCode::from(2)
        }
    }
}

fn dispatch(program: &Program, command: Command) -> Result<Answer> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(command.jobs()).build();
    let threads =
        threads.map_err(|error| Problem::new(format!("cannot start threads: {error}"), "Try a smaller --jobs."))?;
    threads.install(|| match command {
        Command::Build(args) => build::run(program, &args),
        Command::Check(args) => check::run(program, &args),
        Command::Approve { run, pages, force } => approve::run(program, &run, &pages, force),
        Command::Review { run, force } => review::run(program, &run, force),
        Command::Diff { places, base } => diff::run(program, &places, &base),
        Command::Serve { run, port } => serve::run(program, &run, port),
        Command::Steps { places } => steps::run(program, &places),
    })
}

/// Turns a bug of ours into an error that says so, in place of a panic trace.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let panic_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(panic_hook);
    let help = "If no step definition is at fault, this is a bug in Rulebook. Please report it.";
    result.unwrap_or_else(|payload| {
        Err(Problem::new(format!("the run broke down: {}", panic_message(&*payload)), help).into())
    })
}
