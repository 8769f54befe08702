//! The `--out` folder: one run at a time, no stale pages, and nothing of the user's touched.

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use walkdir::{DirEntry, WalkDir};

use super::{
    HTML, JUNIT, MARKDOWN, REVIEW, SUMMARY, Staged,
    ours::{self, Kind},
};
use crate::{
    locked,
    problem::{AtPath, Result},
    text,
};

pub const LOCK: &str = ".rulebook-lock";

pub struct OutFolder {
    /// Absolute, since pages are written while steps run, which may change the working folder.
    root: PathBuf,
    /// As the user gave it.
    name: PathBuf,
    _lock: File,
    /// What the two trees held when the run began.
    earlier_files: Vec<PathBuf>,
    links: Vec<PathBuf>,
    written: Mutex<HashMap<PathBuf, Written>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Written {
    /// The file from an earlier run has held the right bytes so far.
    Kept,
    Made,
}

/// Locks a file, calling `on_wait` first if another run has it.
pub fn lock(path: &Path, on_wait: &dyn Fn()) -> Result<File> {
    let file = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)
        .at_path(path, "write")?;
    // A file system that has no locks still gets its books.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        on_wait();
        file.lock().at_path(path, "lock")?;
    }
    Ok(file)
}

impl OutFolder {
    /// Waits for any other run on this folder.
    pub fn open(name: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        fs::create_dir_all(name).at_path(name, "create the folder")?;
        let root = &std::path::absolute(Path::new(".").join(name)).at_path(name, "find")?;
        let _lock = lock(&root.join(LOCK), on_wait)?;
        let trees = [MARKDOWN, HTML]
            .map(|name| root.join(name))
            .into_iter()
            .filter(|tree| tree.is_dir());
        let entries: Result<Vec<_>, _> = trees
            .flat_map(|tree| WalkDir::new(tree).min_depth(1))
            .collect();
        let entries = entries.map_err(io::Error::from).at_path(root, "read")?;
        let paths = |is_wanted: fn(&DirEntry) -> bool| {
            entries
                .iter()
                .filter(|entry| is_wanted(entry))
                .map(|entry| entry.path().to_owned())
                .collect()
        };
        let (earlier_files, links) = (
            paths(|entry| entry.file_type().is_file()),
            paths(DirEntry::path_is_symlink),
        );
        Ok(Self {
            root: root.into(),
            name: name.into(),
            _lock,
            earlier_files,
            links,
            written: Mutex::default(),
        })
    }

    pub fn name_of(&self, relative: &str) -> PathBuf {
        self.name.join(relative)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// Takes away all that could pass for this run's verdict before there is one.
    pub fn withdraw_verdict(&self) -> Result {
        self.withdraw_reports(&[JUNIT, SUMMARY, REVIEW])?;
        let is_index = |path: &&PathBuf| {
            ["index.html", "README.md", "coverage.html"]
                .iter()
                .any(|name| path.ends_with(name))
        };
        self.earlier_files
            .iter()
            .filter(is_index)
            .try_for_each(|path| self.remove(path))
    }

    pub fn withdraw_reports(&self, reports: &[&str]) -> Result {
        for report in reports {
            ours::remove(&self.root, &self.path(report), self.kind_of(report))?;
        }
        Ok(())
    }

    /// Lets a command fail before its run, if it could not report on it.
    pub fn require_room_for(&self, reports: &[&str]) -> Result {
        reports.iter().try_for_each(|report| {
            ours::require_replaceable(&self.path(report), self.kind_of(report))
        })
    }

    fn kind_of(&self, relative: &str) -> Kind {
        match relative {
            JUNIT => Kind::Junit,
            SUMMARY => Kind::Summary,
            REVIEW => Kind::Html,
            _ => Kind::at(&self.path(relative)).expect("a run writes only files of its own kinds"),
        }
    }

    /// Puts `bytes` at offset `start` of a file that is written from its start to its end.
    ///
    /// A file that already has them is left alone. Any other is made anew, never written in place,
    /// because a hard link may share it with an approved page.
    pub fn write_at(&self, relative: &str, start: u64, bytes: &[u8], is_last: bool) -> Result {
        let (path, kind) = (self.path(relative), self.kind_of(relative));
        if [JUNIT, SUMMARY, REVIEW].contains(&relative) {
            // A report appears whole or not at all.
            return Staged::new(&path, kind, bytes)?.commit();
        }
        if let Some(link) = self.links.iter().find(|link| path.starts_with(link)) {
            return Err(ours::in_the_way(link, kind));
        }
        let is_made = start > 0 && locked(&self.written).get(&path) == Some(&Written::Made);
        let file = if is_made {
            File::options().append(true).open(&path)
        } else if holds(&path, start, bytes, is_last).unwrap_or(false) {
            locked(&self.written).insert(path, Written::Kept);
            return Ok(());
        } else {
            ours::require_replaceable(&path, kind)?;
            recreate(&path, start)
        };
        file.and_then(|mut file| file.write_all(bytes))
            .at_path(&path, "write")?;
        locked(&self.written).insert(path, Written::Made);
        Ok(())
    }

    /// Deletes the pages that an earlier run left.
    pub fn sweep(&self) -> Result {
        let written = locked(&self.written);
        // Where case is ignored, a page that we wrote may be listed under its old spelling.
        let folded = |path: &PathBuf| text::folded(&path.to_string_lossy());
        let respelt: HashMap<String, &PathBuf> =
            written.keys().map(|path| (folded(path), path)).collect();
        let is_written = |path: &PathBuf| {
            written.contains_key(path)
                || respelt
                    .get(&folded(path))
                    .is_some_and(|ours| same_file::is_same_file(ours, path).unwrap_or(false))
        };
        self.earlier_files
            .iter()
            .filter(|path| !is_written(path))
            .try_for_each(|path| self.remove(path))
    }

    fn remove(&self, path: &Path) -> Result {
        if let Some(kind) = Kind::at(path) {
            ours::remove(&self.root, path, kind)?;
        }
        Ok(())
    }
}

/// A new file in the place of any old one, with the first `length` bytes of that.
fn recreate(path: &Path, length: u64) -> io::Result<File> {
    let old = if length > 0 {
        Some(File::open(path)?)
    } else {
        None
    };
    let create = || File::create_new(path);
    let mut new = create().or_else(|error| match (error.kind(), path.parent()) {
        (io::ErrorKind::AlreadyExists, _) => fs::remove_file(path).and_then(|()| create()),
        (io::ErrorKind::NotFound, Some(folder)) => {
            fs::create_dir_all(folder).and_then(|()| create())
        }
        _ => Err(error),
    })?;
    if let Some(old) = old {
        io::copy(&mut old.take(length), &mut new)?;
    }
    Ok(new)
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
