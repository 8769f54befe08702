//! Tables, by row and cell. The first row is the header.

use super::text::{came_or_went, runs};
use crate::approval::{
    Finding,
    align::{self, Pair, align, hash},
    finding::without_numbers,
    quote::{contrasted, quoted},
};

type Rows = [Vec<String>];

/// Which old column and row each new one continues.
pub struct Aligned {
    pub columns: Vec<Pair>,
    pub rows: Vec<Pair>,
    moved_columns: Vec<usize>,
    /// For each side and each length of a row, how many of `columns` hold all of such a row's cells.
    reaches: [Vec<usize>; 2],
}

impl Aligned {
    /// The columns as far as either row goes. A short row must not cost what the widest does.
    pub fn columns_of(&self, tables: [&Rows; 2], row: Pair) -> &[Pair] {
        let reach = |side: usize| {
            let length = row[side].map_or(0, |row| tables[side][row].len());
            self.reaches[side][length.min(self.reaches[side].len() - 1)]
        };
        &self.columns[..reach(0).max(reach(1))]
    }
}

fn reaches(columns: &[Pair], side: usize) -> Vec<usize> {
    let mut reaches = vec![
        0;
        columns
            .iter()
            .filter_map(|pair| pair[side])
            .max()
            .map_or(1, |last| last + 2)
    ];
    for (position, pair) in columns.iter().enumerate() {
        if let Some(column) = pair[side] {
            reaches[column + 1] = position + 1;
        }
    }
    for length in 1..reaches.len() {
        reaches[length] = reaches[length].max(reaches[length - 1]);
    }
    reaches
}

pub fn cell(rows: &Rows, row: usize, column: usize) -> &str {
    rows.get(row)
        .and_then(|row| row.get(column))
        .map_or("", String::as_str)
}

pub fn aligned(old: &Rows, new: &Rows) -> Aligned {
    let column_texts = |rows: &Rows| -> Vec<(String, String)> {
        let text = |column| {
            (0..rows.len().min(50))
                .map(|row| cell(rows, row, column))
                .collect::<Vec<_>>()
                .join(" ")
        };
        (0..rows.first().map_or(0, Vec::len))
            .map(|column| (cell(rows, 0, column).into(), text(column)))
            .collect()
    };
    let mut columns = align(
        &column_texts(old),
        &column_texts(new),
        |(header, _)| hash(header),
        |(_, text)| text.clone(),
    );
    let moved_columns = align::join_moves(&mut columns, |was, now| {
        cell(old, 0, was) == cell(new, 0, now)
    });
    let reaches = [0, 1].map(|side| reaches(&columns, side));
    let mut aligned = Aligned {
        rows: Vec::new(),
        columns,
        moved_columns,
        reaches,
    };
    // A column that came or went must not make every row look changed.
    let [old_rows, new_rows] = [(old, 0), (new, 1)].map(|(rows, side)| {
        let text = |row| {
            let columns =
                aligned.columns_of([old, new], [0, 1].map(|each| (each == side).then_some(row)));
            let shared = columns
                .iter()
                .filter(|pair| !pair.contains(&None))
                .filter_map(|pair| pair[side]);
            shared
                .map(|column| cell(rows, row, column))
                .collect::<Vec<_>>()
                .join("\0")
                .trim_end_matches('\0')
                .to_owned()
        };
        (0..rows.len()).map(text).collect::<Vec<_>>()
    });
    aligned.rows = align::texts(&old_rows, &new_rows);
    aligned
}

pub fn findings(old: &Rows, new: &Rows) -> Vec<Finding> {
    let aligned = aligned(old, new);
    let Aligned {
        columns,
        rows,
        moved_columns,
        ..
    } = &aligned;
    let column = |rows: &Rows, column: usize, state: &str| {
        let cells: Vec<&str> = (0..rows.len().min(1000))
            .map(|row| cell(rows, row, column))
            .collect();
        Finding::behaviour(format!("the column {} is {state}.", quoted(cells[0])))
            .about((state, cells[0]), &cells)
    };
    let mut findings: Vec<Finding> = Vec::new();
    for pair in columns {
        match *pair {
            [Some(was), None] => findings.push(column(old, was, "gone")),
            [None, Some(now)] => findings.push(column(new, now, "new")),
            [_, Some(now)] if moved_columns.contains(&now) => {
                findings.push(Finding::behaviour(format!(
                    "the column {} has moved.",
                    quoted(cell(new, 0, now))
                )));
            }
            _ => {}
        }
    }
    let texts = |rows: &Rows| rows.iter().map(|row| row.join(" | ")).collect::<Vec<_>>();
    for run in runs(rows) {
        match run[0] {
            [Some(was), Some(now)] => {
                for (was_column, column) in aligned
                    .columns_of([old, new], run[0])
                    .iter()
                    .filter_map(|[was, now]| was.zip(*now))
                {
                    findings.extend(in_cell(cell(old, was, was_column), new, now, column));
                }
            }
            [Some(first), None] => findings.push(came_or_went(
                "row",
                "gone",
                first,
                &texts(&old[first..][..run.len()]),
            )),
            [None, Some(first)] => findings.push(came_or_went(
                "row",
                "new",
                first,
                &texts(&new[first..][..run.len()]),
            )),
            [None, None] => {}
        }
    }
    findings
}

fn in_cell(was: &str, new: &Rows, row: usize, column: usize) -> Vec<Finding> {
    let (now, header, label) = (
        cell(new, row, column),
        cell(new, 0, column),
        if column > 0 { cell(new, row, 0) } else { "" },
    );
    if was == now {
        return Vec::new();
    }
    let name = match (row, label) {
        (0, _) => format!("column {} of the first row", column + 1),
        _ if header.is_empty() => format!("column {} of row {row}", column + 1),
        (_, "") => format!("{} of row {row}", quoted(header)),
        _ => format!("{} of {} (row {row})", quoted(header), quoted(label)),
    };
    let findings = contrasted(was, now, |now, was| format!("{name} is {now}; was {was}."));
    findings
        .into_iter()
        .map(|finding| {
            finding
                .within(column)
                .with_facets([header, label].map(without_numbers))
        })
        .collect()
}
