//! Reads a book's `README.md`: its title, its prose and its story catalogue.

mod layout;
mod table;

use std::collections::HashMap;

use self::{
    layout::Layout,
    table::{cells, is_comment, is_ruled_line},
};
use super::limits;
use crate::{
    model::{Book, Catalogue, Story},
    problem::{Findings, Problem},
    text::{self, Unique},
};

/// Gives the book's title, prose and catalogue. Prose is still as its author wrote it.
pub fn read(file: &str, source: &str, findings: &mut Findings) -> Book {
    let mut lines: Vec<&str> = source.lines().map(str::trim_end).collect();
    let layout = Layout::of(&lines);
    let title = take_title(&mut lines[layout.title.unwrap_or_default()]);

    let mut reader = Reader {
        file,
        lines: &lines,
        is_code: layout.is_code,
        opening: Vec::new(),
        catalogue: None,
        closing: Vec::new(),
        first_lines: HashMap::new(),
        anchors: Unique::default(),
        findings,
    };
    reader.read_all();
    if reader.catalogue.is_none() {
        reader.warn_of_a_near_catalogue();
    }

    Book {
        file: file.into(),
        title,
        opening: joined(&reader.opening),
        closing: joined(&reader.closing),
        catalogue: reader.catalogue,
        ..Book::default()
    }
}

/// Sorts the lines into prose and stories. A catalogue may be spread over several tables.
struct Reader<'a> {
    file: &'a str,
    lines: &'a [&'a str],
    /// For each line, whether it is in a code block.
    is_code: Vec<bool>,
    opening: Vec<&'a str>,
    catalogue: Option<Catalogue>,
    closing: Vec<&'a str>,
    /// The line on which each story was first listed, by its folded id.
    first_lines: HashMap<String, usize>,
    anchors: Unique,
    findings: &'a mut Findings,
}

/// How the rows of one table fit into the catalogue.
struct Shape {
    story_column: usize,
    /// How many other columns the catalogue has.
    width: usize,
    /// Where this table has each of those columns, if it has the same ones.
    order: Option<Vec<usize>>,
}

impl<'a> Reader<'a> {
    fn read_all(&mut self) {
        let lines = self.lines;
        let has_story_first = (0..lines.len()).any(|index| self.story_column_at(index) == Some(0));

        let mut index = 0;
        while index < lines.len() {
            // Beside the catalogue, a table such as "Decision | Story" only refers to stories.
            let story_column = match (self.story_column_at(index), &self.catalogue) {
                (Some(0), _) => 0,
                (Some(column), Some(catalogue)) if continues(catalogue, lines[index]) => column,
                (Some(column), None) if !has_story_first => column,
                _ => {
                    self.prose().push(lines[index]);
                    index += 1;
                    continue;
                }
            };

            let header = cells(lines[index]);
            if header.len() > limits::CATALOGUE_COLUMNS {
                self.report_too_many_columns(index);
                return;
            }
            let shape = self.read_header(header, story_column);
            let end = index + table::length(&lines[index..]);
            for row in index + 1..end {
                self.read_row(row, &shape);
            }
            index = end;
        }
    }

    fn story_column_at(&self, index: usize) -> Option<usize> {
        if self.is_code[index] {
            return None;
        }
        table::story_column(&self.lines[index..])
    }

    /// The prose that is being read: before the catalogue, or after its start.
    fn prose(&mut self) -> &mut Vec<&'a str> {
        match self.catalogue {
            None => &mut self.opening,
            Some(_) => &mut self.closing,
        }
    }

    /// The first table gives the catalogue its heading and its columns.
    fn read_header(&mut self, mut header: Vec<String>, story_column: usize) -> Shape {
        header.remove(story_column);
        drop_empty_header(self.prose());
        let heading = take_final_heading(self.prose());

        let mut shape = Shape {
            story_column,
            width: header.len(),
            order: None,
        };
        match &self.catalogue {
            None => {
                self.catalogue = Some(Catalogue {
                    heading,
                    columns: header,
                    stories: Vec::new(),
                });
            }
            Some(catalogue) if catalogue.columns.len() == header.len() => {
                shape.order = table::positions_of(&catalogue.columns, &header);
            }
            Some(catalogue) => shape.width = catalogue.columns.len(),
        }
        shape
    }

    fn read_row(&mut self, index: usize, shape: &Shape) {
        let row = self.lines[index];
        let line = index + 1;
        let mut cells = cells(row);
        if is_ruled_line(row) || is_comment(row) || cells.iter().all(String::is_empty) {
            return;
        }

        let id_cell = if shape.story_column < cells.len() {
            cells.remove(shape.story_column)
        } else {
            String::new()
        };
        let id = plain_id(&id_cell);
        if let Err(problem) = self.register_id(id, line) {
            self.findings
                .errors
                .push(problem.at(self.file, line).quoting(line, row));
        }

        let story = Story {
            id: id.into(),
            anchor: self.anchors.anchor(&format!("Story {id}")),
            cells: shape.fit(cells),
            line,
        };
        let catalogue = self.catalogue.as_mut().expect("a header has been read");
        catalogue.stories.push(story);
    }

    /// Fails unless a tag can name this story and no other.
    fn register_id(&mut self, id: &str, line: usize) -> Result<(), Problem> {
        if id.is_empty() {
            let help = "Give it a number, or move it out of the table.";
            return Err(Problem::new("this row names no story", help));
        }
        if id.contains([' ', '@']) {
            let cause = format!("no tag can name the story \"{id}\"");
            let help = "Use a short id with no spaces, such as 20 or C3.";
            return Err(Problem::new(cause, help));
        }
        let first = *self.first_lines.entry(text::folded(id)).or_insert(line);
        if first != line {
            let cause = format!("story {id} is listed twice, first on line {first}");
            return Err(Problem::new(cause, "Remove one row, or renumber it."));
        }
        Ok(())
    }

    fn report_too_many_columns(&mut self, index: usize) {
        let limit = limits::CATALOGUE_COLUMNS;
        let cause = format!("this catalogue passes the limit of {limit} columns");
        let problem = Problem::new(cause, "Remove some.").at(self.file, index + 1);
        self.findings.errors.push(problem);
    }

    fn warn_of_a_near_catalogue(&mut self) {
        for (index, header) in self.lines.iter().enumerate() {
            if self.is_code[index] || !table::is_nearly_a_catalogue(&self.lines[index..]) {
                continue;
            }
            let line = index + 1;
            let cause = "this table is not read as the story catalogue, so no story is checked";
            let problem = Problem::new(cause, "Head its first column \"Story\".");
            self.findings
                .warnings
                .push(problem.at(self.file, line).quoting(line, header));
            return;
        }
    }
}

impl Shape {
    /// Puts a row's cells in the catalogue's order. A short row is padded, and a long one keeps
    /// what it has too much in its last cell.
    fn fit(&self, mut cells: Vec<String>) -> Vec<String> {
        if let Some(order) = &self.order
            && order.len() == cells.len()
        {
            return order.iter().map(|&column| cells[column].clone()).collect();
        }
        if self.width > 0 && cells.len() > self.width {
            let last = self.width - 1;
            cells[last] = cells[last..].join(" | ");
        }
        cells.resize(self.width, String::new());
        cells
    }
}

/// Whether a header has the catalogue's columns and one more, which is that of the stories.
fn continues(catalogue: &Catalogue, header: &str) -> bool {
    let header = cells(header);
    header.len() == catalogue.columns.len() + 1
        && table::positions_of(&catalogue.columns, &header).is_some()
}

/// Gives the title that these lines hold, and blanks them so that later lines keep their numbers.
fn take_title(lines: &mut [&str]) -> String {
    let title = match *lines {
        [] => "",
        [heading] => {
            let after_hash = &heading.trim()[1..];
            after_hash.strip_suffix(" #").unwrap_or(after_hash)
        }
        [underlined, ..] => underlined,
    };
    lines.fill("");
    text::one_line(title).into_owned()
}

/// Word processors export a table with an empty header above its real one.
fn drop_empty_header(prose: &mut Vec<&str>) {
    if let [.., header, ruled_line] = prose[..]
        && is_ruled_line(ruled_line)
        && cells(header).iter().all(String::is_empty)
    {
        prose.truncate(prose.len() - 2);
    }
}

/// A heading right above the catalogue belongs to it. Gives an empty text if there is none.
fn take_final_heading(prose: &mut Vec<&str>) -> String {
    while prose.last() == Some(&"") {
        prose.pop();
    }
    match prose.pop_if(|line| is_heading(line)) {
        Some(heading) => heading.trim_start_matches('#').trim().into(),
        None => String::new(),
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// The id in `**20**`, `[20](link)`, `Story 20` or `@story-20`.
fn plain_id(cell: &str) -> &str {
    let mut id = cell;
    if let Some(link) = cell.strip_prefix('[')
        && let Some((label, _)) = link.split_once("](")
    {
        id = label;
    }
    id = table::without_emphasis(id);

    for prefix in ["story ", "@story-"] {
        if let Some((start, rest)) = id.split_at_checked(prefix.len())
            && start.eq_ignore_ascii_case(prefix)
        {
            return rest;
        }
    }
    id
}

fn joined(prose: &[&str]) -> String {
    prose.join("\n").trim_matches('\n').to_owned()
}
