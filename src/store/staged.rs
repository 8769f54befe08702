//! A file that is written aside and then swapped in whole.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use tempfile::TempPath;
use walkdir::WalkDir;

use super::{
    ApprovedLock,
    ours::{self, Kind},
};
use crate::problem::{AtPath, Result};

const PREFIX: &str = ".rulebook-";
const RANDOM_LETTERS: usize = 6;
const SUFFIX: &str = ".tmp";

/// If it is dropped without `commit`, it leaves no trace.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, kind: Kind, bytes: &[u8]) -> Result<Self> {
        ours::require_replaceable(path, kind)?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).at_path(folder, "create the folder")?;

        // We create the file, so that it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_LETTERS)
            .suffix(SUFFIX)
            .make_in(folder, |path| fs::File::create_new(path))
            .at_path(path, "write")?;
        file.as_file_mut().write_all(bytes).at_path(path, "write")?;
        Ok(Self {
            temporary: file.into_temp_path(),
            path: path.into(),
        })
    }

    pub fn commit(self) -> Result {
        self.temporary
            .persist(&self.path)
            .map_err(|failure| failure.error)
            .at_path(&self.path, "replace")
    }

    /// Deletes what a killed run left staged. The lock shows that it is no living run's.
    pub fn clear_leftovers(lock: &ApprovedLock) {
        for entry in WalkDir::new(lock.folder()).into_iter().flatten() {
            if is_staged_name(&entry.file_name().to_string_lossy()) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn is_staged_name(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(PREFIX) else {
        return false;
    };
    let Some(random) = rest.strip_suffix(SUFFIX) else {
        return false;
    };
    random.len() == RANDOM_LETTERS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
