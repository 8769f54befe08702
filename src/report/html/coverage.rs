//! The coverage page, which lists every story against its scenarios.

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
    books: Vec<BookCoverage<'a>>,
}

struct BookCoverage<'a> {
    link: Link,
    counts: StoryCounts,
    stories: Vec<StoryView<'a>>,
}

pub fn content(links: &Links, report: &Report) -> Content {
    let mut catalogued = Vec::new();
    let mut books = Vec::new();
    let mut features = Vec::new();
    for (position, book) in links.site.suite.books.iter().enumerate() {
        if book.catalogue.is_none() {
            continue;
        }
        catalogued.push(position);
        features.extend(&book.features);
        books.push(BookCoverage {
            link: links.link(Page::Book(position), &book.title),
            counts: StoryCounts::of(report, &[position]),
            stories: stories::of_book(links, report, position),
        });
    }

    let page = CoveragePage {
        links,
        total: StoryCounts::of(report, &catalogued),
        faults: FaultList::of(links, &catalogued, &features),
        books,
    };
    Content {
        path: links.here.clone(),
        title: "Coverage".into(),
        body: page.to_string(),
    }
}
