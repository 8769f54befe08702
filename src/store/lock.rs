//! Lets one command at a time change a folder.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::problem::{AtPath, Result};

const APPROVING: &str = ".rulebook-lock.approving";

/// Locks a file, and calls `on_wait` first if another run has it.
pub fn lock_file(path: &Path, on_wait: &dyn Fn()) -> Result<File> {
    let file = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)
        .at_path(path, "write")?;
    // Other errors are ignored, so that a file system without locks still gets its books.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        on_wait();
        file.lock().at_path(path, "lock")?;
    }
    Ok(file)
}

/// Its file is deleted when it is dropped, because the approved folder is committed.
pub struct ApprovedLock {
    path: PathBuf,
    _file: File,
}

impl ApprovedLock {
    pub fn take(folder: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        fs::create_dir_all(folder).at_path(folder, "create the folder")?;
        let path = folder.join(APPROVING);
        loop {
            let file = lock_file(&path, on_wait)?;
            // The run before may have deleted the file while this one waited for it.
            if is_still_at(&file, &path)? {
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

fn is_still_at(file: &File, path: &Path) -> Result<bool> {
    let copy = file.try_clone().at_path(path, "lock")?;
    let held = Handle::from_file(copy).at_path(path, "lock")?;
    Ok(Handle::from_path(path).is_ok_and(|there| there == held))
}
