//! Cucumber for Ruby, under Bundler.

use super::is_found;
use crate::init::{
    features,
    folder::Folder,
    scope::Scope,
    suite::{MESSAGES_FILE, Results, Suite},
    workflow::{Step, path_in_yaml},
};

const PROFILE_FILES: [&str; 3] = [
    "cucumber.yml",
    "config/cucumber.yml",
    ".config/cucumber.yml",
];

pub fn is_in(folder: &Folder) -> bool {
    folder
        .joined_text(&["Gemfile", "Gemfile.lock"])
        .contains("cucumber")
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let version = if folder.has(".ruby-version") {
        ".ruby-version"
    } else {
        "\"3.4\""
    };
    let settings = [
        &format!("ruby-version: {version}"),
        &format!("working-directory: {}", path_in_yaml(folder, "")),
        "bundler-cache: true",
    ];
    let may_leave_out = is_found("--tags|--name|-t ", &folder.joined_text(&PROFILE_FILES));
    Suite {
        name: "Cucumber for Ruby",
        command: format!(
            "bundle exec cucumber --format progress --format message --out {MESSAGES_FILE}"
        ),
        results: vec![Results::at(MESSAGES_FILE)],
        features: features::folders_of(feature_files),
        scope: Scope::Everything.unknown_if(may_leave_out),
        set_up: vec![Step::action("ruby/setup-ruby@v1", &settings)],
        ..Suite::default()
    }
}
