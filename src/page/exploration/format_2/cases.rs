//! Reads format 2's cases: a table for each fact that changes, and one of all that was tried.

use foldhash::HashMap;

use crate::model::{
    Figure, Frame,
    exploration::{Case, CaseTable, MOST_CASES, cell},
};

pub const CAPTION_START: &str = "Tried: ";
const RESULT_HEADING_START: &str = "then: ";
const ALL_CASES_CAPTION: &str = "The cases that were tried.";

type Rows = Vec<Vec<String>>;

/// `None` unless these are the frames of a table of cases.
pub fn read(frames: &[Frame]) -> Option<CaseTable> {
    let [first, of_topics @ .., last] = frames else {
        return None;
    };
    if !first.caption.starts_with(CAPTION_START) || last.caption != ALL_CASES_CAPTION {
        return None;
    }
    let (header, tried) = rows_of(last)?.split_first()?;
    let mut cases = Vec::new();
    for row in tried.iter().filter(|row| row.len() == header.len()) {
        for cells in combinations(row, MOST_CASES - cases.len())? {
            cases.push(Case {
                cells,
                ..Case::default()
            });
        }
    }
    for rows in of_topics.iter().filter_map(rows_of) {
        let effects = EffectTable::read(header, rows)?;
        for case in &mut cases {
            if let Some(result) = effects.result_for(case) {
                case.effects.insert(effects.topic.into(), result.into());
            }
        }
    }
    let (_, columns) = header.split_last()?;
    Some(CaseTable {
        columns: columns.to_vec(),
        cases,
    })
}

fn rows_of(frame: &Frame) -> Option<&Rows> {
    match &frame.figure {
        Some(Figure::Table { rows }) => Some(rows),
        _ => None,
    }
}

/// Each way to take one sentence from every cell of a row. `None` if there are more than `most`.
fn combinations(row: &[String], most: usize) -> Option<Rows> {
    let mut combinations = vec![Vec::new()];
    for folded in row {
        let sentences = cell::unfold(folded)?;
        if combinations.len() * sentences.len() > most {
            return None;
        }
        let mut longer = Vec::new();
        for start in &combinations {
            for sentence in &sentences {
                let mut combination: Vec<String> = start.clone();
                combination.push(sentence.clone());
                longer.push(combination);
            }
        }
        combinations = longer;
    }
    Some(combinations)
}

/// The table of one topic, as it was read.
struct EffectTable<'a> {
    topic: &'a str,
    /// The columns of a case that this table asks about, without the move.
    fact_columns: Vec<usize>,
    rows: Vec<EffectRow<'a>>,
    /// The positions of the rows that may fit a case, so that a case need not try them all.
    index: HashMap<RowKey, Vec<usize>>,
}

struct EffectRow<'a> {
    /// Each column that the row asks about, with the facts that it admits there.
    conditions: Vec<(usize, Vec<String>)>,
    result: &'a str,
}

#[derive(PartialEq, Eq, Hash)]
struct RowKey {
    /// The first column that a row asks about, and a fact that it admits there.
    first_fact: Option<(usize, String)>,
    action: String,
}

impl<'a> EffectTable<'a> {
    /// `header` is that of the table of all cases.
    fn read(header: &[String], table: &'a Rows) -> Option<Self> {
        let (headings, rows) = table.split_first()?;
        let [fact_headings @ .., _move, result_heading] = &headings[..] else {
            return None;
        };
        let mut effects = Self {
            topic: result_heading.strip_prefix(RESULT_HEADING_START)?,
            fact_columns: Vec::new(),
            rows: Vec::new(),
            index: HashMap::default(),
        };
        for heading in fact_headings {
            effects
                .fact_columns
                .push(header.iter().position(|known| known == heading)?);
        }
        for row in rows {
            effects.add_row(row)?;
        }
        Some(effects)
    }

    fn add_row(&mut self, row: &'a [String]) -> Option<()> {
        let [facts @ .., actions, result] = row else {
            return None;
        };
        let mut conditions = Vec::new();
        for (&column, folded) in self.fact_columns.iter().zip(facts) {
            if !folded.is_empty() {
                conditions.push((column, cell::unfold(folded)?));
            }
        }
        let first_facts = match conditions.first() {
            Some((column, facts)) => facts
                .iter()
                .map(|fact| Some((*column, fact.clone())))
                .collect(),
            None => vec![None],
        };
        for action in cell::unfold(actions)? {
            for first_fact in &first_facts {
                let key = RowKey {
                    first_fact: first_fact.clone(),
                    action: action.clone(),
                };
                self.index.entry(key).or_default().push(self.rows.len());
            }
        }
        self.rows.push(EffectRow { conditions, result });
        Some(())
    }

    fn result_for(&self, case: &Case) -> Option<&'a str> {
        let action = case.cells.last()?;
        let facts = self
            .fact_columns
            .iter()
            .map(|&column| Some((column, case.cells[column].clone())));
        for first_fact in facts.chain([None]) {
            let key = RowKey {
                first_fact,
                action: action.clone(),
            };
            for &position in self.index.get(&key).into_iter().flatten() {
                let row = &self.rows[position];
                if row.admits(case) {
                    return Some(row.result);
                }
            }
        }
        None
    }
}

impl EffectRow<'_> {
    fn admits(&self, case: &Case) -> bool {
        self.conditions
            .iter()
            .all(|(column, facts)| facts.contains(&case.cells[*column]))
    }
}
