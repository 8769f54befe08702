//! Holds the sources of an imported run against the specs on disk.

use super::place::Place;
use crate::{
    decode,
    problem::Problem,
    spec::{self, Reading, ast::Document, tree::Tree},
    text,
};

/// A feature file as a run had it.
pub struct Ran<'a> {
    /// Not every runner gives the text.
    pub text_hash: Option<&'a str>,
    pub document: &'a Document,
    /// Whether the first release of Rulebook may have written it, which tidied the text.
    pub may_be_tidied: bool,
}

pub enum Standing {
    Same,
    Different(Problem),
    Absent,
}

/// Equal for texts that differ only in their line ends, or in how they end.
pub fn text_hash(text: &str) -> String {
    text::content_hash(text.trim_end().as_bytes())
}

pub fn standing(tree: &Tree, place: &Place, ran: &Ran, results: &str) -> Standing {
    let Some(entry) = &place.on_disk else {
        return Standing::Absent;
    };
    let is_same = match ran.text_hash {
        Some(hash) => tree.read(&entry.location).is_ok_and(|bytes| {
            let (saved, is_it) = (decode::saved_file(&bytes).text, |text: &str| {
                text_hash(text) == hash
            });
            // Other runners read every file as UTF-8.
            is_it(&saved)
                || is_it(&decode::utf8(&bytes).text)
                || (ran.may_be_tidied && is_it(&decode::tidied(&saved)))
        }),
        None => {
            let (document, findings) = spec::read_one(tree, entry, Reading::Official);
            !findings.errors.is_empty() || have_same_words(&document, ran.document)
        }
    };
    if is_same {
        Standing::Same
    } else {
        changed(place, results)
    }
}

pub fn changed(place: &Place, results: &str) -> Standing {
    Standing::Different(stale(
        &place.file,
        format!("this file has changed since {results} was made from it"),
    ))
}

pub fn have_same_words(one: &Document, other: &Document) -> bool {
    one == other || outline(one) == outline(other)
}

pub fn stale(file: &str, cause: String) -> Problem {
    Problem::new(
        cause,
        "These results are of other specs. Run the suite again.",
    )
    .at(file, 0)
}

/// The words of a document that any two parsers agree on.
fn outline(document: &Document) -> Vec<String> {
    let mut texts = Vec::new();
    for group in &document.groups {
        let mut heads = vec![&group.head];
        for block in group.background.iter().chain(&group.scenarios) {
            heads.push(&block.head);
            for step in &block.steps {
                texts.push(&step.text);
                texts.extend(step.table.iter().flat_map(|row| &row.cells));
                texts.extend(step.doc_string.as_ref().map(|doc| &doc.1.content));
            }
            heads.extend(block.examples.iter().map(|examples| &examples.head));
            texts.extend(
                block
                    .examples
                    .iter()
                    .flat_map(|examples| &examples.rows)
                    .flat_map(|row| &row.cells),
            );
        }
        texts.extend(
            heads
                .into_iter()
                .flat_map(|head| head.tags.iter().map(|tag| &tag.name).chain([&head.name])),
        );
    }
    texts
        .into_iter()
        .map(|text| text::one_line(&decode::tidied(text)).into())
        .collect()
}
