//! A book's "Every case" page: its explorations as tables, with a script that looks a case up.

use askama::Template;
use foldhash::HashMap;
use serde::Serialize;

use super::{
    Content, Link, Page, Report,
    assets::{CASES_SCRIPT, CASES_STYLE},
    links::{Links, fragment},
    text::{self, Html, Text},
};
use crate::{
    model::{
        Book, Exploration, Figure, Frame, Results, Scenario, ScenarioId, StepKind, StepResult,
        exploration::{Case, CaseTable, NO_FACT, NumberedCases},
    },
    page::exploration::change_in_words,
    spec::prose,
    text::Unique,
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
    anchors: Unique,
}

struct TableView<'a> {
    id: String,
    source: Link,
    prose: Html,
    /// The steps that lead to the start.
    start: Vec<String>,
    extent: &'a str,
    data: Html,
    parts: Vec<(&'a str, Html)>,
}

/// The shape that `templates/script/cases.js` reads.
#[derive(Serialize)]
struct Data<'a> {
    columns: &'a [String],
    values: Vec<Vec<&'a str>>,
    effects: Vec<String>,
    /// The number of a value for each column and for the move, and then those of the case's effects.
    cases: Vec<Vec<usize>>,
}

pub fn has_page(results: &Results, book: &Book) -> bool {
    let mut explored = results.of_book(book).flat_map(|verdict| &verdict.explored);
    explored.any(is_written_and_sound)
}

/// A learnt exploration has no table, and says all that there is to say on its feature's page.
fn is_written_and_sound(result: &StepResult) -> bool {
    matches!(
        result.exploration.as_deref(),
        Some(Exploration::Cases(_) | Exploration::Summarised)
    )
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
        anchors: Unique::default(),
    };
    for &feature in &book.features {
        for (scenario, verdict) in report.results.verdicts[feature].iter().enumerate() {
            for result in verdict
                .explored
                .iter()
                .filter(|it| is_written_and_sound(it))
            {
                page.add(ScenarioId { feature, scenario }, result);
            }
        }
    }
    Content {
        path: links.here.clone(),
        title: format!("Every case · {}", book.title),
        body: page.to_string(),
    }
}

impl<'a> CasesPage<'a> {
    fn add(&mut self, id: ScenarioId, result: &'a StepResult) {
        let scenario = self.links.site.suite.scenario(id);
        let source = Link {
            href: self.links.to_scenario(id, ""),
            label: scenario.title.clone(),
        };
        let Some(extent) = result.frames.first().map(|frame| frame.caption.as_str()) else {
            return;
        };
        let Some(Exploration::Cases(table)) = result.exploration.as_deref() else {
            let first_sentence = extent.split_inclusive(". ").next().unwrap_or_default();
            self.walks.push((source, first_sentence));
            return;
        };

        self.case_count += table.cases.len();
        let anchor = self.anchors.anchor(&source.label);
        self.tables.push(TableView {
            id: self.links.id(&format!("cases-{anchor}")),
            source,
            prose: Html(Text(&prose::plain(&scenario.prose)).to_string()),
            start: steps_to_the_start(scenario),
            extent,
            data: data(table),
            parts: result.frames.iter().filter_map(part).collect(),
        });
    }
}

fn steps_to_the_start(scenario: &Scenario) -> Vec<String> {
    let mut sentences = Vec::new();
    for step in &scenario.steps {
        if step.kind == StepKind::Then {
            continue;
        }
        let mut sentence = step.sentence();
        for row in step.table().iter().skip(1) {
            sentence += &format!(" ({})", row.join(": "));
        }
        sentences.push(sentence);
    }
    sentences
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
    let mut effects = Vec::new();
    let mut numbers = HashMap::default();
    for (case, cells) in table.cases.iter().zip(&mut cases) {
        for line in what_happens(case) {
            let number = *numbers.entry(line.clone()).or_insert(effects.len());
            if number == effects.len() {
                effects.push(line);
            }
            cells.push(number);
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

/// What the move shows, and each fact that it changes.
fn what_happens(case: &Case) -> Vec<String> {
    let mut lines = case.captions.clone();
    for (topic, after) in &case.effects {
        let after = Some(after.as_str()).filter(|after| *after != NO_FACT);
        let before = case.before.get(topic).map(String::as_str);
        lines.push(change_in_words(after, before));
    }
    if case.effects.is_empty() {
        lines.push("nothing changes".into());
    }
    lines
}
