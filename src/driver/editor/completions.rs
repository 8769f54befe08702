//! The sentences that the editor suggests while a step is being typed.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;
use serde::Serialize;

use super::EditedFile;
use crate::{
    model::{Sentence, Step, StepKind},
    report::gherkin,
};

const EXAMPLES_OF_A_SENTENCE: usize = 3;
const MOST_STEPS_READ: usize = 5000;

/// This matches what is optional in a sentence, and each choice but the first.
static ALTERNATIVES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\([^()]*\)…?| / .*|\b/[\w/]+").expect("it is valid"));

#[derive(Serialize)]
pub struct Completion {
    kind: &'static str,
    text: String,
    /// The lines of its table or doc string, each after a line end.
    argument: String,
}

/// Real steps of this feature and its book come first. Each sentence of their topics follows.
pub fn for_file(edited: &EditedFile, sentences: &[Sentence]) -> Vec<Completion> {
    let vocabulary = edited.vocabulary();
    let examples = vocabulary.examples(nearby_steps(edited), EXAMPLES_OF_A_SENTENCE);

    let mut completions = Vec::new();
    let mut used_sentences: HashSet<&str> = HashSet::new();
    for example in &examples {
        completions.push(Completion::of_step(example.definition.kind, example.step));
        used_sentences.insert(&example.definition.sentence);
    }

    let mut used_topics = HashSet::new();
    for sentence in sentences {
        if used_sentences.contains(sentence.text.as_str()) {
            used_topics.insert(&sentence.topic);
        }
    }
    for sentence in sentences {
        if used_topics.is_empty() || used_topics.contains(&sentence.topic) {
            completions.push(Completion::of_sentence(sentence));
        }
    }

    let mut seen = HashSet::new();
    completions.retain(|completion| seen.insert(completion.text.clone()));
    completions
}

/// The steps of the open file, and then those of its book.
fn nearby_steps(edited: &EditedFile) -> impl Iterator<Item = &Step> {
    let mut features = vec![&edited.file.feature];
    for &position in &edited.book().features {
        features.push(&edited.suite.features[position]);
    }

    features
        .into_iter()
        .flat_map(|feature| &feature.scenarios)
        .flat_map(|scenario| &scenario.steps)
        .take(MOST_STEPS_READ)
}

impl Completion {
    fn of_sentence(sentence: &Sentence) -> Self {
        if let Some(example) = &sentence.example {
            return Self::of_step(sentence.kind, example);
        }
        Self {
            kind: sentence.kind.word(),
            text: ALTERNATIVES.replace_all(&sentence.text, "").into_owned(),
            argument: String::new(),
        }
    }

    fn of_step(kind: StepKind, step: &Step) -> Self {
        let mut written = String::new();
        gherkin::step(&mut written, step, "  ");
        let mut lines: Vec<&str> = written.lines().skip(1).collect();

        // A table's header and first row are a good start, but a doc string must be closed.
        if step.doc_string().is_none() {
            lines.truncate(2);
        }
        Self {
            kind: kind.word(),
            text: step.text.clone(),
            argument: lines.iter().map(|line| format!("\n{line}")).collect(),
        }
    }
}
