//! The temporary folder through which Rulebook and a runner's adapter talk.
//!
//! | File | Written by | Holds |
//! |---|---|---|
//! | `left-out.tsv` | Rulebook | For each scenario not to run, the fields of [`ScenarioPlace`]. |
//! | `partial` | Rulebook | Nothing. It is there if the command line narrows the run. |
//! | `progress` | the adapter | A byte for each scenario that has finished. |
//! | `results/*` | the adapter | Cucumber Messages or Cucumber JSON. |
//!
//! A runner that works in another folder than `RULEBOOK_SUITE_FOLDER`, as in a monorepo, would name
//! its features ambiguously. Its adapter then names them by their absolute paths.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::problem::{AtPath, Result};

/// Where a scenario is written, in each of the ways in which a runner may know it.
pub struct ScenarioPlace {
    /// The line of its heading, or of its row in an Outline.
    pub line: usize,
    pub heading_line: usize,
    /// Its position among the rows of its Outline, or 0.
    pub row: usize,
    /// Absolute, and without symlinks.
    pub file: PathBuf,
}

pub struct Exchange {
    folder: TempDir,
}

impl Exchange {
    /// It lists the unwanted scenarios, so that one that Rulebook does not know of still runs.
    pub fn new(left_out: &[&ScenarioPlace]) -> Result<Self> {
        let temporary = env::temp_dir();
        let parent = std::path::absolute(&temporary).at_path(&temporary, "find")?;
        let folder = TempDir::with_prefix_in("rulebook-", &parent).at_path(&parent, "write in")?;
        let exchange = Self { folder };

        let results = exchange.folder().join("results");
        fs::create_dir(&results).at_path(&results, "create")?;
        let table: String = left_out.iter().filter_map(|it| it.as_row()).collect();
        exchange.write("left-out.tsv", &table)?;
        Ok(exchange)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn mark_partial(&self) -> Result {
        self.write("partial", "")?;
        Ok(())
    }

    pub fn make_known_to(&self, command: &mut Command) {
        command.env("RULEBOOK_EXCHANGE", self.folder());
    }

    pub fn finished_scenarios(&self) -> usize {
        let progress = fs::metadata(self.folder().join("progress"));
        progress.map_or(0, |file| file.len() as usize)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder().join(name);
        fs::write(&path, text).at_path(&path, "write")?;
        Ok(path)
    }

    /// An adapter opens its file early, so one that is empty belongs to no run.
    pub(super) fn result_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder().join("results");
        let mut files = Vec::new();
        for entry in fs::read_dir(&folder).at_path(&folder, "read")? {
            let path = entry.at_path(&folder, "read")?.path();
            if fs::metadata(&path).at_path(&path, "read")?.len() > 0 {
                files.push(path);
            }
        }
        files.sort();
        Ok(files)
    }
}

impl ScenarioPlace {
    /// A file whose name does not fit in a row is not listed, and so it runs.
    fn as_row(&self) -> Option<String> {
        let file = self.file.to_str()?;
        if file.contains(char::is_control) {
            return None;
        }
        // The runners' languages write a Windows path without this prefix.
        let file = file.trim_start_matches(r"\\?\");
        Some(format!(
            "{}\t{}\t{}\t{file}\n",
            self.line, self.heading_line, self.row
        ))
    }
}
