//! Finds and fills the `<name>` placeholders of an Outline.

use std::{collections::HashMap, ops::Range};

use super::ast::Row;
use crate::decode;

/// The columns of one Examples table.
pub struct Columns<'a> {
    positions: HashMap<&'a str, usize>,
}

impl<'a> Columns<'a> {
    pub fn new(header: &'a Row) -> Self {
        let mut positions = HashMap::new();
        for (index, name) in header.cells.iter().enumerate() {
            // The first of two equal headings wins, as in Gherkin.
            positions.entry(name.as_str()).or_insert(index);
        }
        Self { positions }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        if let Some(&position) = self.positions.get(name) {
            return Some(position);
        }
        // The header was tidied, but a placeholder inside data is as it was written.
        self.positions.get(&*decode::tidied(name)).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Puts a row's values into a text. A placeholder with no column stays as it is.
    pub fn fill(&self, template: &str, row: &Row) -> String {
        let mut filled = String::with_capacity(template.len());
        let mut copied = 0;
        for placeholder in placeholders(template) {
            if let Some(column) = self.position(placeholder.name)
                && let Some(value) = row.cells.get(column)
            {
                filled += &template[copied..placeholder.range.start];
                filled += value;
                copied = placeholder.range.end;
            }
        }
        filled + &template[copied..]
    }
}

pub struct Placeholder<'a> {
    pub name: &'a str,
    /// Where it stands, with its angle brackets.
    range: Range<usize>,
}

pub fn placeholders(template: &str) -> impl Iterator<Item = Placeholder<'_>> {
    template
        .match_indices('<')
        .filter_map(|(start, _)| placeholder_at(template, start))
}

/// The placeholder that the `<` at `start` opens, unless another `<` comes before its `>`.
fn placeholder_at(template: &str, start: usize) -> Option<Placeholder<'_>> {
    let rest = &template[start + 1..];
    let (name, after) = rest.split_at(rest.find(['<', '>'])?);
    if !after.starts_with('>') {
        return None;
    }
    Some(Placeholder {
        name,
        range: start..start + name.len() + "<>".len(),
    })
}
