//! A Then of the suite, as a way to read one fact from a World.

use std::ops::Range;

use crate::model::Step;

/// A sentence that starts with this tells what a Then found, and is no Then itself.
const START_OF_A_FINDING: char = '“';
/// Scrubbing starts each placeholder with this.
const START_OF_A_PLACEHOLDER: char = '‹';

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// As a scenario has it.
    pub step: Step,
    /// Where its text has the value that it checks. `None` if it only passes or fails.
    pub value: Option<Range<usize>>,
}

impl Probe {
    /// "the total is …"
    pub fn topic(&self) -> String {
        let mut topic = self.with_value("…").text;
        for row in self.step.table().iter().skip(1) {
            topic += &format!(" ({})", row.join(", "));
        }
        if let Some(doc) = self.step.doc_string() {
            topic += &format!(" ({})", doc.content.replace('\n', " "));
        }
        topic
    }

    pub fn written_value(&self) -> &str {
        &self.step.text[self.value.clone().unwrap_or_default()]
    }

    pub fn with_value(&self, value: &str) -> Step {
        let mut step = self.step.clone();
        if let Some(range) = &self.value {
            step.text.replace_range(range.clone(), value);
        }
        step
    }

    /// `None` unless the sentence is this Then with some value.
    pub fn value_in<'a>(&self, sentence: &'a str) -> Option<&'a str> {
        let range = self.value.as_ref()?;
        let rest = sentence.strip_prefix(&self.step.text[..range.start])?;
        rest.strip_suffix(&self.step.text[range.end..])
    }

    pub fn may_play_as(&self, sentence: &str) -> bool {
        self.step.text == sentence || self.value_in(sentence).is_some()
    }

    /// The fact that this Then fails, as it finds `actual` in the place of what it expects.
    pub fn finding(&self, actual: &str) -> String {
        format!("{START_OF_A_FINDING}{}” finds {actual}", self.step.text)
    }
}

/// Whether the sentence of a fact would pass as a step.
pub fn is_then(sentence: &str) -> bool {
    !sentence.starts_with(START_OF_A_FINDING) && !sentence.contains(START_OF_A_PLACEHOLDER)
}
