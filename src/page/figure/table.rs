//! Tables, of frames and of steps.

use crate::page::escape::{self, unescaped};

/// Past this many empty cells, short rows stay short. Markdown pads them as it shows them.
const MOST_PADDING: usize = 100_000;

/// The first row is the header. Short rows are padded.
pub fn write(out: &mut String, indent: &str, rows: &[Vec<String>]) {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    if columns == 0 {
        return;
    }
    let is_padded = rows.iter().map(|row| columns - row.len()).sum::<usize>() <= MOST_PADDING;
    out.push('\n');
    for (index, row) in rows.iter().enumerate() {
        out.extend([indent, "|"]);
        for column in 0..if is_padded || index == 0 {
            columns
        } else {
            row.len().max(1)
        } {
            out.push(' ');
            escape::exact(out, row.get(column).map_or("", String::as_str));
            out.push_str(" |");
        }
        if index == 0 {
            out.extend(["\n", indent, &"|---".repeat(columns), "|"]);
        }
        out.push('\n');
    }
}

pub fn read(text: &str) -> Vec<Vec<String>> {
    let mut lines = text.lines();
    let header = lines.next();
    header
        .into_iter()
        .chain(lines.skip(1))
        .map(|row| cells(row).into_iter().map(unescaped).collect())
        .collect()
}

/// The cells of a row, still escaped.
pub fn cells(row: &str) -> Vec<&str> {
    let row = row.trim_start();
    let mut cells = escape::split(row.strip_prefix('|').unwrap_or(row), "|");
    cells.pop_if(|last| last.is_empty());
    cells
}
