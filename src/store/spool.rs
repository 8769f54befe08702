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

const BLOCK_BYTES: usize = 16 << 10;

/// A temporary file that is only ever appended to.
pub struct Spool(Mutex<Appended>);

struct Appended {
    /// Most attachments are small, and a write for each would keep the other cores waiting.
    file: BufWriter<File>,
    length: u64,
    is_at_end: bool,
    /// The block that was last read, and where it starts. They are mostly read in the order in which they came.
    block: Vec<u8>,
    block_start: u64,
}

#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().at_path(&std::env::temp_dir(), "write a temporary file")?;
        let file = BufWriter::with_capacity(BLOCK_BYTES, file);
        Ok(Self(
            Appended {
                file,
                length: 0,
                is_at_end: true,
                block: Vec::new(),
                block_start: 0,
            }
            .into(),
        ))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Extent> {
        self.with(|spool| {
            if !spool.is_at_end {
                spool.length = spool.file.seek(SeekFrom::End(0))?;
            }
            // After a write that fails halfway, only the file knows its length.
            spool.is_at_end = false;
            spool.file.write_all(bytes)?;
            let extent = Extent {
                start: spool.length,
                length: bytes.len(),
            };
            (spool.length, spool.is_at_end) = (spool.length + bytes.len() as u64, true);
            Ok(extent)
        })
    }

    pub fn get(&self, extent: Extent) -> Result<Vec<u8>> {
        self.with(|spool| {
            if extent.length > BLOCK_BYTES {
                return spool.read(extent);
            }
            if spool.in_block(extent).is_none() {
                let length = (spool.length - extent.start).min(BLOCK_BYTES as u64) as usize;
                (spool.block, spool.block_start) =
                    (spool.read(Extent { length, ..extent })?, extent.start);
            }
            spool
                .in_block(extent)
                .map(<[u8]>::to_vec)
                .ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Appended) -> io::Result<T>) -> Result<T> {
        work(&mut locked(&self.0))
            .or_else(|error| Err(error).at_path(&std::env::temp_dir(), "use a temporary file"))
    }
}

impl Appended {
    fn in_block(&self, extent: Extent) -> Option<&[u8]> {
        let start = usize::try_from(extent.start.checked_sub(self.block_start)?).ok()?;
        self.block.get(start..)?.get(..extent.length)
    }

    fn read(&mut self, extent: Extent) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.is_at_end = false;
        self.file.seek(SeekFrom::Start(extent.start))?;
        self.file.get_mut().read_exact(&mut bytes)?;
        Ok(bytes)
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
