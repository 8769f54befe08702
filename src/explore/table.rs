//! The cases of an exploration as tables in words, and back. They are frames, so they travel like any others.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use foldhash::HashMap;
use regex::Regex;

use super::{
    TRIED,
    cases::MOST_CASES,
    rules::{self, Conditions},
};
use crate::{
    model::{Figure, Frame},
    text::counted,
};

/// Stands for a topic that the World has no fact about.
pub const NO_FACT: &str = "(nothing)";
const MOVE: &str = "move";
const RESULT: &str = "then: ";
const ALL_CASES: &str = "The cases that were tried.";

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

/// Cases with a number in the place of each text.
pub struct Numbered<'a> {
    /// The texts of each column, in their natural order.
    pub values: Vec<Vec<&'a str>>,
    pub cases: Vec<Vec<usize>>,
}

impl<'a> Numbered<'a> {
    pub fn of(cases: &[&'a Case]) -> Self {
        let width = cases.first().map_or(0, |case| case.cells.len());
        let mut numbered = Self {
            values: Vec::new(),
            cases: vec![Vec::with_capacity(width); cases.len()],
        };
        for column in 0..width {
            let mut numbers: HashMap<&str, usize> = cases
                .iter()
                .map(|case| (case.cells[column].as_str(), 0))
                .collect();
            let mut values: Vec<&str> = numbers.keys().copied().collect();
            values.sort_by_cached_key(|text| (split_last_number(text), *text));
            numbers.extend(values.iter().copied().zip(0..));
            for (case, cells) in cases.iter().zip(&mut numbered.cases) {
                cells.push(numbers[case.cells[column].as_str()]);
            }
            numbered.values.push(values);
        }
        numbered
    }

    /// A row's conditions as text, one for each column.
    pub fn cells(&self, conditions: &Conditions) -> Vec<String> {
        conditions
            .iter()
            .zip(&self.values)
            .map(|(numbers, values)| fold(numbers.iter().map(|&number| values[number])))
            .collect()
    }
}

impl CaseTable {
    pub fn topics(&self) -> BTreeSet<&String> {
        self.cases
            .iter()
            .flat_map(|case| case.effects.keys())
            .collect()
    }

    /// `limit` says why there may be more cases.
    pub fn frames(&self, limit: Option<&str>) -> Vec<Frame> {
        let numbered = Numbered::of(&self.cases.iter().collect::<Vec<_>>());
        let situations: BTreeSet<&[usize]> = numbered
            .cases
            .iter()
            .map(|case| &case[..self.columns.len()])
            .collect();
        let extent = limit.map_or("Play reaches no others".into(), |limit| {
            format!("{limit}, so play may reach others")
        });
        let (cases, situations) = (
            counted(self.cases.len(), "case"),
            counted(situations.len(), "situation"),
        );
        let mut frames = vec![Frame::new(format!(
            "{TRIED}{cases}, which is every move in {situations}. {extent}."
        ))];
        let header: Vec<String> = self.columns.iter().cloned().chain([MOVE.into()]).collect();
        for topic in self.topics() {
            let results: Vec<_> = self
                .cases
                .iter()
                .map(|case| case.effects.get(topic))
                .collect();
            let rules = rules::rules(&numbered.cases, &results);
            let is_used = |column: &usize| {
                rules
                    .iter()
                    .any(|(conditions, _)| !conditions[*column].is_empty())
            };
            let used: Vec<usize> = (0..header.len()).filter(is_used).collect();
            let row = |cells: &[String], last: String| {
                used.iter()
                    .map(|&column| cells[column].clone())
                    .chain([last])
                    .collect()
            };
            let mut rows: Vec<Vec<String>> = vec![row(&header, format!("{RESULT}{topic}"))];
            rows.extend(
                rules.iter().map(|(conditions, result)| {
                    row(&numbered.cells(conditions), result.to_string())
                }),
            );
            frames.push(
                Frame::new(format!(
                    "What changes: {topic}. In any other case it stays as it was."
                ))
                .table(rows),
            );
        }
        let each = numbered
            .cases
            .iter()
            .map(|case| (case.iter().map(|&value| [value].into()).collect(), ()));
        let tried = rules::merged(each.collect())
            .into_iter()
            .map(|(conditions, ())| numbered.cells(&conditions));
        frames.push(Frame::new(ALL_CASES).table([header].into_iter().chain(tried)));
        frames
    }

    /// `None` unless these are the frames of a table of cases.
    pub fn read(frames: &[Frame]) -> Option<Self> {
        let mut tables = frames.iter().filter_map(|frame| match &frame.figure {
            Some(Figure::Table { rows }) => rows.split_first(),
            _ => None,
        });
        let (header, tried) = tables
            .next_back()
            .filter(|_| frames.last().is_some_and(|last| last.caption == ALL_CASES))?;
        let mut cases = Vec::new();
        for row in tried.iter().filter(|row| row.len() == header.len()) {
            let mut combinations = vec![Vec::new()];
            for cell in row {
                let values = unfold(cell)?;
                if cases.len() + combinations.len() * values.len() > MOST_CASES {
                    return None;
                }
                let extended = |start: &Vec<String>| {
                    values
                        .iter()
                        .map(|value| [&start[..], std::slice::from_ref(value)].concat())
                        .collect::<Vec<_>>()
                };
                combinations = combinations.iter().flat_map(extended).collect();
            }
            cases.extend(combinations.into_iter().map(|cells| Case {
                cells,
                effects: BTreeMap::new(),
            }));
        }
        for (names, rows) in tables {
            add_effects(&mut cases, header, names, rows)?;
        }
        Some(Self {
            columns: header.split_last()?.1.to_vec(),
            cases,
        })
    }

    pub fn has_same_cases(&self, other: &Self) -> bool {
        self.cases.iter().collect::<BTreeSet<_>>() == other.cases.iter().collect()
    }
}

fn add_effects(
    cases: &mut [Case],
    header: &[String],
    names: &[String],
    rows: &[Vec<String>],
) -> Option<()> {
    let (topic, [names @ .., _]) = names.split_last()? else {
        return None;
    };
    let topic = topic.strip_prefix(RESULT)?;
    let columns = names
        .iter()
        .map(|name| header.iter().position(|known| known == name));
    let columns: Vec<usize> = columns
        .chain([Some(header.len() - 1)])
        .collect::<Option<_>>()?;
    // Rows are looked up by the value of the first column that they ask about, and by the move.
    let mut by_values = HashMap::<(Option<(usize, String)>, String), Vec<usize>>::default();
    let mut rules = Vec::new();
    for row in rows {
        let (result, cells) = row.split_last()?;
        let asked = columns
            .iter()
            .zip(cells)
            .filter(|(_, cell)| !cell.is_empty());
        let mut conditions = asked
            .map(|(column, cell)| Some((*column, unfold(cell)?)))
            .collect::<Option<Vec<_>>>()?;
        for action in conditions.pop()?.1 {
            let firsts = conditions.first().map_or(vec![None], |(column, values)| {
                values
                    .iter()
                    .map(|value| Some((*column, value.clone())))
                    .collect()
            });
            for first in firsts {
                by_values
                    .entry((first, action.clone()))
                    .or_default()
                    .push(rules.len());
            }
        }
        rules.push((conditions, result));
    }
    for case in cases {
        let firsts = columns[..columns.len() - 1]
            .iter()
            .map(|&column| Some((column, case.cells[column].clone())))
            .chain([None]);
        let candidates = firsts
            .filter_map(|first| by_values.get(&(first, case.cells[header.len() - 1].clone())))
            .flatten();
        let fits = |rule: &&usize| {
            rules[**rule]
                .0
                .iter()
                .all(|(column, values)| values.contains(&case.cells[*column]))
        };
        if let Some(&rule) = candidates.into_iter().find(fits) {
            case.effects.insert(topic.into(), rules[rule].1.clone());
        }
    }
    Some(())
}

/// A sentence, split at its last number. The order of the fields sorts those that differ only in it side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Split<'a> {
    /// All of the sentence, if it has no number that can go in a list.
    before: &'a str,
    after: &'a str,
    number: Option<u32>,
}

impl Split<'_> {
    fn shares_a_line_with(&self, other: &Self) -> bool {
        self.before == other.before
            && self.after == other.after
            && self.number.is_some()
            && other.number.is_some()
    }
}

fn split_last_number(text: &str) -> Split<'_> {
    let end = text.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
    let start = text[..end]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    match text[start..end].parse::<u32>() {
        Ok(number) if number.to_string() == text[start..end] && !text.contains(['[', '\\']) => {
            Split {
                before: &text[..start],
                after: &text[end..],
                number: Some(number),
            }
        }
        _ => Split {
            before: text,
            after: "",
            number: None,
        },
    }
}

/// One sentence a line. Those that differ only in their last number share one, as in "on place [0–3, 8]".
fn fold<'a>(sentences: impl Iterator<Item = &'a str>) -> String {
    let parts: Vec<_> = sentences.map(split_last_number).collect();
    let lines = parts.chunk_by(Split::shares_a_line_with).map(|alike| {
        let Split { before, after, .. } = alike[0];
        let numbers: Vec<u32> = alike.iter().filter_map(|part| part.number).collect();
        let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, _, .., last] => format!("{first}–{last}"),
            _ => run
                .iter()
                .map(u32::to_string)
                .collect::<Vec<_>>()
                .join(", "),
        });
        match numbers[..] {
            // A sentence's own brackets and line breaks must not be taken for ours.
            [] => before
                .replace('\\', "\\\\")
                .replace('[', "\\[")
                .replace('\n', "\\n"),
            [number] => format!("{before}{number}{after}").replace('\n', "\\n"),
            _ => format!("{before}[{}]{after}", runs.collect::<Vec<_>>().join(", "))
                .replace('\n', "\\n"),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// `None` if the cell was edited to stand for more sentences than any exploration has.
fn unfold(cell: &str) -> Option<Vec<String>> {
    static LIST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^\\])\[([0-9–, ]+)\]").expect("it is valid"));
    let unescaped = |text: &str| {
        text.split("\\\\")
            .map(|piece| piece.replace("\\[", "[").replace("\\n", "\n"))
            .collect::<Vec<_>>()
            .join("\\")
    };
    let mut sentences = Vec::new();
    for line in cell.split('\n') {
        let Some(list) = LIST.captures(line).and_then(|found| found.get(1)) else {
            sentences.push(unescaped(line));
            continue;
        };
        let (before, after) = (
            unescaped(&line[..list.start() - 1]),
            unescaped(&line[list.end() + 1..]),
        );
        for run in list.as_str().split(", ") {
            let (first, last) = run.split_once('–').unwrap_or((run, run));
            let numbers = first.parse::<u32>().ok()?..=last.parse().ok()?;
            sentences.extend(
                numbers
                    .take(MOST_CASES + 1)
                    .map(|number| format!("{before}{number}{after}")),
            );
            if sentences.len() > MOST_CASES {
                return None;
            }
        }
    }
    Some(sentences)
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

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn merged_rows_read_back_as_the_very_same_cases(
            cases in btree_map(vec(select(&SENTENCES[..]), 3), btree_map(select(&["a", "b"][..]), select(&SENTENCES[..2]), 0..3), 1..60),
        ) {
            let case = |(cells, effects): (Vec<&str>, BTreeMap<&str, &str>)| Case {
                cells: cells.into_iter().map(String::from).collect(),
                effects: effects.into_iter().map(|(topic, fact)| (topic.into(), fact.into())).collect(),
            };
            let table = CaseTable { columns: vec!["a".into(), "move".into()], cases: cases.into_iter().map(case).collect() };
            let read = CaseTable::read(&table.frames(None)).unwrap();
            prop_assert_eq!(read.cases.len(), table.cases.len());
            prop_assert!(read.has_same_cases(&table), "{:#?}", table.frames(None));
        }
    }

    #[test]
    fn a_fact_that_makes_no_difference_is_left_out() {
        let case = |place: u32, coins: u32| Case {
            cells: vec![
                format!("on {place}"),
                format!("{coins} coins"),
                "a miss".into(),
            ],
            effects: (coins >= 2)
                .then(|| ("box".into(), "boxed".into()))
                .into_iter()
                .collect(),
        };
        let cases = (0..12)
            .flat_map(|place| (0..6).map(move |coins| case(place, coins)))
            .collect();
        let frames = CaseTable {
            columns: vec!["place".into(), "coins".into()],
            cases,
        }
        .frames(None);
        let expected = Frame::new("").table([
            ["coins", "move", "then: box"],
            ["[2–5] coins", "a miss", "boxed"],
        ]);
        assert_eq!(frames[1].figure, expected.figure);
    }
}
