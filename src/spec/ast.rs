//! A feature file as it was written.

use std::borrow::Cow;

use crate::model::{DocString, Tag};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub language: String,
    /// The Feature, then each Rule. Empty for a file that holds only comments.
    pub groups: Vec<Group>,
}

/// What a Feature and a Rule have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub head: Head,
    pub background: Option<Block>,
    pub scenarios: Vec<Block>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub keyword: Cow<'static, str>,
    pub name: String,
    /// With its indentation and inner blank lines, without comments.
    pub description: String,
    pub tags: Vec<Tag>,
    pub line: usize,
}

/// A Background, Scenario or Outline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub head: Head,
    pub has_outline_keyword: bool,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    pub head: Head,
    /// The first is the header.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub cells: Vec<String>,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Given,
    When,
    Then,
    Conjunction,
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub keyword: Cow<'static, str>,
    pub role: Role,
    pub text: String,
    pub table: Vec<Row>,
    /// With the line that opens it.
    pub doc_string: Option<Box<(usize, DocString)>>,
    pub line: usize,
}

impl Document {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.groups.iter().flat_map(|group| &group.scenarios)
    }
}

impl Block {
    /// The Examples that have rows, each with its header and those rows.
    pub fn tables(&self) -> impl Iterator<Item = (&Examples, &Row, &[Row])> {
        self.examples.iter().filter_map(|examples| {
            let (header, rows) = examples.rows.split_first()?;
            (!rows.is_empty()).then_some((examples, header, rows))
        })
    }

    pub fn is_outline_without_rows(&self) -> bool {
        (self.has_outline_keyword || !self.examples.is_empty()) && self.tables().next().is_none()
    }
}
