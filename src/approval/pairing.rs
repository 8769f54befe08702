//! Works out which old scenario each new one continues.

use std::{collections::VecDeque, hash::Hash, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{align::hash, similarity};
use crate::{
    model::OldAndNew,
    page::{Section, unnumbered},
    store::SpooledText,
};

/// A scenario on one side of the comparison, with the page that holds it.
pub struct PageScenario<'a> {
    pub page: &'a str,
    pub page_text: &'a SpooledText,
    pub feature: Arc<str>,
    pub section: Section<'a>,
    /// A hash of its rule's title.
    pub rule: u64,
    /// A hash of the text and the argument of each step. Scenarios with no steps are not alike for that.
    pub steps: Option<u64>,
}

impl<'a> PageScenario<'a> {
    /// The title without the number that tells it from a namesake.
    fn name(&self) -> &'a str {
        unnumbered(self.section.title)
    }

    pub fn hash_steps(&mut self) {
        let steps = self.section.steps_key();
        if !steps.is_empty() {
            self.steps = Some(hash(steps));
        }
    }
}

pub struct Pairing<'s, 'a> {
    pub old: &'s [PageScenario<'a>],
    pub new: &'s [PageScenario<'a>],
    /// For each new scenario, the position of the old one that it continues.
    pub partners: Vec<Option<usize>>,
    /// For each old scenario, whether a new one continues it.
    pub is_continued: Vec<bool>,
}

impl<'s, 'a> Pairing<'s, 'a> {
    pub fn of(old: &'s [PageScenario<'a>], new: &'s [PageScenario<'a>]) -> Self {
        let mut pairing = Self {
            old,
            new,
            partners: vec![None; new.len()],
            is_continued: vec![false; old.len()],
        };
        // The keys go from the surest likeness to the loosest.
        pairing.pair_by(|one| Some((one.page, one.rule, one.name(), one.steps)));
        pairing.pair_by(|one| Some((one.page, one.name(), one.steps)));
        pairing.pair_by(|one| Some((one.name(), one.steps?)));
        pairing.pair_by(|one| Some((one.page, one.section.title)));
        pairing.pair_by(|one| Some((one.page, one.steps?)));
        pairing.pair_by(|one| one.steps);
        pairing.pair_by(|one| Some((&one.feature, one.section.title)));

        // An Outline's row is titled by its values, so editing one changes its title too.
        if pairing.has_unpaired_on_both_sides() {
            pairing.accept(similarity::alike(&pairing));
        }
        if pairing.has_unpaired_on_both_sides() {
            pairing.accept(similarity::in_the_same_place(&pairing));
        }
        pairing
    }

    fn has_unpaired_on_both_sides(&self) -> bool {
        self.partners.contains(&None) && self.is_continued.contains(&false)
    }

    /// Pairs the unpaired scenarios that have the same key, in their order.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&'s PageScenario<'a>) -> Option<K>) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::default();
        for (old, scenario) in self.old.iter().enumerate() {
            if !self.is_continued[old]
                && let Some(key) = key_of(scenario)
            {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for (new, scenario) in self.new.iter().enumerate() {
            if self.partners[new].is_none()
                && let Some(key) = key_of(scenario)
                && let Some(old) = waiting.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.join(OldAndNew { old, new });
            }
        }
    }

    /// Takes each proposal whose two scenarios are still unpaired.
    fn accept(&mut self, proposals: Vec<OldAndNew<usize>>) {
        for proposal in proposals {
            if self.partners[proposal.new].is_none() && !self.is_continued[proposal.old] {
                self.join(proposal);
            }
        }
    }

    fn join(&mut self, positions: OldAndNew<usize>) {
        self.partners[positions.new] = Some(positions.old);
        self.is_continued[positions.old] = true;
    }

    /// The old scenario that the new one at this position continues.
    pub fn partner(&self, new: usize) -> Option<&'s PageScenario<'a>> {
        Some(&self.old[self.partners[new]?])
    }

    pub fn continued(&self) -> impl Iterator<Item = OldAndNew<&'s PageScenario<'a>>> {
        self.new.iter().enumerate().filter_map(|(index, new)| {
            let old = self.partner(index)?;
            Some(OldAndNew { old, new })
        })
    }

    pub fn added(&self) -> impl Iterator<Item = &'s PageScenario<'a>> {
        let positions = (0..self.new.len()).filter(|&new| self.partners[new].is_none());
        positions.map(|new| &self.new[new])
    }

    pub fn removed(&self) -> impl Iterator<Item = &'s PageScenario<'a>> {
        let positions = (0..self.old.len()).filter(|&old| !self.is_continued[old]);
        positions.map(|old| &self.old[old])
    }

    /// The positions of the new scenarios that stayed on their page, and changed places there.
    pub fn reordered(&self) -> HashSet<usize> {
        let mut old_positions = Vec::new();
        let mut new_positions = Vec::new();
        for (new, partner) in self.partners.iter().enumerate() {
            if let Some(old) = *partner
                && self.old[old].page == self.new[new].page
            {
                old_positions.push(old);
                new_positions.push(new);
            }
        }
        let mut reordered: HashSet<usize> = new_positions.iter().copied().collect();
        for index in longest_rising_run(&old_positions) {
            reordered.remove(&new_positions[index]);
        }
        reordered
    }
}

/// The indexes of a longest rising subsequence, from its last value to its first.
fn longest_rising_run(values: &[usize]) -> Vec<usize> {
    // For each length, this has the index of the smallest value that ends a run so long.
    let mut run_ends: Vec<usize> = Vec::new();
    let mut predecessors = vec![None; values.len()];
    for (index, &value) in values.iter().enumerate() {
        let length = run_ends.partition_point(|&end| values[end] < value);
        if length > 0 {
            predecessors[index] = Some(run_ends[length - 1]);
        }
        if length == run_ends.len() {
            run_ends.push(index);
        } else {
            run_ends[length] = index;
        }
    }
    std::iter::successors(run_ends.last().copied(), |&index| predecessors[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_value_that_jumped_is_out_of_the_run() {
        assert_eq!(longest_rising_run(&[3, 0, 1, 2]), [3, 2, 1]);
        assert_eq!(longest_rising_run(&[0, 1, 5]), [2, 1, 0]);
    }
}
