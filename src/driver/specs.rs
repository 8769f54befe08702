//! Finds which specs a run is about, and reads them for the commands that only borrow from them.

use std::path::Path;

use super::{Driver, Event, Purpose, Source, foreign, live::make_playable};
use crate::{
    explore,
    model::{Sentence, Suite, naming},
    problem::{Findings, Problem, Result},
    run::Vocabulary,
    spec::{
        self, Reading,
        select::{self, Filter, Selection},
        tree::Tree,
    },
    store::{other_spelling, resolved},
    text,
};

impl Driver<'_> {
    pub(super) fn tree(&self, purpose: Purpose, findings: &mut Findings) -> Result<Tree<'_>> {
        let config = self.config;
        let root = &config.features;
        if self.lacks_default_specs() {
            let ships_specs = !self.embedded.is_empty();
            match config.source {
                Source::Results(_) | Source::Suite(_) => return Ok(Tree::empty(root)),
                Source::Live if ships_specs && purpose == Purpose::Build => {
                    (self.on_event)(Event::UsingEmbedded(root));
                    return Ok(Tree::embedded(self.embedded));
                }
                Source::Live if ships_specs && foreign::has_project_here() => {
                    let problem = Problem::new("there is no such folder or file", foreign::ADVICE);
                    return Err(problem.at(root.display(), 0).into());
                }
                Source::Live | Source::SpecsOnly => {}
            }
        }

        let outputs = [config.out.as_path(), config.approved.as_path()];
        Tree::on_disk(&config.feature_paths, &outputs, findings)
    }

    /// Whether the user named no specs, and there are none in the usual place.
    fn lacks_default_specs(&self) -> bool {
        let config = self.config;
        let root = &config.features;
        if config.names_features {
            return false;
        }
        if let Some(other) = other_spelling(root) {
            self.warn(&[differs_in_case(root, &other)]);
            // The pages of an imported run must not depend on whether the disk ignores case.
            if config.source.is_imported() {
                return true;
            }
        }
        config.feature_paths.len() == 1 && root.symlink_metadata().is_err()
    }

    pub(super) fn filter(&self, tree: &Tree) -> Result<Filter> {
        let mut only = Vec::new();
        for path in &self.config.only {
            only.push(self.under_root(tree, path)?);
        }
        Ok(Filter {
            tags: self.config.tags.clone(),
            name: self.config.name.clone(),
            only,
            picked: self.config.picked.clone(),
            whole: self.config.whole,
        })
    }

    /// `--only` may start from the features root or from the current folder.
    fn under_root(&self, tree: &Tree, only: &Path) -> Result<String> {
        let mut candidates = Vec::new();
        if only.is_relative() {
            candidates.push(only.to_owned());
        }
        if let Ok(below_root) = resolved(only).strip_prefix(resolved(&tree.root)) {
            candidates.push(below_root.to_owned());
        }

        // An imported run may have files that are not here.
        let may_be_elsewhere = self.config.source.is_imported() && !only.starts_with(&tree.root);
        for candidate in candidates {
            let Some(path) = naming::resolve("", &text::with_slashes(&candidate)) else {
                continue;
            };
            let is_listed = tree
                .features
                .iter()
                .any(|entry| select::is_under(&entry.path, &path));
            if is_listed || tree.root.join(&path).exists() || may_be_elsewhere {
                return Ok(path);
            }
        }

        let cause = format!(
            "there is no such file or folder under {}",
            tree.root.display()
        );
        let problem = Problem::new(cause, "Give --only a path under the features root.");
        Err(problem.at(only.display(), 0).into())
    }

    /// The specs that ship with the program, as a source of examples.
    pub(super) fn embedded_suite(&self) -> Suite {
        suite_if_readable(&Tree::embedded(self.embedded), &Selection::default())
    }

    fn tree_on_disk(&self) -> Result<Tree<'static>> {
        Tree::on_disk(&self.config.feature_paths, &[], &mut Findings::default())
    }

    /// The specs on disk, for a command that only borrows from them and so does not fail on them.
    fn suite_on_disk(&self) -> Suite {
        let tree = self.tree_on_disk().unwrap_or_default();
        suite_if_readable(&tree, &self.config.selection)
    }

    /// The specs on disk, with their explorations marked if this program can play them.
    pub(super) fn playable_suite(&self) -> Suite {
        let mut suite = self.suite_on_disk();
        if let Source::Live = self.config.source {
            make_playable(&mut suite, &self.start_world());
        }
        suite
    }

    /// The path and title of each scenario, in as much of each file as can be read.
    pub fn titles(&self) -> Vec<(String, String)> {
        let tree = self.tree_on_disk().unwrap_or_default();
        let mut titles = Vec::new();
        for entry in &tree.features {
            let (mut document, _) = spec::read_one(&tree, entry, Reading::Strict(&|_| false));
            self.config.selection.prune(&entry.file(), &mut document);
            let Some(feature) = spec::expand::expand("", "", &document) else {
                continue;
            };
            for scenario in feature.scenarios {
                titles.push((entry.path.clone(), scenario.title));
            }
        }
        titles
    }

    /// The sentences that scenarios can use. The list is most wanted while a spec is broken.
    pub fn sentences(&self) -> Result<Vec<Sentence>> {
        // Specs that the user named must at least exist.
        if self.config.names_features {
            self.tree_on_disk()?;
        }
        if self.config.workers.is_some() {
            return Ok(listed_sentences(
                &self.live_steps()?,
                &[&self.suite_on_disk()],
            ));
        }
        let suites = [&self.embedded_suite(), &self.suite_on_disk()];
        Ok(listed_sentences(&self.start_world(), &suites))
    }
}

/// The backend's sentences, with examples from `suites`, and the explorer's if it explores.
pub fn listed_sentences(vocabulary: &Vocabulary, suites: &[&Suite]) -> Vec<Sentence> {
    let mut sentences = vocabulary.sentences(suites);
    if vocabulary.backend().explores() {
        sentences.extend(explore::sentences());
    }
    sentences
}

fn differs_in_case(expected: &Path, found: &Path) -> Problem {
    let expected = expected.display();
    let found = found.display();
    let cause =
        format!("the specs are looked for in {expected}, and this name differs from that in case");
    let help = format!("To use it on every disk, add --features {found}");
    Problem::new(cause, help).at(found, 0)
}

pub fn suite_if_readable(tree: &Tree, selection: &Selection) -> Suite {
    match spec::read(tree, selection, Reading::Official, Findings::default()) {
        Ok((suite, _)) => suite,
        Err(_) => Suite::default(),
    }
}
