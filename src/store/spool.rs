//! Keeps bytes on disk until their turn comes.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    sync::Mutex,
};

use crate::{
    locked,
    problem::{AtPath, Result},
};

/// A temporary file that is only ever appended to.
pub struct Spool(Mutex<Appended>);

struct Appended {
    /// Most attachments are small, and a write for each would keep the other cores waiting.
    file: BufWriter<File>,
    length: u64,
    is_at_end: bool,
}

#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().at_path(&std::env::temp_dir(), "write a temporary file")?;
        Ok(Self(Appended { file: BufWriter::with_capacity(64 << 10, file), length: 0, is_at_end: true }.into()))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Extent> {
        self.with(|spool| {
            if !spool.is_at_end {
                spool.length = spool.file.seek(SeekFrom::End(0))?;
            }
            // After a write that fails halfway, only the file knows its length.
            spool.is_at_end = false;
            spool.file.write_all(bytes)?;
            let extent = Extent { start: spool.length, length: bytes.len() };
            (spool.length, spool.is_at_end) = (spool.length + bytes.len() as u64, true);
            Ok(extent)
        })
    }

    pub fn get(&self, extent: Extent) -> Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.with(|spool| {
            spool.is_at_end = false;
            spool.file.seek(SeekFrom::Start(extent.start))?;
            spool.file.get_mut().read_exact(&mut bytes)
        })?;
        Ok(bytes)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Appended) -> io::Result<T>) -> Result<T> {
        work(&mut locked(&self.0)).or_else(|error| Err(error).at_path(&std::env::temp_dir(), "use a temporary file"))
    }
}

#[cfg(test)]
mod tests {
    use super::Spool;

    #[test]
    fn what_is_put_comes_back_however_reads_and_writes_alternate() {
        let (spool, mut kept) = (Spool::new().unwrap(), Vec::new());
        for (byte, length) in (0..).zip([3, 0, 100_000, 7, 70_000, 1]) {
            let bytes: Vec<u8> = vec![byte; length];
            kept.push((spool.put(&bytes).unwrap(), bytes));
            for (extent, bytes) in kept.iter().rev().filter(|_| byte % 2 == 1) {
                assert_eq!(&spool.get(*extent).unwrap(), bytes);
            }
        }
    }
}
