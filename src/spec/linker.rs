//! Makes prose ready for its page: safe, with its links leading to pages and its images collected.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use super::{
    books::Origin,
    prose::{self, Link},
    tree::Tree,
};
use crate::{
    model::{
        Book, Feature,
        naming::{self, IMAGES},
    },
    problem::{Findings, Problem},
    text,
};

/// How many bytes into a file its `<svg` tag may stand.
const SVG_TAG_WITHIN: usize = 2048;

pub struct Linker<'a> {
    tree: &'a Tree<'a>,
    origin: Origin,
    /// The page of each source.
    pages: HashMap<String, String>,
    /// The bytes of each image, by the name under which it is stored.
    images: BTreeMap<String, Vec<u8>>,
    /// The stored name of each file that has been tried, or `None` if it is no image.
    stored_names: HashMap<PathBuf, Option<String>>,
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

impl<'a> Linker<'a> {
    pub fn new(
        tree: &'a Tree<'a>,
        origin: Origin,
        pages: HashMap<String, String>,
        findings: &'a mut Findings,
    ) -> Self {
        Self {
            tree,
            origin,
            pages,
            images: BTreeMap::new(),
            stored_names: HashMap::new(),
            findings,
        }
    }

    /// The stored name and the bytes of each image that the prose uses.
    pub fn into_images(self) -> Vec<(String, Vec<u8>)> {
        self.images.into_iter().collect()
    }

    pub fn link_book(&mut self, folder: &str, book: &mut Book) {
        let place = Place {
            path: &format!("{folder}README.md"),
            label: &book.label,
            file: &book.file,
            page: &book.index_page(),
        };
        self.link(&mut book.opening, &place, 1);
        self.link(&mut book.closing, &place, 1);

        let Some(catalogue) = &mut book.catalogue else {
            return;
        };
        for story in &mut catalogue.stories {
            for cell in &mut story.cells {
                self.link_cell(cell, &place, story.line);
            }
        }
    }

    pub fn link_feature(&mut self, feature: &mut Feature) {
        let place = Place {
            path: &feature.path,
            label: &feature.label,
            file: &feature.file,
            page: &feature.markdown_page(),
        };
        self.link(&mut feature.prose, &place, feature.line);
        for rule in &mut feature.rules {
            self.link(&mut rule.prose, &place, rule.line);
        }
        for scenario in &mut feature.scenarios {
            self.link(&mut scenario.prose, &place, scenario.heading_line);
        }
    }

    /// A cell holds only inline Markdown, so a word is put before it to keep it from starting a
    /// block.
    fn link_cell(&mut self, cell: &mut String, place: &Place, line: usize) {
        const PREFIX: &str = "x ";
        cell.insert_str(0, PREFIX);
        self.link(cell, place, line);
        cell.drain(..PREFIX.len());
    }

    fn link(&mut self, markdown: &mut String, place: &Place, line: usize) {
        if markdown.is_empty() {
            return;
        }
        let safe = prose::harmless(markdown);
        *markdown = prose::redirected(&safe, |link| self.destination(link, place, line));
    }

    /// Where a link leads from the page, or `None` if it is to stay as it was written.
    fn destination(&mut self, link: &Link, place: &Place, line: usize) -> Option<String> {
        let url = &*link.url;
        let path_end = url.find(['?', '#']).unwrap_or(url.len());
        let path = percent_decode_str(&url[..path_end]).decode_utf8_lossy();

        if link.is_image {
            let Some(name) = self.image(&path, place) else {
                self.report_unreadable_image(&path, place, line);
                return None;
            };
            return Some(naming::relative(place.page, &format!("{IMAGES}/{name}")));
        }

        let source = naming::resolve(place.path, &path)?;
        let page = self.pages.get(&source)?;
        let mut destination = naming::url(&naming::relative(place.page, page));
        if let Some(start) = url.find('#') {
            destination += &url[start..].replace(breaks_a_link, "");
        }
        Some(destination)
    }

    /// Collects the image at `link`, and gives the name under which it is stored.
    fn image(&mut self, link: &str, place: &Place) -> Option<String> {
        let source = &place.path[place.label.len()..];
        let leaves_the_specs = naming::resolve(source, link).is_none();
        if link.starts_with('/') || (leaves_the_specs && self.origin == Origin::Results) {
            return None;
        }

        let location = self.tree.root.join(naming::folder_of(source)).join(link);
        if let Some(name) = self.stored_names.get(&location) {
            return name.clone();
        }
        let name = self.read_image(&location);
        self.stored_names.insert(location, name.clone());
        name
    }

    fn read_image(&mut self, location: &Path) -> Option<String> {
        let mut bytes = self.tree.read(location).ok()?;
        let extension = extension_by_content(&bytes)?;
        if extension == "svg" {
            bytes = text::without_carriage_returns(bytes);
        }
        let name = format!("{}.{extension}", text::content_hash(&bytes));
        self.images.insert(name.clone(), bytes);
        Some(name)
    }

    fn report_unreadable_image(&mut self, link: &str, place: &Place, line: usize) {
        let cause = format!("the image {link} cannot be read");
        let help = "Put a PNG, JPEG, GIF, WebP or SVG file there, or correct the path, \
            which starts from this file's folder.";
        let problem = Problem::new(cause, help).at(place.file, line);
        match self.origin {
            Origin::Live => self.findings.errors.push(problem),
            Origin::Unplayed | Origin::Results => self.findings.warnings.push(problem),
        }
    }
}

fn breaks_a_link(character: char) -> bool {
    character.is_whitespace() || "()<>\\".contains(character)
}

/// An image is known by its content, so that prose cannot copy any other file into a published site.
fn extension_by_content(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(SVG_TAG_WITHIN)];
    if start.starts_with(b"\x89PNG") {
        Some("png")
    } else if start.starts_with(b"\xff\xd8\xff") {
        Some("jpg")
    } else if start.starts_with(b"GIF8") {
        Some("gif")
    } else if start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP") {
        Some("webp")
    } else if String::from_utf8_lossy(start).contains("<svg") {
        Some("svg")
    } else {
        None
    }
}
