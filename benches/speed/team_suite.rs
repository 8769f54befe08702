//! A `check` that runs the team's own suite, beside that suite's command alone.

use std::{path::Path, process::Command};

use serde_json::json;

use crate::{
    RUNS, SIZE, check, installed_peers,
    measure::{in_turns, once},
    rulebook,
    suites::{self, Shape},
    write,
};

/// The most that `check` may take, as a multiple of the command's own time.
const TARGET: f64 = 1.10;

pub fn beside_its_command(root: &Path) {
    // Under the peers' folder, the project finds their cucumber-js.
    let peer = installed_peers(root);
    let project = suites::project(&peer.join("suite"), Shape::ManyFiles, SIZE);
    let profiles = json!({ "default": { "import": [peer.join("steps.mjs")] } });
    write(&project.join("cucumber.json"), profiles.to_string());

    let usual = "../../node_modules/.bin/cucumber-js";
    compare("runner", &project, usual, "runner = \"cucumber-js\"\n");

    let line = format!("{usual} --format message:run.ndjson");
    let settings = format!("command = \"{line}\"\nresults = [\"run.ndjson\"]\n");
    compare("command", &project, &line, &settings);
}

fn compare(name: &str, project: &Path, line: &str, settings: &str) {
    write(&project.join("rulebook.toml"), settings);
    once(&mut rulebook(project, "approve"), 0);
    let mut command = Command::new("sh");
    command.current_dir(project).args(["-c", line]);

    let [alone, checked] = in_turns(RUNS, |side| match side {
        0 => once(&mut command, 0),
        _ => check(project, "check", 0, 1),
    });
    let ratio = checked.seconds / alone.seconds;
    println!("{name:7} alone {alone}, check {checked}, {ratio:.2}x; the target is {TARGET:.2}x");
}
