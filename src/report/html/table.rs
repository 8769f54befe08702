//! Tables. One that is too wide for a phone or for paper is laid out there as a list, with a label on each cell.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::text::{Plain, Text};

/// About how many letters fit across a phone, and across A4.
const PHONE: usize = 38;
const PAPER: usize = 92;
/// What a cell's padding and border take, in letters.
const PADDING: usize = 3;
/// A label stands beside every cell of its column, so a long one would multiply.
const LONGEST_LABEL: usize = 60;

pub fn write(out: &mut String, rows: &[Vec<String>]) {
    let Some(header) = rows.first() else { return };
    let class = match least_width(rows) {
        width if width > PAPER => r#" class="stack wider""#,
        width if width > PHONE => r#" class="stack""#,
        _ => "",
    };
    let is_labelled = !class.is_empty() && rows.len() > 1;
    _ = write!(out, r#"<div class="wide" tabindex="0"><table{class}>"#);
    for (index, row) in rows.iter().enumerate() {
        out.push_str("<tr>");
        for (column, cell) in row.iter().enumerate() {
            let tag = if index == 0 && !cell.is_empty() {
                "th"
            } else {
                "td"
            };
            _ = match header
                .get(column)
                .filter(|_| is_labelled && index > 0 && !cell.is_empty())
            {
                Some(label) => {
                    write!(
                        out,
                        r#"<td data-h="{}">{}</td>"#,
                        Plain(&crate::text::shortened(label, LONGEST_LABEL)),
                        Text(cell)
                    )
                }
                None => write!(out, "<{tag}>{}</{tag}>", Text(cell)),
            };
        }
        out.push_str("</tr>");
    }
    out.push_str("</table></div>");
}

/// With every cell wrapped at every space.
fn least_width(rows: &[Vec<String>]) -> usize {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths
            .iter_mut()
            .zip(row)
            .filter(|(width, cell)| cell.len() > **width)
        {
            *width = cell
                .split([' ', '\n'])
                .map(UnicodeWidthStr::width)
                .fold(*width, usize::max);
        }
    }
    widths.into_iter().map(|width| width + PADDING).sum()
}
