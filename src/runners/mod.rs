//! Runs a team's own suite, and collects the results that it wrote.
//!
//! Each runner has a file here, and an adapter in `templates/runners/`. The adapter gets into the
//! runner through the environment, so the project's own command, config and formatters all stay.

mod behave;
mod cucumber_js;
mod cucumber_jvm;
mod exchange;
mod exit;
mod follow;
mod freshness;
mod pytest_bdd;

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

pub use exchange::{Exchange, ScenarioPlace};
pub use exit::{Exit, cannot_start, short_form_of};
pub use follow::{Observer, follow};
pub use freshness::FilesBefore;

use crate::{problem::Result, process::Runner};

/// What differs between the runners.
pub trait Adapter {
    /// The command that a user of this runner would type in the project's folder.
    fn usual_command(&self, project: &Path) -> Result<Command>;

    /// Makes the runner report to the exchange, however the command comes to start it.
    fn install(&self, command: &mut Command, exchange: &Exchange) -> Result;

    /// The files of results, once the command has ended.
    fn collect(&self, exchange: &Exchange) -> Result<Vec<PathBuf>> {
        exchange.result_files()
    }
}

pub fn adapter(runner: Runner) -> &'static dyn Adapter {
    match runner {
        Runner::CucumberJs => &cucumber_js::CucumberJs,
        Runner::Behave => &behave::Behave,
        Runner::CucumberJvm => &cucumber_jvm::CucumberJvm,
        Runner::PytestBdd => &pytest_bdd::PytestBdd,
    }
}

/// Adds an item to a variable that lists some, and keeps those that the user has set.
fn add_to_variable(command: &mut Command, variable: &str, separator: &str, item: &str) {
    let mut value = env::var_os(variable).unwrap_or_default();
    if !value.is_empty() {
        value.push(separator);
    }
    value.push(item);
    command.env(variable, value);
}
