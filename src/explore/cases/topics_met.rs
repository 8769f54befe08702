//! The topics that an exploration met, which tell whether its table misspells one.

use std::collections::BTreeSet;

use crate::{
    explore::{instruction::Topics, play::Failure},
    model::{Fact, Move, StepKind},
};

#[derive(Default)]
pub struct TopicsMet {
    facts: BTreeSet<String>,
    givens: BTreeSet<String>,
    whens: BTreeSet<String>,
}

impl TopicsMet {
    pub fn add(&mut self, facts: &[Fact], moves: &[Move]) {
        for fact in facts {
            self.facts.insert(fact.topic.to_string());
        }
        for offered in moves {
            match offered.kind {
                StepKind::When => self.whens.insert(offered.topic.to_string()),
                _ => self.givens.insert(offered.topic.to_string()),
            };
        }
    }

    /// Fails if the table names a topic that was never met.
    pub fn require_all(&self, named: &Topics) -> Result<(), Failure> {
        for name in &named.facts {
            if !self.facts.contains(name) {
                return Err(never_offered("fact", name, &self.facts));
            }
        }
        for name in named.set_up.iter().flatten() {
            if !self.givens.contains(name) {
                return Err(never_offered("Given", name, &self.givens));
            }
        }
        // If "player 1's moves" are met and "player 4's moves" are not, that is no misspelling.
        for name in named.moves.iter().flatten() {
            if !self
                .whens
                .iter()
                .any(|met| without_digits(met) == without_digits(name))
            {
                return Err(never_offered("When", name, &self.whens));
            }
        }
        Ok(())
    }
}

fn without_digits(topic: &str) -> String {
    topic.replace(|c: char| c.is_ascii_digit(), "")
}

fn never_offered(what: &str, name: &str, met: &BTreeSet<String>) -> Failure {
    let met: Vec<&str> = met.iter().map(String::as_str).collect();
    Failure::new(format!(
        "The World never offers a {what} about \"{name}\" here. It offers: {}.",
        met.join(", ")
    ))
}
