//! Which specs a run is about.

use std::path::Path;

use super::{Driver, Event, Purpose, foreign};
use crate::{
    explore,
    model::{Sentence, Suite, naming},
    problem::{Findings, Problem, Result},
    run::Vocabulary,
    spec::{
        self,
        select::{self, Filter, Selection},
        tree::Tree,
    },
    store::{other_spelling, resolved},
    text,
};

impl Driver<'_> {
    pub(super) fn tree(&self, purpose: Purpose, findings: &mut Findings) -> Result<Tree<'_>> {
        let (config, root) = (self.config, &self.config.features);
        let mut is_absent = !config.names_features
            && config.feature_paths.len() == 1
            && root.symlink_metadata().is_err();
        if let Some(other) = other_spelling(root).filter(|_| !config.names_features) {
            let cause = format!(
                "the specs are looked for in {}, and this name differs from that in case",
                root.display()
            );
            let problem = Problem::new(
                cause,
                format!(
                    "To use it on every disk, add --features {}",
                    other.display()
                ),
            );
            (self.on_event)(Event::Warnings(&[problem.at(other.display(), 0)]));
            // The pages of an imported run must not depend on whether the disk ignores case.
            is_absent |= !config.results.is_empty();
        }
        if is_absent && !config.results.is_empty() {
            return Ok(Tree::empty(root));
        }
        if is_absent && purpose == Purpose::Build && !config.no_run && !self.embedded.is_empty() {
            (self.on_event)(Event::UsingEmbedded(root));
            return Ok(Tree::embedded(self.embedded));
        }
        if is_absent && !self.embedded.is_empty() && !config.no_run && foreign::has_project_here() {
            return Err(
                Problem::new("there is no such folder or file", foreign::ADVICE)
                    .at(root.display(), 0)
                    .into(),
            );
        }
        Tree::on_disk(
            &config.feature_paths,
            &[&config.out, &config.approved],
            findings,
        )
    }

    pub(super) fn filter(&self, tree: &Tree) -> Result<Filter> {
        let only = self
            .config
            .only
            .iter()
            .map(|only| self.under_root(tree, only))
            .collect::<Result<_>>()?;
        Ok(Filter {
            tags: self.config.tags.clone(),
            name: self.config.name.clone(),
            only,
            picked: self.config.picked.clone(),
        })
    }

    /// `--only` may start from the features root or from the current folder.
    fn under_root(&self, tree: &Tree, only: &Path) -> Result<String> {
        let from_root = only.is_relative().then(|| only.to_owned());
        let from_here = resolved(only)
            .strip_prefix(resolved(&tree.root))
            .ok()
            .map(Path::to_owned);
        // An imported run may have files that are not here.
        let may_be_elsewhere = !self.config.results.is_empty() && !only.starts_with(&tree.root);
        for candidate in [from_root, from_here].into_iter().flatten() {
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
        Err(
            Problem::new(cause, "Give --only a path under the features root.")
                .at(only.display(), 0)
                .into(),
        )
    }

    /// The specs that ship with the program, as a source of examples.
    pub(super) fn embedded_suite(&self) -> Suite {
        readable_suite(&Tree::embedded(self.embedded), &Selection::default())
    }

    /// The specs on disk, for a command that only borrows from them and so does not fail on them.
    pub fn suite_if_readable(&self) -> Suite {
        let tree = Tree::on_disk(&self.config.feature_paths, &[], &mut Findings::default());
        tree.map(|tree| readable_suite(&tree, &self.config.selection))
            .unwrap_or_default()
    }

    /// The path and title of each scenario, in as much of each file as can be read.
    pub fn titles(&self) -> Vec<(String, String)> {
        let tree = Tree::on_disk(&self.config.feature_paths, &[], &mut Findings::default())
            .unwrap_or_default();
        let mut titles = Vec::new();
        for entry in &tree.features {
            let (mut document, _) = spec::read_one(&tree, entry, spec::Reading::Strict(&|_| false));
            self.config.selection.prune(&entry.file(), &mut document);
            let scenarios = spec::expand::expand("", "", &document)
                .into_iter()
                .flat_map(|feature| feature.scenarios);
            titles.extend(scenarios.map(|scenario| (entry.path.clone(), scenario.title)));
        }
        titles
    }

    /// The sentences that scenarios can use. The list is most wanted while a spec is broken.
    pub fn sentences(&self) -> Result<Vec<Sentence>> {
        if self.config.names_features {
            Tree::on_disk(&self.config.feature_paths, &[], &mut Findings::default())?;
        }
        Ok(self.vocabulary(
            &self.system.vocabulary(),
            &[&self.embedded_suite(), &self.suite_if_readable()],
        ))
    }

    /// The World's sentences, with examples from `suites`, and the explorer's if it explores.
    pub(super) fn vocabulary(&self, vocabulary: &Vocabulary, suites: &[&Suite]) -> Vec<Sentence> {
        let mut sentences = vocabulary.sentences(suites);
        for sentence in &mut sentences {
            sentence.note = self.system.note(&sentence.text);
        }
        if self.system.explores() {
            sentences.extend(explore::sentences());
        }
        sentences
    }
}

fn readable_suite(tree: &Tree, selection: &Selection) -> Suite {
    spec::read(
        tree,
        selection,
        spec::Reading::Official,
        Findings::default(),
    )
    .map(|(suite, _)| suite)
    .unwrap_or_default()
}
