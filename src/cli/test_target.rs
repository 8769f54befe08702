//! Rulebook as a `harness = false` test target.

use std::{env, ffi::OsString, process::ExitCode};

use libtest_mimic::{Arguments, Trial};

use super::{Program, terminal};

/// Commands follow this word, since `cargo test approve` hands "approve" to every test target as a filter.
const COMMANDS_FOLLOW: &str = "rulebook";

fn own_name() -> String {
    env::current_exe()
        .ok()
        .and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
        .unwrap_or("rulebook".into())
}

pub fn invocation() -> String {
    let is_example =
        env::current_exe().is_ok_and(|path| path.parent().is_some_and(|folder| folder.ends_with("examples")));
    if is_example { format!("cargo run --example {} --", own_name()) } else { own_name() }
}

pub fn test(mut program: Program) -> ExitCode {
    let name = own_name();
    let target = name.rsplit_once('-').map_or(&*name, |(target, _hash)| target);
    program.invocation = format!("cargo test --test {target} -- {COMMANDS_FOLLOW}");
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let is_command = |word: &OsString| {
        ["build", "check", "approve", "review", "diff", "serve", "explore", "steps", "help"]
            .iter()
            .any(|command| word == command)
    };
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
    let check = Trial::test("rulebook::check", move || {
        if super::main(&program, vec!["check".into()]) == ExitCode::SUCCESS {
            Ok(())
        } else {
            Err("the gate failed; its reasons are above".into())
        }
    });
    libtest_mimic::run(&Arguments::from_args(), vec![check]).exit_code()
}
