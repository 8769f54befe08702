//! The cases that an exploration tried: each a situation, a move, and what the move changed.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{cell, rows::Conditions};

/// Stands for a topic that the World has no fact about.
pub const NO_FACT: &str = "(nothing)";

/// One table holds no more cases than this.
pub const MOST_CASES: usize = 100_000;

#[derive(Debug)]
pub struct CaseTable {
    /// The topics of the facts that make a situation.
    pub columns: Vec<String>,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// A fact for each column, and then the move.
    pub cells: Vec<String>,
    /// The facts that the move changed, by topic.
    pub effects: BTreeMap<String, String>,
}

impl CaseTable {
    /// The topics of the facts that some move changed.
    pub fn changed_topics(&self) -> BTreeSet<&String> {
        self.cases
            .iter()
            .flat_map(|case| case.effects.keys())
            .collect()
    }

    /// Whether both tables hold the same cases, in any order.
    pub fn has_same_cases(&self, other: &Self) -> bool {
        let ours: BTreeSet<&Case> = self.cases.iter().collect();
        let theirs: BTreeSet<&Case> = other.cases.iter().collect();
        ours == theirs
    }

    pub fn numbered(&self) -> NumberedCases<'_> {
        let cases: Vec<&Case> = self.cases.iter().collect();
        NumberedCases::of(&cases)
    }
}

/// Cases with a number in the place of each text, which makes them quick to compare.
pub struct NumberedCases<'a> {
    /// The texts of each column, in their natural order.
    pub values: Vec<Vec<&'a str>>,
    /// For each case and column, the position of its text in `values`.
    pub cases: Vec<Vec<usize>>,
}

impl<'a> NumberedCases<'a> {
    pub fn of(cases: &[&'a Case]) -> Self {
        let width = cases.first().map_or(0, |case| case.cells.len());
        let mut numbered = Self {
            values: Vec::new(),
            cases: vec![Vec::new(); cases.len()],
        };
        for column in 0..width {
            let values = distinct_texts(cases, column);
            let numbers: HashMap<&str, usize> = values.iter().copied().zip(0..).collect();
            for (case, cells) in cases.iter().zip(&mut numbered.cases) {
                cells.push(numbers[case.cells[column].as_str()]);
            }
            numbered.values.push(values);
        }
        numbered
    }

    /// A row's conditions as text, one for each column.
    pub fn cells(&self, conditions: &Conditions) -> Vec<String> {
        let mut cells = Vec::new();
        for (numbers, values) in conditions.iter().zip(&self.values) {
            let sentences = numbers.iter().map(|&number| values[number]);
            cells.push(cell::fold(sentences));
        }
        cells
    }
}

fn distinct_texts<'a>(cases: &[&'a Case], column: usize) -> Vec<&'a str> {
    let texts: foldhash::HashSet<&str> = cases
        .iter()
        .map(|case| case.cells[column].as_str())
        .collect();
    let mut texts = Vec::from_iter(texts);
    cell::sort(&mut texts);
    texts
}
