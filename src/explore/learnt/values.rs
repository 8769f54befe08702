//! The values that each slot can take, from those that the scenarios give it.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    corpus::Script,
    lots::Lots,
    quantity::{Quantity, Unit},
    wording::{SlotKey, Wording, stem},
};

/// Limits are nearly always one of these, times a power of ten.
const ROUND_NUMBERS: [i64; 11] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80];
/// How many steps on either side of the written dates, or of the times in quarters, are tried.
const SPAN_OF_A_CALENDAR: i64 = 32;
const MINUTES_OF_A_QUARTER: i64 = 15;
/// Every whole number up to this may be a limit.
const MOST_SWEPT_ONE_BY_ONE: i64 = 62;

pub struct Values {
    /// For each slot, the words that it has, and those of the slots that share a word with it.
    words: BTreeMap<SlotKey, Vec<String>>,
    quantities: BTreeMap<SlotKey, BTreeSet<Quantity>>,
    /// Every quantity in the scenarios, their tables and their prose.
    mentioned: BTreeSet<Quantity>,
}

impl Values {
    pub fn of(scripts: &[Script]) -> Self {
        let mut written_words = BTreeMap::<SlotKey, BTreeSet<&str>>::new();
        let mut quantities = BTreeMap::<SlotKey, BTreeSet<Quantity>>::new();
        let mut mentioned = BTreeSet::new();
        for script in scripts {
            mentioned.extend(&script.mentioned);
            for wording in script.wordings() {
                mentioned.extend(Quantity::all_in(&wording.step.text));
                for (number, slot) in wording.slots.iter().enumerate() {
                    if let Some(quantity) = wording.quantity(number) {
                        quantities.entry(slot.key).or_default().insert(quantity);
                        mentioned.insert(quantity);
                    } else {
                        let words = written_words.entry(slot.key).or_default();
                        words.insert(wording.value(number));
                    }
                }
            }
        }

        let mut words = BTreeMap::new();
        for (key, own) in &written_words {
            words.insert(*key, with_related_words(own, &written_words));
        }
        Self {
            words,
            quantities,
            mentioned,
        }
    }

    /// No two of them name the same thing.
    pub fn words_for(&self, wording: &Wording, slot: usize) -> &[String] {
        let words = self.words.get(&wording.slots[slot].key);
        words.map_or(&[], Vec::as_slice)
    }

    /// `None` unless the slot holds a quantity.
    pub fn range_for(&self, wording: &Wording, slot: usize) -> Option<QuantityRange> {
        let own = wording.quantity(slot)?;
        let of_slot = self.quantities.get(&wording.slots[slot].key);
        let mut written = counts_in(own.unit, of_slot.into_iter().flatten());
        written.push(own.count);
        written.sort_unstable();
        written.dedup();
        Some(QuantityRange {
            own,
            written,
            mentioned: counts_in(own.unit, &self.mentioned),
        })
    }
}

fn with_related_words(
    own: &BTreeSet<&str>,
    all: &BTreeMap<SlotKey, BTreeSet<&str>>,
) -> Vec<String> {
    let own_stems: BTreeSet<&str> = own.iter().map(|word| stem(word)).collect();
    let mut candidates = Vec::from_iter(own);
    for other in all.values() {
        let mut shared = other.iter().filter(|word| !word.is_empty());
        if shared.any(|word| own_stems.contains(stem(word))) {
            candidates.extend(other);
        }
    }
    let mut stems = BTreeSet::new();
    candidates.retain(|word| stems.insert(stem(word)));
    candidates.into_iter().map(|&word| word.into()).collect()
}

fn counts_in<'a>(unit: Unit, quantities: impl IntoIterator<Item = &'a Quantity>) -> Vec<i64> {
    let quantities = quantities.into_iter();
    quantities.filter_map(|it| it.count_in(unit)).collect()
}

/// What is known of the quantities that one slot takes. All are counted in the unit of its own.
pub struct QuantityRange {
    own: Quantity,
    /// Sorted, and never empty.
    written: Vec<i64>,
    mentioned: Vec<i64>,
}

impl QuantityRange {
    /// A value at, between or beyond the written ones. `at_hand` are the numbers of the play so far.
    pub fn pick(&self, lots: Lots, at_hand: &[Quantity]) -> Quantity {
        let jitter = lots.named("jitter").between(-1, 1);
        let near = |counts: &[i64]| Some(lots.pick_count(counts.iter().copied())? + jitter);
        let count = match lots.below("way", 100) {
            0..15 => lots.pick_count(self.written.iter().copied()),
            15..30 => near(&self.written),
            30..42 => near(&self.mentioned),
            42..60 => near(&counts_in(self.own.unit, at_hand)),
            60..72 => near(&self.round_counts(10)),
            72..94 => Some(self.anywhere(lots, 3)),
            94..98 => Some(self.anywhere(lots, 12)),
            _ => Some(self.anywhere(lots, 100)),
        };
        let count = count.filter(|&count| self.admits(count));
        self.own.with_count(count.unwrap_or(self.own.count))
    }

    /// Counts between which edges are looked for, in order: the written ones, and some around them.
    pub fn landmarks(&self) -> Vec<i64> {
        let mut counts = vec![self.floor(), self.least(), self.own.count, self.most()];
        counts.extend([self.reach(3), self.reach(20)]);
        counts.sort_unstable();
        counts.dedup();
        counts
    }

    /// The values that a rule is likely to name, in groups from the likeliest on.
    pub fn likely_limits(&self) -> [Vec<Quantity>; 3] {
        let mut named = self.written.clone();
        named.extend(self.mentioned.iter().filter(|&&it| it <= self.reach(10)));
        let mut likely = with_neighbours(&named);
        likely.extend(self.round_counts(10));
        let mut others = with_neighbours(&self.round_counts(20));
        others.extend(self.every_small_count());

        [with_neighbours(&[self.own.count]), likely, others].map(|mut counts| {
            counts.retain(|&count| self.admits(count));
            let counts = counts.into_iter();
            counts.map(|count| self.own.with_count(count)).collect()
        })
    }

    /// A suite that never gives a negative number may well not be meant to take one.
    fn admits(&self, count: i64) -> bool {
        count >= 0 || self.least() < 0
    }

    fn least(&self) -> i64 {
        self.written[0]
    }

    fn most(&self) -> i64 {
        self.written[self.written.len() - 1]
    }

    /// How many of the unit make a whole one, such as 100 cents, or a quarter of an hour.
    fn whole(&self) -> i64 {
        match self.own.unit {
            Unit::Decimals(places) => 10_i64.pow(places),
            Unit::Day => 1,
            Unit::Minute => MINUTES_OF_A_QUARTER,
        }
    }

    /// The count that is this many times beyond the written ones.
    fn reach(&self, times: i64) -> i64 {
        match self.own.unit {
            Unit::Decimals(_) => self.most().max(4 * self.whole()) * times,
            Unit::Day | Unit::Minute => self.most() + 10 * times * self.whole(),
        }
    }

    fn floor(&self) -> i64 {
        match self.own.unit {
            Unit::Decimals(_) => (2 * self.least()).min(0),
            Unit::Day | Unit::Minute => self.least() - SPAN_OF_A_CALENDAR / 4 * self.whole(),
        }
    }

    /// Mostly a whole one, as people would write it.
    fn anywhere(&self, lots: Lots, times: i64) -> i64 {
        let count = lots.named("count").between(self.floor(), self.reach(times));
        if lots.chance("whole", 70) {
            count - count % self.whole()
        } else {
            count
        }
    }

    fn round_counts(&self, times: i64) -> Vec<i64> {
        if !matches!(self.own.unit, Unit::Decimals(_)) {
            return Vec::new();
        }
        let mut counts = vec![0, self.whole(), 5 * self.whole()];
        let mut power = self.whole();
        while power <= self.reach(times) {
            counts.extend(ROUND_NUMBERS.map(|round| round * power));
            power *= 10;
        }
        counts.retain(|&count| count <= self.reach(times));
        counts
    }

    fn every_small_count(&self) -> Vec<i64> {
        let whole = self.whole();
        let (first, last) = match self.own.unit {
            Unit::Decimals(_) => (0, self.reach(3).min(MOST_SWEPT_ONE_BY_ONE * whole)),
            Unit::Day | Unit::Minute => (
                self.own.count - SPAN_OF_A_CALENDAR * whole,
                self.own.count + SPAN_OF_A_CALENDAR * whole,
            ),
        };
        (first..=last).step_by(whole as usize).collect()
    }
}

fn with_neighbours(counts: &[i64]) -> Vec<i64> {
    let counts = counts.iter();
    counts.flat_map(|&it| [it - 1, it, it + 1]).collect()
}
