//! The two sentences that make a scenario an exploration.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    decode,
    model::{Argument, Sentence, Step, StepKind},
    text,
};

static CASES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^every case is tried(?:,? ([0-9]{1,9}) moves? deep)?:?$").expect("it is valid")
});
static WALKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([0-9]{1,9}) random walks? of ([0-9]{1,9}) moves? (?:are|is) taken$")
        .expect("it is valid")
});

const USAGE: &str = "Put a table under this step. Its row \"facts\" lists the facts that matter, with commas between \
                     them. Rows \"set-up\" and \"moves\" may list the Givens and the Whens to try.";

#[derive(Clone, Copy, PartialEq)]
pub enum Instruction {
    Cases { depth: Option<usize> },
    Walks { count: usize, length: usize },
}

/// The topics that a table of cases is about. `None` stands for all that the World offers.
pub struct Topics {
    pub facts: Vec<String>,
    pub set_up: Option<Vec<String>>,
    pub moves: Option<Vec<String>>,
}

impl Instruction {
    pub fn of(step: &Step) -> Option<Self> {
        // Every step of a run is asked, so most are turned away before any pattern is tried.
        if step.text.starts_with("every case is tried") {
            let depth = CASES
                .captures(&step.text)?
                .get(1)
                .and_then(|depth| depth.as_str().parse().ok());
            return Some(Self::Cases { depth });
        }
        let numbers = step
            .text
            .ends_with(" taken")
            .then(|| WALKS.captures(&step.text))??;
        Some(Self::Walks {
            count: numbers[1].parse().ok()?,
            length: numbers[2].parse().ok()?,
        })
    }
}

impl Topics {
    pub fn of(step: &Step) -> Result<Self, String> {
        let mut topics = Self {
            facts: Vec::new(),
            set_up: None,
            moves: None,
        };
        for row in step.table() {
            let [label, list] = &row[..] else {
                return Err(USAGE.into());
            };
            let list = text::straight_quotes(&decode::tidied(list));
            let names = list
                .split(',')
                .map(|name| text::one_line(name).into_owned())
                .filter(|name| !name.is_empty());
            match decode::tidied(label).to_lowercase().as_str() {
                "facts" => topics.facts.extend(names),
                "set-up" | "setup" | "set up" => {
                    topics.set_up.get_or_insert_default().extend(names)
                }
                "moves" => topics.moves.get_or_insert_default().extend(names),
                _ => return Err(format!("The table has a row \"{label}\". {USAGE}")),
            }
        }
        if topics.facts.is_empty() {
            return Err(USAGE.into());
        }
        if let Some((_, twice)) = topics
            .facts
            .iter()
            .enumerate()
            .find(|(at, name)| topics.facts[..*at].contains(name))
        {
            return Err(format!(
                "The table lists the fact \"{twice}\" twice. Remove one."
            ));
        }
        Ok(topics)
    }
}

/// How the vocabulary lists them.
pub fn sentences() -> [Sentence; 2] {
    let sentence = |text: &str, example: Step| Sentence {
        topic: "explorations",
        kind: StepKind::Then,
        text: text.into(),
        example: Some(example),
        note: String::new(),
    };
    let table = [
        ["facts", "a fact, another fact"],
        ["moves", "a kind of move"],
    ]
    .map(|row| row.map(String::from).into());
    let argument = Some(Box::new(Argument {
        table: table.into(),
        ..Argument::default()
    }));
    [
        sentence(
            "every case is tried(, <number> moves deep):",
            Step {
                argument,
                ..Step::new(StepKind::Then, "every case is tried:".into())
            },
        ),
        sentence(
            "<number> random walks of <number> moves are taken",
            Step::new(
                StepKind::Then,
                "100 random walks of 40 moves are taken".into(),
            ),
        ),
    ]
}
