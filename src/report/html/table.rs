//! Writes tables.
//!
//! One that is too wide for a phone or for paper is laid out there as a list, with a label on each
//! cell.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::text::{Plain, Text};
use crate::text::shortened;

/// About this many letters fit across a phone, and across a sheet of A4.
const PHONE_WIDTH: usize = 38;
const PAPER_WIDTH: usize = 92;
/// A cell's padding and border take as much room as this many letters.
const PADDING: usize = 3;
/// A label is repeated in every cell of its column, so a long one would swell the page.
pub const LONGEST_LABEL: usize = 60;

pub fn write(out: &mut String, rows: &[Vec<String>]) {
    let Some((header, body)) = rows.split_first() else {
        return;
    };

    let class = class_for_width(least_width(rows));
    let labels: &[String] = if class.is_empty() { &[] } else { header };

    _ = write!(out, r#"<div class="wide" tabindex="0"><table{class}>"#);
    write_header(out, header);
    for row in body {
        write_row(out, row, labels);
    }
    out.push_str("</table></div>");
}

/// The attribute that makes a list of a table this wide. It is empty for a narrow one.
pub fn class_for_width(width: usize) -> &'static str {
    if width > PAPER_WIDTH {
        r#" class="stack wider""#
    } else if width > PHONE_WIDTH {
        r#" class="stack""#
    } else {
        ""
    }
}

fn write_header(out: &mut String, header: &[String]) {
    out.push_str("<tr>");
    for cell in header {
        if cell.is_empty() {
            out.push_str("<td></td>");
        } else {
            _ = write!(out, "<th>{}</th>", Text(cell));
        }
    }
    out.push_str("</tr>");
}

fn write_row(out: &mut String, row: &[String], labels: &[String]) {
    out.push_str("<tr>");
    for (column, cell) in row.iter().enumerate() {
        if let Some(label) = labels.get(column)
            && !cell.is_empty()
        {
            let label = shortened(label, LONGEST_LABEL);
            _ = write!(out, r#"<td data-h="{}">{}</td>"#, Plain(&label), Text(cell));
        } else {
            _ = write!(out, "<td>{}</td>", Text(cell));
        }
    }
    out.push_str("</tr>");
}

/// The table's width in letters, with every cell wrapped at every space.
pub fn least_width(rows: &[Vec<String>]) -> usize {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            for word in cell.split([' ', '\n']) {
                widths[column] = widths[column].max(word.width());
            }
        }
    }
    widths.iter().map(|width| width + PADDING).sum()
}
