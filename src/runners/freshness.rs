//! Tells the files of results that a command wrote from those that were there before it.

use std::{
    collections::HashMap,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use crate::{
    import::{self, Named, ResultFiles},
    problem::{Problem, Result},
};

/// Some disks keep times no finer than this.
const COARSEST_TIME: Duration = Duration::from_secs(2);

/// The files of results as they were before the command. They are the user's, so none is deleted.
pub struct FilesBefore<'a> {
    files: &'a ResultFiles,
    stamps: HashMap<PathBuf, Stamp>,
}

/// What changes when a file is written, even with the same content.
#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, this is not kept by a copy that preserves times.
    status_changed: Option<Duration>,
}

impl<'a> FilesBefore<'a> {
    pub fn note(files: &'a ResultFiles) -> Result<Self> {
        let mut stamps = HashMap::new();
        for named in files.all() {
            for path in paths_of(named)? {
                if let Some(stamp) = Stamp::of(&path) {
                    stamp.wait_until_a_write_would_show();
                    stamps.insert(path, stamp);
                }
            }
        }
        Ok(Self { files, stamps })
    }

    /// A problem for each file that the command should have written, and did not.
    pub fn unwritten(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for named in &self.files.first_attempts {
            if !paths_of(named)?.iter().any(|path| path.exists()) {
                let cause = "the suite wrote no such file of results";
                let help = "Make `results` name the files that it writes.";
                problems.push(Problem::new(cause, help).at(named.path.display(), 0));
            }
        }
        for named in self.files.all() {
            for path in paths_of(named)? {
                if self.is_unchanged(&path) {
                    let cause = "this run did not write these results, so they are stale";
                    let help = "Delete the file, or have the suite write it.";
                    problems.push(Problem::new(cause, help).at(path.display(), 0));
                }
            }
        }
        Ok(problems)
    }

    fn is_unchanged(&self, path: &Path) -> bool {
        let before = self.stamps.get(path);
        before.is_some() && before == Stamp::of(path).as_ref()
    }
}

fn paths_of(named: &Named) -> Result<Vec<PathBuf>> {
    let files = import::matching(std::slice::from_ref(named), true)?;
    Ok(files.into_iter().map(|file| file.path).collect())
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            status_changed: status_changed(&metadata),
        })
    }

    /// On a disk that keeps whole seconds, a second write in the same moment leaves no trace.
    fn wait_until_a_write_would_show(&self) {
        let Some(modified) = self.modified else {
            return;
        };
        let since_epoch = modified.duration_since(SystemTime::UNIX_EPOCH);
        if since_epoch.is_ok_and(|time| time.subsec_nanos() == 0)
            && let Ok(age) = modified.elapsed()
        {
            thread::sleep(COARSEST_TIME.saturating_sub(age));
        }
    }
}

#[cfg(unix)]
fn status_changed(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    Some(Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> Option<Duration> {
    None
}
