//! Reads a book's `README.md`: its title, its prose and its story catalogue.

use std::{collections::HashMap, ops::Range};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::limits;
use crate::{
    model::{Book, Catalogue, Story},
    problem::{Findings, Problem},
    text,
};

/// The book's title, prose and catalogue. Prose is still as its author wrote it.
pub fn read(file: &str, source: &str, findings: &mut Findings) -> Book {
    let mut lines: Vec<&str> = source.lines().map(str::trim_end).collect();
    let Outline { title, in_code } = outline(&lines);
    let mut book = Book {
        file: file.into(),
        title: take_title(&mut lines[title.unwrap_or_default()]),
        ..Book::default()
    };
    let (mut opening, mut closing) = (Vec::new(), Vec::new());
    let (mut first_lines, mut anchors) = (HashMap::new(), text::Unique::default());
    let story_column_at = |index: usize| story_column(&lines[index..]).filter(|_| !in_code[index]);
    let has_story_first = (0..lines.len()).any(|index| story_column_at(index) == Some(0));
    let mut index = 0;
    while let Some(&current) = lines.get(index) {
        // Beside the catalogue, a table such as "Decision | Story" only refers to stories.
        let lists_stories = |column: &usize| match &book.catalogue {
            _ if *column == 0 => true,
            Some(catalogue) => {
                cells(current).len() == catalogue.columns.len() + 1
                    && order_of(&catalogue.columns, &cells(current)).is_some()
            }
            None => !has_story_first,
        };
        let prose = if book.catalogue.is_some() {
            &mut closing
        } else {
            &mut opening
        };
        let Some(story_column) = story_column_at(index).filter(lists_stories) else {
            prose.push(current);
            index += 1;
            continue;
        };
        let mut header = cells(current);
        if header.len() > limits::CATALOGUE_COLUMNS {
            let cause = format!(
                "this catalogue passes the limit of {} columns",
                limits::CATALOGUE_COLUMNS
            );
            findings
                .errors
                .push(Problem::new(cause, "Remove some.").at(file, index + 1));
            break;
        }
        header.remove(story_column);
        drop_empty_header(prose);
        let heading = take_final_heading(prose);
        let same_width = book
            .catalogue
            .as_ref()
            .filter(|catalogue| catalogue.columns.len() == header.len());
        let order = same_width.and_then(|catalogue| order_of(&catalogue.columns, &header));
        let catalogue = book.catalogue.get_or_insert_with(|| Catalogue {
            heading,
            columns: header,
            stories: Vec::new(),
        });
        let end = index + table_length(&lines[index..]);
        for (row, number) in lines[index + 1..end].iter().zip(index + 2..) {
            let mut cells = cells(row);
            if is_rule(row) || is_comment(row) || cells.iter().all(String::is_empty) {
                continue;
            }
            let id = if story_column < cells.len() {
                cells.remove(story_column)
            } else {
                String::new()
            };
            let id = plain_id(&id);
            let first = *first_lines.entry(text::folded(id)).or_insert(number);
            if let Some(problem) = flaw(id, (first != number).then_some(first)) {
                findings
                    .errors
                    .push(problem.at(file, number).quoting(number, row));
            }
            if let Some(order) = order.as_ref().filter(|order| order.len() == cells.len()) {
                cells = order.iter().map(|&column| cells[column].clone()).collect();
            }
            fit(&mut cells, catalogue.columns.len());
            catalogue.stories.push(Story {
                id: id.into(),
                anchor: anchors.anchor(&format!("Story {id}")),
                cells,
                line: number,
            });
        }
        index = end;
    }
    if book.catalogue.is_none()
        && let Some(index) = (0..lines.len())
            .find(|&index| !in_code[index] && is_nearly_a_catalogue(&lines[index..]))
    {
        let cause = "this table is not read as the story catalogue, so no story is checked";
        let problem = Problem::new(cause, "Head its first column \"Story\".");
        findings
            .warnings
            .push(problem.at(file, index + 1).quoting(index + 1, lines[index]));
    }
    let prose = |lines: Vec<&str>| lines.join("\n").trim_matches('\n').to_owned();
    (book.opening, book.closing) = (prose(opening), prose(closing));
    book
}

fn flaw(id: &str, earlier_line: Option<usize>) -> Option<Problem> {
    if id.is_empty() {
        Some(Problem::new(
            "this row names no story",
            "Give it a number, or move it out of the table.",
        ))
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

/// Where the title and the code are, by line.
struct Outline {
    title: Option<Range<usize>>,
    in_code: Vec<bool>,
}

fn outline(lines: &[&str]) -> Outline {
    // Only titles and fences are wanted, so no HTML, quote, list or indentation may take one in.
    let markdown: String = lines
        .iter()
        .map(|line| line.trim_start().replace(['<', '>', '-', '*'], "x") + "\n")
        .collect();
    let line_ends: Vec<usize> = markdown
        .match_indices('\n')
        .map(|(offset, _)| offset)
        .collect();
    let line_of = |offset: usize| line_ends.partition_point(|end| *end < offset);
    let mut outline = Outline {
        title: None,
        in_code: vec![false; lines.len()],
    };
    let mut is_past_code = false;
    for (event, range) in Parser::new(&markdown).into_offset_iter() {
        let span = || line_of(range.start)..line_of(range.end - 1) + 1;
        let starts_line = markdown[..range.start]
            .bytes()
            .next_back()
            .is_none_or(|byte| byte == b'\n');
        match event {
            Event::Start(Tag::CodeBlock(_)) if starts_line => {
                outline.in_code[span()].fill(true);
                is_past_code = true;
            }
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) if starts_line && !is_past_code => {
                // Of an underlined paragraph, the last line is the title.
                let span = span();
                outline
                    .title
                    .get_or_insert(span.start.max(span.end.saturating_sub(2))..span.end);
            }
            _ => {}
        }
    }
    outline
}

/// Its lines are blanked, so that line numbers hold.
fn take_title(lines: &mut [&str]) -> String {
    let title = match *lines {
        [line] => line.trim()[1..]
            .strip_suffix(" #")
            .unwrap_or(&line.trim()[1..]),
        [line, ..] => line,
        [] => "",
    };
    lines.fill("");
    text::one_line(title).into_owned()
}

/// Word processors export a table with an empty header above its real one.
fn drop_empty_header(prose: &mut Vec<&str>) {
    if matches!(prose[..], [.., header, rule] if is_rule(rule) && cells(header).iter().all(String::is_empty))
    {
        prose.truncate(prose.len() - 2);
    }
}

/// Where each of `columns` stands in `header`, if all are there.
fn order_of(columns: &[String], header: &[String]) -> Option<Vec<usize>> {
    let positions: HashMap<_, _> = header
        .iter()
        .map(|name| text::folded(name))
        .zip(0..)
        .collect();
    columns
        .iter()
        .map(|name| positions.get(&text::folded(name)).copied())
        .collect()
}

fn is_nearly_a_catalogue(lines: &[&str]) -> bool {
    let is_close = |heading: &String| {
        let heading = text::shortened(heading, 40).to_lowercase();
        heading.contains("story") && !heading.contains("history")
            || heading.contains("stories")
            || strsim::osa_distance(&heading, "story") == 1
    };
    lines.get(1).is_some_and(|next| is_rule(next)) && cells(lines[0]).first().is_some_and(is_close)
}

/// A heading right above the catalogue belongs to it.
fn take_final_heading(prose: &mut Vec<&str>) -> String {
    while prose.pop_if(|line| line.is_empty()).is_some() {}
    let heading =
        prose.pop_if(|line| line.trim_start_matches('#').starts_with(' ') && line.starts_with('#'));
    heading.map_or(String::new(), |heading| {
        heading.trim_start_matches('#').trim().into()
    })
}

/// Which column is headed `Story`, if `lines` starts with such a table.
fn story_column(lines: &[&str]) -> Option<usize> {
    let is_header =
        |line: &str| lines.get(1).is_some_and(|next| is_rule(next)) && line.contains('|');
    let is_story = |cell: &String| {
        cell.trim_matches(['*', '_', '`'])
            .eq_ignore_ascii_case("story")
    };
    let column = lines[0]
        .contains('|')
        .then(|| cells(lines[0]).iter().position(is_story))??;
    // Without its ruled line a table is still a catalogue: missing it would switch the story check off.
    (is_header(lines[0]) || (column == 0 && lines[0].trim_start().starts_with('|')))
        .then_some(column)
}

/// A table goes on over blank lines and comments, until prose or another table begins.
fn table_length(lines: &[&str]) -> usize {
    let mut length = 1;
    for (index, line) in lines
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, line)| !line.is_empty() && !is_comment(line))
    {
        let starts_table = lines.get(index + 1).is_some_and(|next| is_rule(next));
        let is_row = if index == length {
            line.contains('|') && !(starts_table && story_column(&lines[index..]).is_some())
        } else {
            line.trim_start().starts_with('|') && !starts_table
        };
        if !is_row {
            break;
        }
        length = index + 1;
    }
    length
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("<!--") && line.ends_with("-->")
}

fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|c| "|-: \t".contains(c))
}

fn cells(row: &str) -> Vec<String> {
    let row = row.trim().replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    row.strip_suffix('|')
        .unwrap_or(row)
        .split('|')
        .map(|cell| text::one_line(cell).replace('\0', "|"))
        .collect()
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
    let id = cell
        .strip_prefix('[')
        .and_then(|link| link.split_once("]("))
        .map_or(cell, |(label, _)| label);
    let id = id.trim_matches(['*', '_', '`']);
    let has = |prefix: &&str| {
        id.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    ["story ", "@story-"]
        .into_iter()
        .find(has)
        .map_or(id, |prefix| &id[prefix.len()..])
}
