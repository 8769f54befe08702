//! A table of cases as frames: one table for each fact that changes, and one of all that was tried.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::{
    model::{
        Figure, Frame,
        exploration::{
            Case, CaseTable, MOST_CASES, NumberedCases, cell,
            rows::{self, Row},
        },
    },
    text::counted,
};

pub(super) const CAPTION_START: &str = "Tried: ";
const MOVE_HEADING: &str = "move";
const RESULT_HEADING_START: &str = "then: ";
const ALL_CASES_CAPTION: &str = "The cases that were tried.";

type Rows = Vec<Vec<String>>;

/// `limit` says why there may be more cases.
pub fn frames(table: &CaseTable, limit: Option<&str>) -> Vec<Frame> {
    let numbered = table.numbered();
    let mut header = table.columns.clone();
    header.push(MOVE_HEADING.into());

    let mut frames = vec![Frame::new(extent(table, &numbered, limit))];
    for topic in table.changed_topics() {
        let caption = format!("What changes: {topic}. In any other case it stays as it was.");
        let results: Vec<_> = table
            .cases
            .iter()
            .map(|case| case.effects.get(topic))
            .collect();
        frames.push(Frame::new(caption).table(effect_table(&numbered, &header, topic, &results)));
    }
    frames.push(Frame::new(ALL_CASES_CAPTION).table(tried_table(&numbered, header)));
    frames
}

fn extent(table: &CaseTable, numbered: &NumberedCases, limit: Option<&str>) -> String {
    let situations: BTreeSet<&[usize]> = numbered
        .cases
        .iter()
        .map(|case| &case[..table.columns.len()])
        .collect();
    let others = match limit {
        Some(limit) => format!("{limit}, so play may reach others"),
        None => "Play reaches no others".into(),
    };
    format!(
        "{CAPTION_START}{}, which is every move in {}. {others}.",
        counted(table.cases.len(), "case"),
        counted(situations.len(), "situation")
    )
}

/// The table of one topic. It leaves out the columns that make no difference to it.
fn effect_table(
    numbered: &NumberedCases,
    header: &[String],
    topic: &str,
    results: &[Option<&String>],
) -> Rows {
    let rows = rows::summarise(&numbered.cases, results);
    let used: Vec<usize> = (0..header.len())
        .filter(|&column| rows.iter().any(|row| !row.conditions[column].is_empty()))
        .collect();

    let mut table = vec![table_row(
        header,
        &used,
        format!("{RESULT_HEADING_START}{topic}"),
    )];
    for row in rows {
        table.push(table_row(
            &numbered.cells(&row.conditions),
            &used,
            row.result.clone(),
        ));
    }
    table
}

fn table_row(cells: &[String], used_columns: &[usize], last: String) -> Vec<String> {
    let mut row: Vec<String> = used_columns
        .iter()
        .map(|&column| cells[column].clone())
        .collect();
    row.push(last);
    row
}

fn tried_table(numbered: &NumberedCases, header: Vec<String>) -> Rows {
    let mut rows = Vec::new();
    for case in &numbered.cases {
        let conditions = case.iter().map(|&value| BTreeSet::from([value])).collect();
        rows.push(Row {
            conditions,
            result: (),
        });
    }
    let mut table = vec![header];
    for row in rows::merge(rows) {
        table.push(numbered.cells(&row.conditions));
    }
    table
}

/// `None` unless these are the frames of a table of cases.
pub(super) fn read(frames: &[Frame]) -> Option<CaseTable> {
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
                effects: BTreeMap::new(),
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

#[cfg(test)]
mod tests {
    use proptest::{
        collection::{btree_map, vec},
        prelude::*,
        sample::select,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    const SENTENCES: [&str; 10] = [
        "on 1",
        "on 2",
        "on 3",
        "on 10",
        "on 02",
        "on [1–3]",
        "a\\[1]",
        "2 of 3",
        "two\nlines 4",
        "off",
    ];

    fn any_table() -> impl Strategy<Value = CaseTable> {
        let cells = vec(select(&SENTENCES[..]).prop_map(String::from), 3);
        let topic = select(&["a", "b"][..]).prop_map(String::from);
        let fact = select(&SENTENCES[..2]).prop_map(String::from);
        btree_map(cells, btree_map(topic, fact, 0..3), 1..60).prop_map(|cases| CaseTable {
            columns: vec!["a".into(), "move".into()],
            cases: cases
                .into_iter()
                .map(|(cells, effects)| Case { cells, effects })
                .collect(),
        })
    }

    proptest! {
        #![proptest_config(Config {
            cases: 200,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn merged_rows_read_back_as_the_very_same_cases(table in any_table()) {
            let written = frames(&table, None);
            let read = read(&written).unwrap();
            prop_assert_eq!(read.cases.len(), table.cases.len());
            prop_assert!(read.has_same_cases(&table), "{:#?}", written);
        }
    }

    #[test]
    fn a_fact_that_makes_no_difference_is_left_out() {
        let mut table = CaseTable {
            columns: vec!["place".into(), "coins".into()],
            cases: Vec::new(),
        };
        for place in 0..12 {
            for coins in 0..6 {
                let mut effects = BTreeMap::new();
                if coins >= 2 {
                    effects.insert("box".into(), "boxed".into());
                }
                let cells = vec![
                    format!("on {place}"),
                    format!("{coins} coins"),
                    "a miss".into(),
                ];
                table.cases.push(Case { cells, effects });
            }
        }
        let expected = Frame::new("").table([
            ["coins", "move", "then: box"],
            ["[2–5] coins", "a miss", "boxed"],
        ]);
        assert_eq!(frames(&table, None)[1].figure, expected.figure);
    }
}
