//! Compares tables, by row and cell. The first row is the header.

use foldhash::HashSet;

use super::text::{came_or_went, runs};
use crate::{
    approval::{
        Finding,
        align::{self, Pair, align, hash},
        contrast::contrasted,
        finding::without_numbers,
        quote::quoted,
    },
    model::OldAndNew,
};

/// A renamed column is known by this many of its first cells.
const CELLS_TO_KNOW_A_COLUMN_BY: usize = 50;
/// Columns that came or went are the same change if this many of their first cells are the same.
const CELLS_TO_GROUP_A_COLUMN_BY: usize = 1000;

type Rows = [Vec<String>];

/// Two tables, with each new column and row beside the old one that it continues.
pub struct AlignedTables<'a> {
    old: &'a Rows,
    new: &'a Rows,
    pub columns: Vec<Pair>,
    pub rows: Vec<Pair>,
    /// The new positions of the columns that moved.
    moved_columns: Vec<usize>,
    /// For each length that a row can have, how many of `columns` it takes to hold its cells.
    widths: OldAndNew<Vec<usize>>,
}

impl<'a> AlignedTables<'a> {
    pub fn of(old: &'a Rows, new: &'a Rows) -> Self {
        let mut columns = align(
            &columns_of(old),
            &columns_of(new),
            |column| hash(column[0]),
            |column| column.join(" "),
        );
        part_columns_that_moved(&mut columns, old, new);
        let moved_columns = align::join_moves(&mut columns, |from, to| {
            cell(old, 0, from) == cell(new, 0, to)
        });
        let widths = OldAndNew {
            old: widths_by_length(columns.iter().map(|pair| pair.sides().old)),
            new: widths_by_length(columns.iter().map(|pair| pair.sides().new)),
        };
        let mut tables = Self {
            old,
            new,
            columns,
            rows: Vec::new(),
            moved_columns,
            widths,
        };
        tables.rows = tables.aligned_rows();
        tables
    }

    /// Only shared columns count, or one that came or went would make every row look changed.
    fn aligned_rows(&self) -> Vec<Pair> {
        let old_rows = (0..self.old.len()).map(Pair::Removed);
        let new_rows = (0..self.new.len()).map(Pair::Added);
        let old_texts: Vec<String> = old_rows.map(|row| self.shared_text(row)).collect();
        let new_texts: Vec<String> = new_rows.map(|row| self.shared_text(row)).collect();
        align::texts(&old_texts, &new_texts)
    }

    /// The cells in the shared columns of a row of one side, as one text.
    fn shared_text(&self, row: Pair) -> String {
        let mut text = String::new();
        for &column in self.columns_reached_by(row) {
            if column.has_both() {
                let cells = self.cells(row, column);
                text.extend([cells.old, cells.new, "\0"]);
            }
        }
        text.trim_end_matches('\0').into()
    }

    /// The columns as far as either side of a row goes. A short row must not cost what a wide does.
    pub fn columns_reached_by(&self, row: Pair) -> &[Pair] {
        let rows = row.items(self.old, self.new).sides();
        let lengths = rows.map(|row| row.map_or(0, Vec::len));
        let old_width = self.widths.old[lengths.old.min(self.widths.old.len() - 1)];
        let new_width = self.widths.new[lengths.new.min(self.widths.new.len() - 1)];
        &self.columns[..old_width.max(new_width)]
    }

    /// The text on each side where a row and a column cross. It is empty where a side has no cell.
    pub fn cells(&self, row: Pair, column: Pair) -> OldAndNew<&'a str> {
        let row = row.sides();
        let column = column.sides();
        let mut cells = OldAndNew::default();
        if let (Some(row), Some(column)) = (row.old, column.old) {
            cells.old = cell(self.old, row, column);
        }
        if let (Some(row), Some(column)) = (row.new, column.new) {
            cells.new = cell(self.new, row, column);
        }
        cells
    }
}

fn cell(rows: &Rows, row: usize, column: usize) -> &str {
    let cell = rows.get(row).and_then(|row| row.get(column));
    cell.map_or("", String::as_str)
}

/// The first cells of a column, from its header on.
fn top_of_column(rows: &Rows, column: usize, most: usize) -> Vec<&str> {
    let row_count = rows.len().min(most);
    (0..row_count).map(|row| cell(rows, row, column)).collect()
}

fn columns_of(rows: &Rows) -> Vec<Vec<&str>> {
    let column_count = rows.first().map_or(0, Vec::len);
    (0..column_count)
        .map(|column| top_of_column(rows, column, CELLS_TO_KNOW_A_COLUMN_BY))
        .collect()
}

/// A column whose header stands elsewhere on the other side has moved there, and was not renamed.
fn part_columns_that_moved(columns: &mut Vec<Pair>, old_rows: &Rows, new_rows: &Rows) {
    let headers = OldAndNew {
        old: old_rows,
        new: new_rows,
    }
    .map(|rows| {
        let header = rows.first().into_iter().flatten();
        header
            .map(String::as_str)
            .filter(|header| !header.is_empty())
            .collect::<HashSet<_>>()
    });
    for pair in std::mem::take(columns) {
        if let Pair::Both { old, new } = pair {
            let old_header = cell(old_rows, 0, old);
            let new_header = cell(new_rows, 0, new);
            let one_is_elsewhere =
                headers.new.contains(old_header) || headers.old.contains(new_header);
            if old_header != new_header && one_is_elsewhere {
                columns.extend([Pair::Removed(old), Pair::Added(new)]);
                continue;
            }
        }
        columns.push(pair);
    }
}

/// `columns` has, for each aligned column, its position on one side.
fn widths_by_length(columns: impl Iterator<Item = Option<usize>>) -> Vec<usize> {
    let mut widths = vec![0];
    for (position, column) in columns.enumerate() {
        let Some(column) = column else { continue };
        let length = column + 1;
        if widths.len() <= length {
            widths.resize(length + 1, 0);
        }
        widths[length] = position + 1;
    }
    // A column may have moved to the right of later ones.
    for length in 1..widths.len() {
        widths[length] = widths[length].max(widths[length - 1]);
    }
    widths
}

pub fn findings(old: &Rows, new: &Rows) -> Vec<Finding> {
    let tables = AlignedTables::of(old, new);
    let mut findings = in_columns(&tables);
    for run in runs(&tables.rows) {
        match run[0] {
            Pair::Both { .. } => findings.extend(in_row(&tables, run[0])),
            Pair::Removed(first) => findings.push(rows_came_or_went("gone", old, first, run.len())),
            Pair::Added(first) => findings.push(rows_came_or_went("new", new, first, run.len())),
        }
    }
    findings
}

fn in_columns(tables: &AlignedTables) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &pair in &tables.columns {
        match pair {
            Pair::Removed(old) => findings.push(column_came_or_went("gone", tables.old, old)),
            Pair::Added(new) => findings.push(column_came_or_went("new", tables.new, new)),
            Pair::Both { new, .. } if tables.moved_columns.contains(&new) => {
                let header = quoted(cell(tables.new, 0, new));
                let words = format!("the column {header} has moved.");
                findings.push(Finding::behaviour(words));
            }
            Pair::Both { .. } => {}
        }
    }
    findings
}

fn column_came_or_went(state: &str, rows: &Rows, column: usize) -> Finding {
    let cells = top_of_column(rows, column, CELLS_TO_GROUP_A_COLUMN_BY);
    let header = cells[0];
    Finding::behaviour(format!("the column {} is {state}.", quoted(header)))
        .about((state, header), &cells)
}

fn rows_came_or_went(state: &str, rows: &Rows, first: usize, count: usize) -> Finding {
    let rows = &rows[first..first + count];
    let texts: Vec<String> = rows.iter().map(|row| row.join(" | ")).collect();
    came_or_went("row", state, first, &texts)
}

fn in_row(tables: &AlignedTables, row: Pair) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &column in tables.columns_reached_by(row) {
        let cells = tables.cells(row, column);
        if column.has_both() && cells.old != cells.new {
            findings.extend(in_cell(cells, tables.new, row.latest(), column.latest()));
        }
    }
    findings
}

/// `row` and `column` are the cell's position in the new `rows`.
fn in_cell(cells: OldAndNew<&str>, rows: &Rows, row: usize, column: usize) -> Vec<Finding> {
    let header = cell(rows, 0, column);
    let label = if column > 0 { cell(rows, row, 0) } else { "" };
    let name = if row == 0 {
        format!("column {} of the first row", column + 1)
    } else if header.is_empty() {
        format!("column {} of row {row}", column + 1)
    } else if label.is_empty() {
        format!("{} of row {row}", quoted(header))
    } else {
        format!("{} of {} (row {row})", quoted(header), quoted(label))
    };

    let mut findings = Vec::new();
    for finding in contrasted(&format!("{name} is"), cells.old, cells.new) {
        findings.push(
            finding
                .within(column)
                .naming_its_value(header)
                .with_facet(without_numbers(header))
                .with_facet(without_numbers(label)),
        );
    }
    findings
}
