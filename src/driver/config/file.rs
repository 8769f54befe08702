//! Reads `rulebook.toml`.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::{Settings, values::FilePath};
use crate::{
    decode,
    import::Named,
    problem::{AtPath, Problem, Result},
    store::resolved,
};

pub const NAME: &str = "rulebook.toml";

/// serde's words for what it expected, and ours.
const PLAINER_WORDS: [(&str, &str); 13] = [
    ("a nonzero usize", "a whole number from 1"),
    ("a nonzero u32", "a whole number from 1"),
    ("u32", "a whole number from 0"),
    ("a map", "a table"),
    ("u64", "a whole number from 0"),
    ("f64", "a number"),
    ("struct Keys", "a table"),
    ("struct ExploreSettings", "a table"),
    ("struct SiteSettings", "a table"),
    ("struct Tolerance", "a table"),
    ("struct AttachmentSettings", "a table"),
    ("a sequence", "a list in [ ]"),
    ("path string", "a path in quotes"),
];

#[derive(Default)]
pub struct SettingsFile {
    path: PathBuf,
    text: String,
    /// The paths in the file start from here.
    folder: PathBuf,
    pub settings: Settings,
}

impl SettingsFile {
    /// Only a file that was `named` must be there.
    pub fn read(named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(NAME));
        if named.is_none() && path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let bytes = fs::read(path).at_path(path, "read")?;
        let text = decode::saved_file(&bytes).text;
        let settings = toml::from_str(&text).map_err(|error| problem_in(path, &text, &error))?;
        Ok(Self {
            path: path.into(),
            text: text.to_string(),
            folder: path.parent().unwrap_or(path).into(),
            settings,
        })
    }

    /// The file's folder, as a path that a process can be started in.
    pub fn folder(&self) -> PathBuf {
        if self.folder.as_os_str().is_empty() {
            return ".".into();
        }
        self.locate(Path::new(""))
    }

    /// Places a problem at the line that sets `key`.
    pub fn at_key(&self, key: &str, problem: Problem) -> Problem {
        for (index, line) in self.text.lines().enumerate() {
            if key_of(line) == Some(key) {
                return problem
                    .at(self.path.display(), index + 1)
                    .quoting(index + 1, line);
            }
        }
        problem.at(self.path.display(), 0)
    }

    pub fn path_or(&self, path: Option<PathBuf>, default: &str) -> PathBuf {
        self.locate(&path.unwrap_or(default.into()))
    }

    pub fn path_of(&self, file: Option<FilePath>) -> Option<PathBuf> {
        file.map(|file| self.locate(&file.0))
    }

    pub fn feature_paths(&self) -> Vec<PathBuf> {
        match &self.settings.features {
            Some(paths) => paths.0.iter().map(|path| self.locate(path)).collect(),
            None => vec![self.locate(Path::new("features"))],
        }
    }

    pub fn results(&self) -> Vec<Named> {
        let entries = self.settings.results.iter().flatten();
        entries
            .map(|entry| Named::parse(entry, |path| self.locate(path)))
            .collect()
    }

    /// A path from the file, as seen from the current folder.
    fn locate(&self, path: &Path) -> PathBuf {
        let joined = self.folder.join(path);
        if !joined
            .components()
            .any(|component| component == Component::ParentDir)
        {
            return joined;
        }
        // Links and annotations need a path without `..`.
        match resolved(&joined).strip_prefix(resolved(Path::new("."))) {
            Ok(below) if below.as_os_str().is_empty() => ".".into(),
            Ok(below) => below.into(),
            Err(_) => joined,
        }
    }
}

fn problem_in(path: &Path, text: &str, error: &toml::de::Error) -> Problem {
    let offset = error.span().map_or(0, |span| span.start);
    let before = &text[..text.floor_char_boundary(offset)];
    let line_number = before.matches('\n').count() + 1;
    let line = text.lines().nth(line_number - 1).unwrap_or_default();

    let message = error.message();
    let value_noun = if key_of(line) == Some("runner") {
        "runner"
    } else {
        "kind"
    };
    let problem = unknown_name(message, "unknown field `", "key")
        .or_else(|| unknown_name(message, "unknown variant `", value_noun))
        .unwrap_or_else(|| unreadable_line(message, line));
    problem
        .at(path.display(), line_number)
        .quoting(line_number, line)
}

/// serde quotes the unknown name, and then each that it knows, in backticks.
fn unknown_name(message: &str, opening: &str, noun: &str) -> Option<Problem> {
    let (unknown, expected) = message.strip_prefix(opening)?.split_once("`, expected")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown.to_lowercase(), name);
    let nearest = known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .unwrap_or(&"");
    let help = format!(
        "The nearest is \"{nearest}\". The {noun}s are: {}.",
        known.join(", ")
    );
    Some(Problem::new(
        format!("there is no {noun} \"{unknown}\""),
        help,
    ))
}

fn unreadable_line(message: &str, line: &str) -> Problem {
    let mut message = message.to_owned();
    for (theirs, ours) in PLAINER_WORDS {
        message = message.replace(theirs, ours);
    }
    let cause = match key_of(line) {
        Some(key) => format!("\"{key}\" cannot be read: {message}"),
        None => format!("this line cannot be read: {message}"),
    };
    let help = "Write each setting as key = value, with text in straight quotes and / in paths.";
    Problem::new(cause, help)
}

fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line.split_once('=')?;
    Some(key.trim())
}
