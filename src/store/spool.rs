//! Keeps bytes on disk until their turn comes.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Mutex,
};

use crate::{
    locked,
    problem::{AtPath, Result},
};

/// A temporary file that is only ever appended to.
pub struct Spool(Mutex<File>);

#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempfile().at_path(&std::env::temp_dir(), "write a temporary file")?.into()))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Extent> {
        self.with(|file| {
            Ok(Extent { start: file.seek(SeekFrom::End(0))?, length: file.write_all(bytes).map(|()| bytes.len())? })
        })
    }

    pub fn get(&self, extent: Extent) -> Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.with(|file| file.seek(SeekFrom::Start(extent.start)).and_then(|_| file.read_exact(&mut bytes)))?;
        Ok(bytes)
    }

    fn with<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        work(&mut locked(&self.0)).or_else(|error| Err(error).at_path(&std::env::temp_dir(), "use a temporary file"))
    }
}
