//! Rulebook as a `harness = false` test target.

use std::{
    collections::BTreeSet, env, ffi::OsString, fs, num::NonZero, path::Path, process::ExitCode,
    sync::Arc,
};

use libtest_mimic::{Arguments, Trial};

use super::{
    Program, guarded,
    terminal::{self, Severity},
};
use crate::{
    driver::{Config, Flags, Purpose, Run},
    model::{Scenario, ScenarioId},
    store::Output,
    text::folded,
};

const GATE: &str = "rulebook::check";

/// Commands follow this word, since `cargo test approve` hands "approve" to every test target as a filter.
const COMMANDS_FOLLOW: &str = "rulebook";

fn own_name() -> String {
    env::current_exe()
        .ok()
        .and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
        .unwrap_or("rulebook".into())
}

pub fn invocation() -> String {
    let is_example = env::current_exe().is_ok_and(|path| {
        path.parent()
            .is_some_and(|folder| folder.ends_with("examples"))
    });
    if is_example {
        format!("cargo run --example {} --", own_name())
    } else {
        own_name()
    }
}

pub fn test(mut program: Program) -> ExitCode {
    let (target, has_others) = own_target();
    program.invocation = format!("cargo test --test {target} -- {COMMANDS_FOLLOW}");
    (program.settings.target_among_others, program.marks_failures) =
        (has_others.then_some(target), true);
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let is_command = |word: &OsString| {
        [
            "build", "check", "approve", "review", "diff", "serve", "explore", "steps", "help",
        ]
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
    let options = Arguments::from_args();
    let threads = options
        .test_threads
        .or_else(|| env::var("RUST_TEST_THREADS").ok()?.parse().ok())
        .and_then(NonZero::new);
    program.settings.at_once = program.settings.at_once.into_iter().chain(threads).min();
    if options
        .filter
        .as_deref()
        .is_some_and(|filter| !is_match(GATE, filter, options.exact))
        && !options.ignored
    {
        return run_scenarios(&program, options);
    }
    let check = Trial::test(GATE, move || {
        if super::main(&program, vec!["check".into()]) == ExitCode::SUCCESS {
            Ok(())
        } else {
            Err("the gate failed; its reasons are above".into())
        }
    });
    libtest_mimic::run(&options, vec![check]).exit_code()
}

/// This target's name as `Cargo.toml` spells it, and whether the crate has another that could be a suite.
fn own_target() -> (String, bool) {
    let name = own_name();
    let built_as = name
        .rsplit_once('-')
        .map_or(&*name, |(target, _hash)| target);
    let manifest =
        Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("Cargo.toml");
    let manifest: toml::Table = fs::read_to_string(manifest)
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or_default();
    let tests = manifest
        .get("test")
        .and_then(toml::Value::as_array)
        .into_iter()
        .flatten();
    let suites =
        tests.filter(|test| test.get("harness").and_then(toml::Value::as_bool) == Some(false));
    let names: Vec<&str> = suites
        .filter_map(|test| test.get("name")?.as_str())
        .collect();
    (
        names
            .iter()
            .find(|name| name.replace('-', "_") == built_as)
            .unwrap_or(&built_as)
            .to_string(),
        names.len() > 1,
    )
}

fn is_match(name: &str, filter: &str, is_exact: bool) -> bool {
    if is_exact {
        name == filter
    } else {
        name.contains(filter)
    }
}

/// Runs the scenarios that a filter names, each as a test. It compares no page and writes none.
fn run_scenarios(program: &Program, options: Arguments) -> ExitCode {
    let (filter, is_exact) = (options.filter.clone().unwrap_or_default(), options.exact);
    let is_wanted = |(path, title): &(String, String)| {
        let names = [&format!("{path}::{title}"), title];
        let fits = |name: &&String| {
            is_match(name, &filter, is_exact)
                || (!is_exact && folded(name).contains(&folded(&filter)))
        };
        names.iter().any(fits)
            && !options
                .skip
                .iter()
                .any(|skip| names.iter().any(|name| is_match(name, skip, is_exact)))
    };
    let trials = guarded(|| {
        let config = Config {
            whole: false,
            ..Config::resolve(Flags::default(), program.settings()?)?
        };
        let picked: BTreeSet<_> = program
            .with_driver(config.clone(), |driver| Ok(driver.titles()))?
            .into_iter()
            .filter(is_wanted)
            .collect();
        if options.list || picked.is_empty() {
            return Ok(picked
                .iter()
                .map(|(path, title)| Trial::test(format!("{path}::{title}"), || Ok(())))
                .collect());
        }
        let config = program.caller.allow(Config {
            picked: Some(picked),
            ..config
        })?;
        program.with_driver(config, |driver| {
            Ok(trials_of(
                &driver.run(&Arc::new(Output::in_memory()), Purpose::Judge)?,
            ))
        })
    });
    let trials = trials.unwrap_or_else(|error| {
        terminal::problems(Severity::Error, &error.0);
        vec![Trial::test(GATE, || {
            Err("the run could not be made; the reasons are above".into())
        })]
    });
    if trials.is_empty() {
        return libtest_mimic::run(&options, vec![Trial::test(GATE, || Ok(()))]).exit_code();
    }
    libtest_mimic::run(
        &Arguments {
            filter: None,
            skip: Vec::new(),
            include_ignored: false,
            ..options
        },
        trials,
    )
    .exit_code()
}

/// A test for each scenario of a finished run, which only tells its verdict.
fn trials_of(run: &Run) -> Vec<Trial> {
    let mut failures = run.failures().into_iter().zip(run.failure_logs());
    let trial = |(id, scenario): (ScenarioId, &Scenario)| {
        let (name, status) = (
            format!(
                "{}::{}",
                run.suite.features[id.feature].path, scenario.title
            ),
            run.results.verdict(id).status,
        );
        let result = if status.fails()
            && let Some((failure, logs)) = failures.next()
        {
            Err(terminal::harmless(format!("{failure}\n{}", logs.join("\n")).trim_end()).into())
        } else {
            Ok(())
        };
        Trial::test(terminal::harmless(&name), || result).with_ignored_flag(status.is_unplayed())
    };
    run.suite.scenarios().map(trial).collect()
}
