//! What the editor offers after the typed steps: moves to make, and facts to tick.

use std::{cmp::Reverse, collections::HashSet};

use serde::Serialize;

use super::EditedFile;
use crate::{
    explore::Offered,
    model::{Feature, Move, Scenario, StepKind},
    problem::Result,
    spec::{
        ast::{self, Role},
        editing::{Target, Typed},
    },
};

const MOST_OPENINGS: usize = 6;
const MOST_MOVES: usize = 400;
const MOST_FACTS: usize = 400;

#[derive(Default, Serialize)]
pub struct Offers {
    moves: Vec<OfferedMove>,
    facts: Vec<OfferedFact>,
}

/// The browser gets it as `[topic, keyword, sentence]`.
#[derive(Serialize)]
struct OfferedMove(String, &'static str, String);

/// The browser gets it as `[sentence, whether the last step brought it about]`.
#[derive(Serialize)]
struct OfferedFact(String, bool);

pub fn after(edited: &EditedFile, typed: &Typed, target: Target) -> Result<Offers> {
    // A step that is added to an Outline would have to fit every row.
    let Some(block) = typed.block_to_play().filter(|it| it.examples.is_empty()) else {
        return Ok(Offers::default());
    };
    let mut block = block.clone();
    let has_steps = !block.steps.is_empty();

    // A scenario with no step of its own would get no Background, so it is given an empty Then.
    // Thens are not played on the way to the offers.
    block.steps.push(ast::Step {
        keyword: Default::default(),
        role: Role::Then,
        text: String::new(),
        table: Vec::new(),
        doc_string: None,
        line: 0,
    });
    let suite = edited.playable(edited.file.with_only(block, target, typed));
    let scenario = &suite.features[0].scenarios[0];
    let mut offered = edited.trials.offers(&suite)?;
    if typed.scenario.is_none() {
        // A Background arranges things, and checks nothing.
        offered.moves.retain(|offer| offer.kind == StepKind::Given);
        offered.facts.clear();
        offered.new_facts.clear();
    }

    let mut moves = Vec::new();
    let has_background = scenario.steps.iter().any(|step| step.from_background);
    if !has_steps && !has_background {
        moves = openings(&edited.file.feature);
    }
    moves.extend(likeliest_first(&offered.moves));

    Ok(Offers {
        moves: moves_that_fit(moves, scenario),
        facts: new_facts_first(&offered),
    })
}

/// The steps with which the file's own scenarios begin.
fn openings(feature: &Feature) -> Vec<Move> {
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    for scenario in &feature.scenarios {
        let Some(step) = scenario.steps.first() else {
            continue;
        };
        if step.argument.is_none() && seen.insert(&step.text) {
            openings.push(Move {
                kind: step.kind,
                ..Move::when("to begin", &step.text)
            });
        }
        if openings.len() == MOST_OPENINGS {
            break;
        }
    }
    openings
}

/// What random play would most often do is what a reader most often wants.
fn likeliest_first(moves: &[Move]) -> Vec<Move> {
    let mut moves = moves.to_vec();
    moves.sort_by_key(|offer| Reverse(offer.weight));
    moves
}

/// No Given is offered once the scenario has a When, and no sentence under two topics.
fn moves_that_fit(mut moves: Vec<Move>, scenario: &Scenario) -> Vec<OfferedMove> {
    let steps = &scenario.steps;
    if steps.iter().any(|step| step.kind == StepKind::When) {
        moves.retain(|offer| offer.kind != StepKind::Given);
    }
    let mut seen = HashSet::new();
    moves.retain(|offer| seen.insert(offer.sentence.clone()));

    moves
        .into_iter()
        .take(MOST_MOVES)
        .map(|offer| OfferedMove(offer.topic.into(), offer.kind.word(), offer.sentence))
        .collect()
}

fn new_facts_first(offered: &Offered) -> Vec<OfferedFact> {
    let mut facts = Vec::new();
    let mut new_topics = HashSet::new();
    for fact in &offered.new_facts {
        facts.push(OfferedFact(fact.sentence.clone(), true));
        new_topics.insert(&fact.topic);
    }
    for fact in &offered.facts {
        if !new_topics.contains(&fact.topic) {
            facts.push(OfferedFact(fact.sentence.clone(), false));
        }
    }

    facts.truncate(MOST_FACTS);
    facts
}
