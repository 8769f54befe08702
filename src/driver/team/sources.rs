//! Notices when the code of a team's project changes, which outdates its workers.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    driver::{Config, Source},
    spec::limits,
    store::resolved,
};

const EXTENSIONS: [&str; 17] = [
    "js",
    "cjs",
    "mjs",
    "jsx",
    "ts",
    "cts",
    "mts",
    "tsx",
    "py",
    "java",
    "kt",
    "kts",
    "groovy",
    "scala",
    "gradle",
    "properties",
    "sql",
];
/// A suite may well write JSON, XML or YAML as it runs, so only these files of those kinds count.
const SETTINGS: [&str; 10] = [
    "package.json",
    "tsconfig.json",
    "cucumber.json",
    "cucumber.yaml",
    "cucumber.yml",
    "behave.ini",
    ".behaverc",
    "setup.cfg",
    "pyproject.toml",
    "pom.xml",
];
const INSTALLED: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];
/// Under `src`, these are ordinary names.
const GENERATED: [&str; 6] = ["target", "build", "dist", "out", "coverage", "reports"];

/// The source files under a folder, as they were last seen.
pub struct Sources {
    folder: PathBuf,
    /// Rulebook's own output, whose site has scripts.
    out: PathBuf,
    seen: BTreeMap<PathBuf, Seen>,
}

#[derive(Clone, Copy)]
struct Seen {
    size: u64,
    modified: Option<SystemTime>,
    content: u64,
}

impl Sources {
    /// It is `None` unless Rulebook runs the project's code, as a suite or in workers.
    pub fn of(config: &Config) -> Option<Self> {
        let folder = match (&config.source, &config.workers) {
            (Source::Suite(suite), _) => &suite.folder,
            (_, Some(workers)) => &workers.folder,
            (_, None) => return None,
        };
        Some(Self::new(resolved(folder), resolved(&config.out)))
    }

    fn new(folder: PathBuf, out: PathBuf) -> Self {
        let mut sources = Self {
            folder,
            out,
            seen: BTreeMap::new(),
        };
        sources.have_changed();
        sources
    }

    /// A file that was written again with the same content has not changed. So a suite that
    /// generates code does not outdate its own run for ever.
    pub fn have_changed(&mut self) -> bool {
        let mut now = BTreeMap::new();
        let entries = WalkDir::new(&self.folder)
            .into_iter()
            .filter_entry(|entry| self.may_hold_sources(entry));
        for entry in entries.take(limits::FOLDER_ENTRIES).flatten() {
            if is_source(&entry)
                && let Some(seen) = self.look_at(entry.path())
            {
                now.insert(entry.into_path(), seen);
            }
        }
        let is_same = contents(&now).eq(contents(&self.seen));
        self.seen = now;
        !is_same
    }

    fn may_hold_sources(&self, entry: &DirEntry) -> bool {
        if entry.depth() == 0 || !entry.file_type().is_dir() {
            return true;
        }
        let name = &*entry.file_name().to_string_lossy();
        let within_project = entry
            .path()
            .strip_prefix(&self.folder)
            .unwrap_or(entry.path());
        let is_generated =
            GENERATED.contains(&name) && !within_project.iter().any(|part| part == "src");
        !name.starts_with('.')
            && !INSTALLED.contains(&name)
            && !is_generated
            && entry.path() != self.out
    }

    fn look_at(&self, path: &Path) -> Option<Seen> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let size = metadata.len();
        let modified = metadata.modified().ok();
        let content = match self.seen.get(path) {
            Some(seen) if seen.size == size && seen.modified == modified => seen.content,
            _ => xxh3_64(&fs::read(path).ok()?),
        };
        Some(Seen {
            size,
            modified,
            content,
        })
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let name = &*entry.file_name().to_string_lossy();
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
    SETTINGS.contains(&name) || (has_extension && !name.starts_with('.'))
}

fn contents(files: &BTreeMap<PathBuf, Seen>) -> impl Iterator<Item = (&PathBuf, u64)> {
    files.iter().map(|(path, seen)| (path, seen.content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_content_of_the_projects_own_code_is_a_change() {
        let project = tempfile::tempdir().unwrap();
        let mut sources = Sources::new(project.path().into(), project.path().join("site"));
        let mut changes_with = |path: &str, text: &str| {
            let path = project.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            sources.have_changed()
        };

        assert!(changes_with("lib/till.py", "rate = 1"));
        assert!(!changes_with("lib/till.py", "rate = 1"));
        assert!(changes_with("lib/till.py", "rate = 20"));
        assert!(changes_with("src/build/Plan.java", "class Plan {}"));
        for ignored in [
            "node_modules/a/b.js",
            ".venv/x.py",
            "dist/till.js",
            "site/script.js",
            "run.json",
        ] {
            assert!(!changes_with(ignored, "1"), "{ignored}");
        }
    }
}
