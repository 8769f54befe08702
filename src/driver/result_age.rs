//! Says how old the results of another runner are, as nothing else shows that they are outdated.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, SystemTime},
};

use super::{Driver, Event};
use crate::{
    import::{self, ResultFiles},
    problem::Problem,
    store::resolved,
    text::counted,
};

struct DatedFile {
    path: PathBuf,
    modified: SystemTime,
}

impl DatedFile {
    /// A pipe has no age, and a folder is no source.
    fn at(path: PathBuf) -> Option<Self> {
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        Some(Self { path, modified })
    }
}

impl Driver<'_> {
    /// A file's time is no proof, so none of this fails a run or reaches its books.
    pub(super) fn report_age(&self, files: &ResultFiles) {
        let named = import::matching(&files.first_attempts, true).unwrap_or_default();
        let results = named.into_iter().filter_map(|it| DatedFile::at(it.path));
        let Some(oldest) = results.min_by_key(|file| file.modified) else {
            return;
        };
        let age = in_words(oldest.modified.elapsed().unwrap_or_default());
        (self.on_event)(Event::Note(&format!("The results are {age} old.")));

        let newer = self.sources_newer_than(&oldest, files);
        let Some(newest) = newer.iter().max_by_key(|file| file.modified) else {
            return;
        };
        let subject = match newer.len() - 1 {
            0 => "this file is".to_owned(),
            others => format!("this file and {} are", counted(others, "other")),
        };
        let cause = format!("{subject} newer than {}", oldest.path.display());
        let help = "Run the suite again, or set `command` so that Rulebook runs it.";
        self.warn(&[Problem::new(cause, help).at(newest.path.display(), 0)]);
    }

    /// The files that git tracks here, without those that are written after a run.
    fn sources_newer_than(&self, results: &DatedFile, files: &ResultFiles) -> Vec<DatedFile> {
        let mut outputs = vec![resolved(&self.config.approved), resolved(&self.config.out)];
        for patterns in [&files.first_attempts, &files.reruns] {
            let named = import::matching(patterns, true).unwrap_or_default();
            outputs.extend(named.iter().map(|file| resolved(&file.path)));
        }

        let mut newer = Vec::new();
        for file in tracked_files().into_iter().filter_map(DatedFile::at) {
            if file.modified > results.modified && !is_under_any(&file.path, &outputs) {
                newer.push(file);
            }
        }
        newer
    }
}

fn is_under_any(path: &Path, folders: &[PathBuf]) -> bool {
    let path = resolved(path);
    folders.iter().any(|folder| path.starts_with(folder))
}

/// There are none outside a repository, or without git.
fn tracked_files() -> Vec<PathBuf> {
    let mut git = Command::new("git");
    git.args(["ls-files", "-z"]).stdin(Stdio::null());
    let Ok(output) = git.output() else {
        return Vec::new();
    };
    let list = String::from_utf8_lossy(&output.stdout);
    list.split_terminator('\0').map(PathBuf::from).collect()
}

fn in_words(age: Duration) -> String {
    const UNITS: [(&str, u64); 3] = [("day", 86_400), ("hour", 3600), ("minute", 60)];
    for (unit, seconds) in UNITS {
        if age.as_secs() >= seconds {
            return counted((age.as_secs() / seconds) as usize, unit);
        }
    }
    "less than a minute".into()
}
