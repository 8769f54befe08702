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
        #[cfg(unix)]
        if may_replace_node_options(command) {
            put_stand_in_for_node(command, exchange, &option)?;
        }
        Ok(())
    }
}

/// TypeScript projects often start cucumber-js with `NODE_OPTIONS="--import tsx"`, which drops ours.
#[cfg(unix)]
fn may_replace_node_options(command: &Command) -> bool {
    let folder = command.get_current_dir().unwrap_or(Path::new("."));
    let mut scripts = std::fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    for argument in command.get_args() {
        scripts += &argument.to_string_lossy();
    }
    scripts.contains("NODE_OPTIONS")
}

/// Puts a `node` first on the path that adds our option again, and starts the real one.
#[cfg(unix)]
fn put_stand_in_for_node(command: &mut Command, exchange: &Exchange, option: &str) -> Result {
    use std::{fs, os::unix::fs::PermissionsExt};

    use crate::problem::AtPath;

    let Ok(node) = which::which("node") else {
        return Ok(());
    };
    let script = r#"#!/bin/sh
case "$NODE_OPTIONS" in
  *rulebook.cjs*) ;;
  *) export NODE_OPTIONS="$NODE_OPTIONS $RULEBOOK_NODE_OPTION" ;;
esac
exec "$RULEBOOK_NODE" "$@"
"#;
    let stand_in = exchange.write("node", script)?;
    let executable = fs::Permissions::from_mode(0o700);
    fs::set_permissions(&stand_in, executable).at_path(&stand_in, "write")?;
    command.env("RULEBOOK_NODE", node);
    command.env("RULEBOOK_NODE_OPTION", option);
    tools::prepend_to_list(command, "PATH", exchange.folder());
    Ok(())
}
