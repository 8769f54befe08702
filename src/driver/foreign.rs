//! Notices specs that were written for another runner's steps.

use std::path::Path;

use crate::{
    model::{Sentence, Suite},
    run::{Suggestions, Vocabulary},
};

pub const ADVICE: &str = "If another runner plays your specs, run `rulebook init`, or name what it wrote: --results FILE.";

/// Whether the current folder is that of a project in another language.
pub fn has_project_here() -> bool {
    let signs = [
        "package.json",
        "pyproject.toml",
        "requirements.txt",
        "behave.ini",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "Gemfile",
        "go.mod",
        "features/steps",
        "features/step_definitions",
    ];
    signs.iter().any(|sign| Path::new(sign).exists())
}

/// Whether no scenario opens with one of these sentences, and that is no mere typing mistake.
pub fn are_specs_of_others(suite: &Suite, vocabulary: &Vocabulary, sentences: &[Sentence]) -> bool {
    const ENOUGH_TO_TELL: usize = 20;
    if first_steps(suite).any(|text| vocabulary.is_known(text)) {
        return false;
    }
    if has_project_here() {
        return true;
    }

    let suggestions = Suggestions::new(sentences.into());
    let has_near_miss = first_steps(suite)
        .take(ENOUGH_TO_TELL)
        .any(|text| suggestions.is_near_any(text));
    !has_near_miss
}

/// Gives the text of each scenario's first step.
fn first_steps(suite: &Suite) -> impl Iterator<Item = &str> {
    suite
        .scenarios()
        .filter_map(|(_, scenario)| scenario.steps.first())
        .map(|step| step.text.as_str())
}
