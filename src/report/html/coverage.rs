//! The coverage page: every story against its scenarios.

use askama::Template;

use super::{
    Content, Link, Page, Report,
    faults::FaultList,
    links::Links,
    stories::{self, StoryCounts, StoryView},
    text::{Plain, Text},
};
use crate::model::Status;

#[derive(Template)]
#[template(path = "coverage.html", whitespace = "suppress")]
struct CoveragePage<'a> {
    links: &'a Links<'a>,
    total: StoryCounts,
    faults: FaultList<'a>,
    books: Vec<(Link, StoryCounts, Vec<StoryView<'a>>)>,
}

pub fn content(links: &Links, report: &Report) -> Content {
    let books = &links.site.suite.books;
    let catalogued = (0..books.len()).filter(|&book| books[book].catalogue.is_some());
    let view = |book| {
        (
            links.link(Page::Book(book), &books[book].title),
            StoryCounts::of(report, [book]),
            stories::of_book(links, report, book),
        )
    };
    let features = catalogued
        .clone()
        .flat_map(|book| &books[book].features)
        .map(|&feature| Page::Feature(feature, 0));
    let page = CoveragePage {
        links,
        total: StoryCounts::of(report, catalogued.clone()),
        faults: links
            .site
            .faults
            .list(links, catalogued.clone().map(Page::Book).chain(features)),
        books: catalogued.map(view).collect(),
    };
    Content {
        path: links.here.clone(),
        title: "Coverage".into(),
        body: page.to_string(),
    }
}
