//! Gathers features into books, and names their pages.

use std::collections::{BTreeMap, HashMap};

use super::{
    file_text,
    labels::{leave_out_stories_of_other_labels, under_labels},
    linker::Linker,
    prose, readme,
    tree::{Entry, Tree},
};
use crate::{
    decode,
    model::{
        Book, Feature, Suite,
        naming::{self, Names},
        with_label,
    },
    problem::{Findings, Problem},
    text,
};

/// Where the features came from. Only a live run fails on an image that is missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Live,
    Unplayed,
    /// An imported run, whose sources may name any file.
    Results,
}

/// Books by the folder of their sources, which ends in `/` unless it is the root.
type Books = BTreeMap<String, Book>;

/// Makes a suite of `features`, which are in reading order, and of the READMEs in `tree`.
pub fn gather(
    tree: &Tree,
    mut features: Vec<Feature>,
    origin: Origin,
    findings: &mut Findings,
) -> Suite {
    let mut books = under_labels(read_books(tree, findings), &features);
    assign_features(&mut books, &mut features);
    name_pages(&mut books, &mut features);

    let mut linker = Linker::new(tree, origin, pages_by_source(&books, &features), findings);
    for (folder, book) in &mut books {
        make_headings_plain(folder, book);
        linker.link_book(folder, book);
    }
    for feature in &mut features {
        linker.link_feature(feature);
    }

    leave_out_stories_of_other_labels(&mut books, &features);
    Suite {
        books: books.into_values().collect(),
        features,
        images: linker.into_images(),
        ..Suite::default()
    }
}

fn read_books(tree: &Tree, findings: &mut Findings) -> Books {
    let mut books = Books::new();
    for entry in &tree.readmes {
        let Some(book) = read_book(tree, entry, findings) else {
            continue;
        };
        let folder = naming::folder_of(&entry.path);
        if let Some(other) = books.insert(folder.to_owned(), book) {
            let cause = format!("this folder also has {}", other.file);
            let problem = Problem::new(cause, "Keep one README.md.");
            findings.errors.push(problem.at(entry.file(), 0));
        }
    }
    books
}

fn read_book(tree: &Tree, entry: &Entry, findings: &mut Findings) -> Option<Book> {
    let bytes = match tree.read(&entry.location) {
        Ok(bytes) => bytes,
        Err(error) => {
            findings.errors.extend(error.0);
            Vec::new()
        }
    };
    let file = entry.file();
    let source = file_text::read(&file, &bytes, findings)?;
    Some(readme::read(&file, &decode::tidied(&source), findings))
}

/// Puts each feature into a book, which is made if no README gave one.
fn assign_features(books: &mut Books, features: &mut [Feature]) {
    let folders: Vec<String> = features
        .iter()
        .map(|feature| book_folder(books, &feature.path).to_owned())
        .collect();
    for (index, folder) in folders.into_iter().enumerate() {
        books.entry(folder).or_default().features.push(index);
    }

    // A README beside step definitions or fixtures makes no book.
    books.retain(|folder, book| {
        folder.is_empty() || book.catalogue.is_some() || !book.features.is_empty()
    });
    for (index, book) in books.values().enumerate() {
        for &feature in &book.features {
            features[feature].book = index;
        }
    }
}

/// The nearest folder with a README, or else the feature's top-level folder.
fn book_folder<'a>(books: &Books, path: &'a str) -> &'a str {
    for folder in naming::folders_above(path) {
        if books.contains_key(folder) {
            return folder;
        }
    }
    match path.find('/') {
        Some(slash) => &path[..=slash],
        None => "",
    }
}

fn name_pages(books: &mut Books, features: &mut [Feature]) {
    let paths: Vec<String> = features
        .iter()
        .map(|feature| feature.path.clone())
        .collect();
    let folders: Vec<String> = books.keys().cloned().collect();
    let names = Names::new(paths.iter().chain(&folders).map(String::as_str));

    for (feature, path) in features.iter_mut().zip(&paths) {
        feature.page = names.of(path);
    }
    for (book, folder) in books.values_mut().zip(&folders) {
        book.folder = names.of(folder);
    }
}

/// The page for each path that prose may link to: a feature file, a README or a book's folder.
fn pages_by_source(books: &Books, features: &[Feature]) -> HashMap<String, String> {
    let mut pages = HashMap::new();
    for feature in features {
        pages.insert(feature.path.clone(), feature.markdown_page());
    }
    for (folder, book) in books {
        pages.insert(format!("{folder}README.md"), book.index_page());
        pages.insert(folder.trim_end_matches('/').into(), book.index_page());
    }
    pages
}

/// Takes the markup out of a book's title and its catalogue's headings. A book with no title is
/// named after its folder.
fn make_headings_plain(folder: &str, book: &mut Book) {
    let written = plain_heading(&book.title);
    let title = if !written.is_empty() {
        with_label(&written, &book.label)
    } else if folder.is_empty() {
        "Rules".into()
    } else {
        folder.trim_end_matches('/').into()
    };
    book.title = text::visible(&text::composed(&title)).into_owned();

    if let Some(catalogue) = &mut book.catalogue {
        catalogue.heading = plain_heading(&catalogue.heading);
        for column in &mut catalogue.columns {
            *column = plain_heading(column);
        }
    }
}

/// Read as a heading, "1. Sales" keeps its number and does not become a list.
fn plain_heading(markdown: &str) -> String {
    prose::plain(&format!("# {markdown}"))
}
