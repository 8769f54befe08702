//! A feature file as it was written.

use std::borrow::Cow;

use crate::model::{DocString, Tag};

/// The syntax tree of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub language: String,
    /// The Feature, then each Rule. There are none in a file that holds only comments.
    pub groups: Vec<Group>,
}

/// What a Feature and a Rule have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub head: Head,
    pub background: Option<Block>,
    pub scenarios: Vec<Block>,
}

/// A heading, with the tags above it and the description below it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub keyword: Cow<'static, str>,
    pub name: String,
    /// It keeps its indentation and inner blank lines, and has no comments.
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
    /// The first row is the header.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub cells: Vec<String>,
    pub line: usize,
}

/// What a step's keyword says, before an And or a But takes the kind of the step above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Given,
    When,
    Then,
    /// And or But.
    Conjunction,
    /// `*`, or a word that its language uses for two roles.
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub keyword: Cow<'static, str>,
    pub role: Role,
    pub text: String,
    pub table: Vec<Row>,
    /// The line that opens the doc string, and the doc string.
    pub doc_string: Option<Box<(usize, DocString)>>,
    pub line: usize,
}

/// An Examples section that has at least one row under its header.
pub struct ExamplesTable<'a> {
    pub head: &'a Head,
    pub header: &'a Row,
    pub rows: &'a [Row],
}

impl Document {
    /// Every Scenario and Outline, in order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.groups.iter().flat_map(|group| &group.scenarios)
    }
}

impl Block {
    pub fn tables(&self) -> impl Iterator<Item = ExamplesTable<'_>> {
        self.examples.iter().filter_map(Examples::table)
    }

    pub fn is_outline_without_rows(&self) -> bool {
        let is_outline = self.has_outline_keyword || !self.examples.is_empty();
        is_outline && !self.examples.iter().any(Examples::has_rows)
    }
}

impl Examples {
    /// Whether there is a row besides the header.
    pub fn has_rows(&self) -> bool {
        self.rows.len() > 1
    }

    fn table(&self) -> Option<ExamplesTable<'_>> {
        if !self.has_rows() {
            return None;
        }
        Some(ExamplesTable {
            head: &self.head,
            header: &self.rows[0],
            rows: &self.rows[1..],
        })
    }
}

impl Step {
    /// Whether it has both arguments, with the doc string above the table.
    pub fn has_doc_string_first(&self) -> bool {
        match (self.doc_string.as_deref(), self.table.first()) {
            (Some((line, _)), Some(row)) => *line < row.line,
            _ => false,
        }
    }

    /// Whether it has both arguments, with the table above the doc string.
    pub fn has_table_first(&self) -> bool {
        self.doc_string.is_some() && !self.table.is_empty() && !self.has_doc_string_first()
    }
}
