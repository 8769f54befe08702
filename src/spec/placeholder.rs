//! The `<name>` placeholders of an Outline.

use foldhash::HashMap;

use super::ast::Row;
use crate::decode;

/// The columns of one Examples table.
pub struct Columns<'a> {
    positions: HashMap<&'a str, usize>,
}

impl<'a> Columns<'a> {
    pub fn new(header: &'a Row) -> Self {
        // Reversed, so that the first of two equal headings wins, as in Gherkin.
        Self {
            positions: header
                .cells
                .iter()
                .enumerate()
                .rev()
                .map(|(index, name)| (name.as_str(), index))
                .collect(),
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions
            .get(name)
            .or_else(|| self.positions.get(&*decode::tidied(name)))
            .copied()
    }

    pub fn fill(&self, template: &str, row: &Row) -> String {
        let mut filled = String::with_capacity(template.len());
        let mut copied = 0;
        for (start, name) in placeholders(template) {
            if let Some(value) = self.position(name).and_then(|column| row.cells.get(column)) {
                filled += &template[copied..start];
                filled += value;
                copied = start + name.len() + 2;
            }
        }
        filled + &template[copied..]
    }
}

/// Each name between `<` and `>`, with the offset of its `<`.
pub fn placeholders(template: &str) -> impl Iterator<Item = (usize, &str)> {
    template.match_indices('<').filter_map(|(start, _)| {
        let rest = &template[start + 1..];
        let end = rest.find(['<', '>'])?;
        rest[end..].starts_with('>').then(|| (start, &rest[..end]))
    })
}
