//! Writes the workflow for GitHub Actions, which GitHub looks for at the root of the repository.

use std::fs;

use super::{
    Result,
    folder::Folder,
    settings::{Existing, quoted, tidied},
    suite::Suite,
    writing::create,
};

const GATE: &str = include_str!("../../templates/starter/workflow.yml");
const INSTALL: &str = include_str!("../../templates/starter/install.yml");
const RESTORE_RUNS: &str = include_str!("../../templates/starter/restore-runs.yml");
const SAVE_RUNS: &str = include_str!("../../templates/starter/save-runs.yml");
const PAGES: &str = include_str!("../../templates/starter/pages.yml");

/// A step of the workflow, as YAML.
#[derive(PartialEq)]
pub struct Step(String);

impl Step {
    /// Each setting is a line such as `node-version: 22`.
    pub fn action(name: &str, settings: &[&str]) -> Self {
        let mut yaml = format!("      - uses: {name}\n        with:\n");
        for setting in settings {
            yaml += &format!("          {setting}\n");
        }
        Self(yaml)
    }

    pub fn run(command: &str, folder: &Folder) -> Self {
        let mut yaml = format!("      - run: {}\n", scalar(command));
        if !folder.is_root() {
            yaml += &format!("        working-directory: {}\n", path_in_yaml(folder, ""));
        }
        Self(yaml)
    }
}

/// An action takes its paths from the root of the repository.
pub fn path_in_yaml(folder: &Folder, name: &str) -> String {
    if std::path::Path::new(name).is_absolute() {
        return scalar(name);
    }
    scalar(&tidied(&format!("{}{name}", folder.in_repository())))
}

/// Quotes a text, unless YAML would read it as it stands.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '.')
        && text.chars().all(is_plain_in_yaml);
    if is_plain { text.into() } else { quoted(text) }
}

fn is_plain_in_yaml(character: char) -> bool {
    character.is_ascii_alphanumeric() || " -_./&=".contains(character)
}

pub fn write(suite: &Suite, root: &Folder, existing: &Existing) -> Result {
    let folder = format!("{}.github/workflows", root.project.repository.way_up());
    let mut text = gate_and_comment(suite, root, existing);
    if !is_site_taken(&folder) {
        text += PAGES;
    }
    create(&format!("{folder}/{}.yml", id_of(root)), &text)
}

/// It differs for each project of a repository, as each has its own workflow and comment.
fn id_of(root: &Folder) -> String {
    let path = format!("rulebook/{}", root.in_repository());
    let id = path.trim_end_matches('/');
    id.replace(|it: char| !it.is_alphanumeric() && it != '_', "-")
}

/// A repository has one site on GitHub Pages, and another workflow may publish it.
fn is_site_taken(workflows: &str) -> bool {
    for entry in fs::read_dir(workflows).into_iter().flatten().flatten() {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        if text.contains("actions/deploy-pages") {
            return true;
        }
    }
    false
}

fn gate_and_comment(suite: &Suite, root: &Folder, existing: &Existing) -> String {
    let mut steps: String = suite.set_up.iter().map(|step| step.0.as_str()).collect();
    if suite.test_target.is_none() {
        steps += INSTALL;
    }

    let mut name = "Rulebook".to_owned();
    let mut defaults = String::new();
    let mut link_path = String::new();
    if let Some(path) = root.in_repository().strip_suffix('/') {
        name = scalar(&format!("Rulebook in {path}"));
        let folder = scalar(path);
        defaults = format!("    defaults:\n      run:\n        working-directory: {folder}\n");
        link_path = format!("/{}", in_address(path));
    }

    let branch = quoted(&root.project.repository.default_branch());
    let out = existing.out();
    GATE.replace("%RESTORE_RUNS%\n", RESTORE_RUNS)
        .replace("%SAVE_RUNS%\n", SAVE_RUNS)
        .replace("%NAME%", &name)
        .replace("%ID%", &id_of(root))
        .replace("%BRANCH%", &branch)
        .replace("%DEFAULTS%\n", &defaults)
        .replace("%STEPS%\n", &steps)
        .replace("%RULEBOOK%", &suite.rulebook())
        .replace("%LINK_PATH%", &link_path)
        .replace("%RUNS%", &path_in_yaml(root, &existing.runs()))
        .replace("%IF_LOGGED%", &if_logged(root, existing))
        .replace("%OUT%", &path_in_yaml(root, &out))
        .replace("%SITE%", &path_in_yaml(root, &format!("{out}/html")))
}

/// The condition for saving the log. Saving a file that is not there would warn on every run.
fn if_logged(root: &Folder, existing: &Existing) -> String {
    let runs = existing.runs();
    // `hashFiles` sees only the files of the checkout.
    if std::path::Path::new(&runs).is_absolute() {
        return "${{ !cancelled() }}".into();
    }
    let path = tidied(&format!("{}{runs}", root.in_repository())).replace('\'', "''");
    quoted(&format!("!cancelled() && hashFiles('{path}') != ''"))
}

fn in_address(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    utf8_percent_encode(path, ESCAPED).to_string()
}
