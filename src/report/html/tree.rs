//! The specs' folders as a tree, each with the health of all that it holds.

use std::{collections::BTreeMap, fmt::Write};

use super::{
    Page, Report, Site,
    links::Links,
    text::{Html, Text},
};
use crate::{
    model::{Tally, naming},
    text::{capitalised, counted},
};

#[derive(Default)]
pub struct Folder<'a> {
    pub book: Option<usize>,
    pub health: Health,
    /// The folders in this one, by name.
    folders: BTreeMap<&'a str, Folder<'a>>,
    features: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Health {
    pub tally: Tally,
    /// How many things fail the run here, besides scenarios.
    pub faults: usize,
}

impl Health {
    fn of_feature(site: &Site, report: &Report, feature: usize) -> Self {
        Self {
            tally: report.results.verdicts[feature].iter().collect(),
            faults: site.faults.count(Page::of_feature(feature)),
        }
    }

    fn add(&mut self, other: Self) {
        self.tally += other.tally;
        self.faults += other.faults;
    }

    pub fn badges(&self) -> Html {
        let mut out = String::new();
        if self.faults > 0 {
            let problems = counted(self.faults, "problem");
            _ = write!(out, r#"<span class="status failed">{problems}</span>"#);
        }
        for (status, count) in self.tally.parts() {
            let class = status.class();
            let word = status.word();
            _ = write!(out, r#"<span class="status {class}">{count} {word}</span>"#);
        }
        Html(out)
    }
}

impl<'a> Folder<'a> {
    pub fn root(site: &'a Site, report: &Report) -> Self {
        let mut root = Self::default();
        for (position, book) in site.suite.books.iter().enumerate() {
            let health = Health {
                tally: Tally::default(),
                faults: site.faults.count(Page::Book(position)),
            };
            let folder = root.add_path(&book.folder, health);
            folder.book = Some(position);
        }
        for (position, feature) in site.suite.features.iter().enumerate() {
            let health = Health::of_feature(site, report, position);
            let folder = root.add_path(naming::folder_of(&feature.page), health);
            folder.features.push(position);
        }
        root
    }

    /// Finds or makes the folder at this path, and adds `health` to each folder on the way.
    fn add_path(&mut self, path: &'a str, health: Health) -> &mut Self {
        self.health.add(health);
        match path.split_once('/') {
            Some((name, rest)) => self.folders.entry(name).or_default().add_path(rest, health),
            None => self,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.features.is_empty() && self.folders.is_empty()
    }

    /// Whether all that it holds is books, and those hold no folders.
    pub fn holds_only_flat_books(&self) -> bool {
        let mut folders = self.folders.values();
        self.features.is_empty()
            && folders.all(|folder| folder.book.is_some() && folder.folders.is_empty())
    }

    /// This folder and all below it, each before those that it holds.
    pub fn with_descendants(&self) -> Vec<&Self> {
        let mut all = vec![self];
        for folder in self.folders.values() {
            all.extend(folder.with_descendants());
        }
        all
    }

    pub fn all_books(&self) -> Vec<usize> {
        let folders = self.with_descendants();
        folders.iter().filter_map(|folder| folder.book).collect()
    }

    pub fn all_features(&self) -> Vec<usize> {
        let mut features = Vec::new();
        for folder in self.with_descendants() {
            features.extend(&folder.features);
        }
        features
    }

    /// The folders of the books below it that no other book below it holds.
    pub fn nearest_books(&self) -> Vec<&Self> {
        let mut nearest = Vec::new();
        for folder in self.folders.values() {
            if folder.book.is_some() {
                nearest.push(folder);
            } else {
                nearest.extend(folder.nearest_books());
            }
        }
        nearest
    }

    /// What it holds, as nested lists. Another book's features are left to that book's page.
    pub fn list(&self, links: &Links, report: &Report) -> Html {
        let mut writer = ListWriter {
            links,
            report,
            out: r#"<ul class="features">"#.into(),
        };
        writer.write_items(self, None);
        Html(writer.out + "</ul>")
    }
}

struct ListWriter<'a> {
    links: &'a Links<'a>,
    report: &'a Report<'a>,
    out: String,
}

impl ListWriter<'_> {
    /// `other_book` is the book that the folder is in, unless that is the page's own.
    fn write_items(&mut self, folder: &Folder, other_book: Option<usize>) {
        if other_book.is_none() {
            for &feature in &folder.features {
                self.write_feature(feature);
            }
        }
        for (name, inner) in &folder.folders {
            self.write_folder(name, inner, inner.book.or(other_book));
        }
    }

    fn write_feature(&mut self, feature: usize) {
        let link = self.links.feature_link(feature);
        let badges = Health::of_feature(self.links.site, self.report, feature).badges();
        _ = write!(self.out, "<li><div>{link}{badges}</div></li>");
    }

    fn write_folder(&mut self, name: &str, folder: &Folder, other_book: Option<usize>) {
        let title = match folder.book {
            Some(book) => self.links.site.suite.books[book].title.clone(),
            None => title_of_folder(name),
        };

        self.out.push_str(r#"<li class="folder"><div>"#);
        if let Some(book) = other_book {
            let href = self.links.to(Page::Book(book), "");
            _ = write!(self.out, r#"<a href="{href}">{}</a>"#, Text(&title));
        } else {
            _ = write!(self.out, "<b>{}</b>", Text(&title));
        }
        _ = write!(self.out, "{}</div>", folder.health.badges());

        if other_book.is_none() || !folder.folders.is_empty() {
            self.out.push_str("<ul>");
            self.write_items(folder, other_book);
            self.out.push_str("</ul>");
        }
        self.out.push_str("</li>");
    }
}

/// Makes "Gift cards" of "gift_cards". What follows a `~` only keeps two names apart.
fn title_of_folder(name: &str) -> String {
    let words = name.split('~').next().unwrap_or(name);
    capitalised(&words.replace(['_', '-'], " "))
}
