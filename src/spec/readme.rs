//! Reads a book's `README.md`: its title, its prose and its story catalogue.

use std::collections::HashMap;

use super::line;
use crate::{
    book::{Book, Catalogue, Story},
    problem::{Findings, Problem},
    text,
};

/// The book's title, prose and catalogue. Prose is still as its author wrote it.
pub fn read(file: &str, source: &str, findings: &mut Findings) -> Book {
    let source = line::plain_spaces(source);
    let mut lines: Vec<&str> = source.lines().map(str::trim_end).collect();
    let mut book = Book { file: file.into(), title: take_title(&mut lines), ..Book::default() };
    let (mut opening, mut closing) = (Vec::new(), Vec::new());
    let mut first_lines = HashMap::new();
    let (mut index, mut in_code) = (0, false);
    while let Some(&current) = lines.get(index) {
        in_code ^= ["```", "~~~"].iter().any(|fence| current.trim_start().starts_with(fence));
        let Some(story_column) = story_column(&lines[index..]).filter(|_| !in_code) else {
            if book.catalogue.is_some() { &mut closing } else { &mut opening }.push(current);
            index += 1;
            continue;
        };
        let mut header = cells(current);
        header.remove(story_column);
        let heading = take_final_heading(if book.catalogue.is_some() { &mut closing } else { &mut opening });
        let catalogue =
            book.catalogue.get_or_insert_with(|| Catalogue { heading, columns: header, stories: Vec::new() });
        let end = index + table_length(&lines[index..]);
        for (row, number) in lines[index + 1..end].iter().zip(index + 2..) {
            let mut cells = cells(row);
            if is_rule(row) || cells.iter().all(String::is_empty) {
                continue;
            }
            let id = if story_column < cells.len() { cells.remove(story_column) } else { String::new() };
            let id = plain_id(&id);
            let first = *first_lines.entry(text::folded(id)).or_insert(number);
            if let Some(problem) = flaw(id, (first != number).then_some(first)) {
                findings.errors.push(problem.at(file, number).quoting(number, row));
            }
            fit(&mut cells, catalogue.columns.len());
            catalogue.stories.push(Story { id: id.into(), cells, line: number });
        }
        index = end;
    }
    let prose = |lines: Vec<&str>| lines.join("\n").trim_matches('\n').to_owned();
    (book.opening, book.closing) = (prose(opening), prose(closing));
    book
}

fn flaw(id: &str, earlier_line: Option<usize>) -> Option<Problem> {
    if id.is_empty() {
        Some(Problem::new("this row names no story", "Give it a number, or move it out of the table."))
    } else if id.contains([' ', '@']) {
        Some(Problem::new(
            format!("no tag can name the story \"{id}\""),
            "Use a short id with no spaces, such as 20 or C3.",
        ))
    } else {
        earlier_line.map(|first| {
            Problem::new(
                format!("story {id} is listed twice, first on line {first}"),
                "Remove one row, or renumber it.",
            )
        })
    }
}

/// Takes the first heading of level one. Its lines are blanked, so that line numbers hold.
fn take_title(lines: &mut [&str]) -> String {
    for index in 0..lines.len() {
        let current = lines[index].trim();
        if current.starts_with("```") {
            break;
        }
        let is_underlined =
            lines.get(index + 1).is_some_and(|next| next.len() > 1 && next.trim().chars().all(|c| c == '='));
        let title = match current.strip_prefix('#').filter(|rest| rest.starts_with(char::is_whitespace)) {
            Some(title) => title.strip_suffix(" #").unwrap_or(title),
            None if is_underlined && !current.is_empty() => current,
            None => continue,
        };
        lines[index..=index + usize::from(is_underlined)].fill("");
        return text::one_line(title).into_owned();
    }
    String::new()
}

/// A heading right above the catalogue belongs to it.
fn take_final_heading(prose: &mut Vec<&str>) -> String {
    while prose.pop_if(|line| line.is_empty()).is_some() {}
    let heading = prose.pop_if(|line| line.trim_start_matches('#').starts_with(' ') && line.starts_with('#'));
    heading.map_or(String::new(), |heading| heading.trim_start_matches('#').trim().into())
}

/// Which column is headed `Story`, if `lines` starts with such a table.
fn story_column(lines: &[&str]) -> Option<usize> {
    let is_header = |line: &str| lines.get(1).is_some_and(|next| is_rule(next)) && line.contains('|');
    let is_story = |cell: &String| cell.trim_matches(['*', '_', '`']).eq_ignore_ascii_case("story");
    let column = lines[0].contains('|').then(|| cells(lines[0]).iter().position(is_story))??;
    // Without its ruled line a table is still a catalogue: missing it would switch the story check off.
    (is_header(lines[0]) || (column == 0 && lines[0].trim_start().starts_with('|'))).then_some(column)
}

/// A table goes on over blank lines, until prose or another table begins.
fn table_length(lines: &[&str]) -> usize {
    let mut length = 1;
    for (index, line) in lines.iter().enumerate().skip(1).filter(|(_, line)| !line.is_empty()) {
        let is_row = if index == length { line.contains('|') } else { line.trim_start().starts_with('|') };
        if !is_row || lines.get(index + 1).is_some_and(|next| is_rule(next)) {
            break;
        }
        length = index + 1;
    }
    length
}

fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|c| "|-: \t".contains(c))
}

fn cells(row: &str) -> Vec<String> {
    let row = row.trim().replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    row.strip_suffix('|').unwrap_or(row).split('|').map(|cell| text::one_line(cell).replace('\0', "|")).collect()
}

/// Pads a short row, and keeps what a long one has too much in its last cell.
fn fit(cells: &mut Vec<String>, columns: usize) {
    if let Some(last) = columns.checked_sub(1).filter(|_| cells.len() > columns) {
        cells[last] = cells[last..].join(" | ");
    }
    cells.resize(columns, String::new());
}

/// The id in `**20**`, `[20](link)`, `Story 20` or `@story-20`.
fn plain_id(cell: &str) -> &str {
    let id = cell.strip_prefix('[').and_then(|link| link.split_once("](")).map_or(cell, |(label, _)| label);
    let id = id.trim_matches(['*', '_', '`']);
    ["Story ", "story ", "@story-"].iter().find_map(|prefix| id.strip_prefix(prefix)).unwrap_or(id)
}
