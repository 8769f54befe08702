//! Runs behave, with one more formatter than the project has.

use std::{path::Path, process::Command};

use super::{Adapter, Exchange};
use crate::{problem::Result, process::tools};

const SCRIPT: &str = include_str!("../../templates/runners/rulebook_behave.py");

pub struct Behave;

impl Adapter for Behave {
    fn usual_command(&self, project: &Path) -> Result<Command> {
        let mut command = tools::python(project)?;
        command.args(["-m", "behave"]);
        Ok(command)
    }

    fn install(&self, command: &mut Command, exchange: &Exchange) -> Result {
        exchange.write("sitecustomize.py", SCRIPT)?;
        tools::prepend_to_list(command, "PYTHONPATH", exchange.folder());
        Ok(())
    }
}
