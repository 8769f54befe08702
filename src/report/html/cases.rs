//! A book's "Every case" page: its explorations as tables, with a script that looks a case up.

use askama::Template;
use serde::Serialize;

use super::{
    Content, Link, Page, Report,
    assets::{CASES_SCRIPT, CASES_STYLE},
    links::{Links, fragment},
    text::{self, Html, Text},
};
use crate::model::{
    Book, Exploration, Figure, Frame, Results, ScenarioId,
    exploration::{CaseTable, NumberedCases},
};

const MOST_TABLES_WITHOUT_CONTENTS: usize = 2;

#[derive(Template)]
#[template(path = "cases.html", whitespace = "suppress")]
struct CasesPage<'a> {
    links: &'a Links<'a>,
    book: Link,
    case_count: usize,
    tables: Vec<TableView<'a>>,
    /// The explorations that only walk, each with how far.
    walks: Vec<(Link, &'a str)>,
}

struct TableView<'a> {
    id: String,
    source: Link,
    prose: Html,
    extent: &'a str,
    data: Html,
    parts: Vec<(&'a str, Html)>,
}

/// The shape that `templates/script/cases.js` reads.
#[derive(Serialize)]
struct Data<'a> {
    columns: &'a [String],
    values: Vec<Vec<&'a str>>,
    effects: Vec<&'a str>,
    /// The number of a value for each column and for the move, and then those of the case's effects.
    cases: Vec<Vec<usize>>,
}

pub fn has_page(results: &Results, book: &Book) -> bool {
    results
        .of_book(book)
        .any(|verdict| !verdict.explored.is_empty())
}

pub fn content(links: &Links, report: &Report, position: usize) -> Content {
    let suite = &links.site.suite;
    let book = &suite.books[position];
    let mut page = CasesPage {
        links,
        book: links.link(Page::Book(position), &book.title),
        case_count: 0,
        tables: Vec::new(),
        walks: Vec::new(),
    };
    let mut anchors = crate::text::Unique::default();
    for &feature in &book.features {
        for (scenario, verdict) in report.results.verdicts[feature].iter().enumerate() {
            let id = ScenarioId { feature, scenario };
            for result in &verdict.explored {
                let frames = &result.frames;
                let source = Link {
                    href: links.to_scenario(id, ""),
                    label: suite.scenario(id).title.clone(),
                };
                let Some(Exploration::Cases(table)) = result.exploration.as_deref() else {
                    page.walks.push((
                        source,
                        frames[0]
                            .caption
                            .split_inclusive(". ")
                            .next()
                            .unwrap_or_default(),
                    ));
                    continue;
                };
                page.case_count += table.cases.len();
                let prose =
                    Html(Text(&crate::spec::prose::plain(&suite.scenario(id).prose)).to_string());
                page.tables.push(TableView {
                    id: links.id(&format!("cases-{}", anchors.anchor(&source.label))),
                    source,
                    prose,
                    extent: &frames[0].caption,
                    data: data(table),
                    parts: frames.iter().filter_map(part).collect(),
                });
            }
        }
    }
    Content {
        path: links.here.clone(),
        title: format!("Every case · {}", book.title),
        body: page.to_string(),
    }
}

fn part(frame: &Frame) -> Option<(&str, Html)> {
    let Some(Figure::Table { rows }) = &frame.figure else {
        return None;
    };
    let mut html = String::new();
    super::table::write(&mut html, rows);
    Some((&frame.caption, Html(html)))
}

fn data(table: &CaseTable) -> Html {
    let NumberedCases { values, mut cases } = table.numbered();
    let (mut effects, mut numbers) = (Vec::new(), foldhash::HashMap::default());
    for (case, cells) in table.cases.iter().zip(&mut cases) {
        for effect in case.effects.values() {
            cells.push(*numbers.entry(effect).or_insert_with(|| {
                effects.push(effect.as_str());
                effects.len() - 1
            }));
        }
    }
    cases.sort_unstable();
    Html(text::script_json(&Data {
        columns: &table.columns,
        values,
        effects,
        cases,
    }))
}
