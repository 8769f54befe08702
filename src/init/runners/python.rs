//! A Python project: its runner, its configuration and its environment.

use super::{Kind, is_found};
use crate::init::{
    folder::Folder,
    suite::shell_word,
    workflow::{Step, path_in_yaml},
};

/// A folder with one of these is a project of its own.
const MANIFESTS: [&str; 8] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "Pipfile",
    "pytest.ini",
    "behave.ini",
    ".behaverc",
];
/// A list of requirements in one of these folders belongs to the project around it.
const TEST_FOLDERS: [&str; 6] = ["test", "tests", "features", "bdd", "e2e", "acceptance"];

pub fn runner_in(folder: &Folder) -> Option<Kind> {
    let has_own_requirements =
        folder.has("requirements.txt") && !TEST_FOLDERS.contains(&folder.name().as_str());
    if !folder.is_root() && !folder.has_any(&MANIFESTS) && !has_own_requirements {
        return None;
    }

    let code = test_code(folder);
    if is_found(r"(?m)^\s*(from|import) pytest_bdd\b", &code) {
        return Some(Kind::PytestBdd);
    }
    if is_found(r"(?m)^\s*(from|import) behave\b", &code) || folder.has("behave.ini") {
        return Some(Kind::Behave);
    }
    let declared = folder.joined_text(&MANIFESTS) + &folder.joined_text(&requirements(folder));
    if is_found(r"(?i)pytest[-_]bdd", &declared) {
        return Some(Kind::PytestBdd);
    }
    let mut files = folder.files_ending(&[".py"]).into_iter();
    let has_steps = files.any(|file| file.starts_with("features/steps/"));
    (has_steps || is_found(r#"(?m)(^|["'\[. ])behave\s*([=<>~!\]"']|$)"#, &declared))
        .then_some(Kind::Behave)
}

/// The text of the Python files that may hold steps, hooks or tests.
pub fn test_code(folder: &Folder) -> String {
    let mut files = folder.files_ending(&[".py"]);
    let signs = ["step", "test", "features/", "environment.py"];
    files.retain(|file| signs.iter().any(|sign| file.contains(sign)));
    folder.joined_text(&files)
}

/// The lists of what the project and its tests need.
fn requirements(folder: &Folder) -> Vec<String> {
    let name = r"(.*[-_])?requirements([-_/](dev|tests?|testing|base|bdd))?\.txt";
    let pattern = format!(r"^(({})/)?{name}$", TEST_FOLDERS.join("|"));
    let mut files = folder.files_ending(&[".txt"]);
    files.retain(|file| file.contains("requirements") && is_found(&pattern, file));
    files
}

/// The lines of a key in the first of these INI files that has the section.
pub fn ini_value(folder: &Folder, files: &[&str], section: &str, key: &str) -> Vec<String> {
    let heading = format!("[{section}]");
    let mut texts = files.iter().map(|file| folder.text(file));
    let text = texts.find(|it| it.contains(&heading)).unwrap_or_default();

    let mut values = Vec::new();
    let mut is_in_section = false;
    let mut is_in_key = false;
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if line.starts_with('[') {
            is_in_section = content == heading;
            is_in_key = false;
        } else if line.starts_with([' ', '\t']) {
            values.extend(is_in_key.then(|| content.to_owned()));
        } else if let Some((name, value)) = line.split_once(['=', ':']) {
            is_in_key = is_in_section && name.trim() == key;
            values.extend(is_in_key.then(|| value.trim().to_owned()));
        }
    }
    values.retain(|value| !value.is_empty());
    values
}

/// The string or the strings at a dotted path in `pyproject.toml`.
pub fn pyproject_value(folder: &Folder, path: &str) -> Vec<String> {
    match pyproject_entry(folder, path) {
        Some(toml::Value::String(text)) => vec![text],
        Some(toml::Value::Array(items)) => {
            let texts = items.iter().filter_map(toml::Value::as_str);
            texts.map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

fn pyproject_entry(folder: &Folder, path: &str) -> Option<toml::Value> {
    let mut value = toml::Value::Table(folder.text("pyproject.toml").parse().ok()?);
    for key in path.split('.') {
        value = value.get(key)?.clone();
    }
    Some(value)
}

/// What keeps a project's packages.
#[derive(Clone, Copy, PartialEq)]
pub enum Environment {
    Uv,
    Poetry,
    Pipenv,
    Pip,
}

impl Environment {
    pub fn of(folder: &Folder) -> Self {
        if folder.nearest_with("uv.lock").is_some() {
            Self::Uv
        } else if folder.nearest_with("poetry.lock").is_some() {
            Self::Poetry
        } else if folder.has("Pipfile") {
            Self::Pipenv
        } else {
            Self::Pip
        }
    }

    /// Whether `runner` alone finds this environment's Python.
    pub fn is_found_by_runner(self) -> bool {
        self != Self::Pipenv
    }

    /// The line that runs a module, such as `behave`.
    pub fn run(self, folder: &Folder, module: &str) -> String {
        let python = match self {
            Self::Uv => "uv run python",
            Self::Poetry => "poetry run python",
            Self::Pipenv => "pipenv run python",
            // Rulebook puts the `.venv` beside its settings on `PATH`, and no other.
            Self::Pip if has_venv_further_down(folder) => ".venv/bin/python",
            Self::Pip if cfg!(windows) => "python",
            Self::Pip => "python3",
        };
        format!("{python} -m {module}")
    }

    /// `runner` is the name of the runner's package.
    pub fn set_up(self, folder: &Folder, runner: &str) -> Vec<Step> {
        let version = match folder.nearest_with(".python-version") {
            Some(it) => format!(
                "python-version-file: {}",
                path_in_yaml(&it, ".python-version")
            ),
            None => "python-version: \"3.13\"".into(),
        };
        let install = match self {
            Self::Uv => "pipx install uv && uv sync --all-extras --all-groups".into(),
            Self::Poetry => {
                "pipx install poetry && poetry install --all-extras --all-groups".into()
            }
            Self::Pipenv => "pipx install pipenv && pipenv install --dev".into(),
            Self::Pip => pip_install(folder, runner),
        };
        vec![
            Step::action("actions/setup-python@v6", &[&version]),
            Step::run(&install, folder),
        ]
    }
}

fn has_venv_further_down(folder: &Folder) -> bool {
    !folder.is_root() && folder.has(".venv/bin/python")
}

fn pip_install(folder: &Folder, runner: &str) -> String {
    let mut line = format!("pip install {runner}");
    if has_venv_further_down(folder) {
        line = format!("python -m venv .venv && .venv/bin/{line}");
    }
    for list in requirements(folder) {
        line += &format!(" -r {}", shell_word(&list));
    }
    if folder.has("setup.py") || folder.text("pyproject.toml").contains("[build-system]") {
        let extras = extras_for_tests(folder);
        let package = format!(".[{}]", extras.join(","));
        line += &format!(" -e {}", shell_word(package.trim_end_matches("[]")));
    }
    line
}

fn extras_for_tests(folder: &Folder) -> Vec<&'static str> {
    let mut extras = vec!["dev", "test", "tests", "testing"];
    let declared = pyproject_entry(folder, "project.optional-dependencies");
    extras.retain(|extra| declared.as_ref().is_some_and(|it| it.get(extra).is_some()));
    extras
}
