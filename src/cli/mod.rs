//! The command line. Each command has a thin file that calls the driver and prints.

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
mod program;
mod review;
mod serve;
mod steps;
mod terminal;
mod test_target;

use std::{
    ffi::OsString,
    panic::{self, AssertUnwindSafe},
    process::ExitCode,
    sync::Arc,
};

pub use caller::CallerRuntime;
use clap::{CommandFactory, FromArgMatches};
pub use program::{ExtraCommand, Program};
pub use test_target::{invocation, test};

use self::args::{BuildArgs, Cli, Command};
use crate::{
    driver::{Config, Driver, Purpose, Run},
    problem::{Problem, Result},
    report::{junit, messages::Emitter},
    run::world::panics,
    store::{JUNIT, Output},
};

/// The exit code when the run could not be made.
const NO_ANSWER: u8 = 2;

/// What the specs say, which is exit code 0 or 1.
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

pub fn main(program: &Program, arguments: Vec<OsString>) -> ExitCode {
    if let Some(code) = program.run_extra_command(&arguments) {
        return code;
    }
    let command = match parse(program, arguments) {
        Ok(command) => command,
        Err(usage) => {
            _ = usage.print();
            // clap also ends `--help` and `--version` in this way.
            return ExitCode::from(if usage.use_stderr() { NO_ANSWER } else { 0 });
        }
    };
    match guarded(|| run(program, command)) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::FAILURE,
        Err(error) => {
            terminal::problems(terminal::Severity::Error, &error.0);
            github::annotate(github::Level::Error, &error.0);
            ExitCode::from(NO_ANSWER)
        }
    }
}

fn parse(program: &Program, arguments: Vec<OsString>) -> Result<Command, clap::Error> {
    let mut parser = Cli::command()
        .bin_name(&program.invocation)
        .no_binary_name(true);
    for extra in &program.commands {
        parser = parser.subcommand(clap::Command::new(extra.name).about(extra.about));
    }
    let matches = parser.try_get_matches_from(arguments)?;
    let cli = Cli::from_arg_matches(&matches)?;
    Ok(cli.command.unwrap_or(Command::Build(cli.build)))
}

fn run(program: &Program, command: Command) -> Result<Answer> {
    let mut config = resolve_config(program, &command).inspect_err(|error| {
        // An earlier run's stream must not pass for this one's.
        if let Some(path) = command.run_args().emit_messages {
            _ = Emitter::errors(&path, &error.0);
        }
    })?;
    program.caller.prevent_hangs(&mut config)?;
    program.with_driver(&config, |driver| dispatch(program, driver, command))
}

fn resolve_config(program: &Program, command: &Command) -> Result<Config> {
    Config::resolve(command.flags(), program.settings()?)
}

fn dispatch(program: &Program, driver: &Driver, command: Command) -> Result<Answer> {
    match command {
        Command::Build(build) => with_history(driver, &build, build::run),
        Command::Check { run, diff } => {
            let length = if diff {
                check::Length::Full
            } else {
                check::Length::OneScreen
            };
            let approve_command = run.command_line(&program.invocation, "approve");
            check::run(driver, &approve_command, length)
        }
        Command::Approve { pages, force, .. } => approve::run(driver, &pages, force),
        Command::Review { force, .. } => review::run(driver, force),
        Command::Diff { base, .. } => diff::run(driver, &base),
        Command::Serve(serve) => {
            with_history(driver, &serve.build, |driver| serve::run(driver, &serve))
        }
        Command::Explore { list: true, .. } => explore::list(driver),
        Command::Explore { .. } => explore::run(driver),
        Command::Steps { unused: true, .. } => steps::list_unused(driver),
        Command::Steps { .. } => steps::run(driver),
    }
}

/// Hands `then` a driver that knows the pages' past, if `--history` asks for that.
fn with_history(
    driver: &Driver,
    args: &BuildArgs,
    then: impl FnOnce(&Driver) -> Result<Answer>,
) -> Result<Answer> {
    if !args.history {
        return then(driver);
    }
    let history = Arc::new(driver.history());
    then(&Driver {
        history: Some(&history),
        cancel: driver.cancel.clone(),
        ..*driver
    })
}

/// Makes the run, and hands it to `then`. If that fails, the reports say so.
fn with_run(
    driver: &Driver,
    out: &Arc<Output>,
    purpose: Purpose,
    then: impl FnOnce(&mut Run) -> Result<Answer>,
) -> Result<Answer> {
    let mut run = driver.run(out, purpose)?;
    let answer = then(&mut run);
    conclude(&run, answer).inspect_err(|error| {
        _ = out.write(JUNIT, &junit::errors(&error.0));
    })
}

/// Ends the run's emitted stream, so that it fails whenever the command does.
fn conclude(run: &Run, answer: Result<Answer>) -> Result<Answer> {
    let failure = match &answer {
        Ok(Answer::Yes) => None,
        Ok(Answer::No) if run.passed() => Some("its pages are not the approved ones".into()),
        Ok(Answer::No) => run.failures().first().map(ToString::to_string),
        Err(error) => Some(error.to_string()),
    };
    let concluded = run.conclude(failure.as_deref());
    // If both failed, the command's own error matters more.
    let answer = answer?;
    concluded?;
    Ok(answer)
}

/// Turns a bug of ours into an error that says so, in place of a panic trace.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(panics::hook));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(earlier_hook);

    result.unwrap_or_else(|payload| {
        let cause = format!("the run broke down: {}", panics::message(&*payload));
        let help =
            "If no step definition is at fault, this is a bug in Rulebook. Please report it.";
        Err(Problem::new(cause, help).into())
    })
}
