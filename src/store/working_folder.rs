//! A step may change the process's working folder, and our paths start from the one that it had.

use std::{env, path::PathBuf};

/// Goes back to the folder when it is dropped.
pub struct WorkingFolder(Option<PathBuf>);

impl WorkingFolder {
    pub fn keep() -> Self {
        Self(env::current_dir().ok())
    }
}

impl Drop for WorkingFolder {
    fn drop(&mut self) {
        if let Some(folder) = &self.0 {
            // If the folder is gone, the next write says so.
            _ = env::set_current_dir(folder);
        }
    }
}
