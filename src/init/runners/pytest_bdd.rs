//! pytest-bdd, with the project's own configuration of pytest.

use super::{
    captured, is_found,
    python::{self, Environment},
    values_of,
};
use crate::init::{
    features,
    folder::{Folder, file_name},
    scope::Scope,
    suite::Suite,
};

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let environment = Environment::of(folder);
    Suite {
        name: "pytest-bdd",
        runner: Some("pytest-bdd"),
        command: environment.run(folder, "pytest"),
        is_usual_command: environment.is_found_by_runner(),
        features: features::folders_of(feature_files),
        scope: scope(folder, feature_files),
        set_up: environment.set_up(folder, "pytest-bdd"),
        ..Suite::default()
    }
}

fn scope(folder: &Folder, feature_files: &[String]) -> Scope {
    let options = added_options(folder);
    let written = features::tags_in(folder, feature_files);
    let code = python::test_code(folder);

    // A test that pytest skips has no result, and a tag is a mark.
    let may_skip = written.contains("@skip") || code.contains("pytest_bdd_apply_tag");
    let may_leave_out = may_skip
        || !values_of(&["-k", "--deselect"], &options).is_empty()
        || !feature_files
            .iter()
            .all(|file| has_tests(folder, file, &code));
    let marks = Vec::from_iter(values_of(&["-m"], &options).pop());
    Scope::of_tags(&marks, &written).unknown_if(may_leave_out)
}

fn added_options(folder: &Folder) -> Vec<String> {
    let mut lines = python::ini_value(folder, &["pytest.ini", "tox.ini"], "pytest", "addopts");
    lines.extend(python::ini_value(
        folder,
        &["setup.cfg"],
        "tool:pytest",
        "addopts",
    ));
    for path in ["tool.pytest.ini_options.addopts", "tool.pytest.addopts"] {
        match &python::pyproject_value(folder, path)[..] {
            [] => {}
            [line] => lines.push(line.clone()),
            words => return words.to_vec(),
        }
    }
    shlex::split(&lines.join(" ")).unwrap_or_default()
}

/// pytest-bdd plays only the scenarios that the code names, one by one or by their file or folder.
fn has_tests(folder: &Folder, file: &str, code: &str) -> bool {
    for arguments in captured(r"\bscenarios\(([^)]*)", code) {
        if !is_found(r#"^\s*["'][^"']*\.feature["']"#, &arguments)
            || arguments.contains(file_name(file))
        {
            return true;
        }
    }
    let titles = captured(
        r"(?m)^\s*(?:Scenario|Example)(?: \w+)?:(.*)",
        &folder.text(file),
    );
    titles.iter().all(|title| code.contains(title.trim()))
}
