//! All that `init` knows about a project's suite.

use super::{folder::Folder, scope::Scope, workflow::Step};

/// Where a runner that writes no results of its own accord is told to put them.
pub const MESSAGES_FILE: &str = "rulebook-results.ndjson";
pub const JSON_FILE: &str = "rulebook-results.json";

/// Its paths start from the suite's own folder, until [`Suite::seen_from_root`].
#[derive(Default)]
pub struct Suite {
    pub name: &'static str,
    /// The value of the key `runner`, if Rulebook can ask this runner for results.
    pub runner: Option<&'static str>,
    pub command: String,
    /// Whether `runner` alone does what the command does.
    pub is_usual_command: bool,
    /// The files that the command writes, if there is no `runner`.
    pub results: Vec<Results>,
    pub features: Vec<String>,
    pub scope: Scope,
    /// The workflow's steps that install what the suite needs.
    pub set_up: Vec<Step>,
    /// The cargo test target that has Rulebook's library, and so takes the place of the command.
    pub test_target: Option<String>,
    /// The files that the command needs.
    pub files: Vec<NewFile>,
    /// What the user has to do by hand.
    pub to_do: Vec<String>,
}

/// An entry of the key `results`.
pub struct Results {
    pub label: Option<String>,
    pub path: String,
}

impl Results {
    pub fn at(path: &str) -> Self {
        Self {
            label: None,
            path: path.into(),
        }
    }

    pub fn as_written(&self) -> String {
        match &self.label {
            Some(label) => format!("{label}={}", self.path),
            None => self.path.clone(),
        }
    }
}

pub struct NewFile {
    pub path: String,
    pub text: String,
}

impl Suite {
    /// Whether Rulebook can play its steps one by one, as exploring and the editor need.
    pub fn has_live_steps(&self) -> bool {
        self.runner.is_some_and(|runner| runner != "pytest-bdd")
    }

    /// What the user types before one of Rulebook's commands.
    pub fn rulebook(&self) -> String {
        match &self.test_target {
            Some(target) => format!("cargo test --test {} -- rulebook", shell_word(target)),
            None => "rulebook".into(),
        }
    }

    /// The files of results that exist only because of `init`.
    pub fn own_results(&self) -> Vec<String> {
        let mut results: Vec<String> = self.results.iter().map(|it| it.path.clone()).collect();
        results.retain(|path| path.ends_with(MESSAGES_FILE) || path.ends_with(JSON_FILE));
        results
    }

    pub fn seen_from_root(mut self, folder: &Folder) -> Self {
        if folder.is_root() {
            return self;
        }
        let destination = shell_word(folder.path.trim_end_matches('/'));
        self.command = format!("cd {destination} && {}", self.command);
        self.is_usual_command = false;
        for path in &mut self.features {
            *path = folder.path_of(path);
        }
        for results in &mut self.results {
            results.path = folder.path_of(&results.path);
        }
        for file in &mut self.files {
            file.path = folder.path_of(&file.path);
        }
        self
    }

    /// Adds another suite of the same runner. `way_back` leads from this one's folder to the root.
    pub fn append(&mut self, way_back: &str, next: Self) {
        self.command = format!("{} && cd {way_back} && {}", self.command, next.command);
        self.features.extend(next.features);
        if self.scope != next.scope {
            self.scope = Scope::Unknown;
        }
        for step in next.set_up {
            if !self.set_up.contains(&step) {
                self.set_up.push(step);
            }
        }
    }
}

pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}
