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

/// The right to compare pages with the approved folder and then to change it.
///
/// The folder itself is locked, so that a killed run leaves nothing in it to be committed.
pub struct ApprovedLock {
    folder: PathBuf,
    _on_file: Option<TemporaryLock>,
    _on_folder: Option<File>,
}

impl ApprovedLock {
    pub fn take(folder: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        if !folder.exists() {
            fs::create_dir_all(folder).at_path(folder, "create the folder")?;
        }
        let on_folder = lock_folder(folder, on_wait);

        // A file stands in where folders cannot be locked, as on Windows and some network disks.
        // One that is already there may be held by a run on such a system, or by an older release.
        let path = folder.join(APPROVING);
        let mut on_file = None;
        if on_folder.is_none() || path.exists() {
            on_file = Some(TemporaryLock::take(path, on_wait)?);
        }
        Ok(Self {
            folder: folder.into(),
            _on_folder: on_folder,
            _on_file: on_file,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// `None` if this system cannot lock a folder.
fn lock_folder(path: &Path, on_wait: &dyn Fn()) -> Option<File> {
    let folder = File::open(path).ok()?;
    match folder.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            folder.lock().ok()?;
        }
        Err(TryLockError::Error(_)) => return None,
    }
    Some(folder)
}

/// A lock whose file is deleted when it is dropped.
struct TemporaryLock {
    path: PathBuf,
    _file: File,
}

impl TemporaryLock {
    fn take(path: PathBuf, on_wait: &dyn Fn()) -> Result<Self> {
        loop {
            let file = lock_file(&path, on_wait)?;
            // The run before may have deleted the file while this one waited for it.
            if is_still_at(&file, &path)? {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for TemporaryLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

fn is_still_at(file: &File, path: &Path) -> Result<bool> {
    let copy = file.try_clone().at_path(path, "lock")?;
    let held = Handle::from_file(copy).at_path(path, "lock")?;
    Ok(Handle::from_path(path).is_ok_and(|there| there == held))
}
