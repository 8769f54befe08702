//! Writes a Markdown page part by part, comparing it with its approved copy on the way.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use crate::approval::baseline::images_in;

pub struct PageStream {
    pub path: PathBuf,
    /// `None` once the page is known to need a closer look.
    approved: Option<PathBuf>,
    parts: usize,
    next: usize,
    length: u64,
    /// Parts that were finished before their turn.
    early: BTreeMap<usize, String>,
}

impl PageStream {
    pub fn new(path: PathBuf, approved: Option<PathBuf>, parts: usize) -> Self {
        Self { path, approved, parts, next: 0, length: 0, early: BTreeMap::new() }
    }

    /// Files are opened anew each time, because a suite may have more pages under way than a process has handles.
    pub fn add(&mut self, part: usize, text: String) -> io::Result<()> {
        self.early.insert(part, text);
        while let Some(text) = self.early.remove(&self.next) {
            self.next += 1;
            let (start, is_last) = (self.length, self.next == self.parts);
            self.length += text.len() as u64;
            let holds = |path: &Path| holds(path, start, text.as_bytes(), is_last).unwrap_or(false);
            self.approved.take_if(|approved| !holds(approved) || images_in(&text).next().is_some());
            if !holds(&self.path) {
                let mut file = File::options().create(true).truncate(false).write(true).open(&self.path)?;
                file.seek(SeekFrom::Start(start))?;
                file.write_all(text.as_bytes())?;
                if is_last {
                    file.set_len(self.length)?;
                }
            }
        }
        Ok(())
    }

    pub fn equals_approved(&self) -> bool {
        self.next == self.parts && self.approved.is_some()
    }
}

fn holds(path: &Path, start: u64, bytes: &[u8], is_last: bool) -> io::Result<bool> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut buffer = [0; 32 << 10];
    for expected in bytes.chunks(buffer.len()) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(!is_last || file.read(&mut buffer)? == 0)
}
