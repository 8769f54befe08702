//! Reading feature files and story catalogues.

pub mod ast;
pub mod books;
mod dialect;
pub mod expand;
pub mod file_text;
mod languages;
mod limits;
pub mod line;
mod lint;
mod near_miss;
mod parser;
mod placeholder;
pub mod prose;
mod readme;
pub mod select;
mod size;
#[cfg(test)]
mod tests;
pub mod tree;

use rayon::prelude::*;

use self::{
    ast::Document,
    near_miss::IsKnown,
    select::{Filter, Tags},
    tree::{Entry, Tree},
};
pub use self::{dialect::thens, size::check_size};
use crate::{
    decode,
    model::Suite,
    problem::{Findings, Problem, Result},
};

/// One feature file, read.
pub struct Source {
    /// Under the features root.
    pub path: String,
    /// As errors name it.
    pub file: String,
    pub text: String,
    /// Without what the standing selection leaves out.
    pub document: Document,
    /// With it, if there is a selection.
    pub whole_document: Option<Document>,
}

/// Reads every feature file and README of `tree`, or reports all that is wrong with them.
pub fn read(tree: &Tree, selection: &Tags, is_known: IsKnown, mut findings: Findings) -> Result<(Suite, Vec<Source>)> {
    let read: Vec<_> = tree
        .features
        .par_iter()
        .map(|entry| {
            let mut findings = Findings::default();
            let bytes = tree.read(&entry.location).map_err(|error| findings.errors.extend(error.0)).ok();
            (bytes.and_then(|bytes| read_source(&entry.path, entry.file(), &bytes, is_known, &mut findings)), findings)
        })
        .collect();
    let mut sources = Vec::new();
    for (source, found) in read {
        if let Some(mut source) = source
            && found.errors.is_empty()
        {
            source.whole_document = selection.is_set().then(|| source.document.clone());
            selection.prune(&mut source.document);
            sources.push(source);
        }
        findings.absorb(found);
    }
    let excess = check_size(sources.iter().map(|source| (source.file.as_str(), &source.document))).err();
    // Sound files go on even if others are not, so that their missing images are reported in the same run.
    let sound = if excess.is_none() { &sources[..] } else { &[] };
    findings.errors.extend(excess);
    let features =
        sound.par_iter().filter_map(|source| expand::expand(&source.path, &source.file, &source.document)).collect();
    let mut suite = books::gather(tree, features, books::Origin::Tree, &mut findings);
    suite.warnings = findings.into_warnings()?;
    Ok((suite, sources))
}

fn read_source(path: &str, file: String, bytes: &[u8], is_known: IsKnown, findings: &mut Findings) -> Option<Source> {
    let text = file_text::read(&file, bytes, findings)?;
    let document = parser::parse(&file, &text, is_known, findings);
    lint::lint(&file, &decode::tidied(&text), &document, findings);
    Some(Source { path: path.into(), file, text, document, whole_document: None })
}

/// Reads what it can of a file that is only to be listed. Also says whether that was all of it.
pub fn read_leniently(tree: &Tree, entry: &Entry) -> (Source, bool) {
    let mut findings = Findings::default();
    let bytes = tree.read(&entry.location).ok();
    let source = bytes.and_then(|bytes| read_source(&entry.path, entry.file(), &bytes, &|_| false, &mut findings));
    match source {
        Some(source) if check_size([("", &source.document)].into_iter()).is_ok() => {
            (source, findings.errors.is_empty())
        }
        _ => {
            let head = ast::Head { name: entry.path.clone(), ..ast::Head::default() };
            let document =
                Document { groups: vec![ast::Group { head, ..ast::Group::default() }], ..Document::default() };
            (
                Source {
                    path: entry.path.clone(),
                    file: entry.file(),
                    text: String::new(),
                    document,
                    whole_document: None,
                },
                false,
            )
        }
    }
}

/// An Outline with no rows leaves no scenario to fail, so it fails the run itself.
pub fn outlines_without_rows(source: &Source, filter: &Filter) -> Vec<Problem> {
    let groups = &source.document.groups;
    let blocks = groups.iter().flat_map(|group| group.scenarios.iter().map(move |block| (group, block)));
    blocks
        .filter(|(_, block)| block.is_outline_without_rows())
        .filter(|(group, block)| {
            let tags = [&groups[0].head, &group.head, &block.head].into_iter().flat_map(|head| &head.tags);
            !tags.clone().any(|tag| tag.name == "@pending") && filter.admits(&source.path, &block.head.name, tags)
        })
        .map(|(_, block)| {
            let help = "Give it Examples with a header and at least one row, or tag it @pending.";
            Problem::new("this Outline has no rows of examples", help).at(&source.file, block.head.line)
        })
        .collect()
}

pub fn is_outline_keyword(language: &str, keyword: &str) -> bool {
    let heading = format!("{keyword}:");
    dialect::Dialect::find(language)
        .and_then(|dialect| dialect.heading(&heading))
        .is_some_and(|found| found.0 == dialect::Section::Outline)
}
