//! A file that is written aside and then swapped in whole.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{
    ApprovedLock,
    ours::{self, Kind},
};
use crate::problem::{AtPath, Result};

const PREFIX: &str = ".rulebook-";
const SUFFIX: &str = ".tmp";

/// Dropped without `commit`, it leaves no trace.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, kind: Kind, bytes: &[u8]) -> Result<Self> {
        ours::require_replaceable(path, kind)?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).at_path(folder, "create the folder")?;
        // Opened by hand, so that it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(folder, |path| fs::File::create_new(path))
            .at_path(path, "write")?;
        file.as_file_mut().write_all(bytes).at_path(path, "write")?;
        Ok(Self {
            temporary: file.into_temp_path(),
            path: path.into(),
        })
    }

    /// Deletes what a killed run left staged under `folder`. The lock shows that it is no living run's.
    pub fn clear_leftovers(folder: &Path, _: &ApprovedLock) {
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            let random = entry
                .file_name()
                .to_str()
                .and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
            if random.is_some_and(|random| {
                random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
            }) {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn commit(self) -> Result {
        self.temporary
            .persist(&self.path)
            .map_err(|failure| failure.error)
            .at_path(&self.path, "replace")
    }
}
