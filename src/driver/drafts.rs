//! Scenarios that the explorer wrote, as feature files under `drafts/`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Config, Driver, Purpose, live::make_playable};
use crate::{
    explore::{Draft, Guidance, Replayer, UnshownOutcome},
    model::Suite,
    problem::{Findings, Problem, Result},
    report::gherkin,
    run::{self, Advice, Player, Vocabulary},
    spec::{self, Reading, tree::Tree},
    store::{
        DRAFTS, Output, Staged, WorkingFolder,
        ours::{self, Kind},
        resolved,
    },
};

/// What one book's explorations find and its written scenarios do not show.
pub struct Unshown {
    pub book: String,
    pub outcomes: Vec<UnshownOutcome>,
}

impl Driver<'_> {
    /// `None` unless the suite has an exploration.
    pub(super) fn replayer(&self, suite: &Suite) -> Result<Option<Replayer>> {
        if !suite
            .scenarios()
            .any(|(_, scenario)| scenario.is_exploration())
        {
            return Ok(None);
        }
        let player = Player {
            vocabulary: self.live_steps()?,
            advice: Advice::nearest(Vec::new()),
            timeout: self.config.timeout,
        };
        let runtime = run::runtime(self.config.jobs)?;
        Ok(Some(Replayer {
            player,
            guidance: Arc::new(Guidance {
                scrub: self.config.scrub.clone(),
            }),
            cancel: self.cancel.clone(),
            runtime,
        }))
    }

    /// The inner error is that of an exploration that fails.
    pub fn unshown(&self) -> Result<Result<Vec<Unshown>, Problem>> {
        let vocabulary = self.live_steps()?;
        let suite = self.suite_to_explore(&vocabulary)?;
        let Some(replayer) = self.replayer(&suite)? else {
            return Err(nothing_to_explore(self.config, &vocabulary).into());
        };

        let _restored_afterwards = WorkingFolder::keep();
        let mut books = Vec::new();
        for book in &suite.books {
            let features: Vec<_> = book
                .features
                .iter()
                .map(|&it| &suite.features[it])
                .collect();
            match replayer.unshown(&features) {
                Ok(outcomes) => books.push(Unshown {
                    book: book.title.clone(),
                    outcomes,
                }),
                Err(reason) => {
                    let cause = format!("an exploration of {} fails", book.title);
                    return Ok(Err(Problem::new(cause, reason)));
                }
            }
        }
        Ok(Ok(books))
    }

    /// A filter picks the explorations. Every written scenario stays, to show what it shows.
    fn suite_to_explore(&self, vocabulary: &Vocabulary) -> Result<Suite> {
        let mut findings = Findings::default();
        let tree = self.tree(Purpose::Judge, &mut findings)?;
        let reading = Reading::Strict(&|text| vocabulary.is_known(text));
        let (mut suite, _) = spec::read(&tree, &self.config.selection, reading, findings)?;
        make_playable(&mut suite, vocabulary);

        let filter = self.filter(&tree)?;
        for feature in &mut suite.features {
            feature.scenarios.retain(|scenario| {
                !scenario.is_exploration()
                    || filter.admits(&feature.path, &scenario.title, scenario.tags.iter())
            });
        }
        Ok(suite)
    }

    /// Writes these drafts in the place of the earlier ones, but for those that the user keeps.
    pub fn write_drafts(&self, out: &Output, drafts: &[&Draft]) -> Result<Vec<PathBuf>> {
        let folder = out.path(DRAFTS);
        for earlier in self.disposable_drafts(&folder) {
            ours::remove(&self.config.out, &earlier, Kind::Draft)?;
        }
        drafts
            .iter()
            .map(|draft| write_draft(&folder, draft))
            .collect()
    }

    /// The files among the drafts that have not become specs.
    fn disposable_drafts(&self, folder: &Path) -> Vec<PathBuf> {
        let config = self.config;
        let is_being_run = resolved(&config.features).starts_with(resolved(folder));
        // A link leads to a folder that the user has moved, or chosen.
        if is_being_run || folder.is_symlink() {
            return Vec::new();
        }
        let Ok(entries) = fs::read_dir(folder) else {
            return Vec::new();
        };

        let outputs = [config.out.as_path(), config.approved.as_path()];
        let tree = Tree::on_disk(&config.feature_paths, &outputs, &mut Findings::default());
        let specs = tree.unwrap_or_default().features;
        let spec_paths: HashSet<PathBuf> = specs.iter().map(|it| resolved(&it.location)).collect();

        let paths = entries.flatten().map(|entry| entry.path());
        paths
            .filter(|path| !spec_paths.contains(&resolved(path)))
            .collect()
    }
}

fn nothing_to_explore(config: &Config, vocabulary: &Vocabulary) -> Problem {
    if let Some(problem) = config.why_no_live_steps() {
        problem
    } else if config.workers.is_some() && !vocabulary.backend().explores() {
        Problem::new(
            "this suite offers no moves and facts to explore",
            "Name the file or class that gives them as `hints` in rulebook.toml.",
        )
    } else if vocabulary.backend().explores() {
        Problem::new(
            "no scenario here is an exploration",
            "Add one that ends with \"Then 100 random walks of 40 moves are taken\".",
        )
    } else {
        Problem::new(
            "this World offers no moves and facts to explore",
            "Give them to `Rulebook::explore`.",
        )
    }
}

/// Writes `name.feature`, or `name-2.feature` and so on if another file has that name.
fn write_draft(folder: &Path, draft: &Draft) -> Result<PathBuf> {
    let scenario = gherkin::scenario(&draft.scenario).replace('\n', "\n  ");
    let feature = format!("Feature: Found by \"{}\"\n\n  {scenario}\n", draft.source);

    let mut name = draft.name();
    let mut number = 1;
    loop {
        let path = folder.join(format!("{name}.feature"));
        let text = ours::with_draft_mark(&name, &feature);
        if path.symlink_metadata().is_err() {
            Staged::new(&path, Kind::Draft, text.as_bytes())?.commit()?;
            return Ok(path);
        }
        if fs::read(&path).is_ok_and(|found| found == text.as_bytes()) {
            return Ok(path);
        }
        number += 1;
        name = format!("{}-{number}", draft.name());
    }
}
