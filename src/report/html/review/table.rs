//! Draws two tables as one, with the cells and rows that differ marked.

use std::fmt::Write;

use super::marked::{self, Folding};
use crate::{
    approval::{align::Pair, differences::table::AlignedTables},
    model::OldAndNew,
    report::html::{
        table::{LONGEST_LABEL, class_for_width, least_width},
        text::Plain,
    },
    text::{counted, shortened},
};

/// A table that has not changed is there to be read, so this many of its rows are in view.
const ROWS_OF_AN_UNCHANGED_TABLE: usize = 20;
/// In a wider table, a short row is not filled up with empty cells.
const MOST_COLUMNS_FILLED: usize = 100;
/// A longer cell is text, whatever digits it holds.
const LONGEST_NUMBER: usize = 30;
const LETTERS_IN_A_UNIT: usize = 3;

pub fn draw(out: &mut String, old: &[Vec<String>], new: &[Vec<String>]) {
    let tables = AlignedTables::of(old, new);
    let rows = tables.rows.iter();
    let differs: Vec<bool> = rows.map(|&row| row_differs(&tables, row)).collect();
    let always_in_view = if old == new {
        ROWS_OF_AN_UNCHANGED_TABLE
    } else {
        1
    };
    let folding = Folding::of(&differs, always_in_view);

    let class = class_for_width(least_width(old).max(least_width(new)));
    _ = write!(out, r#"<div class="wide" tabindex="0"><table{class}>"#);
    let labels = if class.is_empty() {
        Vec::new()
    } else {
        labels(&tables)
    };
    for run in &folding.runs {
        let rows = &tables.rows[run.rows.clone()];
        if run.is_folded {
            _ = write!(
                out,
                r#"<tr><td class="fold" colspan="{}">{}</td></tr>"#,
                tables.columns.len(),
                counted(rows.len(), "unchanged row")
            );
            continue;
        }
        for &row in rows {
            draw_row(out, &tables, row, &labels);
        }
    }
    out.push_str("</table></div>");
    folding.note_what_is_left_out(out, "row");
}

fn row_differs(tables: &AlignedTables, row: Pair) -> bool {
    let columns = tables.columns_reached_by(row).iter();
    let mut cells = columns.map(|&column| tables.cells(row, column));
    !row.has_both() || cells.any(|cell| cell.old != cell.new)
}

/// What stands before each column's cells where the table is laid out as a list.
fn labels(tables: &AlignedTables) -> Vec<String> {
    let mut labels = Vec::new();
    for &column in &tables.columns {
        let headers = tables.cells(Pair::Both { old: 0, new: 0 }, column);
        let header = if headers.new.is_empty() {
            headers.old
        } else {
            headers.new
        };
        labels.push(shortened(header, LONGEST_LABEL).into());
    }
    labels
}

fn draw_row(out: &mut String, tables: &AlignedTables, row: Pair, labels: &[String]) {
    let columns = if tables.columns.len() <= MOST_COLUMNS_FILLED {
        &tables.columns
    } else {
        tables.columns_reached_by(row)
    };
    let is_header = row.sides().new == Some(0);

    _ = write!(out, r#"<tr class="{}">"#, marked::class_of(row));
    for (position, &column) in columns.iter().enumerate() {
        let cell = tables.cells(row, column);
        let html = cell_html(cell);
        if is_header && !cell.new.is_empty() {
            _ = write!(out, "<th>{html}</th>");
        } else if let Some(label) = labels.get(position)
            && !is_header
            && !html.is_empty()
        {
            _ = write!(out, r#"<td data-h="{}">{html}</td>"#, Plain(label));
        } else {
            _ = write!(out, "<td>{html}</td>");
        }
    }
    out.push_str("</tr>");
}

/// The old and the new number each stand whole, and a line may break only between them.
fn cell_html(cell: OldAndNew<&str>) -> String {
    if !is_number_or_empty(cell.old) || !is_number_or_empty(cell.new) {
        return marked::merged(cell);
    }
    let sides = marked::apart(cell);
    let mut numbers = vec![sides.old, sides.new];
    numbers.dedup();
    numbers.retain(|html| !html.is_empty());
    let spans = numbers
        .iter()
        .map(|html| format!(r#"<span class="figures">{html}</span>"#));
    spans.collect::<Vec<_>>().join(" ")
}

/// A number may have a sign, separators and a unit. A date counts as one too.
fn is_number_or_empty(cell: &str) -> bool {
    let digits = cell.chars().filter(char::is_ascii_digit).count();
    let letters = cell
        .chars()
        .filter(|character| character.is_alphabetic())
        .count();
    cell.is_empty() || (digits > 0 && letters <= LETTERS_IN_A_UNIT && cell.len() <= LONGEST_NUMBER)
}
