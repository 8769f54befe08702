//! Runs the scenarios that a filter names, each as a test. It compares no page and writes none.

use std::{collections::BTreeSet, process::ExitCode, sync::Arc};

use libtest_mimic::Trial;

use super::{GATE, TestOptions};
use crate::{
    cli::{
        Program, guarded,
        terminal::{self, Severity},
    },
    driver::{Config, Flags, Purpose, Run},
    problem::Result,
    store::Output,
};

pub fn run(program: &Program, options: &TestOptions) -> ExitCode {
    let trials = match guarded(|| chosen_trials(program, options)) {
        Ok(trials) => trials,
        Err(error) => {
            terminal::problems(Severity::Error, &error.0);
            let reason = "the run could not be made; the reasons are above";
            vec![Trial::test(GATE, move || Err(reason.into()))]
        }
    };
    if trials.is_empty() {
        // The gate is reported as filtered out, and does not run.
        let gate = Trial::test(GATE, || Ok(()));
        return libtest_mimic::run(&options.for_the_gate(), vec![gate]).exit_code();
    }
    libtest_mimic::run(&options.for_verdicts(), trials).exit_code()
}

fn chosen_trials(program: &Program, options: &TestOptions) -> Result<Vec<Trial>> {
    let mut config = Config::resolve(Flags::default(), program.settings()?)?;
    config.whole = false;

    let mut picked = BTreeSet::new();
    for (path, title) in program.with_driver(&config, |driver| Ok(driver.titles()))? {
        if options.chooses(&[&test_name(&path, &title), &title]) {
            picked.insert((path, title));
        }
    }
    if options.only_lists() || picked.is_empty() {
        let names = picked.iter().map(|(path, title)| test_name(path, title));
        return Ok(names.map(|name| Trial::test(name, || Ok(()))).collect());
    }

    config.picked = Some(picked);
    program.caller.prevent_hangs(&mut config)?;
    program.with_driver(&config, |driver| {
        let run = driver.run(&Arc::new(Output::in_memory()), Purpose::Judge)?;
        Ok(trials_of(&run))
    })
}

fn test_name(path: &str, title: &str) -> String {
    format!("{path}::{title}")
}

/// A test for each scenario of a finished run, which only tells its verdict.
fn trials_of(run: &Run) -> Vec<Trial> {
    // The failures come in the order of their scenarios.
    let mut failures = run.failures().into_iter().zip(run.failure_logs());
    let mut trials = Vec::new();
    for (id, scenario) in run.suite.scenarios() {
        let status = run.results.verdict(id).status;
        let mut result = Ok(());
        if status.fails()
            && let Some((failure, logs)) = failures.next()
        {
            let reason = format!("{failure}\n{}", logs.join("\n"));
            result = Err(terminal::harmless(reason.trim_end()).into());
        }
        let name = test_name(&run.suite.features[id.feature].path, &scenario.title);
        let trial = Trial::test(terminal::harmless(&name), || result);
        trials.push(trial.with_ignored_flag(status.is_unplayed()));
    }
    trials
}
