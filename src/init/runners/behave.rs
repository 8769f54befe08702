//! behave, with the project's own configuration.

use super::{
    is_found,
    python::{self, Environment},
};
use crate::init::{
    features,
    folder::{Folder, folder_of},
    scope::Scope,
    suite::{Suite, shell_word},
};

const CONFIG_FILES: [&str; 4] = ["behave.ini", ".behaverc", "setup.cfg", "tox.ini"];

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let environment = Environment::of(folder);
    let mut suite = Suite {
        name: "behave",
        runner: Some("behave"),
        command: environment.run(folder, "behave"),
        is_usual_command: environment.is_found_by_runner(),
        scope: scope(folder, feature_files),
        set_up: environment.set_up(folder, "behave"),
        ..Suite::default()
    };

    let mut paths = setting(folder, "paths");
    if paths.is_empty() {
        paths.push("features".into());
    }
    suite.features = features::folders_named(&paths, feature_files);
    if suite.features.is_empty() && !feature_files.is_empty() {
        // behave would not find these by itself.
        suite.features = folders_with_steps(folder, feature_files);
        suite.is_usual_command = false;
        let mut runs = Vec::new();
        for path in &suite.features {
            runs.push(format!("{} {}", suite.command, shell_word(path)));
        }
        suite.command = runs.join(" && ");
    }
    suite
}

/// One run of behave loads one folder of steps, which is beside the features or above them.
fn folders_with_steps(folder: &Folder, feature_files: &[String]) -> Vec<String> {
    let mut paths = Vec::new();
    for file in feature_files {
        let mut path = folder_of(file);
        while !path.is_empty() && !folder.has(&format!("{path}steps")) {
            path = folder_of(path.trim_end_matches('/'));
        }
        paths.push(path.to_owned());
    }
    features::folders_named(&paths, feature_files)
}

fn setting(folder: &Folder, key: &str) -> Vec<String> {
    let lines = python::ini_value(folder, &CONFIG_FILES, "behave", key);
    if lines.is_empty() {
        return python::pyproject_value(folder, &format!("tool.behave.{key}"));
    }
    lines
}

fn scope(folder: &Folder, feature_files: &[String]) -> Scope {
    let mut lines = setting(folder, "tags");
    if lines.is_empty() {
        lines = setting(folder, "default_tags");
    }
    let expressions: Vec<String> = lines.iter().flat_map(|it| as_expressions(it)).collect();

    let other_filters = ["name", "include_re", "exclude_re"];
    let has_other_filter = other_filters
        .iter()
        .any(|key| !setting(folder, key).is_empty());
    // A scenario that a hook skips has no result.
    let hooks = folder.joined_text(&folder.files_ending(&["environment.py"]));
    let hook_skips = is_found(r"\.skip\(|mark_skipped\(", &hooks);

    let written = features::tags_in(folder, feature_files);
    Scope::of_tags(&expressions, &written).unknown_if(has_other_filter || hook_skips)
}

/// In behave's older syntax a space is "and", a comma is "or", and `-` or `~` is "not".
fn as_expressions(line: &str) -> Vec<String> {
    if is_found(r"(^|[ (])(and|or|not)[ (]", line) {
        return vec![line.into()];
    }
    let mut expressions = Vec::new();
    for group in line.replace(", ", ",").split_whitespace() {
        let mut alternatives = Vec::new();
        for tag in group.split(',') {
            match tag.strip_prefix(['-', '~']) {
                Some(tag) => alternatives.push(format!("not {tag}")),
                None => alternatives.push(tag.to_owned()),
            }
        }
        expressions.push(alternatives.join(" or "));
    }
    expressions
}
