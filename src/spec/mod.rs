//! Reading feature files and story catalogues.

pub mod addition;
pub mod ast;
pub mod books;
mod dialect;
pub mod expand;
pub mod file_text;
mod insertion;
pub mod instruction;
mod labels;
mod languages;
pub mod limits;
pub mod line;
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

use rayon::prelude::*;

use self::{
    ast::Document,
    select::{Filter, Selection},
    tree::{Entry, Tree},
};
pub use self::{dialect::thens, parser::Reading, size::check_size};
use crate::{
    decode,
    model::Suite,
    problem::{Findings, Problem, Result},
};

/// One feature file, read.
pub struct SpecFile {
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
pub fn read(
    tree: &Tree,
    selection: &Selection,
    reading: Reading,
    findings: Findings,
) -> Result<(Suite, Vec<SpecFile>)> {
    read_keeping(false, tree, selection, reading, findings)
}

/// Unless the sources are kept `in_full`, they have no text, and of their scenarios only the Outlines without rows.
pub fn read_keeping(
    in_full: bool,
    tree: &Tree,
    selection: &Selection,
    reading: Reading,
    mut findings: Findings,
) -> Result<(Suite, Vec<SpecFile>)> {
    let read: Vec<_> = tree
        .features
        .par_iter()
        .map(|entry| {
            let mut findings = Findings::default();
            let mut source = read_entry(tree, entry, reading, &mut findings);
            if !in_full && let Some(source) = &mut source {
                source.text = String::new();
            }
            (source, findings)
        })
        .collect();
    let mut sources = Vec::new();
    for (source, found) in read {
        if let Some(mut source) = source
            && found.errors.is_empty()
        {
            source.whole_document =
                (in_full && selection.is_set()).then(|| source.document.clone());
            sources.push(source);
        }
        findings.absorb(found);
    }
    let excess = check_size(
        sources
            .iter()
            .map(|source| (source.file.as_str(), &source.document)),
    )
    .err();
    if excess.is_none() {
        sources
            .par_iter_mut()
            .for_each(|source| _ = selection.prune(&source.file, &mut source.document));
    }
    // Sound files go on even if others are not, so that their missing images are reported in the same run.
    let sound = if excess.is_none() {
        &mut sources[..]
    } else {
        &mut []
    };
    findings.errors.extend(excess);
    let expand = |SpecFile {
                      path,
                      file,
                      document,
                      ..
                  }: &mut SpecFile| {
        if in_full {
            expand::expand(path, file, document)
        } else {
            expand::expand_and_free(path, file, document)
        }
    };
    let features = sound.par_iter_mut().filter_map(expand).collect();
    let origin = if matches!(reading, Reading::Official) {
        books::Origin::Unplayed
    } else {
        books::Origin::Live
    };
    let mut suite = books::gather(tree, features, origin, &mut findings);
    suite.warnings = findings.into_warnings()?;
    Ok((suite, sources))
}

fn read_entry(
    tree: &Tree,
    entry: &Entry,
    reading: Reading,
    findings: &mut Findings,
) -> Option<SpecFile> {
    let bytes = tree
        .read(&entry.location)
        .map_err(|error| findings.errors.extend(error.0))
        .ok()?;
    read_source(&entry.path, entry.file(), &bytes, reading, findings)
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
    // Another runner's specs get no advice on their style, and what would stop our run is only a warning.
    if matches!(reading, Reading::Official) {
        lints.warnings = std::mem::take(&mut lints.errors);
    }
    findings.absorb(lints);
    Some(SpecFile {
        path: path.into(),
        file,
        text,
        document,
        whole_document: None,
    })
}

/// Reads what it can of a file that another runner plays. Any error in the findings says that this is not all of it.
pub fn read_one(tree: &Tree, entry: &Entry, reading: Reading) -> (Document, Findings) {
    let mut findings = Findings::default();
    if let Some(SpecFile { file, document, .. }) = read_entry(tree, entry, reading, &mut findings) {
        match check_size([(&*file, &document)].into_iter()) {
            Ok(()) => return (document, findings),
            Err(excess) => findings.errors.push(excess),
        }
    }
    let head = ast::Head {
        name: entry.path.clone(),
        ..ast::Head::default()
    };
    let only_its_name = Document {
        groups: vec![ast::Group {
            head,
            ..ast::Group::default()
        }],
        ..Document::default()
    };
    (only_its_name, findings)
}

/// An Outline with no rows leaves no scenario to fail, so it fails the run itself.
pub fn outlines_without_rows(
    path: &str,
    file: &str,
    document: &Document,
    filter: &Filter,
) -> Vec<Problem> {
    let groups = &document.groups;
    let blocks = groups
        .iter()
        .flat_map(|group| group.scenarios.iter().map(move |block| (group, block)));
    blocks
        .filter(|(_, block)| block.is_outline_without_rows())
        .filter(|(group, block)| {
            let tags = [&groups[0].head, &group.head, &block.head]
                .into_iter()
                .flat_map(|head| &head.tags);
            !tags.clone().any(|tag| tag.name == "@pending")
                && filter.admits(path, &block.head.name, tags)
        })
        .map(|(_, block)| {
            let help = "Give it Examples with a header and at least one row, or tag it @pending.";
            Problem::new("this Outline has no rows of examples", help).at(file, block.head.line)
        })
        .collect()
}

/// With no language, it is enough that some language has this keyword for an Outline.
pub fn is_outline_keyword(language: Option<&str>, keyword: &str) -> bool {
    let is_outline = |dialect: &dialect::Dialect| {
        dialect.headings[dialect::Section::Outline as usize].contains(&keyword)
    };
    match language {
        Some(language) => dialect::Dialect::find(language).is_some_and(is_outline),
        None => languages::DIALECTS.iter().any(is_outline),
    }
}

impl SpecFile {
    pub fn outlines_without_rows(&self, filter: &Filter) -> Vec<Problem> {
        outlines_without_rows(&self.path, &self.file, &self.document, filter)
    }
}
