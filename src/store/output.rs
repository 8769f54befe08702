//! The files of one run, in a folder or in memory.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Cursor, Read},
    path::PathBuf,
    sync::Mutex,
};

use rayon::prelude::*;

use super::{HOME, OutFolder};
use crate::{
    locked,
    problem::{AtPath, Result},
};

/// Paths are relative, with `/`.
pub enum Output {
    Folder(OutFolder),
    Memory(Mutex<BTreeMap<String, Vec<u8>>>),
}

impl Output {
    pub fn in_memory() -> Self {
        Self::Memory(Mutex::default())
    }

    /// What messages call a file.
    pub fn path(&self, relative: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.name_of(relative),
            Self::Memory(_) => relative.into(),
        }
    }

    pub fn write(&self, relative: &str, bytes: &[u8]) -> Result {
        self.write_at(relative, 0, bytes, true)
    }

    /// Writes a file piece by piece, in order. `start` is the length of the pieces so far.
    pub fn write_at(&self, relative: &str, start: usize, bytes: &[u8], is_last: bool) -> Result {
        match self {
            Self::Folder(folder) => folder.write_at(relative, start as u64, bytes, is_last)?,
            Self::Memory(files) => {
                let mut files = locked(files);
                let file = files.entry(relative.into()).or_default();
                file.truncate(start);
                file.extend_from_slice(bytes);
            }
        }
        Ok(())
    }

    pub fn open(&self, relative: &str) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::Folder(folder) => Box::new(File::open(folder.path(relative))?),
            Self::Memory(files) => Box::new(Cursor::new(
                locked(files)
                    .get(relative)
                    .ok_or(io::ErrorKind::NotFound)?
                    .clone(),
            )),
        })
    }

    pub fn read(&self, relative: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(relative)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .at_path(&self.path(relative), "read")?;
        Ok(bytes)
    }

    /// Deletes what an earlier run left.
    pub fn sweep(&self) -> Result {
        match self {
            Self::Folder(folder) => folder.sweep(),
            Self::Memory(_) => Ok(()),
        }
    }

    /// Writes out a run that was made in memory. The home page comes last, as the sign that all is there.
    pub fn copy_to(&self, other: &Self) -> Result {
        let Self::Memory(files) = self else {
            return Ok(());
        };
        let files = locked(files);
        files
            .par_iter()
            .filter(|(path, _)| *path != HOME)
            .try_for_each(|(path, bytes)| other.write(path, bytes))?;
        files
            .get(HOME)
            .map_or(Ok(()), |home| other.write(HOME, home))
    }
}
