//! Scenarios that the explorer wrote, as feature files under `drafts/`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Driver, Run};
use crate::{
    explore::{Draft, Guidance, Replayer},
    model::{ScenarioId, Suite},
    problem::{Findings, Result},
    report::gherkin,
    run::{self, Vocabulary},
    spec::tree::Tree,
    store::{
        DRAFTS, Output, Staged,
        ours::{self, Kind},
        resolved,
    },
};

impl Run {
    /// For each rule that an exploration broke, a scenario that fails until it holds.
    pub(super) fn drafts_of_broken_rules(&self) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for (feature, verdicts) in self.results.verdicts.iter().enumerate() {
            for (scenario, verdict) in verdicts.iter().enumerate() {
                let found_by = self.suite.scenario(ScenarioId { feature, scenario });
                let rules = verdict.explored.iter().flat_map(|it| it.broken_rules());
                drafts.extend(rules.map(|rule| Draft::of_broken(rule, found_by)));
            }
        }
        drafts
    }
}

impl Driver<'_> {
    /// `None` unless the suite has an exploration.
    pub(super) fn replayer(
        &self,
        suite: &Suite,
        guidance: Arc<Guidance>,
    ) -> Result<Option<Replayer>> {
        if !suite.scenarios().any(|(_, it)| it.is_exploration()) {
            return Ok(None);
        }
        self.replayer_with(guidance, self.live_steps()?).map(Some)
    }

    pub(super) fn replayer_with(
        &self,
        guidance: Arc<Guidance>,
        vocabulary: Vocabulary,
    ) -> Result<Replayer> {
        let player = self.exploring_player(vocabulary, &guidance);
        Ok(Replayer {
            player,
            guidance,
            cancel: self.cancel.clone(),
            runtime: run::runtime(self.config.jobs)?,
        })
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
