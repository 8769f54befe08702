//! One move of an exploration, with all that came of it.

use super::Facts;
use crate::model::{Fact, Figure, Frame, Mark, Step};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlayedMove {
    pub step: Step,
    /// In the order of their topics.
    pub changes: Vec<FactChange>,
    pub pictures: Vec<PictureWords>,
    /// Why the step failed, if it did. No play goes on from there.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactChange {
    pub topic: String,
    /// `None` if no fact about the topic holds any longer.
    pub sentence: Option<String>,
}

/// What a frame says. Boards and images are left out: they repeat the facts, or may be drawn anew.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PictureWords {
    pub caption: String,
    pub dice: Vec<u8>,
    pub mark: Option<Mark>,
    /// The cells of a table. A transcript or JSON is one cell.
    pub rows: Vec<Vec<String>>,
}

impl PlayedMove {
    /// A move that passed, and changed and showed nothing.
    pub fn of(step: &Step) -> Self {
        Self {
            step: step.bare(),
            changes: Vec::new(),
            pictures: Vec::new(),
            failure: None,
        }
    }

    pub fn change_of(&self, topic: &str) -> Option<&FactChange> {
        self.changes.iter().find(|change| change.topic == topic)
    }

    /// Turns the facts before this move into those after it.
    pub fn apply_to<'a>(&'a self, facts: &mut Facts<'a>) {
        for change in &self.changes {
            match &change.sentence {
                Some(sentence) => facts.insert(&change.topic, sentence),
                None => facts.remove(change.topic.as_str()),
            };
        }
    }

    /// A line for each picture that has words.
    pub fn captions(&self) -> Vec<String> {
        let lines = self.pictures.iter().map(PictureWords::line);
        lines.filter(|line| !line.is_empty()).collect()
    }
}

impl FactChange {
    /// Each list must be in the order of its topics.
    pub fn between(before: &[Fact], after: &[Fact]) -> Vec<Self> {
        let mut changes = Vec::new();
        let mut before = before.iter().peekable();
        for fact in after {
            while let Some(gone) = before.next_if(|earlier| earlier.topic < fact.topic) {
                changes.push(Self::ending(gone));
            }
            let earlier = before.next_if(|earlier| earlier.topic == fact.topic);
            if earlier != Some(fact) {
                changes.push(Self {
                    topic: fact.topic.to_string(),
                    sentence: Some(fact.sentence.clone()),
                });
            }
        }
        changes.extend(before.map(Self::ending));
        changes
    }

    fn ending(fact: &Fact) -> Self {
        Self {
            topic: fact.topic.to_string(),
            sentence: None,
        }
    }
}

impl PictureWords {
    pub fn of(frame: Frame) -> Self {
        let rows = match frame.figure {
            Some(Figure::Table { rows }) => rows,
            Some(Figure::Transcript { text } | Figure::Json { text }) => vec![vec![text]],
            _ => Vec::new(),
        };
        Self {
            caption: frame.caption,
            dice: frame.dice,
            mark: frame.mark,
            rows,
        }
    }

    /// Each sentence of its line, and each line of its figure.
    pub fn statements(&self) -> Vec<String> {
        let line = self.line();
        let sentences = line.split_inclusive(". ").map(|it| it.trim().to_owned());
        let mut statements: Vec<String> = sentences.collect();
        for row in &self.rows {
            statements.extend(row.join(" | ").lines().map(|line| line.trim().to_owned()));
        }
        statements.retain(|statement| !statement.is_empty());
        statements
    }

    /// Its mark and its caption, as in "✘ Refused: Only 50 is available."
    pub fn line(&self) -> String {
        let caption = self.caption.trim();
        let Some(mark) = &self.mark else {
            return caption.into();
        };
        let label = mark.label.trim();
        let has_both = !label.is_empty() && !caption.is_empty();
        let colon = if has_both { ": " } else { "" };
        format!("{} {label}{colon}{caption}", mark.glyph())
    }
}
