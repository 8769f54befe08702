//! What the editor offers: sentences to complete, moves to make and facts to tick.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use serde::Serialize;

use super::EditedFile;
use crate::{
    explore::Offered,
    model::{Feature, Move, Sentence, Step, StepKind, Suite},
    problem::Result,
    report::gherkin,
    spec::{
        addition::Place,
        ast::{self, Block, Role},
    },
};

const EXAMPLES_OF_A_SENTENCE: usize = 3;
const MOST_STEPS_READ: usize = 5000;
const MOST_OPENINGS: usize = 6;
/// Of moves, and of facts.
const MOST_OFFERS: usize = 400;

/// What is optional in a sentence, and each choice but the first.
static ALTERNATIVES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\([^()]*\)…?| / .*|\b/[\w/]+").expect("it is valid"));

#[derive(Serialize)]
pub struct Completion {
    kind: &'static str,
    text: String,
    /// The lines of its table or doc string, each after a line end.
    argument: String,
}

#[derive(Default, Serialize)]
pub struct Next {
    /// Each with its topic, its keyword and its sentence.
    moves: Vec<(String, &'static str, String)>,
    /// Each with whether the last step brought it about. Those come first.
    facts: Vec<(String, bool)>,
}

/// Real steps of this feature and its book come first, and then one for each other sentence of their topics.
pub fn completions(edited: &EditedFile, sentences: &[Sentence]) -> Vec<Completion> {
    let others = edited
        .book()
        .features
        .iter()
        .map(|&feature| &edited.suite.features[feature]);
    let scenarios = [&edited.file.feature]
        .into_iter()
        .chain(others)
        .flat_map(|feature| &feature.scenarios);
    let steps = scenarios
        .flat_map(|scenario| &scenario.steps)
        .take(MOST_STEPS_READ);
    let near = edited
        .trials
        .vocabulary()
        .examples(steps, EXAMPLES_OF_A_SENTENCE);
    let used: HashSet<&str> = near
        .iter()
        .map(|example| &*example.definition.sentence)
        .collect();
    let topics: HashSet<&str> = sentences
        .iter()
        .filter(|it| used.contains(&*it.text))
        .map(|it| &*it.topic)
        .collect();
    let mut completions: Vec<Completion> = near
        .iter()
        .map(|example| completion(example.definition.kind, example.step))
        .collect();
    for sentence in sentences
        .iter()
        .filter(|sentence| topics.is_empty() || topics.contains(&*sentence.topic))
    {
        let plain = || {
            Step::new(
                sentence.kind,
                ALTERNATIVES.replace_all(&sentence.text, "").into(),
            )
        };
        completions.push(completion(
            sentence.kind,
            &sentence.example.clone().unwrap_or_else(plain),
        ));
    }
    let mut seen = HashSet::default();
    completions.retain(|completion| seen.insert(completion.text.clone()));
    completions
}

fn completion(kind: StepKind, step: &Step) -> Completion {
    let mut written = String::new();
    gherkin::step(&mut written, step, "  ");
    // A table's header and first row are a start. A doc string must be closed.
    let lines = written
        .lines()
        .skip(1)
        .take(if step.doc_string().is_some() {
            usize::MAX
        } else {
            2
        });
    Completion {
        kind: kind.word(),
        text: step.text.clone(),
        argument: lines.flat_map(|line| ["\n", line]).collect(),
    }
}

pub fn next(edited: &EditedFile, mut block: Block, place: Place) -> Result<Next> {
    // A scenario with no step of its own would get no Background. A Then is not played on the way to the offers.
    let (keyword, text) = Default::default();
    block.steps.push(ast::Step {
        keyword,
        role: Role::Then,
        text,
        table: Vec::new(),
        doc_string: None,
        line: 0,
    });
    let suite = super::trial::suite_of(edited, edited.file.with_only(block, place));
    let Offered {
        mut moves,
        facts,
        new_facts,
    } = edited.trials.offers(&suite)?;
    // What random play would most often do is what a reader most often wants.
    moves.sort_by_key(|offer| std::cmp::Reverse(offer.weight));
    if suite.features[0].scenarios[0].steps.len() == 1 {
        moves.splice(..0, openings(&edited.file.feature));
    }
    moves.retain(|offer| offer.kind != StepKind::Given || !has_a_when(&suite));
    let old_facts = facts.iter().filter(|fact| {
        new_facts
            .binary_search_by(|new| new.topic.cmp(&fact.topic))
            .is_err()
    });
    let facts = new_facts
        .iter()
        .map(|fact| (fact, true))
        .chain(old_facts.map(|fact| (fact, false)));
    Ok(Next {
        moves: moves
            .into_iter()
            .take(MOST_OFFERS)
            .map(|it| (it.topic.into(), it.kind.word(), it.sentence))
            .collect(),
        facts: facts
            .take(MOST_OFFERS)
            .map(|(fact, is_new)| (fact.sentence.clone(), is_new))
            .collect(),
    })
}

fn has_a_when(suite: &Suite) -> bool {
    suite.features[0].scenarios[0]
        .steps
        .iter()
        .any(|step| step.kind == StepKind::When)
}

/// How the file's own scenarios begin.
fn openings(feature: &Feature) -> Vec<Move> {
    let mut seen = HashSet::default();
    let firsts = feature
        .scenarios
        .iter()
        .filter_map(|scenario| scenario.steps.first());
    let firsts = firsts
        .filter(|step| step.argument.is_none() && seen.insert(&step.text))
        .take(MOST_OPENINGS);
    firsts
        .map(|step| Move {
            kind: step.kind,
            ..Move::when("to begin", &step.text)
        })
        .collect()
}
