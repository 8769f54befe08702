//! Chooses the moves of one play.
//!
//! A walk begins like a written scenario, which takes it somewhere worth being, and strays from there.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use super::{
    lesson::{KindOfMove, Lesson, Opening},
    lots::Lots,
    quantity::Quantity,
    wording::{Wording, stem},
};
use crate::model::Fact;

/// A walk that comes round again repeats no more than this many of its last moves.
const LONGEST_LOOP: usize = 4;
const MOST_EXTRA_GIVENS: usize = 3;
/// How many times as likely a move is straight after one that it follows in a scenario.
const WEIGHT_OF_A_HABIT: u64 = 3;

pub struct Route<'a> {
    lesson: &'a Lesson,
    lots: Lots,
    planned: VecDeque<Planned>,
    /// How many more moves are to pass, and how many more may fail.
    moves_left: usize,
    failures_left: usize,
    turn: usize,
    passed: Vec<Wording>,
    /// The phrases that have failed since the last move that passed.
    failing: BTreeSet<Arc<str>>,
    /// What to try in the place of the last move, if that fails.
    fallback: Option<Wording>,
}

struct Planned {
    wording: Wording,
    /// The chance in a hundred that each of its numbers is changed.
    variety: usize,
}

impl<'a> Route<'a> {
    /// Just these moves.
    pub fn fixed(lesson: &'a Lesson, moves: Vec<Wording>) -> Self {
        let mut route = Self::empty(lesson, Lots::default());
        route.moves_left = moves.len();
        route.plan(moves, 0);
        route
    }

    /// The walk with this number. It has `length` moves more than its opening.
    pub fn random(lesson: &'a Lesson, number: usize, length: usize) -> Self {
        let lots = Lots::default().numbered(number);
        let mut route = Self::empty(lesson, lots);
        if let Some(opening) = route.pick_opening(lots.named("opening")) {
            route.lots = lots.named(&opening.name);
            route.plan_opening(opening);
        }
        route.moves_left = route.planned.len() + length;
        route.failures_left = length;
        route
    }

    fn empty(lesson: &'a Lesson, lots: Lots) -> Self {
        Self {
            lesson,
            lots,
            planned: VecDeque::new(),
            moves_left: 0,
            failures_left: 1,
            turn: 0,
            passed: Vec::new(),
            failing: BTreeSet::new(),
            fallback: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.moves_left == 0 || self.failures_left == 0
    }

    /// The lots for a choice of the caller's at this point. `None` while the moves are planned.
    pub fn free_choice(&mut self) -> Option<Lots> {
        self.turn += 1;
        let lots = self.lots.numbered(self.turn).named("free");
        self.planned.is_empty().then_some(lots)
    }

    /// `None` if the lesson has no move to offer.
    pub fn next(&mut self, facts: &[Fact]) -> Option<Wording> {
        self.turn += 1;
        let lots = self.lots.numbered(self.turn);
        if self.planned.is_empty() {
            self.plan_more(lots);
        }
        let Planned { wording, variety } = self.planned.pop_front()?;
        let varied = self.with_other_numbers(&wording, variety, facts, lots);
        self.fallback = (varied.step != wording.step).then_some(wording);
        Some(varied)
    }

    /// `wording` is `None` for a move that was not this route's choice.
    pub fn note_passed(&mut self, wording: Option<Wording>) {
        self.moves_left -= 1;
        self.failing.clear();
        self.passed.extend(wording);
    }

    pub fn note_failed(&mut self, wording: Option<&Wording>) {
        self.failures_left -= 1;
        let Some(wording) = wording else {
            return;
        };
        self.failing.insert(Arc::clone(&wording.phrase));
        // The moves that are planned after it may need this one.
        if let Some(wording) = self.fallback.take()
            && !self.planned.is_empty()
        {
            let variety = 0;
            self.planned.push_front(Planned { wording, variety });
        }
    }

    fn plan(&mut self, moves: impl IntoIterator<Item = Wording>, variety: usize) {
        for wording in moves {
            self.planned.push_back(Planned { wording, variety });
        }
    }

    fn pick_opening(&self, lots: Lots) -> Option<&'a Opening> {
        let openings = &self.lesson.openings;
        let borrows = lots.chance("borrow", 30);
        let preferred = openings.iter().filter(|it| it.is_borrowed == borrows);
        let picked = lots.pick(preferred, |opening| &opening.name);
        picked.or_else(|| lots.pick(openings, |opening| &opening.name))
    }

    /// All its Givens are kept, since they may be what fixes the clock or makes the system.
    fn plan_opening(&mut self, opening: &Opening) {
        let lots = self.lots.named("plan");
        let mut whens = self.renamed(&opening.moves, lots);
        let given_count = whens.iter().take_while(|it| it.is_given()).count();
        let givens: Vec<Wording> = whens.drain(..given_count).collect();
        self.plan(givens, 30);
        self.plan_extra_givens(lots);

        if lots.chance("cut short", 30) {
            whens.truncate(lots.below("cut", whens.len()));
        }
        for (position, when) in whens.into_iter().enumerate() {
            let lots = lots.numbered(position);
            if lots.chance("insert", 20) {
                self.plan(self.any_move(lots, false), 60);
            }
            self.plan([when], 40);
        }
    }

    fn plan_extra_givens(&mut self, lots: Lots) {
        if lots.chance("join", 40)
            && let Some(other) = self.pick_opening(lots.named("other"))
        {
            let mut givens = self.renamed(&other.moves, lots.named("other"));
            givens.truncate(givens.iter().take_while(|it| it.is_given()).count());
            givens.retain(|it| {
                self.planned
                    .iter()
                    .all(|known| known.wording.step != it.step)
            });
            self.plan(givens, 30);
        }
        for number in 0..lots.below("extra givens", MOST_EXTRA_GIVENS + 1) {
            self.plan(
                self.any_move(lots.named("given").numbered(number), true),
                50,
            );
        }
    }

    fn plan_more(&mut self, lots: Lots) {
        // Some walks go round and round, since a rule may be about the third or the fifth time.
        let chance_of_a_loop = if self.lots.chance("loops", 25) {
            65
        } else {
            15
        };
        if lots.chance("loop", chance_of_a_loop) && self.failing.is_empty() {
            let length = 1 + self.lots.below("loop length", LONGEST_LOOP);
            let mut last_moves = self.passed[self.passed.len().saturating_sub(length)..].to_vec();
            last_moves.retain(|wording| !wording.is_given() || self.allows_late_givens());
            self.plan(last_moves, 10);
        } else if lots.chance("scenario", 15)
            && let Some(opening) = self.pick_opening(lots)
        {
            let mut moves = self.renamed(&opening.moves, lots);
            moves.retain(|wording| !wording.is_given() || self.allows_late_givens());
            self.plan(moves, 35);
        }

        if self.planned.is_empty() {
            let wants_a_given = self.allows_late_givens() && lots.chance("given", 25);
            let picked = self.any_move(lots, wants_a_given);
            self.plan(picked.or_else(|| self.any_move(lots, true)), 65);
        }
    }

    fn allows_late_givens(&self) -> bool {
        self.lots.chance("late givens", 25)
    }

    /// A Given, or else a When, with words that are mostly those which this play has used.
    fn any_move(&self, lots: Lots, is_given: bool) -> Option<Wording> {
        let kinds = self.lesson.moves.iter();
        let kinds = kinds.filter(|(_, kind)| kind.examples[0].is_given() == is_given);
        let (_, kind) = lots.pick_weighted(
            kinds,
            |(phrase, _)| phrase,
            |(phrase, kind)| self.weight_of(phrase, kind),
        )?;
        let example = lots.pick(&kind.examples, |example| &example.step.text)?;

        let mut wording = example.clone();
        for slot in example.word_slots() {
            let lots = lots.named("word").numbered(slot);
            let words = self.lesson.values.words_for(example, slot);
            let weight = |word: &&String| if self.has_used(word) { 5 } else { 1 };
            if let Some(word) = lots.pick_weighted(words, |word| word, weight) {
                wording.set(slot, word);
            }
        }
        Some(wording)
    }

    /// Each walk neglects some phrases, which lets the others meet more often.
    fn weight_of(&self, phrase: &Arc<str>, kind: &KindOfMove) -> u64 {
        if self.failing.contains(phrase) || self.lots.named(phrase).chance("neglected", 30) {
            return 1;
        }
        let mut weight = if kind.is_own { 24 } else { 16 };
        if self
            .passed
            .last()
            .is_some_and(|last| kind.follows.contains(&last.phrase))
        {
            weight *= WEIGHT_OF_A_HABIT;
        }
        weight
    }

    fn has_used(&self, word: &str) -> bool {
        let planned = self.planned.iter().map(|planned| &planned.wording);
        self.passed.iter().chain(planned).any(|wording| {
            (0..wording.slots.len()).any(|slot| stem(wording.value(slot)) == stem(word))
        })
    }

    /// The same moves, in which some words are replaced, each by the same other one throughout.
    fn renamed(&self, moves: &[Wording], lots: Lots) -> Vec<Wording> {
        let mut moves = moves.to_vec();
        for wording in &mut moves {
            for slot in wording.word_slots() {
                let lots = lots.named(stem(wording.value(slot)));
                let words = self.lesson.values.words_for(wording, slot);
                if lots.chance("rename", 30)
                    && let Some(word) = lots.pick(words, |word| stem(word))
                {
                    wording.set(slot, word);
                }
            }
        }
        moves
    }

    fn with_other_numbers(
        &self,
        wording: &Wording,
        variety: usize,
        facts: &[Fact],
        lots: Lots,
    ) -> Wording {
        let mut varied = wording.clone();
        // A table has many numbers, and few plays would get past it if most of them were changed.
        let chance = variety * 2 / wording.slots.len().max(2);
        for slot in 0..wording.slots.len() {
            let lots = lots.named("number").numbered(slot);
            if lots.chance("vary", chance)
                && let Some(range) = self.lesson.values.range_for(wording, slot)
            {
                let quantity = range.pick(lots, &self.numbers_at_hand(facts));
                varied.set(slot, &quantity.to_string());
            }
        }
        varied
    }

    /// A limit is often what the World holds now, such as a balance, or what an earlier move gave.
    fn numbers_at_hand(&self, facts: &[Fact]) -> Vec<Quantity> {
        let mut numbers = Vec::new();
        for fact in facts {
            numbers.extend(Quantity::all_in(&fact.sentence));
        }
        for wording in &self.passed {
            numbers.extend(Quantity::all_in(&wording.step.text));
        }
        numbers
    }
}
