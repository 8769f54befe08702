//! Chooses the moves of one play.
//!
//! A walk begins like a written scenario, which takes it somewhere worth being, and strays from there.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use super::{
    experience::Experience,
    lesson::{KindOfMove, Lesson, Opening},
    lots::Lots,
    quantity::Quantity,
    wording::{Wording, stem},
};
use crate::model::Fact;

/// A walk that comes round again repeats no more than this many of its last moves.
const LONGEST_LOOP: usize = 4;
/// Among how many moves a free choice is made, by what is known of each.
const CANDIDATES: usize = 8;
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
    fallback: Option<Planned>,
    /// A fixed route plays its moves whatever is known of them.
    is_fixed: bool,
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
        route.is_fixed = true;
        route.moves_left = moves.len();
        route.plan(moves, 0);
        route
    }

    /// The walk with this number. It has `length` moves more than its opening.
    pub fn random(lesson: &'a Lesson, number: usize, length: usize) -> Self {
        let lots = Lots::default().numbered(number);
        let mut route = Self::empty(lesson, lots);
        if let Some(opening) = route.pick_opening(lots.named("opening"), 25) {
            route.lots = lots.named(&opening.name);
            route.plan_opening(opening);
        }
        route.moves_left = route.planned.len() + length;
        route.failures_left = length + length / 2;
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
            is_fixed: false,
        }
    }

    /// Whether the last move of a random walk has its numbers as a scenario has them.
    pub fn has_usual_numbers(&self) -> bool {
        !self.is_fixed && self.fallback.is_none()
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
    pub fn next(&mut self, facts: &[Fact], experience: &Experience) -> Option<Wording> {
        self.turn += 1;
        let lots = self.lots.numbered(self.turn);
        if self.planned.is_empty() {
            self.plan_more(lots);
        }
        // A hopeless move is still tried now and then, since a change may be that it gets through.
        let skips = !self.is_fixed && lots.chance("skip", 70);
        let mut planned = self.planned.pop_front();
        while skips
            && planned
                .as_ref()
                .is_some_and(|it| experience.is_hopeless(&it.wording, facts))
        {
            planned = self.planned.pop_front();
        }
        let Planned { wording, variety } =
            planned.or_else(|| self.free_move(lots, facts, experience))?;

        let varied = self.with_other_numbers(&wording, variety, facts, lots);
        // It may be only these numbers that are refused, so there is another try with tamer ones.
        self.fallback = (varied.step != wording.step).then_some(Planned {
            wording,
            variety: variety / 2,
        });
        Some(varied)
    }

    fn free_move(&self, lots: Lots, facts: &[Fact], experience: &Experience) -> Option<Planned> {
        let wants_a_given = self.allows_late_givens() && lots.chance("given", 25);
        let mut candidates = Vec::new();
        for number in 0..CANDIDATES {
            let lots = lots.named("candidate").numbered(number);
            candidates.extend(
                self.any_move(lots, wants_a_given)
                    .or_else(|| self.any_move(lots, true)),
            );
        }
        let weight = |wording: &Wording| experience.weight_of(wording, facts);
        let wording = lots.pick_weighted(candidates, |wording| &wording.step.text, weight)?;
        Some(Planned {
            wording,
            variety: 65,
        })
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
        if let Some(fallback) = self.fallback.take() {
            self.planned.push_front(fallback);
        }
    }

    fn plan(&mut self, moves: impl IntoIterator<Item = Wording>, variety: usize) {
        for wording in moves {
            self.planned.push_back(Planned { wording, variety });
        }
    }

    /// `borrowing` is the chance in a hundred that it is another feature's.
    fn pick_opening(&self, lots: Lots, borrowing: usize) -> Option<&'a Opening> {
        let openings = &self.lesson.openings;
        let borrows = lots.chance("borrow", borrowing);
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
        // A rule is often about two things that different scenarios show.
        let splice_at = lots
            .chance("splice", 50)
            .then(|| lots.below("at", whens.len() + 1));
        let when_count = whens.len();
        for (position, when) in whens.into_iter().enumerate() {
            if splice_at == Some(position) {
                self.plan_another_scenario(lots.named("spliced"));
            }
            let lots = lots.numbered(position);
            if lots.chance("insert", 20) {
                self.plan(self.any_move(lots, false), 60);
            }
            self.plan([when], 40);
        }
        if splice_at == Some(when_count) {
            self.plan_another_scenario(lots.named("spliced"));
        }
    }

    /// It leaves out the Givens that this play already has.
    fn plan_another_scenario(&mut self, lots: Lots) {
        let Some(other) = self.pick_opening(lots, 55) else {
            return;
        };
        let has_begun = self.steps_so_far().any(|wording| !wording.is_given());
        let mut moves = self.renamed(&other.moves, lots);
        moves.retain(|it| !it.is_given() || self.steps_so_far().all(|known| known.step != it.step));
        if has_begun {
            moves = self.fit_after_a_when(moves);
        }
        self.plan(moves, 40);
    }

    /// A Given becomes a When where it can. Most walks leave out the others.
    fn fit_after_a_when(&self, moves: Vec<Wording>) -> Vec<Wording> {
        let mut fitting = Vec::new();
        for wording in moves {
            if !wording.is_given() {
                fitting.push(wording);
            } else if let Some(action) = self.lesson.as_action(&wording) {
                fitting.push(action);
            } else if self.allows_late_givens() {
                fitting.push(wording);
            }
        }
        fitting
    }

    /// Those that have passed, and those that are planned.
    fn steps_so_far(&self) -> impl Iterator<Item = &Wording> {
        let planned = self.planned.iter().map(|planned| &planned.wording);
        self.passed.iter().chain(planned)
    }

    fn plan_extra_givens(&mut self, lots: Lots) {
        if lots.chance("join", 40)
            && let Some(other) = self.pick_opening(lots.named("other"), 55)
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

    /// It may plan nothing, which leaves the next move to a free choice.
    fn plan_more(&mut self, lots: Lots) {
        // Some walks go round and round, since a rule may be about the third or the fifth time.
        let chance_of_a_loop = if self.lots.chance("loops", 25) {
            65
        } else {
            15
        };
        if lots.chance("loop", chance_of_a_loop) && self.failing.is_empty() {
            let length = 1 + self.lots.below("loop length", LONGEST_LOOP);
            let last_moves = self.passed[self.passed.len().saturating_sub(length)..].to_vec();
            self.plan(self.fit_after_a_when(last_moves), 10);
        } else if lots.chance("scenario", 20) {
            self.plan_another_scenario(lots);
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
        self.steps_so_far().any(|wording| {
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
