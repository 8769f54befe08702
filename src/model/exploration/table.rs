//! The cases that an exploration tried: each a situation, a move, and what the move changed.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Plays, Position, sentences::sorting_key};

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

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// A fact for each column, and then the move.
    pub cells: Vec<String>,
    /// The facts that the move changed, by topic.
    pub effects: BTreeMap<String, String>,
    /// What those facts were before the move.
    pub before: BTreeMap<String, String>,
    /// What the move's pictures say.
    pub captions: Vec<String>,
}

impl Case {
    /// The case of the move that leads to a position.
    pub fn at(plays: &Plays, position: Position, columns: &[String]) -> Self {
        let facts = plays.facts_before(position);
        let played = plays.played(position);
        let mut case = Self {
            captions: played.captions(),
            ..Self::default()
        };

        for topic in columns {
            let fact = facts.get(topic.as_str()).unwrap_or(&NO_FACT);
            case.cells.push((*fact).into());
        }
        case.cells.push(played.step.text.clone());

        for change in &played.changes {
            let sentence = change.sentence.as_deref().unwrap_or(NO_FACT);
            case.effects.insert(change.topic.clone(), sentence.into());
            if let Some(&before) = facts.get(change.topic.as_str()) {
                case.before.insert(change.topic.clone(), before.into());
            }
        }
        case
    }
}

impl CaseTable {
    pub fn of(plays: &Plays, columns: &[String], positions: &[Position]) -> Self {
        let mut cases = Vec::new();
        for &position in positions {
            cases.push(Case::at(plays, position, columns));
        }
        drop_captions_that_set_the_scene(&mut cases);
        Self {
            columns: columns.to_vec(),
            cases,
        }
    }

    /// The topics of the facts that some move changed.
    pub fn changed_topics(&self) -> BTreeSet<&String> {
        self.cases
            .iter()
            .flat_map(|case| case.effects.keys())
            .collect()
    }

    /// Whether both tables hold the same cases with the same effects, in any order.
    pub fn has_same_cases(&self, other: &Self) -> bool {
        self.effects_by_cells() == other.effects_by_cells()
    }

    pub fn effects_by_cells(&self) -> BTreeMap<&[String], &BTreeMap<String, String>> {
        let cases = self.cases.iter();
        cases.map(|case| (&case.cells[..], &case.effects)).collect()
    }

    pub fn situation_count(&self) -> usize {
        let width = self.columns.len();
        let situations: BTreeSet<&[String]> =
            self.cases.iter().map(|case| &case.cells[..width]).collect();
        situations.len()
    }

    pub fn numbered(&self) -> NumberedCases<'_> {
        let cases: Vec<&Case> = self.cases.iter().collect();
        NumberedCases::of(&cases)
    }
}

/// A first picture that comes before different outcomes shows the situation, and not the move.
fn drop_captions_that_set_the_scene(cases: &mut [Case]) {
    let mut sequels = HashMap::<String, BTreeSet<String>>::default();
    for case in &*cases {
        if let [first, second, ..] = &case.captions[..] {
            sequels
                .entry(first.clone())
                .or_default()
                .insert(second.clone());
        }
    }
    for case in cases {
        if case.captions.len() > 1 && sequels[&case.captions[0]].len() > 1 {
            case.captions.remove(0);
        }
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
}

fn distinct_texts<'a>(cases: &[&'a Case], column: usize) -> Vec<&'a str> {
    let texts: foldhash::HashSet<&str> = cases
        .iter()
        .map(|case| case.cells[column].as_str())
        .collect();
    let mut texts = Vec::from_iter(texts);
    texts.sort_by_cached_key(|text| (sorting_key(text), *text));
    texts
}
