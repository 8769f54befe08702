//! Finds the definition that a step's text means, and remembers it.

use std::sync::{Arc, PoisonError, RwLock};

use cucumber::step::CaptureName;
use foldhash::HashMap;

use super::{Suggestions, Vocabulary};
use crate::model::{Sentence, Status, StepKind, StepResult};

pub enum Match {
    Found {
        definition: usize,
        kind: StepKind,
        captures: Vec<(CaptureName, String)>,
    },
    /// Undefined or ambiguous, with what to tell the author.
    Failed(StepResult),
}

pub struct Matcher {
    pub(super) vocabulary: Vocabulary,
    /// What to suggest for an undefined step.
    suggestions: Suggestions,
    /// What to say in their place, if the specs are likely not meant for these sentences at all.
    pub other_advice: Option<&'static str>,
    /// By text, for each kind of step.
    remembered: [RwLock<HashMap<String, Arc<Match>>>; 4],
}

impl Matcher {
    pub fn new(vocabulary: Vocabulary, sentences: Vec<Sentence>) -> Self {
        Self {
            vocabulary,
            suggestions: Suggestions::new(sentences),
            other_advice: None,
            remembered: Default::default(),
        }
    }

    pub fn find(&self, kind: StepKind, text: &str) -> Arc<Match> {
        let remembered = &self.remembered[kind as usize];
        if let Some(found) = remembered
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(text)
        {
            return Arc::clone(found);
        }
        let found = Arc::new(self.search(kind, text));
        remembered
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(text.into(), Arc::clone(&found));
        found
    }

    fn search(&self, kind: StepKind, text: &str) -> Match {
        match self.vocabulary.matching(kind, text)[..] {
            [] => Match::Failed(StepResult::ended(
                Status::Undefined,
                self.advice(kind, text),
            )),
            [found] => Match::Found {
                definition: found.index,
                kind: found.kind,
                captures: found.captures(text),
            },
            ref rivals => {
                let mut message = String::from(
                    "More than one sentence matches this step. Reword it, or narrow one of these:",
                );
                for rival in rivals {
                    message += &format!(
                        "\n  {} {} ({})",
                        rival.kind.word(),
                        rival.sentence,
                        rival.location
                    );
                }
                Match::Failed(StepResult::ended(Status::Ambiguous, message))
            }
        }
    }

    fn advice(&self, kind: StepKind, text: &str) -> String {
        if let Some(advice) = self.other_advice {
            return format!("This step is undefined here.\n{advice}");
        }
        if let Some(other) = self.vocabulary.matching(StepKind::Any, text).first() {
            let keyword = other.kind.word();
            return format!(
                "This step is undefined as a {}, but it is a {keyword} sentence. Start it with {keyword}.",
                kind.word()
            );
        }
        let mut advice = String::from("This step is undefined: no sentence matches it.");
        for (rank, nearest) in self.suggestions.nearest(text).enumerate() {
            advice += if rank == 0 {
                " The nearest are:\n"
            } else {
                "\n"
            };
            advice += &format!("  {} {}", nearest.kind.word(), nearest.text);
            if let Some(example) = nearest
                .example
                .as_ref()
                .filter(|example| example.text != nearest.text)
            {
                advice += &format!("   (as in \"{}\")", example.text);
            }
        }
        advice
    }
}
