//! Draws two tables as one, with the cells and rows that differ marked.

use std::fmt::Write;

use super::marked::{self, Folding};
use crate::{
    approval::{align::Pair, differences::table::AlignedTables},
    text::counted,
};

/// A table that has not changed is there to be read, so this many of its rows are in view.
const ROWS_OF_AN_UNCHANGED_TABLE: usize = 20;
/// In a wider table, a short row is not filled up with empty cells.
const MOST_COLUMNS_FILLED: usize = 100;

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

    out.push_str(r#"<div class="wide" tabindex="0"><table>"#);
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
            draw_row(out, &tables, row);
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

fn draw_row(out: &mut String, tables: &AlignedTables, row: Pair) {
    let columns = if tables.columns.len() <= MOST_COLUMNS_FILLED {
        &tables.columns
    } else {
        tables.columns_reached_by(row)
    };
    let is_header = row.sides().new == Some(0);

    _ = write!(out, r#"<tr class="{}">"#, marked::class_of(row));
    for &column in columns {
        let cell = tables.cells(row, column);
        let tag = if is_header && !cell.new.is_empty() {
            "th"
        } else {
            "td"
        };
        _ = write!(out, "<{tag}>{}</{tag}>", marked::merged(cell));
    }
    out.push_str("</tr>");
}
