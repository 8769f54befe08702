//! Merges many cases into few rows, without losing or adding any.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use foldhash::HashMap;

/// For each column, the numbers of the values that a row stands for.
///
/// An empty set means that the column makes no difference.
pub type Conditions = Vec<BTreeSet<usize>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Row<R> {
    pub conditions: Conditions,
    pub result: R,
}

/// One case, by the numbers of its values, with its result if it has one.
struct CaseResult<'a, R> {
    values: &'a [usize],
    result: &'a Option<R>,
}

/// Rows that give `results[i]` for `cases[i]`, leaving out the cases that have no result.
///
/// The last column of a case is its move.
pub fn summarise<R: Ord + Clone>(cases: &[Vec<usize>], results: &[Option<R>]) -> Vec<Row<R>> {
    let mut by_move = BTreeMap::<usize, Vec<CaseResult<R>>>::new();
    for (values, result) in cases.iter().zip(results) {
        let action = values[values.len() - 1];
        by_move
            .entry(action)
            .or_default()
            .push(CaseResult { values, result });
    }

    let mut rows = BTreeSet::new();
    for cases in by_move.values() {
        if cases.iter().all(|case| case.result.is_none()) {
            continue;
        }
        let matters = columns_that_matter(cases);
        for case in cases {
            if let Some(result) = case.result {
                rows.insert((values_that_matter(case.values, &matters), result));
            }
        }
    }

    let rows = rows.into_iter().map(|(values, result)| Row {
        conditions: values.into_iter().map(BTreeSet::from_iter).collect(),
        result: result.clone(),
    });
    merge(rows.collect())
}

fn values_that_matter(values: &[usize], matters: &[bool]) -> Vec<Option<usize>> {
    values
        .iter()
        .zip(matters)
        .map(|(value, matters)| matters.then_some(*value))
        .collect()
}

/// Drops each column that the result can be told without. Those with the most values go first.
fn columns_that_matter<R: Eq>(cases: &[CaseResult<R>]) -> Vec<bool> {
    let width = cases[0].values.len();
    let mut fact_columns: Vec<usize> = (0..width - 1).collect();
    fact_columns.sort_by_cached_key(|&column| Reverse(value_count(cases, column)));

    let mut matters = vec![true; width];
    for column in fact_columns {
        matters[column] = false;
        if !decide_the_result(cases, &matters) {
            matters[column] = true;
        }
    }
    matters
}

fn value_count<R>(cases: &[CaseResult<R>], column: usize) -> usize {
    let values: BTreeSet<usize> = cases.iter().map(|case| case.values[column]).collect();
    values.len()
}

/// Whether cases that agree in the chosen columns always have the same result.
fn decide_the_result<R: Eq>(cases: &[CaseResult<R>], chosen: &[bool]) -> bool {
    let mut results = HashMap::default();
    for case in cases {
        let first_result = results
            .entry(values_that_matter(case.values, chosen))
            .or_insert(case.result);
        if *first_result != case.result {
            return false;
        }
    }
    true
}

/// Joins rows that have the same result and differ in one column.
pub fn merge<R: Ord>(mut rows: Vec<Row<R>>) -> Vec<Row<R>> {
    let width = rows.first().map_or(0, |row| row.conditions.len());
    for column in (0..width).rev() {
        rows = merge_in_column(rows, column);
    }
    rows.sort();
    rows
}

fn merge_in_column<R: Ord>(rows: Vec<Row<R>>, column: usize) -> Vec<Row<R>> {
    let mut joined = BTreeMap::<(Row<R>, bool), BTreeSet<usize>>::new();
    for mut row in rows {
        let values = std::mem::take(&mut row.conditions[column]);
        // A row for any value must not be joined with one for some values.
        let is_for_any = values.is_empty();
        joined.entry((row, is_for_any)).or_default().extend(values);
    }
    let mut rows = Vec::new();
    for ((mut row, _), values) in joined {
        row.conditions[column] = values;
        rows.push(row);
    }
    rows
}
