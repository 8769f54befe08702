//! Notices when a spec or a file of results is saved.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::{
    driver::Config,
    import, locked,
    problem::{Problem, Result},
    run::Cancel,
    store::{DRAFTS, HTML, JUNIT, MARKDOWN, REVIEW, SUMMARY, resolved},
};

/// An editor's save is several events in a row.
const SETTLE: Duration = Duration::from_millis(15);

pub struct Watch {
    watcher: RecommendedWatcher,
    inputs: Vec<PathBuf>,
    saves: mpsc::Receiver<()>,
    on_save: Arc<Mutex<Cancel>>,
}

impl Watch {
    pub fn start(config: &Config) -> Result<Self> {
        // A pattern is watched from the last folder that it names in full.
        let fixed_part = |path: &PathBuf| {
            let fixed = path.ancestors().find(|start| import::pattern(start).is_none());
            resolved(&Path::new(".").join(fixed.unwrap_or(path)))
        };
        let results = config.results.iter().chain(&config.reruns).map(|named| &named.path);
        let inputs: Vec<PathBuf> = results.chain(&config.feature_paths).map(fixed_part).collect();
        let ours = [MARKDOWN, HTML, DRAFTS, JUNIT, SUMMARY, REVIEW].map(|name| config.out.join(name));
        let outputs = config.emit_messages.iter().chain(&ours).chain([&config.approved]);
        let (out, outputs) = (resolved(&config.out), outputs.map(|path| resolved(path)).collect::<Vec<_>>());
        let (saved, saves) = mpsc::channel();
        let on_save = Arc::<Mutex<Cancel>>::default();
        let (watched, cancel) = (inputs.clone(), Arc::clone(&on_save));
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_input = |path: &PathBuf| {
                watched
                    .iter()
                    .any(|input| path == input || (path.starts_with(input) && *path != out && !is_editors_own(path)))
                    && (path.extension().is_some_and(|it| it == "feature")
                        || !outputs.iter().any(|output| path.starts_with(output)))
            };
            if event
                .is_ok_and(|event| event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_input)))
            {
                locked(&cancel).request();
                _ = saved.send(());
            }
        });
        let mut watch = Self { watcher: watcher.map_err(cannot_watch)?, inputs, saves, on_save };
        // An editor that saves by rename, or a checkout, replaces what is watched. Its folder sees that.
        for folder in watch.inputs.iter().filter_map(|input| input.parent()).filter(|folder| folder.exists()) {
            watch.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
        }
        watch.watch_folders()?;
        Ok(watch)
    }

    fn watch_folders(&mut self) -> Result {
        for input in self.inputs.iter().filter(|input| input.is_dir()) {
            self.watcher.watch(input, RecursiveMode::Recursive).map_err(cannot_watch)?;
        }
        Ok(())
    }

    /// Waits for a save. Returns what the save after it will cancel, or `None` if there can be no more.
    pub fn next_save(&mut self) -> Option<Cancel> {
        self.saves.recv().ok()?;
        while self.saves.recv_timeout(SETTLE).is_ok() {}
        // A folder may vanish in the middle of a checkout, and will be watched again after the next save.
        _ = self.watch_folders();
        let cancel = Cancel::default();
        *locked(&self.on_save) = cancel.clone();
        Some(cancel)
    }
}

fn cannot_watch(error: notify::Error) -> Problem {
    Problem::new(format!("cannot watch the specs: {error}"), "Raise the system's limit on watched files, or use build.")
}

/// Editors write swap files and backups while one types, as we do while we write. The page should hold still meanwhile.
fn is_editors_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(".#")
        || name.starts_with(".rulebook-")
        || ["~", "#", ".swp", ".swx"].iter().any(|end| name.ends_with(end))
}
