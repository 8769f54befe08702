//! The values that a scenario's own steps give. They are not volatile, so a change from one must be seen.

use foldhash::HashSet;

use super::{
    kinds::{self, Kind},
    moment::Moment,
    times,
};
use crate::model::Scenario;

/// A shorter value could equal a word or a number of the steps by chance.
const SHORTEST_WORD: usize = 4;

pub struct Given {
    /// The steps with their arguments, a line for each.
    text: String,
    /// UUIDs and runs of hex digits, each in its plain spelling.
    ids: HashSet<String>,
    moments: Vec<Moment>,
}

impl Given {
    pub fn of(scenario: &Scenario) -> Self {
        let text = step_texts(scenario).join("\n");

        let mut ids = HashSet::default();
        for regex in [&kinds::UUID, &kinds::HEX] {
            for range in kinds::matches_of(regex, &text) {
                ids.insert(plain_id(&text[range]));
            }
        }

        let mut found = Vec::new();
        // Compiling the patterns for times takes a while, and many steps have no number at all.
        if text.contains(|character: char| character.is_ascii_digit()) {
            for kind in Kind::ALL {
                found.extend(times::find(kind, &text));
            }
            found.extend(times::find_dates(&text));
            found.extend(times::find_written_dates(&text));
        }
        let moments = found.into_iter().flat_map(|time| time.readings).collect();

        Self { text, ids, moments }
    }

    /// Whether the steps give this value of a kind, however they spell it.
    pub fn has(&self, kind: Kind, value: &str) -> bool {
        match kind {
            Kind::Uuid | Kind::Hex => self.ids.contains(&plain_id(value)),
            Kind::Timestamp | Kind::WrittenTime | Kind::Epoch => self.has_time(kind, value),
            Kind::Jwt => self.text.contains(value),
            // A server that is asked for one port often takes another.
            Kind::Port => false,
        }
    }

    /// Whether the steps give this value, which a pattern or a path of the user's found.
    pub fn has_value(&self, value: &str) -> bool {
        let is_given_as =
            |kind: Kind| kind.find(value).contains(&(0..value.len())) && self.has(kind, value);
        let has_any_kind = !self.ids.is_empty() || !self.moments.is_empty();
        self.has_word(value) || (has_any_kind && Kind::ALL.into_iter().any(is_given_as))
    }

    fn has_time(&self, kind: Kind, value: &str) -> bool {
        if self.moments.is_empty() {
            return false;
        }
        let times = times::find(kind, value);
        let mut readings = times.iter().flat_map(|time| &time.readings);
        readings.any(|shown| self.moments.iter().any(|given| shown.spells(*given)))
    }

    fn has_word(&self, word: &str) -> bool {
        if word.chars().count() < SHORTEST_WORD {
            return false;
        }
        self.text.match_indices(word).any(|(start, _)| {
            let before = &self.text[..start];
            let after = &self.text[start + word.len()..];
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })
    }
}

/// The text of each step, each cell of its table, and its doc string.
pub fn step_texts(scenario: &Scenario) -> Vec<&str> {
    let mut texts = Vec::new();
    for step in &scenario.steps {
        texts.push(step.text.as_str());
        texts.extend(step.table().iter().flatten().map(String::as_str));
        if let Some(doc_string) = step.doc_string() {
            texts.push(&doc_string.content);
        }
    }
    texts
}

/// The case of an id's letters and the dashes in it mean nothing.
fn plain_id(id: &str) -> String {
    id.replace('-', "").to_ascii_lowercase()
}
