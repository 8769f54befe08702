//! Reads a README's glossary, which is a table of terms with what else each is called.

use std::mem;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::spec::prose;

const TERM_HEADINGS: [&str; 3] = ["term", "word", "glossary"];
const OTHER_NAME_HEADINGS: [&str; 6] = ["also", "aka", "alias", "synonym", "other", "called"];
const MEANING_HEADINGS: [&str; 3] = ["mean", "defin", "descri"];

#[derive(Default)]
pub struct Glossary {
    /// Each list holds a term, and then its other names.
    pub terms: Vec<Vec<String>>,
    /// The Markdown without the glossary's tables.
    pub other_prose: String,
}

type Row = Vec<String>;

impl Glossary {
    pub fn read(markdown: &str) -> Self {
        let mut glossary = Self::default();
        let mut copied_up_to = 0;
        let mut heading = "";
        let mut rows: Vec<Row> = Vec::new();

        for (event, range) in Parser::new_ext(markdown, prose::OPTIONS).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. }) => heading = &markdown[range],
                Event::End(TagEnd::Table) => {
                    let table = mem::take(&mut rows);
                    if let Some(column) = column_of_other_names(&table[0], heading) {
                        glossary.add_terms(&table[1..], column);
                        glossary.other_prose += &markdown[copied_up_to..range.start];
                        copied_up_to = range.end;
                    }
                }
                other => add_to_table(&mut rows, other),
            }
        }

        glossary.other_prose += &markdown[copied_up_to..];
        glossary
    }

    fn add_terms(&mut self, rows: &[Row], column_of_other_names: usize) {
        for row in rows {
            let mut names = names_in(row, 0);
            names.extend(names_in(row, column_of_other_names));
            if names.len() > 1 {
                self.terms.push(names);
            }
        }
    }
}

fn add_to_table(rows: &mut Vec<Row>, event: Event) {
    if let Event::Start(Tag::TableHead | Tag::TableRow) = event {
        rows.push(Vec::new());
    }
    let Some(row) = rows.last_mut() else {
        return;
    };

    match event {
        Event::Start(Tag::TableCell) => row.push(String::new()),
        Event::Text(text) | Event::Code(text) => {
            if let Some(cell) = row.last_mut() {
                cell.push_str(&text);
            }
        }
        _ => {}
    }
}

/// Gives `None` if the table is no glossary. `heading` is the last one above the table.
fn column_of_other_names(header: &[String], heading: &str) -> Option<usize> {
    let is_glossary = mentions(header.first()?, &TERM_HEADINGS) || mentions(heading, &["glossary"]);
    if !is_glossary {
        return None;
    }

    for (column, title) in header.iter().enumerate().skip(1) {
        if mentions(title, &OTHER_NAME_HEADINGS) {
            return Some(column);
        }
    }
    if mentions(header.get(1)?, &MEANING_HEADINGS) {
        None
    } else {
        Some(1)
    }
}

fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

fn names_in(row: &Row, column: usize) -> Vec<String> {
    let Some(cell) = row.get(column) else {
        return Vec::new();
    };
    cell.split([',', ';', '/'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}
