//! cucumber-js, as the project's own script and profiles start it.

use super::{cucumber_js_profile::Profiles, node::Package, values_of};
use crate::init::{
    features,
    folder::{Folder, file_name},
    scope::Scope,
    suite::Suite,
};

const PACKAGE: &str = "@cucumber/cucumber";

/// The word after one of these is its value, and no path of features.
#[rustfmt::skip]
const OPTIONS_WITH_A_VALUE: [&str; 26] = [
    "-c", "--config", "-f", "--format", "--format-options", "-i", "--import", "-l", "--loader",
    "--language", "-n", "--name", "--order", "-p", "--profile", "--parallel", "-r", "--require",
    "--require-module", "--retry", "--retry-tag-filter", "--shard", "-t", "--tags",
    "--world-parameters", ">",
];

pub fn is_in(folder: &Folder) -> bool {
    if !folder.has("package.json") {
        return folder.is_root() && is_started_in(folder) && Package::at(folder).can_use(PACKAGE);
    }
    let package = Package::at(folder);
    let uses_that_of_workspace = folder.has("features") && package.can_use(PACKAGE);
    package.depends_on(PACKAGE) || is_started_in(folder) || uses_that_of_workspace
}

/// Whether the folder has a script or a profile for cucumber-js.
pub fn is_started_in(folder: &Folder) -> bool {
    let package = Package::at(folder);
    let has_profiles = Profiles::usual_file(folder).is_some() && package.can_use(PACKAGE);
    has_profiles || package.script_for(ends_with_runner).is_some()
}

fn ends_with_runner(words: &[String]) -> bool {
    let word = words.last().map_or("", String::as_str);
    ["cucumber-js", "cucumber-js.cmd"].contains(&file_name(word))
        || word.ends_with("bin/cucumber.js")
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let package = Package::at(folder);
    let script = package.script_for(ends_with_runner);
    let mut suite = Suite {
        name: "cucumber-js",
        runner: Some("cucumber-js"),
        command: package.execute("cucumber-js"),
        is_usual_command: true,
        set_up: package.set_up(),
        ..Suite::default()
    };
    let mut arguments = Vec::new();
    if let Some(script) = script {
        suite.command = package.run(&script);
        suite.is_usual_command = script.is_bare;
        arguments = script.arguments;
    }

    let from_profiles = Profiles::chosen_by(&arguments, folder);
    arguments.extend(from_profiles.arguments);
    let mut paths = paths_among(&arguments);
    if paths.is_empty() && from_profiles.is_understood {
        paths.push("features".into());
    }
    suite.features = features::folders_named(&paths, feature_files);
    if suite.features.is_empty() {
        suite.features = features::folders_of(feature_files);
    }

    let may_leave_out = !from_profiles.is_understood
        || !values_of(&["-n", "--name", "--shard"], &arguments).is_empty()
        || paths.iter().any(|path| features::is_selective(path));
    let expressions = values_of(&["-t", "--tags"], &arguments);
    let written = features::tags_in(folder, feature_files);
    suite.scope = Scope::of_tags(&expressions, &written).unknown_if(may_leave_out);
    suite
}

fn paths_among(arguments: &[String]) -> Vec<String> {
    let mut paths = Vec::new();
    let mut previous = "";
    for argument in arguments {
        if !argument.starts_with('-') && !OPTIONS_WITH_A_VALUE.contains(&previous) {
            paths.push(argument.clone());
        }
        previous = argument;
    }
    paths
}
