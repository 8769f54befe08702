//! What to tell the author of a step that is undefined or ambiguous.

use super::{StepText, Suggestions, Vocabulary};
use crate::model::{Sentence, Status, Step, StepKind, StepResult};

pub enum Advice {
    /// Names the sentences that an undefined step is most like.
    Nearest(Box<Suggestions>),
    /// Says this, because the specs are likely not meant for these sentences at all.
    Instead(&'static str),
}

impl Advice {
    pub fn nearest(sentences: Vec<Sentence>) -> Self {
        Self::Nearest(Box::new(Suggestions::new(sentences)))
    }

    /// Gives a message to a result that is undefined or ambiguous.
    pub(super) fn add_to(&self, result: &mut StepResult, step: &Step, vocabulary: &Vocabulary) {
        match result.status {
            Status::Undefined => result.message = self.for_undefined(step, vocabulary),
            Status::Ambiguous => result.message = for_ambiguous(step, vocabulary),
            _ => {}
        }
    }

    fn for_undefined(&self, step: &Step, vocabulary: &Vocabulary) -> String {
        let suggestions = match self {
            Self::Nearest(suggestions) => suggestions,
            Self::Instead(advice) => return format!("This step is undefined here.\n{advice}"),
        };

        let under_any_keyword = StepText {
            kind: StepKind::Any,
            text: &step.text,
        };
        if let Some(definition) = vocabulary.definitions_for(under_any_keyword).first() {
            let typed = step.kind.word();
            let defined = definition.kind.word();
            return format!(
                "This step is undefined as a {typed}, but it is a {defined} sentence. \
                 Start it with {defined}."
            );
        }

        let mut message = String::from("This step is undefined: no sentence matches it.");
        let nearest: Vec<String> = suggestions
            .nearest(&step.text)
            .map(suggestion_line)
            .collect();
        if !nearest.is_empty() {
            message += " The nearest are:\n";
            message += &nearest.join("\n");
        }
        message
    }
}

fn suggestion_line(sentence: &Sentence) -> String {
    let mut line = format!("  {} {}", sentence.kind.word(), sentence.text);
    if let Some(example) = &sentence.example
        && example.text != sentence.text
    {
        line += &format!("   (as in \"{}\")", example.text);
    }
    line
}

fn for_ambiguous(step: &Step, vocabulary: &Vocabulary) -> String {
    let mut message = String::from(
        "More than one sentence matches this step. Reword it, or narrow one of these:",
    );
    for rival in vocabulary.definitions_for(step.into()) {
        let keyword = rival.kind.word();
        message += &format!(
            "\n  {keyword} {} ({}:{})",
            rival.sentence, rival.file, rival.line
        );
    }
    message
}
