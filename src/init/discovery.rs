//! Finds the suite of the current folder, which in a monorepo is further down.

use std::collections::{BTreeMap, HashMap};

use super::{
    Refusal, Result,
    folder::{Folder, Project, folder_of},
    runners::Kind,
    suite::{Suite, shell_word},
};

/// A folder that has a runner.
struct Home<'a> {
    folder: Folder<'a>,
    kind: Kind,
    /// The feature files that no folder further down claims, by their paths in this one.
    features: Vec<String>,
}

pub fn suite_of(project: &Project) -> Result<Option<Suite>> {
    let mut homes = homes_of_features(project);
    let root = project.root();
    if let Some(kind) = Kind::of(&root) {
        if kind.runs_all_below(&root) || homes.is_empty() {
            return Ok(Some(kind.suite(&root, &project.feature_files())));
        }
        // Beside the project's own suite, those further down are examples or fixtures.
        if homes[0].folder.is_root() {
            homes.truncate(1);
        }
    }
    joined(&homes)
}

/// They are in the order of their paths, so the root is the first.
fn homes_of_features(project: &Project) -> Vec<Home<'_>> {
    let mut kinds = HashMap::new();
    let mut homes = BTreeMap::new();
    for file in project.feature_files() {
        for folder in project.folder(folder_of(&file)).upward() {
            let Some(name) = file.strip_prefix(&folder.path) else {
                break;
            };
            let kind = kinds.entry(folder.path.clone());
            if let Some(kind) = *kind.or_insert_with(|| Kind::of(&folder)) {
                let home = homes.entry(folder.path.clone()).or_insert(Home {
                    folder,
                    kind,
                    features: Vec::new(),
                });
                home.features.push(name.to_owned());
                break;
            }
        }
    }
    homes.into_values().collect()
}

/// One suite that runs all these in turn.
fn joined(homes: &[Home]) -> Result<Option<Suite>> {
    let Some((first, others)) = homes.split_first() else {
        return Ok(None);
    };
    let mut suite = first.suite();
    if suite.test_target.is_some() && !first.folder.is_root() {
        return Err(to_set_up_apart(homes));
    }
    for (previous, home) in homes.iter().zip(others) {
        if home.kind != first.kind || suite.runner.is_none() {
            return Err(to_set_up_apart(homes));
        }
        let way_back = previous.folder.way_up_to(&home.folder.project.root());
        suite.append(way_back.trim_end_matches('/'), home.suite());
    }
    Ok(Some(suite))
}

impl Home<'_> {
    fn suite(&self) -> Suite {
        let suite = self.kind.suite(&self.folder, &self.features);
        suite.seen_from_root(&self.folder)
    }
}

fn to_set_up_apart(homes: &[Home]) -> Refusal {
    let mut help = "Set each up in its own folder:".to_owned();
    for home in homes {
        let folder = shell_word(home.folder.path.trim_end_matches('/'));
        help += &format!(
            "\n  (cd {folder} && rulebook init)   # {}",
            home.suite().name
        );
    }
    Refusal {
        cause: "the suites below this folder cannot be run from one rulebook.toml here".into(),
        help,
    }
}
