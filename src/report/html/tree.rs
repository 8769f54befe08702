//! The specs' folders as a tree of capabilities, each with the health of all that it holds.

use std::{collections::BTreeMap, fmt::Write};

use super::{
    Page, Report, Site,
    links::Links,
    text::{Html, Text},
};
use crate::{
    model::{Tally, naming},
    text::capitalised,
};

#[derive(Default)]
pub struct Folder<'a> {
    pub book: Option<usize>,
    /// By name.
    pub folders: BTreeMap<&'a str, Folder<'a>>,
    pub features: Vec<usize>,
    pub health: Health,
}

#[derive(Clone, Copy, Default)]
pub struct Health {
    pub tally: Tally,
    /// What fails the run here besides scenarios.
    pub faults: usize,
}

impl Health {
    fn of_feature(site: &Site, report: &Report, feature: usize) -> Self {
        Self {
            tally: report.results.verdicts[feature].iter().collect(),
            faults: site.faults.count(Page::Feature(feature, 0)),
        }
    }

    fn add(&mut self, other: Self) {
        self.tally += other.tally;
        self.faults += other.faults;
    }

    pub fn badges(&self) -> Html {
        let mut out = String::new();
        if self.faults > 0 {
            _ = write!(
                out,
                r#"<span class="status failed">{}</span>"#,
                crate::text::counted(self.faults, "problem")
            );
        }
        for (status, count) in self.tally.parts() {
            _ = write!(
                out,
                r#"<span class="status {}">{count} {}</span>"#,
                status.class(),
                status.word()
            );
        }
        Html(out)
    }
}

impl<'a> Folder<'a> {
    pub fn root(site: &'a Site, report: &Report) -> Self {
        let mut root = Self::default();
        for (index, book) in site.suite.books.iter().enumerate() {
            let health = Health {
                faults: site.faults.count(Page::Book(index)),
                ..Health::default()
            };
            root.grow(&book.folder, health).book = Some(index);
        }
        for (index, feature) in site.suite.features.iter().enumerate() {
            root.grow(
                naming::folder_of(&feature.page),
                Health::of_feature(site, report, index),
            )
            .features
            .push(index);
        }
        root
    }

    /// The folder at this path, with `health` added to each on the way.
    fn grow(&mut self, path: &'a str, health: Health) -> &mut Self {
        self.health.add(health);
        match path.split_once('/') {
            Some((name, rest)) => self.folders.entry(name).or_default().grow(rest, health),
            None => self,
        }
    }

    /// This folder and all below it, each before those that it holds.
    pub fn all(&self) -> Vec<&Self> {
        [self]
            .into_iter()
            .chain(self.folders.values().flat_map(Self::all))
            .collect()
    }

    /// The books below it that no other book below it holds.
    pub fn nearest_books(&self) -> Vec<&Self> {
        self.folders
            .values()
            .flat_map(|inner| {
                if inner.book.is_some() {
                    vec![inner]
                } else {
                    inner.nearest_books()
                }
            })
            .collect()
    }

    /// What it holds, as nested lists. Another book's features are left to that book's page.
    pub fn list(&self, links: &Links, report: &Report) -> Html {
        let mut out = String::from(r#"<ul class="features">"#);
        self.write_items(&mut out, links, report, None);
        Html(out + "</ul>")
    }

    fn write_items(
        &self,
        out: &mut String,
        links: &Links,
        report: &Report,
        other_book: Option<usize>,
    ) {
        let suite = &links.site.suite;
        for &feature in self.features.iter().filter(|_| other_book.is_none()) {
            let (href, title) = (
                links.to(Page::Feature(feature, 0), ""),
                Text(&suite.features[feature].title),
            );
            _ = write!(
                out,
                r#"<li><div><a href="{href}">{title}</a>{}</div></li>"#,
                Health::of_feature(links.site, report, feature).badges()
            );
        }
        for (name, folder) in &self.folders {
            let title = folder
                .book
                .map_or_else(|| in_words(name), |book| suite.books[book].title.clone());
            let (title, book) = (Text(&title), folder.book.or(other_book));
            _ = match book.map(|book| links.to(Page::Book(book), "")) {
                Some(href) => write!(
                    out,
                    r#"<li class="folder"><div><a href="{href}">{title}</a>"#
                ),
                None => write!(out, r#"<li class="folder"><div><b>{title}</b>"#),
            };
            _ = write!(out, "{}</div>", folder.health.badges());
            if book.is_none() || !folder.folders.is_empty() {
                out.push_str("<ul>");
                folder.write_items(out, links, report, book);
                out.push_str("</ul>");
            }
            out.push_str("</li>");
        }
    }
}

/// "gift_cards" as "Gift cards".
pub fn in_words(name: &str) -> String {
    capitalised(
        &name
            .split('~')
            .next()
            .unwrap_or(name)
            .replace(['_', '-'], " "),
    )
}
