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

/// A part of a file that is written from its start to its end.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The length of the pieces before it.
    pub start: usize,
    pub bytes: &'a [u8],
    pub is_last: bool,
}

/// Where a run puts its files. Their paths are relative, with `/`.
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
        let whole = Piece {
            start: 0,
            bytes,
            is_last: true,
        };
        self.write_piece(relative, whole)
    }

    /// The pieces of a file must come in their order.
    pub fn write_piece(&self, relative: &str, piece: Piece) -> Result {
        match self {
            Self::Folder(folder) => folder.write_piece(relative, piece),
            Self::Memory(files) => {
                let mut files = locked(files);
                let file = files.entry(relative.into()).or_default();
                file.truncate(piece.start);
                file.extend_from_slice(piece.bytes);
                Ok(())
            }
        }
    }

    pub fn open(&self, relative: &str) -> io::Result<Box<dyn Read>> {
        match self {
            Self::Folder(folder) => Ok(Box::new(File::open(folder.path(relative))?)),
            Self::Memory(files) => {
                let bytes = locked(files).get(relative).cloned();
                Ok(Box::new(Cursor::new(bytes.ok_or(io::ErrorKind::NotFound)?)))
            }
        }
    }

    pub fn read(&self, relative: &str) -> Result<Vec<u8>> {
        let path = self.path(relative);
        let mut file = self.open(relative).at_path(&path, "read")?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).at_path(&path, "read")?;
        Ok(bytes)
    }

    /// Deletes what an earlier run left.
    pub fn sweep(&self) -> Result {
        match self {
            Self::Folder(folder) => folder.sweep(),
            Self::Memory(_) => Ok(()),
        }
    }

    /// Writes out a run that was made in memory.
    pub fn copy_to(&self, other: &Self) -> Result {
        let Self::Memory(files) = self else {
            return Ok(());
        };
        let files = locked(files);
        files
            .par_iter()
            .filter(|(path, _)| *path != HOME)
            .try_for_each(|(path, bytes)| other.write(path, bytes))?;

        // The home page comes last, as the sign that all is there.
        if let Some(home) = files.get(HOME) {
            other.write(HOME, home)?;
        }
        Ok(())
    }
}
