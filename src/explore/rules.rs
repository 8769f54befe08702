//! Merges many cases into few rows, without losing or adding any.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

/// For each column, the numbers of the values that a row stands for. Empty means that the column makes no difference.
pub type Conditions = Vec<BTreeSet<usize>>;

/// Rows that give `results[i]` for `cases[i]`, leaving out those for `None`. The last column is the move.
pub fn rules<R: Ord + Clone + Eq>(
    cases: &[Vec<usize>],
    results: &[Option<R>],
) -> Vec<(Conditions, R)> {
    let mut by_move = BTreeMap::<usize, Vec<(&[usize], &Option<R>)>>::new();
    for (case, result) in cases.iter().zip(results) {
        by_move
            .entry(case[case.len() - 1])
            .or_default()
            .push((case, result));
    }
    let mut rows = BTreeSet::new();
    for cases in by_move
        .values()
        .filter(|cases| cases.iter().any(|(_, result)| result.is_some()))
    {
        let matters = columns_that_matter(cases);
        for (case, result) in cases {
            if let Some(result) = result {
                rows.insert((
                    case.iter()
                        .zip(&matters)
                        .map(|(value, matters)| matters.then_some(*value))
                        .collect::<Vec<_>>(),
                    result,
                ));
            }
        }
    }
    merged(
        rows.into_iter()
            .map(|(cells, result)| {
                (
                    cells.into_iter().map(BTreeSet::from_iter).collect(),
                    result.clone(),
                )
            })
            .collect(),
    )
}

/// Drops each column that the result can be told without, trying those with the most values first.
fn columns_that_matter<R: Eq>(cases: &[(&[usize], &Option<R>)]) -> Vec<bool> {
    let width = cases[0].0.len();
    let mut matters = vec![true; width];
    let mut order: Vec<usize> = (0..width - 1).collect();
    order.sort_by_cached_key(|&column| {
        std::cmp::Reverse(
            cases
                .iter()
                .map(|(case, _)| case[column])
                .collect::<BTreeSet<_>>()
                .len(),
        )
    });
    for column in order {
        matters[column] = false;
        let mut seen = HashMap::default();
        let is_told_without = cases.iter().all(|(case, result)| {
            let kept: Vec<usize> = case
                .iter()
                .zip(&matters)
                .filter(|(_, matters)| **matters)
                .map(|(value, _)| *value)
                .collect();
            *seen.entry(kept).or_insert(*result) == *result
        });
        matters[column] = !is_told_without;
    }
    matters
}

/// Joins rows that have the same result and differ in one column.
pub fn merged<R: Ord>(mut rows: Vec<(Conditions, R)>) -> Vec<(Conditions, R)> {
    let width = rows.first().map_or(0, |(conditions, _)| conditions.len());
    for column in (0..width).rev() {
        let mut joined = BTreeMap::<(Conditions, bool, R), BTreeSet<usize>>::new();
        for (mut conditions, result) in rows {
            let values = std::mem::take(&mut conditions[column]);
            joined
                .entry((conditions, values.is_empty(), result))
                .or_default()
                .extend(values);
        }
        let restore = |((mut conditions, _, result), values): ((Conditions, bool, R), _)| {
            conditions[column] = values;
            (conditions, result)
        };
        rows = joined.into_iter().map(restore).collect();
    }
    rows.sort();
    rows
}
