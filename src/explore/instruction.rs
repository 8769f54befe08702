//! The two sentences that make a scenario an exploration.

use std::sync::Arc;

use crate::{
    decode,
    model::{Argument, Sentence, Step, StepKind, Suite},
    run::Vocabulary,
    spec::instruction,
    text,
};

const USAGE: &str = "Put a table under this step. Its row \"facts\" lists the facts that matter, \
    with commas between them. Rows \"set-up\" and \"moves\" may list the Givens and the Whens to \
    try.";

/// Gives each exploring step its instruction. A sentence that the suite defines stays its own.
pub fn mark_instructions(suite: &mut Suite, vocabulary: &Vocabulary) {
    if !vocabulary.backend().explores() {
        return;
    }
    for step in suite.steps_mut() {
        if let Some(instruction) = instruction::parse(&step.text)
            && !vocabulary.defines((&*step).into())
        {
            step.instruction = Some(Box::new(instruction));
        }
    }
}

/// The topics that a table of cases is about. `None` stands for all that the World offers.
#[derive(Default)]
pub struct Topics {
    pub facts: Vec<String>,
    pub set_up: Option<Vec<String>>,
    pub moves: Option<Vec<String>>,
}

impl Topics {
    /// Reads the table under an exploring step.
    pub fn of(step: &Step) -> Result<Self, String> {
        let mut topics = Self::default();
        for row in step.table() {
            let [label, list] = &row[..] else {
                return Err(USAGE.into());
            };
            let names = match decode::tidied(label).to_lowercase().as_str() {
                "facts" => &mut topics.facts,
                "set-up" | "setup" | "set up" => topics.set_up.get_or_insert_default(),
                "moves" => topics.moves.get_or_insert_default(),
                _ => return Err(format!("The table has a row \"{label}\". {USAGE}")),
            };
            names.extend(names_in(list));
        }
        if topics.facts.is_empty() {
            return Err(USAGE.into());
        }
        for (position, name) in topics.facts.iter().enumerate() {
            if topics.facts[..position].contains(name) {
                return Err(format!(
                    "The table lists the fact \"{name}\" twice. Remove one."
                ));
            }
        }
        Ok(topics)
    }
}

fn names_in(list: &str) -> Vec<String> {
    let list = text::straight_quotes(&decode::tidied(list));
    let names = list
        .split(',')
        .map(|name| text::one_line(name).into_owned());
    names.filter(|name| !name.is_empty()).collect()
}

/// How the vocabulary lists them.
pub fn sentences() -> [Sentence; 2] {
    let table = vec![
        vec!["facts".into(), "a fact, another fact".into()],
        vec!["moves".into(), "a kind of move".into()],
    ];
    let mut cases = Step::new(StepKind::Then, "every case is tried:".into());
    cases.argument = Some(Arc::new(Argument {
        table,
        ..Argument::default()
    }));
    let walks = Step::new(
        StepKind::Then,
        "100 random walks of 40 moves are taken".into(),
    );
    [
        sentence("every case is tried(, <number> moves deep):", cases),
        sentence("<number> random walks of <number> moves are taken", walks),
    ]
}

fn sentence(text: &str, example: Step) -> Sentence {
    Sentence {
        topic: "explorations".into(),
        kind: StepKind::Then,
        text: text.into(),
        example: Some(example),
        note: String::new(),
        file: String::new(),
        line: 0,
        uses: None,
    }
}
