//! The `--out` folder: one run at a time, no stale pages, and nothing of the user's touched.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{self, Path, PathBuf},
    sync::Mutex,
};

use walkdir::{DirEntry, WalkDir};

use super::{
    BADGE, HTML, JUNIT, MARKDOWN, Piece, REVIEW, SUMMARY, Staged,
    lock::lock_file,
    ours::{self, Kind},
};
use crate::{
    locked,
    problem::{AtPath, Result},
    text,
};

const LOCK: &str = ".rulebook-lock";
const REPORTS: [&str; 4] = [JUNIT, SUMMARY, REVIEW, BADGE];
/// The pages that count results, and so could pass for a verdict.
const INDEXES: [&str; 3] = ["index.html", "README.md", "coverage.html"];

pub struct OutFolder {
    /// This is absolute, since a step may change the working folder while pages are written.
    root: PathBuf,
    /// The path as the user gave it.
    name: PathBuf,
    _lock: File,
    /// The files that the Markdown and the HTML folders held when the run began.
    earlier_files: Vec<PathBuf>,
    /// The symlinks that they held.
    links: Vec<PathBuf>,
    written: Mutex<HashMap<PathBuf, Written>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Written {
    /// The file from an earlier run has held the right bytes so far.
    Kept,
    Made,
}

impl OutFolder {
    /// Waits for any other run on this folder.
    pub fn open(name: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        fs::create_dir_all(name).at_path(name, "create the folder")?;
        let root = path::absolute(Path::new(".").join(name)).at_path(name, "find")?;
        let lock = lock_file(&root.join(LOCK), on_wait)?;

        let mut earlier_files = Vec::new();
        let mut links = Vec::new();
        for entry in entries_of_books(&root).at_path(&root, "read")? {
            if entry.path_is_symlink() {
                links.push(entry.into_path());
            } else if entry.file_type().is_file() {
                earlier_files.push(entry.into_path());
            }
        }
        Ok(Self {
            root,
            name: name.into(),
            _lock: lock,
            earlier_files,
            links,
            written: Mutex::default(),
        })
    }

    /// What messages call a file.
    pub fn name_of(&self, relative: &str) -> PathBuf {
        self.name.join(relative)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// Takes away all that could pass for this run's verdict before there is one.
    pub fn withdraw_verdict(&self) -> Result {
        self.withdraw_reports(&REPORTS)?;
        for path in &self.earlier_files {
            if INDEXES.iter().any(|name| path.ends_with(name)) {
                self.remove(path)?;
            }
        }
        Ok(())
    }

    pub fn withdraw_reports(&self, reports: &[&str]) -> Result {
        for report in reports {
            ours::remove(&self.root, &self.path(report), self.kind_of(report))?;
        }
        Ok(())
    }

    /// Lets a command fail before its run, if it could not report on it.
    pub fn require_room_for(&self, reports: &[&str]) -> Result {
        for report in reports {
            ours::require_replaceable(&self.path(report), self.kind_of(report))?;
        }
        Ok(())
    }

    fn kind_of(&self, relative: &str) -> Kind {
        match relative {
            JUNIT => Kind::Junit,
            SUMMARY => Kind::Summary,
            REVIEW => Kind::Html,
            BADGE => Kind::Badge,
            _ => Kind::at(&self.path(relative)).expect("a run writes only files of its own kinds"),
        }
    }

    /// A file that already holds the piece is left alone. Any other is made anew, and never
    /// written in place, because a hard link may share it with an approved page.
    pub fn write_piece(&self, relative: &str, piece: Piece) -> Result {
        let path = self.path(relative);
        let kind = self.kind_of(relative);
        // Nobody asks for the badge, so a user's own file of that name does not stop the run.
        if relative == BADGE && ours::require_replaceable(&path, kind).is_err() {
            return Ok(());
        }
        if REPORTS.contains(&relative) {
            // A report appears whole or not at all.
            return Staged::new(&path, kind, piece.bytes)?.commit();
        }
        if let Some(link) = self.links.iter().find(|link| path.starts_with(link)) {
            return Err(ours::in_the_way(link, kind));
        }

        let is_begun = piece.start > 0 && locked(&self.written).get(&path) == Some(&Written::Made);
        let written = if is_begun {
            append(&path, piece).at_path(&path, "write")?;
            Written::Made
        } else if holds(&path, piece).unwrap_or(false) {
            Written::Kept
        } else {
            ours::require_replaceable(&path, kind)?;
            remake(&path, piece).at_path(&path, "write")?;
            Written::Made
        };
        locked(&self.written).insert(path, written);
        Ok(())
    }

    /// Deletes the pages that an earlier run left.
    pub fn sweep(&self) -> Result {
        let written = locked(&self.written);
        let by_folded_path: HashMap<String, &PathBuf> =
            written.keys().map(|path| (folded(path), path)).collect();

        for path in &self.earlier_files {
            if written.contains_key(path) {
                continue;
            }
            // Where case is ignored, a page that we wrote may be listed under its old spelling.
            if let Some(namesake) = by_folded_path.get(&folded(path))
                && same_file::is_same_file(namesake, path).unwrap_or(false)
            {
                continue;
            }
            self.remove(path)?;
        }
        Ok(())
    }

    fn remove(&self, path: &Path) -> Result {
        if let Some(kind) = Kind::at(path) {
            ours::remove(&self.root, path, kind)?;
        }
        Ok(())
    }
}

fn entries_of_books(root: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = Vec::new();
    for folder in [root.join(MARKDOWN), root.join(HTML)] {
        if !folder.is_dir() {
            continue;
        }
        for entry in WalkDir::new(folder).min_depth(1) {
            entries.push(entry?);
        }
    }
    Ok(entries)
}

fn folded(path: &Path) -> String {
    text::folded(&path.to_string_lossy())
}

/// Whether the file already has the piece in its place, and ends there if the piece is the last.
fn holds(path: &Path, piece: Piece) -> io::Result<bool> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(piece.start as u64))?;

    // A single-file site is one huge piece, which should not be in memory twice.
    let mut buffer = [0; 32 << 10];
    for expected in piece.bytes.chunks(buffer.len()) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(!piece.is_last || file.read(&mut buffer)? == 0)
}

fn append(path: &Path, piece: Piece) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(piece.bytes)
}

/// Makes a new file of the old one's earlier pieces and this piece.
fn remake(path: &Path, piece: Piece) -> io::Result<()> {
    if piece.start == 0 {
        return create_anew(path)?.write_all(piece.bytes);
    }
    let mut earlier_pieces = File::open(path)?.take(piece.start as u64);
    let mut file = create_anew(path)?;
    io::copy(&mut earlier_pieces, &mut file)?;
    file.write_all(piece.bytes)
}

/// Creates an empty file in the place of any old one, and its folder if that is missing.
fn create_anew(path: &Path) -> io::Result<File> {
    let error = match File::create_new(path) {
        Ok(file) => return Ok(file),
        Err(error) => error,
    };
    match (error.kind(), path.parent()) {
        (io::ErrorKind::AlreadyExists, _) => fs::remove_file(path)?,
        (io::ErrorKind::NotFound, Some(folder)) => fs::create_dir_all(folder)?,
        _ => return Err(error),
    }
    File::create_new(path)
}
