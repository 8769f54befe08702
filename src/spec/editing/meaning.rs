//! What a document says, wherever its lines are and however they are indented.

use crate::{
    spec::ast::{Block, Document, Head, Row},
    text,
};

/// Equal for two texts that say the same.
#[derive(Default, PartialEq)]
pub struct Meaning(Vec<(&'static str, String)>);

impl Meaning {
    pub fn of(document: &Document) -> Self {
        let mut meaning = Self::default();
        meaning.add("language", &document.language);
        for group in &document.groups {
            meaning.add_head(&group.head);
            for block in group.background.iter().chain(&group.scenarios) {
                meaning.add_head(&block.head);
                meaning.add_body(block);
            }
        }
        meaning
    }

    /// What a scenario says below its heading.
    pub fn of_body(block: &Block) -> Self {
        let mut meaning = Self::default();
        meaning.add_body(block);
        meaning
    }

    /// Whether the accents of data are composed depends on the rest of its file.
    fn add(&mut self, label: &'static str, words: &str) {
        self.0.push((label, text::composed(words).into_owned()));
    }

    fn add_head(&mut self, head: &Head) {
        for tag in &head.tags {
            self.add("tag", &tag.name);
        }
        self.add("heading", &head.keyword);
        self.add("name", &head.name);
        for word in head.description.split_whitespace() {
            self.add("prose", word);
        }
    }

    fn add_body(&mut self, block: &Block) {
        for step in &block.steps {
            self.add("step", &step.keyword);
            self.add("sentence", &step.text);
            self.add_rows(&step.table);
            if let Some((_, doc_string)) = step.doc_string.as_deref() {
                self.add("media type", &doc_string.media_type);
                self.add("doc string", &doc_string.content);
            }
        }
        for examples in &block.examples {
            self.add_head(&examples.head);
            self.add_rows(&examples.rows);
        }
    }

    fn add_rows(&mut self, rows: &[Row]) {
        for row in rows {
            self.add("row", "");
            for cell in &row.cells {
                self.add("cell", cell);
            }
        }
    }
}
