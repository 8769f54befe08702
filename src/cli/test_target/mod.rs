//! Runs Rulebook as a `harness = false` test target.

mod options;
mod scenarios;

use std::{env, ffi::OsString, fs, path::PathBuf, process::ExitCode};

use clap::Subcommand;
use libtest_mimic::{Failed, Trial};

use self::options::TestOptions;
use super::{Program, args::Command, terminal};

/// The name of the one test, which runs `check`.
const GATE: &str = "rulebook::check";

/// Commands follow this word, since `cargo test approve` hands "approve" to every test target as
/// a filter.
const COMMANDS_FOLLOW: &str = "rulebook";

/// What a user types to run this program, when it is no test target.
pub fn invocation() -> String {
    let path = env::current_exe().unwrap_or_default();
    let is_example = path.parent().is_some_and(|it| it.ends_with("examples"));
    if is_example {
        format!("cargo run --example {} --", executable_name())
    } else {
        executable_name()
    }
}

pub fn test(mut program: Program) -> ExitCode {
    let targets = targets_without_harness();
    let target = own_target(&targets);
    program.invocation = format!("cargo test --test {target} -- {COMMANDS_FOLLOW}");
    program.marks_failures = true;
    if targets.len() > 1 {
        program.settings.target_among_others = Some(target);
    }

    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match &arguments[..] {
        [first, command, ..] if first == COMMANDS_FOLLOW && is_command(command) => {
            return super::main(&program, arguments[1..].to_vec());
        }
        [command, ..] if is_command(command) => {
            terminal::aside(&format!(
                "Taken as a test filter. For Rulebook's command, run: {} {}",
                program.invocation,
                command.display()
            ));
        }
        _ => {}
    }
    run_as_libtest(program, &TestOptions::from_arguments())
}

fn run_as_libtest(mut program: Program, options: &TestOptions) -> ExitCode {
    if let Some(threads) = options.threads() {
        let limit = program.settings.at_once.unwrap_or(threads);
        program.settings.at_once = Some(limit.min(threads));
    }
    if options.asks_for_scenarios() {
        return scenarios::run(&program, options);
    }
    let gate = Trial::test(GATE, move || run_gate(&program));
    libtest_mimic::run(&options.for_the_gate(), vec![gate]).exit_code()
}

fn run_gate(program: &Program) -> Result<(), Failed> {
    if super::main(program, vec!["check".into()]) == ExitCode::SUCCESS {
        Ok(())
    } else {
        Err("the gate failed; its reasons are above".into())
    }
}

fn is_command(word: &OsString) -> bool {
    word == "help" || word.to_str().is_some_and(Command::has_subcommand)
}

fn executable_name() -> String {
    let path = env::current_exe().unwrap_or_default();
    match path.file_stem() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "rulebook".into(),
    }
}

/// This target's name, as `Cargo.toml` spells it.
fn own_target(targets: &[String]) -> String {
    // Cargo names the executable after the target, with `_` for each `-`, and adds a hash.
    let executable = executable_name();
    let built_as = match executable.rsplit_once('-') {
        Some((name, _hash)) => name,
        None => &executable,
    };
    let listed = targets.iter().find(|it| it.replace('-', "_") == built_as);
    listed.cloned().unwrap_or_else(|| built_as.to_owned())
}

/// The crate's test targets that could be suites.
fn targets_without_harness() -> Vec<String> {
    #[derive(Default, serde::Deserialize)]
    struct Manifest {
        test: Vec<Target>,
    }

    #[derive(serde::Deserialize)]
    struct Target {
        name: String,
        harness: Option<bool>,
    }

    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let manifest: Manifest = toml::from_str(&text).unwrap_or_default();
    let targets = manifest.test.into_iter();
    targets
        .filter(|target| target.harness == Some(false))
        .map(|target| target.name)
        .collect()
}
