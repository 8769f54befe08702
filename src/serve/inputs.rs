//! The files that a run reads, and snapshots of them that show whether any has changed.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    driver::Config,
    import::{self, Named},
    model::media,
    spec::limits,
    store::{HTML, MARKDOWN, resolved},
};

/// Some disks keep times no finer than this, so a newer file is also compared by its content.
const COARSEST_TIME: Duration = Duration::from_secs(2);
const LARGEST_HASHED_FILE: u64 = 1024 * 1024;

/// Where a run's inputs are. The paths are absolute, since a step may change the working folder.
pub struct Inputs {
    specs: Vec<PathBuf>,
    results: Vec<Named>,
    /// The logo and the style sheet.
    face: Vec<PathBuf>,
    /// The folders that we write to, which may lie among the specs.
    outputs: Vec<PathBuf>,
}

/// The state of every input at one moment.
pub struct Snapshot(BTreeMap<PathBuf, FileState>);

struct FileState {
    size: u64,
    modified: Option<SystemTime>,
    /// Only a small file that was written a moment ago has one.
    content_hash: Option<u64>,
}

impl Inputs {
    pub fn of(config: &Config) -> Self {
        let specs = config.feature_paths.iter().map(|path| absolute(path));

        let mut results = Vec::new();
        if let Some(files) = config.source.result_files() {
            for named in files.all() {
                results.push(Named {
                    label: named.label.clone(),
                    path: absolute(&named.path),
                });
            }
        }

        let outputs = vec![
            absolute(&config.out.join(MARKDOWN)),
            absolute(&config.out.join(HTML)),
            absolute(&config.approved),
        ];
        let face = config.logo.iter().chain(&config.stylesheet);
        Self {
            specs: specs.collect(),
            face: face.map(|path| absolute(path)).collect(),
            results,
            outputs,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut paths = self.face.clone();
        for root in &self.specs {
            paths.extend(self.spec_files(root));
        }
        for named in import::matching(&self.results, true).unwrap_or_default() {
            paths.push(named.path);
        }

        let mut files = BTreeMap::new();
        for path in paths {
            if let Some(state) = FileState::of(&path) {
                files.insert(path, state);
            }
        }
        Snapshot(files)
    }

    fn spec_files(&self, root: &Path) -> Vec<PathBuf> {
        let mut followed_links = HashSet::new();
        let entries = WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| should_visit(entry, &mut followed_links))
            .take(limits::FOLDER_ENTRIES);

        entries
            .filter_map(Result::ok)
            .filter(|entry| self.is_read_by_a_run(entry))
            .map(DirEntry::into_path)
            .collect()
    }

    /// Swap files, logs and our own output are not read, so pages hold still while those change.
    fn is_read_by_a_run(&self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_lock_file = name.starts_with(".#");
        if entry.file_type().is_dir() || is_lock_file {
            return false;
        }
        if entry.depth() == 0 || name.ends_with(".feature") {
            return true;
        }

        let is_prose = name == "readme.md" || media::type_of(&name).starts_with("image/");
        is_prose && !self.is_output(entry.path())
    }

    fn is_output(&self, path: &Path) -> bool {
        self.outputs.iter().any(|output| path.starts_with(output))
    }
}

fn absolute(path: &Path) -> PathBuf {
    // The dot lets an empty path stand for the working folder.
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// A folder that several links lead to is entered through only the first of them.
fn should_visit(entry: &DirEntry, followed_links: &mut HashSet<PathBuf>) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return true;
    }

    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') || name == "node_modules" {
        return false;
    }
    !entry.path_is_symlink() || followed_links.insert(resolved(entry.path()))
}

impl Snapshot {
    pub fn differs_from(&self, earlier: &Self) -> bool {
        if !self.0.keys().eq(earlier.0.keys()) {
            return true;
        }
        let mut pairs = self.0.values().zip(earlier.0.values());
        pairs.any(|(file, earlier_file)| file.differs_from(earlier_file))
    }
}

impl FileState {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok();

        let mut content_hash = None;
        let is_small_file = metadata.is_file() && metadata.len() <= LARGEST_HASHED_FILE;
        if is_small_file && modified.is_some_and(is_recent) {
            content_hash = fs::read(path).ok().map(|bytes| xxh3_64(&bytes));
        }

        Some(Self {
            size: metadata.len(),
            modified,
            content_hash,
        })
    }

    fn differs_from(&self, earlier: &Self) -> bool {
        if self.size != earlier.size || self.modified != earlier.modified {
            return true;
        }
        match (self.content_hash, earlier.content_hash) {
            (Some(hash), Some(earlier_hash)) => hash != earlier_hash,
            _ => false,
        }
    }
}

fn is_recent(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age < COARSEST_TIME)
}
