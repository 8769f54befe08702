//! Asks git which code a run is made on.

use std::path::{Path, PathBuf};

use super::Config;
use crate::{
    approval::git::Repository,
    problem::Result,
    store::resolved,
    text::{content_hash, with_slashes},
};

/// Both fields are empty outside a repository.
#[derive(Default)]
pub struct Checkout {
    pub commit: String,
    /// The hash of the uncommitted changes to tracked files. It is empty if there are none.
    pub edits: String,
}

impl Checkout {
    /// Changes to the `outputs` are no edits. They are absolute, and may hold a `*`.
    pub fn around(folder: &Path, outputs: &[PathBuf]) -> Result<Self> {
        let repository = Repository::open(folder)?.at_top()?;
        let commit = repository.commit_named("HEAD")?;

        let mut exclusions = Vec::new();
        for output in outputs {
            if let Ok(inside) = output.strip_prefix(repository.folder()) {
                exclusions.push(format!(":(exclude){}", with_slashes(inside)));
            }
        }
        // Unlike `diff`, this never writes the index, and no setting changes what it prints.
        let mut question = vec!["diff-index", "--patch", "HEAD", "--", "."];
        question.extend(exclusions.iter().map(String::as_str));
        let patch = repository.succeed(&question, b"")?;

        let mut edits = String::new();
        if !patch.is_empty() {
            edits = content_hash(&patch);
        }
        Ok(Self { commit, edits })
    }
}

/// What runs write, which some teams commit.
pub fn outputs_of(config: &Config) -> Vec<PathBuf> {
    let mut outputs = vec![config.approved.clone()];
    outputs.extend(config.runs.clone());
    outputs.extend(config.emit_messages.clone());
    if let Some(files) = config.source.named_results() {
        outputs.extend(files.all().map(|named| named.path.clone()));
    }
    // The output folder may hold the whole project.
    if !resolved(&config.features).starts_with(resolved(&config.out)) {
        outputs.push(config.out.clone());
    }
    outputs.iter().map(|path| resolved(path)).collect()
}
