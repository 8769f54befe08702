//! A README's glossary: a table of terms, with what else each is called.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::spec::prose;

/// Each term with its other names, and the prose without the glossary.
pub fn split(markdown: &str) -> (Vec<Vec<String>>, String) {
    let (mut terms, mut rest, mut copied) = (Vec::new(), String::new(), 0);
    let (mut rows, mut heading) = (Vec::<Vec<String>>::new(), "");
    for (event, range) in Parser::new_ext(markdown, prose::OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = &markdown[range],
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => {
                if let Some(row) = rows.last_mut() {
                    row.push(String::new());
                }
            }
            Event::Text(text) | Event::Code(text) => {
                if let Some(cell) = rows.last_mut().and_then(|row| row.last_mut()) {
                    cell.push_str(&text);
                }
            }
            Event::End(TagEnd::Table) => {
                let table = std::mem::take(&mut rows);
                if let Some(column) = column_of_other_names(&table[0], heading) {
                    terms.extend(
                        table[1..]
                            .iter()
                            .map(|row| names(row, column))
                            .filter(|names| names.len() > 1),
                    );
                    rest += &markdown[copied..range.start];
                    copied = range.end;
                }
            }
            _ => {}
        }
    }
    (terms, rest + &markdown[copied..])
}

/// `None` if the table is no glossary.
fn column_of_other_names(header: &[String], heading: &str) -> Option<usize> {
    let has_any =
        |text: &str, words: &[&str]| words.iter().any(|word| text.to_lowercase().contains(word));
    if !has_any(header.first()?, &["term", "word", "glossary"]) && !has_any(heading, &["glossary"])
    {
        return None;
    }
    let named = (1..header.len()).find(|&column| {
        has_any(
            &header[column],
            &["also", "aka", "alias", "synonym", "other", "called"],
        )
    });
    named.or_else(|| (!has_any(header.get(1)?, &["mean", "defin", "descri"])).then_some(1))
}

fn names(row: &[String], column: usize) -> Vec<String> {
    let names = [0, column]
        .into_iter()
        .filter_map(|column| row.get(column))
        .flat_map(|cell| cell.split([',', ';', '/']));
    names
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}
