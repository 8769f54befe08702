//! How each runner is recognised, and how a project runs it. Each has a file here.

mod behave;
mod cargo;
mod cucumber_js;
mod cucumber_js_profile;
mod cucumber_jvm;
mod cypress;
mod godog;
mod jvm;
mod karate;
mod node;
mod playwright_bdd;
mod pytest_bdd;
mod python;
mod ruby;

use regex::Regex;

use super::{folder::Folder, suite::Suite};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    PlaywrightBdd,
    Cypress,
    CucumberJs,
    PytestBdd,
    Behave,
    Godog,
    Ruby,
    Karate,
    CucumberJvm,
    Cargo,
}

impl Kind {
    /// The runner of the project that starts at this folder, if one does.
    pub fn of(folder: &Folder) -> Option<Self> {
        // The first two often bring cucumber-js with them.
        let kind = if playwright_bdd::is_in(folder) {
            Self::PlaywrightBdd
        } else if cypress::is_in(folder) {
            Self::Cypress
        } else if cucumber_js::is_in(folder) {
            Self::CucumberJs
        } else if let Some(kind) = python::runner_in(folder) {
            kind
        } else if godog::is_in(folder) {
            Self::Godog
        } else if ruby::is_in(folder) {
            Self::Ruby
        } else if cargo::has_cucumber(folder) {
            Self::Cargo
        } else if let Some(kind) = jvm::runner_in(folder) {
            kind
        } else if folder.is_root() && folder.has("Cargo.toml") {
            Self::Cargo
        } else {
            return None;
        };
        Some(kind)
    }

    /// Whether the runner in this folder also plays the features of the packages below it.
    pub fn runs_all_below(self, folder: &Folder) -> bool {
        self == Self::CucumberJs && cucumber_js::is_started_in(folder)
    }

    /// `features` has the paths of the suite's feature files in its folder.
    pub fn suite(self, folder: &Folder, features: &[String]) -> Suite {
        match self {
            Self::PlaywrightBdd => playwright_bdd::suite(folder, features),
            Self::Cypress => cypress::suite(folder, features),
            Self::CucumberJs => cucumber_js::suite(folder, features),
            Self::PytestBdd => pytest_bdd::suite(folder, features),
            Self::Behave => behave::suite(folder, features),
            Self::Godog => godog::suite(folder, features),
            Self::Ruby => ruby::suite(folder, features),
            Self::Karate => karate::suite(folder, features),
            Self::CucumberJvm => cucumber_jvm::suite(folder, features),
            Self::Cargo => cargo::suite(folder, features),
        }
    }
}

/// What the pattern's first group holds, for each match in the text.
fn captured(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).expect("the patterns are valid");
    let matches = pattern.captures_iter(text);
    matches.map(|found| found[1].to_owned()).collect()
}

fn is_found(pattern: &str, text: &str) -> bool {
    let pattern = Regex::new(pattern).expect("the patterns are valid");
    pattern.is_match(text)
}

/// The values that these options have among a command's arguments.
fn values_of(options: &[&str], arguments: &[String]) -> Vec<String> {
    let mut values = Vec::new();
    let mut previous = "";
    for argument in arguments {
        if options.contains(&previous) {
            values.push(argument.clone());
        } else if let Some((option, value)) = argument.split_once('=')
            && options.contains(&option)
        {
            values.push(value.into());
        }
        previous = argument;
    }
    values
}
