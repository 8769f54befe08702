//! Lets one command at a time change the approved folder.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::folder::{LOCK, lock};
use crate::problem::{AtPath, Result};

/// Its file is deleted when it is dropped, because the folder is committed.
pub struct ApprovedLock {
    path: PathBuf,
    _file: File,
}

impl ApprovedLock {
    pub fn take(folder: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        fs::create_dir_all(folder).at_path(folder, "create the folder")?;
        let path = folder.join(format!("{LOCK}.approving"));
        loop {
            let file = lock(&path, on_wait)?;
            // The run before may have deleted the file while this one waited for it.
            let held = file
                .try_clone()
                .and_then(Handle::from_file)
                .at_path(&path, "lock")?;
            if Handle::from_path(&path).is_ok_and(|there| there == held) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for ApprovedLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
