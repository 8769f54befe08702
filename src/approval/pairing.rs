//! Works out which old scenario each new one was.

use std::{collections::VecDeque, hash::Hash};

use foldhash::HashMap;

use super::similarity;
use crate::page::{Section, unnumbered};

/// A scenario on one side of the comparison.
pub struct Entry<'a> {
    pub page: &'a str,
    pub feature: &'a str,
    pub section: Section<'a>,
    pub steps: Vec<&'a str>,
}

/// For each new entry, the index of the old one that it continues.
pub fn pair(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        old,
        new,
        partners: vec![None; new.len()],
        is_taken: vec![false; old.len()],
    };
    // From the surest likeness to the loosest.
    pairing.by(|entry| {
        Some((
            entry.page,
            entry.section.rule,
            unnumbered(entry.section.title),
            &entry.steps,
        ))
    });
    pairing.by(|entry| Some((entry.page, unnumbered(entry.section.title), &entry.steps)));
    pairing.by(|entry| has_steps(entry).then_some((unnumbered(entry.section.title), &entry.steps)));
    pairing.by(|entry| Some((entry.page, entry.section.title)));
    pairing.by(|entry| has_steps(entry).then_some((entry.page, &entry.steps)));
    pairing.by(|entry| has_steps(entry).then_some(&entry.steps));
    pairing.by(|entry| Some((entry.feature, entry.section.title)));
    // An Outline's row is titled by its values, so editing one changes its title too.
    for find in [similarity::alike, similarity::in_place] {
        if pairing.partners.contains(&None) && pairing.is_taken.contains(&false) {
            for (now, was) in find(old, new, &pairing.is_taken, &pairing.partners) {
                if pairing.partners[now].is_none() && !pairing.is_taken[was] {
                    (pairing.partners[now], pairing.is_taken[was]) = (Some(was), true);
                }
            }
        }
    }
    pairing.partners
}

fn has_steps(entry: &Entry) -> bool {
    !entry.steps.is_empty()
}

struct Pairing<'e, 'a> {
    old: &'e [Entry<'a>],
    new: &'e [Entry<'a>],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'e, 'a> Pairing<'e, 'a> {
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'e Entry<'a>) -> Option<K>) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::default();
        for (index, entry) in self
            .old
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.is_taken[*index])
        {
            if let Some(key) = key(entry) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for (partner, entry) in self
            .partners
            .iter_mut()
            .zip(self.new)
            .filter(|(partner, _)| partner.is_none())
        {
            *partner = key(entry).and_then(|key| waiting.get_mut(&key)?.pop_front());
            if let Some(index) = *partner {
                self.is_taken[index] = true;
            }
        }
    }
}

/// Which of `positions` are out of order: all but a longest rising run.
pub fn displaced(positions: &[usize]) -> Vec<bool> {
    let (mut run_ends, mut before) = (Vec::<usize>::new(), vec![None; positions.len()]);
    for (index, &position) in positions.iter().enumerate() {
        let length = run_ends.partition_point(|&end| positions[end] < position);
        before[index] = length.checked_sub(1).map(|shorter| run_ends[shorter]);
        if length == run_ends.len() {
            run_ends.push(index)
        } else {
            run_ends[length] = index
        }
    }
    let mut is_displaced = vec![true; positions.len()];
    for index in std::iter::successors(run_ends.last().copied(), |&index| before[index]) {
        is_displaced[index] = false;
    }
    is_displaced
}

#[cfg(test)]
#[test]
fn only_the_scenario_that_jumped_is_displaced() {
    assert_eq!(displaced(&[3, 0, 1, 2]), [true, false, false, false]);
    assert_eq!(displaced(&[0, 1, 5]), [false; 3]);
}
