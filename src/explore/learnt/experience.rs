//! Which moves are refused in which kinds of situation, so that walks spend their time on the others.
//!
//! In a system with a life cycle, such as a ticket's, nearly every move is refused nearly everywhere.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{
    lots::Lots,
    wording::{Wording, stem},
};
use crate::model::{
    Fact,
    exploration::{is_then, sentences::numbers_in},
};

/// A move that was refused this often under one circumstance, and never got through, is hopeless there.
const REFUSALS_OF_A_HOPELESS_MOVE: u64 = 6;
/// A move that has been tried this often in one situation has little more to show.
const TRIES_OF_A_WORN_MOVE: u64 = 20;

#[derive(Default)]
pub struct Experience {
    /// For a phrase with one circumstance, and for a phrase with all of a situation's.
    tallies: HashMap<u64, Tally>,
    /// The phrases that have been seen to leave a message and nothing else.
    quietly_refused: HashSet<Arc<str>>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    tries: u64,
    refusals: u64,
}

impl Experience {
    /// `after` is `None` if the move failed.
    pub fn note(&mut self, wording: &Wording, before: &[Fact], after: Option<&[Fact]>) {
        let is_refused = after.is_none_or(|after| self.is_quiet_refusal(wording, before, after));
        let mut keys = circumstances(wording, before);
        keys.push(situation_of(&keys));
        for key in keys {
            let tally = self.tallies.entry(key).or_default();
            tally.tries += 1;
            tally.refusals += u64::from(is_refused);
        }
    }

    /// A step such as "I try to…" passes when it is refused, and leaves only a message.
    fn is_quiet_refusal(&mut self, wording: &Wording, before: &[Fact], after: &[Fact]) -> bool {
        let new: Vec<&Fact> = after.iter().filter(|fact| !before.contains(fact)).collect();
        if !new.iter().copied().all(is_remark) {
            return false;
        }
        if !new.is_empty() {
            self.quietly_refused.insert(Arc::clone(&wording.phrase));
        }
        // The same refusal twice in a row changes no fact.
        self.quietly_refused.contains(&wording.phrase) && after.iter().any(is_remark)
    }

    fn tally(&self, key: u64) -> Tally {
        self.tallies.get(&key).copied().unwrap_or_default()
    }

    pub fn is_hopeless(&self, wording: &Wording, facts: &[Fact]) -> bool {
        self.any_is_hopeless(&circumstances(wording, facts))
    }

    fn any_is_hopeless(&self, circumstances: &[u64]) -> bool {
        let mut tallies = circumstances.iter().map(|&key| self.tally(key));
        tallies.any(|it| it.refusals == it.tries && it.refusals >= REFUSALS_OF_A_HOPELESS_MOVE)
    }

    /// It has few steps, so that one outcome more or less seldom changes a choice.
    pub fn weight_of(&self, wording: &Wording, facts: &[Fact]) -> u64 {
        let circumstances = circumstances(wording, facts);
        if self.any_is_hopeless(&circumstances) {
            return 1;
        }
        match self.tally(situation_of(&circumstances)) {
            Tally { tries: 0, .. } => 40,
            Tally { tries, refusals } if refusals == tries => 4,
            Tally { tries, .. } if tries > TRIES_OF_A_WORN_MOVE => 12,
            _ => 30,
        }
    }
}

/// Whether a fact is a message of several words, or what a failing Then found.
fn is_remark(fact: &Fact) -> bool {
    let has_a_long_value = fact.sentence.matches(' ').count() > fact.topic.matches(' ').count();
    (has_a_long_value && fact.topic.contains('…')) || !is_then(&fact.sentence)
}

/// A hash of the move's phrase with each fact about a thing that it names, or with every fact if it
/// names none.
fn circumstances(wording: &Wording, facts: &[Fact]) -> Vec<u64> {
    let states: Vec<&Fact> = facts.iter().filter(|fact| !is_remark(fact)).collect();
    let phrase = Lots::default().named(wording.phrase_without_keyword());
    let mut of_things = Vec::new();
    let mut of_words = Vec::new();
    for slot in wording.word_slots() {
        let word = stem(wording.value(slot));
        let of_slot = phrase.numbered(slot);
        let known_count = of_things.len();
        for fact in states
            .iter()
            .filter(|it| !word.is_empty() && it.topic.contains(word))
        {
            of_things.push(of_slot.named(&in_outline(fact).replace(word, "")).value());
        }
        if of_things.len() == known_count {
            of_words.push(of_slot.named(word).value());
        }
    }
    if of_things.is_empty() {
        of_things.extend(
            states
                .iter()
                .map(|fact| phrase.named(&in_outline(fact)).value()),
        );
    }
    [of_things, of_words].concat()
}

fn situation_of(circumstances: &[u64]) -> u64 {
    let mut situation = Lots::default();
    for &circumstance in circumstances {
        situation = situation.numbered(circumstance as usize);
    }
    situation.value()
}

/// A fact's sentence, with only the sign of each number.
fn in_outline(fact: &Fact) -> String {
    let mut sentence = fact.sentence.clone();
    for number in numbers_in(&fact.sentence).into_iter().rev() {
        let sign = match number.value {
            0.0 => "0",
            ..0.0 => "-",
            _ => "+",
        };
        sentence.replace_range(number.place, sign);
    }
    sentence
}
