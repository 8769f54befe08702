//! Notices when a spec or a file of results is saved.
//!
//! It looks at the files again and again. A system's own notices stop when a folder is replaced, and never come for a
//! link's target or from many mounted disks.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant, SystemTime},
};

use walkdir::{DirEntry, WalkDir};

use crate::{
    driver::Config,
    import::{self, Named},
    locked,
    model::media,
    problem::{Problem, Result},
    run::Cancel,
    spec::limits,
    store::{HTML, MARKDOWN, resolved},
};

const LEAST_PAUSE: Duration = Duration::from_millis(40);
/// A pause is this many times as long as a look, so that a large suite does not keep a core busy.
const PAUSES_TO_A_LOOK: u32 = 20;
/// Some disks keep times no finer than this, so a file that is newer is also known by its content.
const COARSEST_TIME: Duration = Duration::from_secs(2);
const LARGEST_READ: u64 = 1 << 20;

#[derive(Clone)]
pub struct Watch {
    run: Arc<Mutex<CurrentRun>>,
    /// Notified when a save has outdated the run.
    saved: Arc<Condvar>,
}

struct CurrentRun {
    is_outdated: bool,
    cancel: Cancel,
    /// It is left to finish until then, even if it is outdated.
    spared_until: Instant,
}

/// Absolute, since a step may change the working folder.
struct Inputs {
    specs: Vec<PathBuf>,
    results: Vec<Named>,
    outputs: Vec<PathBuf>,
}

struct Stamp {
    size_and_time: (u64, Option<SystemTime>),
    content: Option<u64>,
}

impl Watch {
    pub fn start(config: &Config) -> Result<Self> {
        let absolute =
            |path: &PathBuf| std::path::absolute(Path::new(".").join(path)).unwrap_or(path.clone());
        let results = config
            .source
            .result_files()
            .into_iter()
            .flat_map(|files| files.all());
        let inputs = Inputs {
            specs: config.feature_paths.iter().map(absolute).collect(),
            results: results
                .map(|named| Named {
                    path: absolute(&named.path),
                    ..named.clone()
                })
                .collect(),
            outputs: [
                &config.out.join(MARKDOWN),
                &config.out.join(HTML),
                &config.approved,
            ]
            .map(absolute)
            .into(),
        };
        let run = CurrentRun {
            is_outdated: false,
            cancel: Cancel::default(),
            spared_until: Instant::now(),
        };
        let watch = Self {
            run: Arc::new(Mutex::new(run)),
            saved: Arc::default(),
        };
        let (shared, mut before) = (watch.clone(), inputs.look());
        let keep_looking = move || {
            loop {
                let start = Instant::now();
                let now = inputs.look();
                let pause = LEAST_PAUSE.max(start.elapsed() * PAUSES_TO_A_LOOK);
                let mut run = locked(&shared.run);
                run.is_outdated |= !is_same(&now, &before);
                if run.is_outdated && start >= run.spared_until {
                    run.cancel.request();
                    shared.saved.notify_all();
                }
                drop(run);
                before = now;
                thread::sleep(pause);
            }
        };
        thread::Builder::new()
            .spawn(keep_looking)
            .map_err(|error| {
                Problem::new(format!("cannot watch the specs: {error}"), "Use build.")
            })?;
        Ok(watch)
    }

    /// For a run that starts now. A later save cancels it, though not before `spared` has passed.
    pub fn begin(&self, spared: Duration) -> Cancel {
        let cancel = Cancel::default();
        *locked(&self.run) = CurrentRun {
            is_outdated: false,
            cancel: cancel.clone(),
            spared_until: Instant::now() + spared,
        };
        cancel
    }

    /// For more work on what the last run read. A save since that began cancels it.
    pub fn current(&self) -> Cancel {
        let mut run = locked(&self.run);
        run.spared_until = Instant::now();
        run.cancel.clone()
    }

    /// Returns once something has been saved since the last run began.
    pub fn wait_for_save(&self) {
        let mut run = locked(&self.run);
        run.spared_until = Instant::now();
        drop(
            self.saved
                .wait_while(run, |run| !run.is_outdated)
                .unwrap_or_else(PoisonError::into_inner),
        );
    }
}

fn is_same(now: &BTreeMap<PathBuf, Stamp>, before: &BTreeMap<PathBuf, Stamp>) -> bool {
    let is_same_stamp = |(now, old): (&Stamp, &Stamp)| {
        now.size_and_time == old.size_and_time
            && now.content.zip(old.content).is_none_or(|(a, b)| a == b)
    };
    now.keys().eq(before.keys()) && now.values().zip(before.values()).all(is_same_stamp)
}

impl Inputs {
    fn look(&self) -> BTreeMap<PathBuf, Stamp> {
        let walk = |root| {
            let mut linked = HashSet::new();
            let is_entered = move |entry: &DirEntry| {
                let name = entry.file_name().to_string_lossy();
                let is_new = |linked: &mut HashSet<_>| {
                    !entry.path_is_symlink() || linked.insert(resolved(entry.path()))
                };
                let is_spec_folder = !name.starts_with('.') && name != "node_modules";
                entry.depth() == 0
                    || !entry.file_type().is_dir()
                    || (is_spec_folder && is_new(&mut linked))
            };
            WalkDir::new(root)
                .follow_links(true)
                .into_iter()
                .filter_entry(is_entered)
                .take(limits::FOLDER_ENTRIES)
        };
        let specs = self
            .specs
            .iter()
            .flat_map(walk)
            .flatten()
            .filter(|entry| self.is_read(entry))
            .map(DirEntry::into_path);
        let results = import::matching(&self.results, true)
            .unwrap_or_default()
            .into_iter()
            .map(|named| named.path);
        specs
            .chain(results)
            .filter_map(|path| stamp(&path).map(|stamp| (path, stamp)))
            .collect()
    }

    /// An editor's swap files, a log and our own output are not, so the page holds still while they change.
    fn is_read(&self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_ours = || {
            self.outputs
                .iter()
                .any(|output| entry.path().starts_with(output))
        };
        let is_prose = name == "readme.md" || media::type_of(&name).starts_with("image/");
        !entry.file_type().is_dir()
            && !name.starts_with(".#")
            && (entry.depth() == 0 || name.ends_with(".feature") || (is_prose && !is_ours()))
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok();
    let is_new = modified
        .and_then(|time| time.elapsed().ok())
        .is_some_and(|age| age < COARSEST_TIME);
    let is_worth_reading = is_new && metadata.is_file() && metadata.len() <= LARGEST_READ;
    let content = is_worth_reading
        .then(|| fs::read(path).ok())
        .flatten()
        .map(|bytes| xxhash_rust::xxh3::xxh3_64(&bytes));
    Some(Stamp {
        size_and_time: (metadata.len(), modified),
        content,
    })
}
