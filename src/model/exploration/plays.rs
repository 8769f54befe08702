//! All that an exploration played, as a tree: plays that begin alike share their first moves.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
    iter,
    sync::Arc,
};

use foldhash::{HashMap, HashSet, quality::FixedState};

use super::{FactChange, PlayedMove, sentences::shape};
use crate::model::{Fact, Step, StepKind};

/// The point that a play has reached after one of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub usize);

impl Position {
    pub const START: Self = Self(0);
}

/// All the facts are kept again after this many moves, so that finding them takes no longer in a
/// deep play than in a short one.
const MOVES_BETWEEN_CHECKPOINTS: usize = 100;

/// The sentence of each fact that holds, by its topic.
pub type Facts<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Clone, Debug)]
pub struct Plays {
    /// The steps that lead to the start.
    pub start: Vec<Step>,
    /// One for each position. The first holds the facts of the start, as if a move had made them.
    nodes: Vec<Node>,
    /// Where a step leads from a position. A step is known by its hash.
    next: HashMap<(Position, u64), Position>,
    /// Many positions are reached by a move with the very same outcome, which they share.
    distinct_moves: HashSet<Arc<PlayedMove>>,
    /// All the facts that hold at some positions, as topics and sentences.
    checkpoints: HashMap<Position, Vec<(String, String)>>,
    /// The phrase of each learnt move, such as "I add … pens", by the move's text.
    pub phrases: HashMap<String, Arc<str>>,
}

#[derive(Clone, Debug)]
struct Node {
    previous: Position,
    depth: usize,
    played: Arc<PlayedMove>,
}

/// The same steps were played before, and had another outcome at this position.
#[derive(Debug)]
pub struct WentDifferently(pub Position);

impl Plays {
    pub fn new(start: Vec<Step>, facts: &[Fact]) -> Self {
        let last_step = match start.last() {
            Some(step) => step.clone(),
            None => Step::new(StepKind::Given, "a scenario begins".into()),
        };
        let played = PlayedMove {
            changes: FactChange::between(&[], facts),
            ..PlayedMove::of(&last_step)
        };
        let first = Node {
            previous: Position::START,
            depth: 0,
            played: Arc::new(played),
        };
        Self {
            start: start.iter().map(Step::bare).collect(),
            nodes: vec![first],
            next: HashMap::default(),
            distinct_moves: HashSet::default(),
            checkpoints: HashMap::default(),
            phrases: HashMap::default(),
        }
    }

    /// Gives the position after the move, which is a new one unless it was played here before.
    pub fn add(&mut self, from: Position, played: PlayedMove) -> Result<Position, WentDifferently> {
        let shared = match self.distinct_moves.get(&played) {
            Some(known) => Arc::clone(known),
            None => {
                let shared = Arc::new(played);
                self.distinct_moves.insert(Arc::clone(&shared));
                shared
            }
        };
        self.add_shared(from, shared)
    }

    /// As [`Self::add`], for a caller that already shares equal moves.
    pub fn add_shared(
        &mut self,
        from: Position,
        played: Arc<PlayedMove>,
    ) -> Result<Position, WentDifferently> {
        let key = (from, hash_of(&played.step));
        if let Some(&known) = self.next.get(&key) {
            if *self.played(known) != *played {
                return Err(WentDifferently(known));
            }
            return Ok(known);
        }

        let position = Position(self.nodes.len());
        self.nodes.push(Node {
            previous: from,
            depth: self.depth(from) + 1,
            played,
        });
        self.next.insert(key, position);
        if self
            .depth(position)
            .is_multiple_of(MOVES_BETWEEN_CHECKPOINTS)
        {
            self.add_checkpoint(position);
        }
        Ok(position)
    }

    fn add_checkpoint(&mut self, position: Position) {
        let mut facts = Vec::new();
        for (topic, sentence) in self.facts_at(position) {
            facts.push((topic.to_owned(), sentence.to_owned()));
        }
        self.checkpoints.insert(position, facts);
    }

    /// Gives the move that leads to a position another outcome.
    pub fn replace(&mut self, position: Position, played: PlayedMove) {
        self.nodes[position.0].played = Arc::new(played);
    }

    /// Where this step leads, if it was played here.
    pub fn after(&self, from: Position, step: &Step) -> Option<Position> {
        self.next.get(&(from, hash_of(step))).copied()
    }

    /// Whether its moves were learnt from a suite's scenarios.
    pub fn is_learnt(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// What a move shares with those that differ from it only in their names and numbers.
    pub fn kind_of(&self, text: &str) -> String {
        match self.phrases.get(text) {
            Some(phrase) => phrase.to_string(),
            None => shape(text),
        }
    }

    /// Every position but the start. Each comes after the one that it follows.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        (1..self.nodes.len()).map(Position)
    }

    pub fn move_count(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn previous(&self, position: Position) -> Position {
        self.nodes[position.0].previous
    }

    /// How many moves lead here.
    pub fn depth(&self, position: Position) -> usize {
        self.nodes[position.0].depth
    }

    /// The move that leads here.
    pub fn played(&self, position: Position) -> &PlayedMove {
        &self.nodes[position.0].played
    }

    /// The positions after each move that leads here, the last move first.
    pub fn way_back_from(&self, position: Position) -> impl Iterator<Item = Position> {
        iter::successors(Some(position), |&later| Some(self.previous(later)))
            .take_while(|&reached| reached != Position::START)
    }

    /// The positions after each move that leads here, in the order of play.
    pub fn way_to(&self, position: Position) -> Vec<Position> {
        let mut way: Vec<Position> = self.way_back_from(position).collect();
        way.reverse();
        way
    }

    /// The moves that lead here from the start.
    pub fn path_to(&self, position: Position) -> Vec<Step> {
        let way = self.way_to(position).into_iter();
        way.map(|reached| self.played(reached).step.clone())
            .collect()
    }

    pub fn facts_at(&self, position: Position) -> Facts<'_> {
        let mut since_checkpoint = Vec::new();
        let mut earliest = position;
        while earliest != Position::START && !self.checkpoints.contains_key(&earliest) {
            since_checkpoint.push(earliest);
            earliest = self.previous(earliest);
        }

        let mut facts = Facts::new();
        match self.checkpoints.get(&earliest) {
            Some(kept) => {
                for (topic, sentence) in kept {
                    facts.insert(topic, sentence);
                }
            }
            None => self.played(Position::START).apply_to(&mut facts),
        }
        for &reached in since_checkpoint.iter().rev() {
            self.played(reached).apply_to(&mut facts);
        }
        facts
    }

    /// The facts that held before the move that leads here.
    pub fn facts_before(&self, position: Position) -> Facts<'_> {
        if position == Position::START {
            return Facts::new();
        }
        self.facts_at(self.previous(position))
    }

    /// The topic of every fact that held at some time.
    pub fn topics(&self) -> BTreeSet<&str> {
        let changes = self.nodes.iter().flat_map(|node| &node.played.changes);
        let topics: HashSet<&str> = changes.map(|change| change.topic.as_str()).collect();
        topics.into_iter().collect()
    }

    /// The positions at which no play goes on.
    pub fn ends(&self) -> Vec<Position> {
        let mut goes_on = vec![false; self.nodes.len()];
        for position in self.positions() {
            goes_on[self.previous(position).0] = true;
        }
        let ends = self.positions().filter(|position| !goes_on[position.0]);
        ends.collect()
    }
}

fn hash_of(step: &Step) -> u64 {
    FixedState::default().hash_one((step.kind, &step.text, &step.argument))
}
