//! The suite's World and steps under cucumber's own runner, which prints what came of each scenario.

use std::process::ExitCode;

use cucumber::{
    Event, World, Writer,
    event::{Cucumber, Feature, Hook, Rule, Scenario, Step, StepError},
    parser, writer,
};

use crate::suite::{self, Till};

pub fn main() -> ExitCode {
    let run = Till::cucumber()
        .before(suite::before)
        .after(suite::after)
        .with_writer(Verdicts)
        .with_default_cli();
    tokio::runtime::Runtime::new()
        .unwrap()
        .block_on(run.run("features"));
    ExitCode::SUCCESS
}

/// Prints `title: status` for each step or hook that does not pass, in Rulebook's words, and `title: done`.
struct Verdicts;

impl Writer<Till> for Verdicts {
    type Cli = cucumber::cli::Empty;

    async fn handle_event(&mut self, event: parser::Result<Event<Cucumber<Till>>>, _: &Self::Cli) {
        let Cucumber::Feature(
            _,
            Feature::Scenario(scenario, event) | Feature::Rule(_, Rule::Scenario(scenario, event)),
        ) = event.unwrap().into_inner()
        else {
            return;
        };
        let status = match event.event {
            Scenario::Step(_, step) | Scenario::Background(_, step) => match step {
                Step::Skipped => "undefined",
                Step::Failed(.., StepError::AmbiguousMatch(_)) => "ambiguous",
                Step::Failed(..) => "failed",
                _ => return,
            },
            Scenario::Hook(_, Hook::Failed(..)) => "failed",
            Scenario::Finished => "done",
            _ => return,
        };
        println!("{}: {status}", scenario.name);
    }
}

impl writer::Normalized for Verdicts {}
