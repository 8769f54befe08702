//! The `--out` folder: one run at a time, no stale pages, and nothing of the user's touched.

use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use walkdir::WalkDir;

use super::Staged;
use crate::{
    book::naming::{IMAGES, SITE},
    locked,
    problem::{AtPath, Problem, Result},
    render::{html, markdown},
    text,
};

const LOCK: &str = ".rulebook-lock";

pub struct OutFolder {
    root: PathBuf,
    lock: File,
    /// Whether a run has finished here before. If not, a file in our way may be the user's.
    is_ours: bool,
    written: Mutex<HashSet<PathBuf>>,
}

impl OutFolder {
    /// Waits for any other run on this folder, calling `on_wait` first if there is one.
    pub fn open(root: &Path, on_wait: impl FnOnce()) -> Result<Self> {
        fs::create_dir_all(root).at_path(root, "create the folder")?;
        let path = root.join(LOCK);
        let lock = File::options().create(true).truncate(false).write(true).open(&path).at_path(&path, "write")?;
        // A file system that has no locks still gets its books.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            on_wait();
            lock.lock().at_path(&path, "lock")?;
        }
        let is_ours = lock.metadata().at_path(&path, "read")?.len() > 0;
        Ok(Self { root: root.into(), lock, is_ours, written: Mutex::default() })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// Takes away all that could pass for this run's verdict before there is one.
    pub fn withdraw_verdict(&self) -> Result {
        self.withdraw_reports(&["junit.xml", "summary.md", "review.html"])?;
        for path in self.files()? {
            if path
                .file_name()
                .is_some_and(|name| ["index.html", "README.md", "coverage.html"].iter().any(|index| name == *index))
                && self.is_generated(&path)
            {
                fs::remove_file(&path).at_path(&path, "delete")?;
            }
        }
        Ok(())
    }

    pub fn withdraw_reports(&self, reports: &[&str]) -> Result {
        for report in reports {
            match fs::remove_file(self.path(report)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(error).at_path(&self.path(report), "delete")?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A report appears whole or not at all.
    pub fn write_report(&self, name: &str, bytes: &[u8]) -> Result {
        Staged::new(&self.path(name), bytes)?.commit()
    }

    /// Leaves a file alone if it already has these bytes.
    pub fn write(&self, relative: &str, bytes: &[u8]) -> Result {
        let path = self.claim(relative)?;
        let is_current = fs::metadata(&path).is_ok_and(|old| old.len() == bytes.len() as u64)
            && fs::read(&path).is_ok_and(|old| old == bytes);
        if is_current { Ok(()) } else { fs::write(&path, bytes).at_path(&path, "write") }
    }

    /// Readies a path for writing, and spares it from the sweep.
    pub fn claim(&self, relative: &str) -> Result<PathBuf> {
        let path = self.path(relative);
        match fs::symlink_metadata(&path) {
            Ok(old) if !self.is_ours && old.is_file() && old.len() > 0 && !self.is_generated(&path) => {
                return Err(Problem::new(
                    "this file is in the way, and Rulebook did not write it",
                    "Give --out a folder of its own.",
                )
                .at(path.display(), 0)
                .into());
            }
            Ok(old) if old.is_symlink() => fs::remove_file(&path).at_path(&path, "replace")?,
            Ok(_) => {}
            Err(_) => path
                .parent()
                .map_or(Ok(()), |folder| fs::create_dir_all(folder).at_path(folder, "create the folder"))?,
        }
        locked(&self.written).insert(path.clone());
        Ok(path)
    }

    /// Deletes the pages that an earlier run left.
    pub fn sweep(&self) -> Result {
        let (written, files) = (locked(&self.written), self.files()?);
        // Where case is ignored, a page that we wrote may be listed under its old spelling.
        let listed: HashSet<&PathBuf> = files.iter().collect();
        let folded = |path: &PathBuf| text::folded(&path.to_string_lossy());
        let respelt: HashSet<String> = written.iter().filter(|path| !listed.contains(path)).map(folded).collect();
        for path in files
            .iter()
            .filter(|path| !written.contains(*path) && !respelt.contains(&folded(path)) && self.is_generated(path))
        {
            fs::remove_file(path).at_path(path, "delete")?;
            _ = path.ancestors().skip(1).take_while(|folder| *folder != self.root).try_for_each(fs::remove_dir);
        }
        (&self.lock).write_all(b"Rulebook writes its books in this folder.\n").at_path(&self.path(LOCK), "write")
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let trees = ["markdown", "html"].map(|name| self.path(name)).into_iter().filter(|tree| tree.is_dir());
        let entries = trees
            .flat_map(WalkDir::new)
            .collect::<Result<Vec<_>, _>>()
            .map_err(io::Error::from)
            .at_path(&self.root, "read")?;
        Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect())
    }

    fn is_generated(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        _ = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let folder = path.strip_prefix(&self.root).ok().and_then(|path| path.iter().nth(1));
        folder.is_some_and(|folder| folder == IMAGES || folder == SITE)
            || start.contains(html::GENERATOR)
            || markdown::version_of(&start).is_some()
    }
}
