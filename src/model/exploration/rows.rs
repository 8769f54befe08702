//! Merges many cases into few rows, without losing or adding any.
//!
//! A row stands for every combination of its cells, and each of those is a case that was tried.

use std::mem;

use foldhash::HashMap;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row {
    /// For each column, the numbers of the values that the row stands for, in rising order.
    pub conditions: Vec<Vec<usize>>,
    pub result: String,
}

/// Sorted rows that give `results[i]` for `cases[i]`, leaving out the cases that have no result.
pub fn summarise(cases: &[Vec<usize>], results: Vec<Option<String>>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (values, result) in cases.iter().zip(results) {
        if let Some(result) = result {
            let conditions = values.iter().map(|&value| vec![value]).collect();
            rows.push(Row { conditions, result });
        }
    }

    let width = cases.first().map_or(0, Vec::len);
    for column in (0..width).rev() {
        rows = merge_in_column(rows, column);
    }
    rows.sort_unstable();
    rows
}

/// Joins the rows that have the same result, and differ only in this column.
fn merge_in_column(rows: Vec<Row>, column: usize) -> Vec<Row> {
    let mut joined = HashMap::<Row, Vec<usize>>::default();
    for mut row in rows {
        let values = mem::take(&mut row.conditions[column]);
        joined.entry(row).or_default().extend(values);
    }

    let mut rows = Vec::new();
    for (mut row, mut values) in joined {
        values.sort_unstable();
        values.dedup();
        row.conditions[column] = values;
        rows.push(row);
    }
    rows
}
