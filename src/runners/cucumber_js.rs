//! Runs cucumber-js, with one more formatter than the project has.

use std::{path::Path, process::Command};

use super::{Adapter, Exchange, add_to_variable};
use crate::{problem::Result, process::tools, text};

const SCRIPT: &str = include_str!("../../templates/runners/cucumber-js.cjs");

pub struct CucumberJs;

impl Adapter for CucumberJs {
    fn usual_command(&self, project: &Path) -> Result<Command> {
        tools::node_program(project, "cucumber-js")
    }

    fn install(&self, command: &mut Command, exchange: &Exchange) -> Result {
        let script = exchange.write("rulebook.cjs", SCRIPT)?;
        // Between quotes, Node takes a backslash as an escape.
        let option = format!("--require \"{}\"", text::with_slashes(&script));
        add_to_variable(command, "NODE_OPTIONS", " ", &option);
        Ok(())
    }
}
