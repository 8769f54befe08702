//! Compares the feature files that an imported run had with those on disk.

use xxhash_rust::xxh3::xxh3_128;

use super::place::Place;
use crate::{
    decode,
    problem::Problem,
    spec::{
        self, Reading,
        ast::{Block, Document, Head, Row},
        tree::{Entry, Tree},
    },
    text,
};

/// A feature file as a run had it.
pub struct RanSource<'a> {
    /// Not every runner gives the text.
    pub text_hash: Option<&'a str>,
    pub words: Words,
    /// Whether the first release of Rulebook may have written the results. It tidied the text.
    pub may_be_tidied: bool,
}

/// How the file on disk compares with the one that ran.
#[derive(Clone, Copy)]
pub enum OnDisk {
    Same,
    Changed,
    Absent,
}

/// The hash is equal for texts that differ only in the white space at their end.
pub fn text_hash(text: &str) -> String {
    text::content_hash(text.trim_end().as_bytes())
}

pub fn compare(tree: &Tree, place: &Place, ran: &RanSource) -> OnDisk {
    match &place.on_disk {
        None => OnDisk::Absent,
        Some(file) if is_same(tree, file, ran) => OnDisk::Same,
        Some(_) => OnDisk::Changed,
    }
}

fn is_same(tree: &Tree, file: &Entry, ran: &RanSource) -> bool {
    let Some(hash) = ran.text_hash else {
        let (document, findings) = spec::read_one(tree, file, Reading::Official);
        let is_unreadable = !findings.errors.is_empty();
        return is_unreadable || Words::of(&document) == ran.words;
    };
    let Ok(bytes) = tree.read(&file.location) else {
        return false;
    };

    // Other runners read every file as UTF-8, whatever it was saved as.
    let as_saved = decode::saved_file(&bytes).text;
    text_hash(&as_saved) == hash
        || text_hash(&decode::utf8(&bytes).text) == hash
        || (ran.may_be_tidied && text_hash(&decode::tidied(&as_saved)) == hash)
}

pub fn changed_problem(place: &Place, results_file: &str) -> Problem {
    let cause = format!("this file has changed since {results_file} was made from it");
    stale_problem(place, cause)
}

pub fn absent_problem(place: &Place, results_file: &str) -> Problem {
    let cause = format!("this file is gone, but {results_file} has results for it");
    stale_problem(place, cause)
}

fn stale_problem(place: &Place, cause: String) -> Problem {
    let help = "These results are of other specs. Run the suite again.";
    Problem::new(cause, help).at(&place.file, 0)
}

/// A hash of the parts of a document that any two parsers agree on.
#[derive(Clone, Copy, PartialEq)]
pub struct Words(u128);

impl Words {
    pub fn of(document: &Document) -> Self {
        let mut texts = Texts::default();
        for group in &document.groups {
            texts.add_head(&group.head);
            for block in group.background.iter().chain(&group.scenarios) {
                texts.add_block(block);
            }
        }
        Self(xxh3_128(&texts.0))
    }
}

/// UTF-8 never has this byte.
const END_OF_A_TEXT: u8 = 0xff;

/// The texts of a document, one after another.
#[derive(Default)]
struct Texts(Vec<u8>);

impl Texts {
    fn add_block(&mut self, block: &Block) {
        self.add_head(&block.head);
        for step in &block.steps {
            self.add(&[&*step.keyword, &step.text].concat());
            self.add_table(&step.table);
            if let Some((_, doc_string)) = step.doc_string.as_deref() {
                self.add(&doc_string.media_type);
                self.add(&doc_string.content);
            }
        }
        for examples in &block.examples {
            self.add_head(&examples.head);
            self.add_table(&examples.rows);
        }
    }

    fn add_head(&mut self, head: &Head) {
        for tag in &head.tags {
            self.add_title(&tag.name);
        }
        self.add_title(&head.name);
    }

    fn add_table(&mut self, rows: &[Row]) {
        for row in rows {
            for cell in &row.cells {
                self.add(cell);
            }
            self.add("|");
        }
    }

    fn add_title(&mut self, title: &str) {
        self.add(&text::one_line(title));
    }

    fn add(&mut self, text: &str) {
        let text = decode::with_line_feeds(decode::tidied(text));
        self.0.extend_from_slice(text.trim_end().as_bytes());
        self.0.push(END_OF_A_TEXT);
    }
}
