//! Merges many cases into few rows, without losing or adding any.
//!
//! A row stands for every combination of its cells, and each of those is a case that was tried.

use std::collections::{BTreeMap, BTreeSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Row<R> {
    /// For each column, the numbers of the values that the row stands for.
    pub conditions: Vec<BTreeSet<usize>>,
    pub result: R,
}

/// Sorted rows that give `results[i]` for `cases[i]`, leaving out the cases that have no result.
pub fn summarise<R: Ord>(cases: &[Vec<usize>], results: Vec<Option<R>>) -> Vec<Row<R>> {
    let mut rows = Vec::new();
    for (values, result) in cases.iter().zip(results) {
        if let Some(result) = result {
            let conditions = values.iter().map(|&value| BTreeSet::from([value]));
            rows.push(Row {
                conditions: conditions.collect(),
                result,
            });
        }
    }

    let width = cases.first().map_or(0, Vec::len);
    for column in (0..width).rev() {
        rows = merge_in_column(rows, column);
    }
    rows.sort();
    rows
}

/// Joins the rows that have the same result, and differ only in this column.
fn merge_in_column<R: Ord>(rows: Vec<Row<R>>, column: usize) -> Vec<Row<R>> {
    let mut joined = BTreeMap::<Row<R>, BTreeSet<usize>>::new();
    for mut row in rows {
        let values = std::mem::take(&mut row.conditions[column]);
        joined.entry(row).or_default().extend(values);
    }

    let mut rows = Vec::new();
    for (mut row, values) in joined {
        row.conditions[column] = values;
        rows.push(row);
    }
    rows
}
