//! A file of lines that several commands may read and add to at once.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// A longer line is read in pieces, so that no file can use up the memory.
const LONGEST_LINE: u64 = 64 << 20;
const BUFFER_BYTES: usize = 256 << 10;

/// The open file, which is locked for as long as this lives.
pub struct LogFile {
    path: PathBuf,
    file: File,
}

/// Every change gives the file another stamp, since it is either added to or replaced.
#[derive(PartialEq)]
pub struct Stamp {
    identity: Handle,
    length: u64,
}

/// Reads a file line by line.
pub struct Lines<'a> {
    reader: BufReader<&'a File>,
    line: Vec<u8>,
    offset: u64,
}

/// A line with its line end, and where it is in the file.
pub struct PlacedLine<'a> {
    pub bytes: &'a [u8],
    pub place: Range<u64>,
}

impl LogFile {
    /// Waits for any writer. Gives `None` if there is no such file yet.
    pub fn open_to_read(path: &Path) -> io::Result<Option<Self>> {
        match Self::open(path, File::options().read(true), File::lock_shared) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// Waits for all readers and writers, and creates the file if there is none.
    pub fn open_to_change(path: &Path) -> io::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut options = File::options();
        options.read(true).append(true).create(true);
        Self::open(path, &options, File::lock)
    }

    fn open(
        path: &Path,
        options: &fs::OpenOptions,
        lock: fn(&File) -> io::Result<()>,
    ) -> io::Result<Self> {
        loop {
            let file = options.open(path)?;
            // A file system without locks still gets its log.
            _ = lock(&file);
            let opened = Self {
                path: path.into(),
                file,
            };
            // Another command may have replaced the file while this one waited for it.
            if opened.stamp()?.identity == Handle::from_path(path)? {
                return Ok(opened);
            }
        }
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        Ok(Stamp {
            identity: Handle::from_file(self.file.try_clone()?)?,
            length: self.file.metadata()?.len(),
        })
    }

    pub fn lines(&self) -> io::Result<Lines<'_>> {
        (&self.file).rewind()?;
        Ok(Lines {
            reader: BufReader::with_capacity(BUFFER_BYTES, &self.file),
            line: Vec::new(),
            offset: 0,
        })
    }

    pub fn read(&self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(place, &mut bytes)?;
        Ok(bytes)
    }

    /// A kill can cut off the new line, but harms no other.
    pub fn append(&self, line: &str) -> io::Result<()> {
        end_last_line(&self.file)?;
        (&self.file).write_all(line.as_bytes())
    }

    /// Replaces the file with the `kept` parts of it and a new line, all at once.
    pub fn replace(&self, kept: &[Range<u64>], line: &str) -> io::Result<()> {
        // Only the holder of the lock writes here, so what a killed run left is soon replaced.
        let aside = self.path.with_added_extension("rulebook-tmp");
        _ = fs::remove_file(&aside);
        self.write_anew(&aside, kept, line)
            .and_then(|()| fs::rename(&aside, &self.path))
            .inspect_err(|_| _ = fs::remove_file(&aside))
    }

    fn write_anew(&self, path: &Path, kept: &[Range<u64>], line: &str) -> io::Result<()> {
        let mut copy = File::create_new(path)?;
        // Some file systems have no permissions to set.
        _ = copy.set_permissions(self.file.metadata()?.permissions());
        for place in kept {
            self.copy(place, &mut copy)?;
        }
        end_last_line(&copy)?;
        copy.write_all(line.as_bytes())
    }

    fn copy(&self, place: &Range<u64>, out: &mut impl Write) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(place.start))?;
        io::copy(&mut (&self.file).take(place.end - place.start), out)?;
        Ok(())
    }
}

impl Drop for LogFile {
    /// Closing would not be enough, because a stamp keeps the file open.
    fn drop(&mut self) {
        _ = self.file.unlock();
    }
}

impl Lines<'_> {
    pub fn next_line(&mut self) -> io::Result<Option<PlacedLine<'_>>> {
        self.line.clear();
        let mut limited = (&mut self.reader).take(LONGEST_LINE);
        if limited.read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        let start = self.offset;
        self.offset += self.line.len() as u64;
        Ok(Some(PlacedLine {
            bytes: &self.line,
            place: start..self.offset,
        }))
    }
}

fn end_last_line(mut file: &File) -> io::Result<()> {
    if file.metadata()?.len() == 0 {
        return Ok(());
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(())
}
