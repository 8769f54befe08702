//! Reads feature files and story catalogues into a suite.

pub mod ast;
pub mod books;
mod dialect;
pub mod editing;
pub mod expand;
pub mod file_text;
pub mod instruction;
mod labels;
mod languages;
pub mod limits;
pub mod line;
mod linker;
mod lint;
mod near_miss;
mod parser;
mod placeholder;
pub mod prose;
mod readme;
pub mod select;
mod selection;
mod size;
mod tags;
#[cfg(test)]
mod tests;
pub mod tree;

use std::iter;

use rayon::prelude::*;

use self::{
    ast::{Document, Group, Head},
    books::Origin,
    select::{Filter, Selection},
    tree::{Entry, Tree},
};
pub use self::{
    dialect::{is_outline_keyword, thens},
    parser::Reading,
    size::check_size,
};
use crate::{
    decode,
    model::{Feature, Suite, Tag},
    problem::{Findings, Problem, Result},
};

/// One feature file that has been read.
pub struct SpecFile {
    /// Its path under the features root.
    pub path: String,
    /// The file as errors name it.
    pub file: String,
    pub text: String,
    /// The document without what the standing selection leaves out.
    pub document: Document,
    /// The document before the selection was applied, if there is one.
    pub whole_document: Option<Document>,
}

impl SpecFile {
    pub fn outlines_without_rows(&self, filter: &Filter) -> Vec<Problem> {
        outlines_without_rows(&self.path, &self.file, &self.document, filter)
    }

    fn expand(&mut self, keep: Keep) -> Option<Feature> {
        match keep {
            Keep::Everything => expand::expand(&self.path, &self.file, &self.document),
            Keep::OutlinesWithoutRows => {
                expand::expand_and_free(&self.path, &self.file, &mut self.document)
            }
        }
    }
}

/// How much of each [`SpecFile`] stays in memory once the suite is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// The text and the whole documents stay, as Cucumber Messages need them.
    Everything,
    /// The text and all other scenarios are freed.
    OutlinesWithoutRows,
}

/// Reads every feature file and README of `tree`, or reports all that is wrong with them.
pub fn read(
    tree: &Tree,
    selection: &Selection,
    reading: Reading,
    findings: Findings,
) -> Result<(Suite, Vec<SpecFile>)> {
    read_keeping(
        Keep::OutlinesWithoutRows,
        tree,
        selection,
        reading,
        findings,
    )
}

/// Like [`read`], with a choice of what stays of the files.
pub fn read_keeping(
    keep: Keep,
    tree: &Tree,
    selection: &Selection,
    reading: Reading,
    mut findings: Findings,
) -> Result<(Suite, Vec<SpecFile>)> {
    // Sound files go on even if others are not, so that their missing images are reported in the
    // same run.
    let mut files = read_sound_files(keep, tree, reading, &mut findings);
    let documents = files
        .iter()
        .map(|file| (file.file.as_str(), &file.document));
    if let Err(excess) = check_size(documents) {
        findings.errors.push(excess);
        files.clear();
    }

    if selection.is_set() {
        files.par_iter_mut().for_each(|file| {
            if keep == Keep::Everything {
                file.whole_document = Some(file.document.clone());
            }
            selection.prune(&file.file, &mut file.document);
        });
    }
    let features = files
        .par_iter_mut()
        .filter_map(|file| file.expand(keep))
        .collect();

    let origin = match reading {
        Reading::Strict(_) => Origin::Live,
        Reading::Official => Origin::Unplayed,
    };
    let mut suite = books::gather(tree, features, origin, &mut findings);
    suite.warnings = findings.into_warnings()?;
    Ok((suite, files))
}

/// Reads the feature files on all cores, and gives those that have no error.
fn read_sound_files(
    keep: Keep,
    tree: &Tree,
    reading: Reading,
    findings: &mut Findings,
) -> Vec<SpecFile> {
    let results: Vec<_> = tree
        .features
        .par_iter()
        .map(|entry| {
            let mut found = Findings::default();
            let mut file = read_entry(tree, entry, reading, &mut found);
            if let Some(file) = &mut file
                && keep != Keep::Everything
            {
                file.text = String::new();
            }
            (file, found)
        })
        .collect();

    let mut files = Vec::new();
    for (file, found) in results {
        if found.errors.is_empty() {
            files.extend(file);
        }
        findings.absorb(found);
    }
    files
}

fn read_entry(
    tree: &Tree,
    entry: &Entry,
    reading: Reading,
    findings: &mut Findings,
) -> Option<SpecFile> {
    match tree.read(&entry.location) {
        Ok(bytes) => read_source(&entry.path, entry.file(), &bytes, reading, findings),
        Err(error) => {
            findings.errors.extend(error.0);
            None
        }
    }
}

fn read_source(
    path: &str,
    file: String,
    bytes: &[u8],
    reading: Reading,
    findings: &mut Findings,
) -> Option<SpecFile> {
    let text = file_text::read(&file, bytes, findings)?;
    let document = parser::parse(&file, &text, reading, findings);

    let mut lints = Findings::default();
    lint::lint(&file, &decode::tidied(&text), &document, &mut lints);
    if reading.is_official() {
        // Another runner's specs get no advice on their style, and what would stop our own run is
        // only a warning.
        findings.warnings.extend(lints.errors);
    } else {
        findings.absorb(lints);
    }

    Some(SpecFile {
        path: path.into(),
        file,
        text,
        document,
        whole_document: None,
    })
}

/// Reads what it can of a file that another runner plays. An error in the findings means that the
/// document is not all of it.
pub fn read_one(tree: &Tree, entry: &Entry, reading: Reading) -> (Document, Findings) {
    let mut findings = Findings::default();
    if let Some(SpecFile { file, document, .. }) = read_entry(tree, entry, reading, &mut findings) {
        match check_size(iter::once((file.as_str(), &document))) {
            Ok(()) => return (document, findings),
            Err(excess) => findings.errors.push(excess),
        }
    }
    (empty_feature(&entry.path), findings)
}

/// What stands for a file that cannot be read.
fn empty_feature(name: &str) -> Document {
    let mut feature = Group::default();
    feature.head.name = name.into();
    Document {
        language: String::new(),
        groups: vec![feature],
    }
}

/// An Outline with no rows leaves no scenario to fail, so it fails the run itself.
pub fn outlines_without_rows(
    path: &str,
    file: &str,
    document: &Document,
    filter: &Filter,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for group in &document.groups {
        for block in &group.scenarios {
            if !block.is_outline_without_rows() {
                continue;
            }
            let tags = tags_of(&[&document.groups[0].head, &group.head, &block.head]);
            let is_pending = tags.iter().any(|tag| tag.name == "@pending");
            if !is_pending && filter.admits(path, &block.head.name, tags.into_iter()) {
                let help =
                    "Give it Examples with a header and at least one row, or tag it @pending.";
                let problem = Problem::new("this Outline has no rows of examples", help);
                problems.push(problem.at(file, block.head.line));
            }
        }
    }
    problems
}

fn tags_of<'a>(heads: &[&'a Head]) -> Vec<&'a Tag> {
    heads.iter().flat_map(|head| &head.tags).collect()
}
