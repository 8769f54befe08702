//! Plays each row of a table against the system that it was made from.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{
    collection::btree_map,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::model::Figure;

const SHELVES: [&str; 5] = ["on 1", "on 2", "on 3", "on -1", "on [1–3]"];
const LOADS: [&str; 3] = ["1 crate", "2 crates", "two\nlines"];
const MOVES: [&str; 3] = ["lift 1", "lift 2", "drop"];

/// For each situation and move that can arise, the facts that the move changes.
type System = BTreeMap<Vec<String>, BTreeMap<String, String>>;

fn any_system() -> impl Strategy<Value = System> {
    let cells = (select(&SHELVES[..]), select(&LOADS[..]), select(&MOVES[..]));
    let cells =
        cells.prop_map(|(shelf, load, action)| vec![shelf.into(), load.into(), action.into()]);
    let topic = select(&["alarm", "door"][..]).prop_map(String::from);
    let effects = btree_map(topic, Just(()), 0..3).prop_map(|topics| {
        let facts = topics
            .into_keys()
            .map(|topic| (topic.clone(), format!("the {topic} is on")));
        facts.collect()
    });
    btree_map(cells, effects, 1..150)
}

fn table_of(system: &System) -> CaseTable {
    let cases = system.iter().map(|(cells, effects)| Case {
        cells: cells.clone(),
        effects: effects.clone(),
        ..Case::default()
    });
    CaseTable {
        columns: vec!["shelf".into(), "load".into()],
        cases: cases.collect(),
    }
}

fn rows_of(frame: &Frame) -> &[Vec<String>] {
    match &frame.figure {
        Some(Figure::Table { rows }) => &rows[1..],
        _ => &[],
    }
}

fn said_of_all(frame: &Frame) -> Vec<&str> {
    match frame.caption.split_once("In all of them: ") {
        Some((_, rest)) => rest.split('.').next().unwrap().split("; ").collect(),
        None => Vec::new(),
    }
}

/// Every situation and move that a reader would take these cells to admit.
fn admitted_by(cells: &[String], system: &System) -> Vec<Vec<String>> {
    let mut admitted = vec![Vec::new()];
    for (column, text) in cells.iter().enumerate() {
        let values: BTreeSet<String> = if text == ANY {
            system.keys().map(|known| known[column].clone()).collect()
        } else {
            cell::unfold(text).unwrap().into_iter().collect()
        };
        let mut longer = Vec::new();
        for start in &admitted {
            for value in &values {
                longer.push([start.clone(), vec![value.clone()]].concat());
            }
        }
        admitted = longer;
    }
    admitted
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_row_holds_wherever_its_cells_admit_and_no_effect_is_left_out(system in any_system()) {
        let mut told = BTreeSet::new();
        for frame in frames(&table_of(&system), None) {
            for row in rows_of(&frame) {
                let (result, cells) = row.split_last().unwrap();
                for case in admitted_by(cells, &system) {
                    prop_assert!(system.contains_key(&case), "{case:?} was never tried");
                    let lines = result.lines().chain(said_of_all(&frame));
                    for line in lines.filter(|line| *line != "nothing changes") {
                        told.insert((case.clone(), line.to_owned()));
                    }
                }
            }
        }

        let mut happening = BTreeSet::new();
        for (case, effects) in &system {
            happening.extend(effects.values().map(|fact| (case.clone(), fact.clone())));
        }
        prop_assert_eq!(told, happening);
    }
}

#[test]
fn any_is_said_only_of_a_fact_that_was_tried_whole() {
    let mut system = System::new();
    for (shelf, load) in [(10, 1), (10, 2), (2, 1), (-1, 1)] {
        let cells = vec![format!("on {shelf}"), format!("load {load}"), "drop".into()];
        let effects = BTreeMap::from([("noise".into(), format!("a bang of {}", shelf.max(2)))]);
        system.insert(cells, effects);
    }
    let frames = frames(&table_of(&system), None);
    let expected = [
        ["on -1\non 2", "load 1", "drop", "a bang of 2"],
        ["on 10", "any", "drop", "a bang of 10"],
    ];
    assert_eq!(rows_of(&frames[1]), expected);
    assert!(frames[1].caption.contains("“any” means"));
    assert!(!frames[1].caption.contains("brackets"));
}
