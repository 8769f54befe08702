//! Cypress, with its Cucumber preprocessor.

use super::{is_found, node::Package};
use crate::init::{
    features,
    folder::{Folder, file_name},
    scope::Scope,
    suite::{MESSAGES_FILE, Results, Suite},
};

const PREPROCESSOR: &str = "@badeball/cypress-cucumber-preprocessor";
const CONFIG_FILES: [&str; 4] = [
    "cypress.config.js",
    "cypress.config.ts",
    "cypress.config.mjs",
    "cypress.config.cjs",
];

pub fn is_in(folder: &Folder) -> bool {
    let package = Package::at(folder);
    package.depends_on(PREPROCESSOR)
        || (folder.has_any(&CONFIG_FILES) && package.can_use(PREPROCESSOR))
}

fn ends_with_runner(words: &[String]) -> bool {
    matches!(words, [.., program, verb] if file_name(program) == "cypress" && verb == "run")
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let package = Package::at(folder);
    let mut command = package.execute("cypress run");
    let mut choices = folder.joined_text(&CONFIG_FILES);
    if let Some(script) = package.script_for(ends_with_runner) {
        command = package.run(&script);
        choices += &script.arguments.join(" ");
    }
    // Variables reach Cypress through any script, and leave that script's own `--env` as it is.
    let variables = format!("CYPRESS_messagesEnabled=true CYPRESS_messagesOutput={MESSAGES_FILE}");
    let may_leave_out = is_found(r"(?i)\btags\b|--spec|excludeSpecPattern", &choices);
    Suite {
        name: "Cypress",
        command: format!("{variables} {command}"),
        results: vec![Results::at(MESSAGES_FILE)],
        features: features::folders_of(feature_files),
        scope: Scope::Everything.unknown_if(may_leave_out),
        set_up: package.set_up(),
        ..Suite::default()
    }
}
