//! Gathers features into books, names their pages, and readies their prose.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
};

use super::{
    file_text,
    labels::{leave_out_stories_of_other_labels, under_labels},
    prose, readme,
    tree::Tree,
};
use crate::{
    decode,
    model::{
        Book, Feature, Suite,
        naming::{self, IMAGES, Names},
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

/// `features` are in reading order.
pub fn gather(
    tree: &Tree,
    mut features: Vec<Feature>,
    origin: Origin,
    findings: &mut Findings,
) -> Suite {
    let mut books = under_labels(read_books(tree, findings), &features);
    let owners: Vec<String> = features
        .iter()
        .map(|feature| owner(&books, &feature.path))
        .collect();
    for (index, folder) in owners.iter().enumerate() {
        books
            .entry(folder.clone())
            .or_default()
            .features
            .push(index);
    }
    // A README beside step definitions or fixtures makes no book.
    books.retain(|folder, book| {
        folder.is_empty() || book.catalogue.is_some() || !book.features.is_empty()
    });

    let paths: Vec<String> = features
        .iter()
        .map(|feature| feature.path.clone())
        .chain(books.keys().cloned())
        .collect();
    let names = Names::new(paths.iter().map(String::as_str));
    let mut linker = Linker {
        tree,
        origin,
        pages: HashMap::new(),
        images: BTreeMap::new(),
        names: HashMap::new(),
        findings,
    };
    for (feature, path) in features.iter_mut().zip(&paths) {
        feature.page = names.of(path);
        linker.pages.insert(path.clone(), feature.markdown_page());
    }
    for (index, (book, folder)) in books.values_mut().zip(&paths[features.len()..]).enumerate() {
        book.folder = names.of(folder);
        for &feature in &book.features {
            features[feature].book = index;
        }
        linker
            .pages
            .insert(format!("{folder}README.md"), book.index_page());
        linker
            .pages
            .insert(folder.trim_end_matches('/').into(), book.index_page());
    }
    for (folder, book) in &mut books {
        linker.ready_book(folder, book);
    }
    for feature in &mut features {
        linker.ready_feature(feature);
    }
    leave_out_stories_of_other_labels(&mut books, &features);
    Suite {
        books: books.into_values().collect(),
        features,
        images: linker.images.into_iter().collect(),
        ..Suite::default()
    }
}

fn read_books(tree: &Tree, findings: &mut Findings) -> BTreeMap<String, Book> {
    let mut books = BTreeMap::new();
    for entry in &tree.readmes {
        let file = entry.file();
        let bytes = tree
            .read(&entry.location)
            .map_err(|error| findings.errors.extend(error.0))
            .unwrap_or_default();
        let Some(source) = file_text::read(&file, &bytes, findings) else {
            continue;
        };
        let book = readme::read(&file, &decode::tidied(&source), findings);
        if let Some(other) = books.insert(naming::folder_of(&entry.path).to_owned(), book) {
            findings.errors.push(
                Problem::new(
                    format!("this folder also has {}", other.file),
                    "Keep one README.md.",
                )
                .at(file, 0),
            );
        }
    }
    books
}

/// The nearest folder with a README, or else the feature's top-level folder.
fn owner(books: &BTreeMap<String, Book>, path: &str) -> String {
    let top_level = &path[..path.find('/').map_or(0, |slash| slash + 1)];
    naming::folders_above(path)
        .find(|folder| books.contains_key(*folder))
        .unwrap_or(top_level)
        .into()
}

struct Linker<'a> {
    tree: &'a Tree<'a>,
    origin: Origin,
    /// The page of each source.
    pages: HashMap<String, String>,
    images: BTreeMap<String, Vec<u8>>,
    /// The stored name of each file that was read as an image, or `None` if it is none.
    names: HashMap<PathBuf, Option<String>>,
    findings: &'a mut Findings,
}

/// Where a piece of prose comes from and goes to.
struct Place<'a> {
    path: &'a str,
    /// The start of `path` that is not on disk.
    label: &'a str,
    file: &'a str,
    page: &'a str,
}

impl Linker<'_> {
    fn ready_book(&mut self, folder: &str, book: &mut Book) {
        let place = Place {
            path: &format!("{folder}README.md"),
            label: &book.label,
            file: &book.file,
            page: &book.index_page(),
        };
        let title = prose::plain(&format!("# {}", book.title));
        let name = if folder.is_empty() {
            "Rules"
        } else {
            folder.trim_end_matches('/')
        };
        let title = if title.is_empty() {
            name.into()
        } else {
            with_label(&title, &book.label)
        };
        book.title = text::visible(&text::composed(&title)).into_owned();
        self.ready(&mut book.opening, &place, 1);
        self.ready(&mut book.closing, &place, 1);
        if let Some(catalogue) = &mut book.catalogue {
            for heading in catalogue.columns.iter_mut().chain([&mut catalogue.heading]) {
                *heading = prose::plain(&format!("# {heading}"));
            }
            for story in &mut catalogue.stories {
                for cell in &mut story.cells {
                    // A cell holds only inline Markdown: the prefix keeps it from starting a block.
                    cell.insert_str(0, "x ");
                    self.ready(cell, &place, story.line);
                    cell.drain(..2);
                }
            }
        }
    }

    fn ready_feature(&mut self, feature: &mut Feature) {
        let place = Place {
            path: &feature.path,
            label: &feature.label,
            file: &feature.file,
            page: &feature.markdown_page(),
        };
        self.ready(&mut feature.prose, &place, feature.line);
        for rule in &mut feature.rules {
            self.ready(&mut rule.prose, &place, rule.line);
        }
        for scenario in &mut feature.scenarios {
            self.ready(&mut scenario.prose, &place, scenario.heading_line);
        }
    }

    fn ready(&mut self, markdown: &mut String, place: &Place, line: usize) {
        if markdown.is_empty() {
            return;
        }
        *markdown = prose::redirected(&prose::harmless(markdown), |url, is_image| {
            let (link, anchor) = url.split_at(url.find('#').unwrap_or(url.len()));
            let link = link.split_once('?').map_or(link, |(path, _query)| path);
            let link = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
            if is_image {
                let name = self.image(&link, place, line)?;
                return Some(naming::relative(place.page, &format!("{IMAGES}/{name}")));
            }
            let page = self.pages.get(&naming::resolve(place.path, &link)?)?;
            let anchor = anchor.replace(|c: char| c.is_whitespace() || "()<>\\".contains(c), "");
            Some(naming::url(&naming::relative(place.page, page)) + &anchor)
        });
    }

    fn image(&mut self, link: &str, place: &Place, line: usize) -> Option<String> {
        let path = &place.path[place.label.len()..];
        let location = self.tree.root.join(naming::folder_of(path)).join(link);
        let may_read = !link.starts_with('/')
            && (self.origin != Origin::Results || naming::resolve(path, link).is_some());
        let read = |location: &PathBuf| {
            let bytes = self.tree.read(location).ok()?;
            let extension = image_kind(&bytes)?;
            let bytes = if extension == "svg" {
                text::without_carriage_returns(bytes)
            } else {
                bytes
            };
            let name = format!("{}.{extension}", text::content_hash(&bytes));
            self.images.insert(name.clone(), bytes);
            Some(name)
        };
        let name = may_read
            .then(|| self.names.entry(location).or_insert_with_key(read).clone())
            .flatten();
        if name.is_none() {
            let help = "Put a PNG, JPEG, GIF, WebP or SVG file there, or correct the path, which starts from this file's folder.";
            let problem =
                Problem::new(format!("the image {link} cannot be read"), help).at(place.file, line);
            if self.origin == Origin::Live {
                self.findings.errors.push(problem);
            } else {
                self.findings.warnings.push(problem);
            }
        }
        name
    }
}

/// Judged by content, so that prose cannot copy any other file into a published site.
fn image_kind(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xff, 0xd8, 0xff, ..] => Some("jpg"),
        [b'G', b'I', b'F', b'8', ..] => Some("gif"),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Some("webp"),
        _ => memchr::memmem::find(&bytes[..bytes.len().min(2048)], b"<svg").map(|_| "svg"),
    }
}
