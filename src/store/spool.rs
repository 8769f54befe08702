//! Keeps bytes and values on disk until their turn comes.

use std::{
    env,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use serde::{Serialize, de::DeserializeOwned};
use tempfile::SpooledTempFile;

use crate::{
    locked,
    problem::{Error, Problem, Result},
};

const BLOCK_BYTES: usize = 16 << 10;
const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// A temporary file that is only ever appended to. While it is small, it stays in memory.
pub struct Spool(Mutex<SpoolFile>);

/// Where a spool keeps some bytes.
#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

/// Where a spool keeps a value.
pub struct Spooled<T> {
    extent: Extent,
    value: PhantomData<T>,
}

/// A text that waits in a spool.
#[derive(Clone)]
pub struct SpooledText {
    spool: Arc<Spool>,
    extent: Extent,
}

/// Both writing and reading go by blocks. Most attachments are small, and a system call for each
/// would keep the other cores waiting for the lock.
struct SpoolFile {
    file: BufWriter<SpooledTempFile>,
    length: u64,
    is_at_end: bool,
    /// The block that was read last. Extents are mostly read in the order in which they came.
    block: Vec<u8>,
    block_start: u64,
}

impl Default for Spool {
    fn default() -> Self {
        let file = tempfile::spooled_tempfile(MOST_BYTES_IN_MEMORY);
        Self(Mutex::new(SpoolFile {
            file: BufWriter::with_capacity(BLOCK_BYTES, file),
            length: 0,
            is_at_end: true,
            block: Vec::new(),
            block_start: 0,
        }))
    }
}

impl Spool {
    pub fn put(&self, bytes: &[u8]) -> Result<Extent> {
        locked(&self.0).append(bytes).map_err(unusable)
    }

    pub fn get(&self, extent: Extent) -> Result<Vec<u8>> {
        locked(&self.0).read(extent).map_err(unusable)
    }

    pub fn put_value<T: Serialize>(&self, value: &T) -> Result<Spooled<T>> {
        let bytes = postcard::to_allocvec(value).map_err(garbled)?;
        Ok(Spooled {
            extent: self.put(&bytes)?,
            value: PhantomData,
        })
    }

    pub fn get_value<T: DeserializeOwned>(&self, spooled: &Spooled<T>) -> Result<T> {
        postcard::from_bytes(&self.get(spooled.extent)?).map_err(garbled)
    }

    /// Reads them all in one turn, so that no other thread takes the block away in between.
    pub fn get_values<'a, T: DeserializeOwned + 'a>(
        &self,
        spooled: impl Iterator<Item = &'a Spooled<T>>,
    ) -> Result<Vec<T>> {
        let mut all_bytes = Vec::new();
        let mut file = locked(&self.0);
        for each in spooled {
            all_bytes.push(file.read(each.extent).map_err(unusable)?);
        }
        drop(file);

        let mut values = Vec::with_capacity(all_bytes.len());
        for bytes in all_bytes {
            values.push(postcard::from_bytes(&bytes).map_err(garbled)?);
        }
        Ok(values)
    }
}

impl SpooledText {
    pub fn new(text: &str, spool: &Arc<Spool>) -> Result<Self> {
        let extent = spool.put(text.as_bytes())?;
        // A full disk must show here, since reading has no way to report it.
        locked(&spool.0).file.flush().map_err(unusable)?;
        Ok(Self {
            spool: Arc::clone(spool),
            extent,
        })
    }

    /// The text's `length` bytes from `start` on, which must be whole characters.
    pub fn part(&self, start: usize, length: usize) -> Self {
        Self {
            spool: Arc::clone(&self.spool),
            extent: Extent {
                start: self.extent.start + start as u64,
                length,
            },
        }
    }

    pub fn read(&self) -> String {
        let bytes = self.spool.get(self.extent);
        let bytes = bytes.expect("a temporary file gives back what was written to it");
        String::from_utf8(bytes).expect("it was a text")
    }
}

fn garbled(error: postcard::Error) -> Error {
    unusable(io::Error::other(error.to_string()))
}

fn unusable(error: io::Error) -> Error {
    Problem::io(&env::temp_dir(), "use a temporary file", &error).into()
}

impl SpoolFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<Extent> {
        if !self.is_at_end {
            self.length = self.file.seek(SeekFrom::End(0))?;
        }
        let extent = Extent {
            start: self.length,
            length: bytes.len(),
        };

        // After a write that fails halfway, only the file knows its length.
        self.is_at_end = false;
        self.file.write_all(bytes)?;
        self.is_at_end = true;
        self.length += bytes.len() as u64;
        Ok(extent)
    }

    fn read(&mut self, extent: Extent) -> io::Result<Vec<u8>> {
        if extent.length > BLOCK_BYTES {
            return self.read_from_disk(extent);
        }
        if let Some(bytes) = self.in_block(extent) {
            return Ok(bytes.to_vec());
        }

        let bytes_left = self.length - extent.start;
        self.block = self.read_from_disk(Extent {
            start: extent.start,
            length: bytes_left.min(BLOCK_BYTES as u64) as usize,
        })?;
        self.block_start = extent.start;
        let bytes = self.in_block(extent).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(bytes.to_vec())
    }

    fn in_block(&self, extent: Extent) -> Option<&[u8]> {
        let offset = extent.start.checked_sub(self.block_start)?;
        let rest = self.block.get(usize::try_from(offset).ok()?..)?;
        rest.get(..extent.length)
    }

    fn read_from_disk(&mut self, extent: Extent) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.is_at_end = false;
        self.file.seek(SeekFrom::Start(extent.start))?;
        self.file.get_mut().read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{MOST_BYTES_IN_MEMORY, Spool, SpooledText};

    #[test]
    fn a_part_of_a_text_comes_back_after_the_spool_has_gone_to_disk() {
        let spool = Arc::default();
        let early = SpooledText::new("Zoë rolls a 4", &spool).unwrap();
        SpooledText::new(&"x".repeat(MOST_BYTES_IN_MEMORY), &spool).unwrap();
        let late = SpooledText::new("Pat answers", &spool).unwrap();

        assert_eq!(early.part(5, 5).read(), "rolls");
        assert_eq!(late.part(4, 7).part(0, 6).read(), "answer");
        assert_eq!(late.read(), "Pat answers");
    }

    #[test]
    fn values_come_back_in_the_order_that_is_asked_for() {
        let spool = Spool::default();
        let short = spool.put_value(&vec![Some("é".to_owned()), None]).unwrap();
        let long = spool.put_value(&vec![Some("x".repeat(50_000))]).unwrap();

        let values = spool.get_values([&long, &short].into_iter()).unwrap();
        assert_eq!(values[0], [Some("x".repeat(50_000))]);
        assert_eq!(values[1], [Some("é".to_owned()), None]);
        assert_eq!(spool.get_value(&short).unwrap(), values[1]);
    }

    #[test]
    fn what_is_put_comes_back_however_reads_and_writes_alternate() {
        let spool = Spool::default();
        let mut kept = Vec::new();
        for (byte, length) in (0..).zip([3, 0, 100_000, 7, 2_000_000, 1]) {
            let bytes: Vec<u8> = vec![byte; length];
            kept.push((spool.put(&bytes).unwrap(), bytes));
            if byte % 2 == 0 {
                continue;
            }
            for (extent, bytes) in kept.iter().rev() {
                assert_eq!(&spool.get(*extent).unwrap(), bytes);
            }
        }
    }
}
