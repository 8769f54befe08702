//! Runs pytest, with a plugin that takes pytest-bdd's results.

use std::{path::Path, process::Command};

use super::{Adapter, Exchange, add_to_variable};
use crate::{problem::Result, process::tools};

const PLUGIN: &str = include_str!("../../templates/runners/rulebook_pytest.py");

pub struct PytestBdd;

impl Adapter for PytestBdd {
    fn usual_command(&self, project: &Path) -> Result<Command> {
        let mut command = tools::python(project)?;
        command.args(["-m", "pytest"]);
        Ok(command)
    }

    fn install(&self, command: &mut Command, exchange: &Exchange) -> Result {
        exchange.write("rulebook_pytest.py", PLUGIN)?;
        tools::prepend_to_list(command, "PYTHONPATH", exchange.folder());
        add_to_variable(command, "PYTEST_PLUGINS", ",", "rulebook_pytest");
        Ok(())
    }
}
