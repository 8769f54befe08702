//! Makes the ids by which messages refer to each other. The same specs always get the same ids.

use crate::model::{Scenario, Tag};

/// Makes the ids of one file. A line holds one node, so lines tell them apart.
#[derive(Clone, Copy)]
pub struct Ids {
    /// The position of the file among the specs.
    pub file: usize,
}

impl Ids {
    pub fn node(self, line: usize) -> String {
        format!("{}:{line}", self.file)
    }

    pub fn tag(self, tag: &Tag) -> String {
        format!("{}{}", self.node(tag.line), tag.name)
    }

    pub fn pickle(self, scenario: &Scenario) -> String {
        format!("p{}", self.node(scenario.line))
    }
}

pub fn pickle_step(pickle_id: &str, index: usize) -> String {
    format!("{pickle_id}:{index}")
}
