//! A temporary project, and the binary run in it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::process::Running;

pub const ROLL: &str = "Feature: Rolling
  Scenario: A roll moves Chet
    Given a trivia game with Chet and Pat
    When Chet rolls a 4
    Then Chet is on place 4
";

pub struct Project(TempDir);

pub struct Ran {
    pub code: i32,
    /// Standard output, then standard error.
    pub text: String,
}

impl Project {
    /// `files` are under `features/`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(path, text)| project.write(&format!("features/{path}"), text));
        project
    }

    pub fn approved(files: &[(&str, &str)]) -> Self {
        let project = Self::with(files);
        project.run("approve").exits(0);
        project
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).expect(relative)
    }

    #[track_caller]
    pub fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "{relative} lacks {from:?}:\n{text}");
        self.write(relative, text.replace(from, to));
    }

    pub fn remove(&self, relative: &str) {
        let path = self.path(relative);
        if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        }
        .unwrap();
    }

    /// Every file under a folder, by its path there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let root = self.path(folder);
        let files = walkdir::WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let read = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        files
            .map(|file| {
                (
                    file.path()
                        .strip_prefix(&root)
                        .unwrap()
                        .to_string_lossy()
                        .replace('\\', "/"),
                    read(file.path()),
                )
            })
            .collect()
    }

    /// The binary, cut off from the CI system that may be running these tests.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulebook"));
        for variable in [
            "CI",
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "RULEBOOK_REPO_URL",
            "CLICOLOR_FORCE",
            "RUST_BACKTRACE",
        ] {
            command.env_remove(variable);
        }
        command.current_dir(self.0.path());
        command
    }

    /// `arguments` are split at spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.command().args(arguments.split_whitespace()))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let (code, text) = Running::start(command).finish();
        assert!(
            !text.contains("panicked at") && !text.contains("broke down"),
            "{text}"
        );
        Self { code, text }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        holds(&self.text, words);
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        lacks(&self.text, words);
        self
    }
}

#[track_caller]
pub fn holds(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, words: &str) {
    assert!(
        !text.contains(words),
        "did not expect {words:?} in:\n{text}"
    );
}

/// A page of the site or a JUnit report, without how long things took.
pub fn untimed(text: &str) -> String {
    regex::Regex::new(r#"<small class="time">[^<]*</small>| time="[^"]*""#)
        .unwrap()
        .replace_all(text, "")
        .into()
}

/// The outside data, which only `#[ignore]`d tests may read.
pub fn shared(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(relative)
}
