//! Scenarios that the explorer wrote, as feature files under `drafts/`.

use std::{fs, path::PathBuf, sync::Arc};

use super::{Driver, Purpose};
use crate::{
    explore::{Draft, Instruction, Replayer},
    model::{Book, Fact, Suite},
    problem::{Findings, Problem, Result},
    report::gherkin,
    spec,
    store::{
        DRAFTS, Output, Staged, WorkingFolder,
        ours::{self, Kind},
        resolved,
    },
};

/// What one book's explorations find and its written scenarios do not show.
pub struct Unshown {
    pub book: String,
    /// Facts of kinds that are new, each with a scenario that shows them.
    pub drafts: Vec<(Vec<Fact>, Draft)>,
}

impl Driver<'_> {
    /// `None` unless the World explores, and the suite has an exploration.
    pub fn replayer(&self, suite: &Suite) -> Result<Option<Box<dyn Replayer>>> {
        let mut steps = suite.scenarios().flat_map(|(_, scenario)| &scenario.steps);
        if !self.system.explores() || !steps.any(|step| Instruction::of(step).is_some()) {
            return Ok(None);
        }
        Arc::clone(self.system).replayer(self).map(Some)
    }

    /// The inner error is that of an exploration that fails.
    pub fn unshown(&self) -> Result<Result<Vec<Unshown>, Problem>> {
        let (mut findings, vocabulary) = (Findings::default(), self.system.vocabulary());
        let tree = self.tree(Purpose::Judge, &mut findings)?;
        let reading = spec::Reading::Strict(&|text| vocabulary.is_known(text));
        let (mut suite, _) = spec::read(&tree, &self.config.selection, reading, findings)?;
        vocabulary.forgive_typing(&mut suite);
        // A filter picks the explorations. Every written scenario still counts as showing what it shows.
        let filter = self.filter(&tree)?;
        for feature in &mut suite.features {
            feature.scenarios.retain(|scenario| {
                scenario
                    .steps
                    .iter()
                    .all(|step| Instruction::of(step).is_none())
                    || filter.admits(&feature.path, &scenario.title, scenario.tags.iter())
            });
        }
        let Some(replayer) = self.replayer(&suite)? else {
            let (cause, help) = if self.system.explores() {
                (
                    "no scenario here is an exploration",
                    "Add one that ends with \"Then 100 random walks of 40 moves are taken\".",
                )
            } else {
                (
                    "this World offers no moves and facts to explore",
                    "Give them to `Rulebook::explore`.",
                )
            };
            return Err(Problem::new(cause, help).into());
        };
        let _folder = WorkingFolder::keep();
        let of_book = |book: &Book| {
            let features: Vec<_> = book
                .features
                .iter()
                .map(|&feature| &suite.features[feature])
                .collect();
            let drafts = replayer.unshown(&features).map_err(|reason| {
                Problem::new(format!("an exploration of {} fails", book.title), reason)
            })?;
            Ok(Unshown {
                book: book.title.clone(),
                drafts,
            })
        };
        Ok(suite.books.iter().map(of_book).collect())
    }

    /// Writes these drafts in the place of the earlier ones. One that somebody has edited stays.
    pub fn write_drafts(&self, out: &Output, drafts: &[&Draft]) -> Result<Vec<PathBuf>> {
        let folder = out.path(DRAFTS);
        // A run of the drafts themselves must leave them where they lie.
        if !resolved(&self.config.features).starts_with(resolved(&folder)) {
            for earlier in fs::read_dir(&folder).into_iter().flatten().flatten() {
                ours::remove(&self.config.out, &earlier.path(), Kind::Draft)?;
            }
        }
        let write = |draft: &&Draft| {
            let scenario = gherkin::scenario(&draft.scenario).replace('\n', "\n  ");
            let text = ours::with_draft_mark(&format!(
                "Feature: Found by \"{}\"\n\n  {scenario}\n",
                draft.source
            ));
            let mut paths = (1..).map(|nth| {
                folder.join(format!(
                    "{}{}.feature",
                    draft.name(),
                    if nth > 1 {
                        format!("-{nth}")
                    } else {
                        String::new()
                    }
                ))
            });
            let path = paths
                .find(|path| ours::require_replaceable(path, Kind::Draft).is_ok())
                .expect("some name is free");
            Staged::new(&path, Kind::Draft, text.as_bytes())?
                .commit()
                .map(|()| path)
        };
        drafts.iter().map(write).collect()
    }
}
