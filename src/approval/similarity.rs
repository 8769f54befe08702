//! Pairs scenarios that were both retitled and edited, by what they share that few others have.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    align::{self, Pair, Words, hash},
    pairing::{PageScenario, Pairing},
};
use crate::model::OldAndNew;

/// How many old scenarios each new one is weighed against. This keeps the work linear.
const MOST_CANDIDATES: usize = 40;
const LEAST_LIKENESS_ON_ONE_PAGE: f32 = 0.4;
const LEAST_LIKENESS_ACROSS_PAGES: f32 = 0.6;
/// This is enough for a scenario that stands just where another one stood.
const LEAST_LIKENESS_IN_PLACE: f32 = 0.55;

fn text(scenario: &PageScenario) -> String {
    let section = scenario.section;
    format!("{} {}", section.title, section.steps_key().join(" "))
}

/// The sorted hashes of a scenario's words, and of each line of its steps as a whole.
fn traits(scenario: &PageScenario) -> Vec<u64> {
    let Words(mut traits) = Words::of(&text(scenario));
    for line in scenario
        .section
        .steps_key()
        .into_iter()
        .flat_map(str::lines)
    {
        traits.push(hash((line, "line")));
    }
    traits.sort_unstable();
    traits.dedup();
    traits
}

/// Proposes pairs of unpaired scenarios, the most alike first. A scenario may be in several.
pub fn alike(pairing: &Pairing) -> Vec<OldAndNew<usize>> {
    let index = TraitIndex::of(pairing);
    let mut proposals: Vec<Proposal> = (0..pairing.new.len())
        .into_par_iter()
        .filter(|&new| pairing.partners[new].is_none())
        .flat_map_iter(|new| index.proposals(pairing, new))
        .collect();
    // The sort is stable, so equally alike pairs stay in the order of the scenarios.
    proposals.sort_by(|one, other| other.likeness.total_cmp(&one.likeness));
    proposals.iter().map(|proposal| proposal.pair).collect()
}

struct Proposal {
    pair: OldAndNew<usize>,
    likeness: f32,
}

struct TraitIndex {
    /// The traits of each scenario.
    traits: OldAndNew<Vec<Vec<u64>>>,
    /// The fewer scenarios have a trait, the more it weighs.
    weights: HashMap<u64, f32>,
    /// The weight of all the traits of each old scenario.
    old_totals: Vec<f32>,
    /// The unpaired old scenarios that have each trait.
    holders: HashMap<u64, Vec<usize>>,
}

impl TraitIndex {
    fn of(pairing: &Pairing) -> Self {
        let traits: OldAndNew<Vec<Vec<u64>>> = OldAndNew {
            old: pairing.old.par_iter().map(traits).collect(),
            new: pairing.new.par_iter().map(traits).collect(),
        };

        let mut counts = HashMap::<u64, f32>::default();
        for &each in traits.old.iter().chain(&traits.new).flatten() {
            *counts.entry(each).or_default() += 1.0;
        }
        let scenario_count = (pairing.old.len() + pairing.new.len() + 1) as f32;
        let mut weights = HashMap::default();
        for (each, count) in counts {
            weights.insert(each, (scenario_count / count).ln());
        }

        let mut old_totals = Vec::new();
        let mut holders = HashMap::<u64, Vec<usize>>::default();
        for (old, own_traits) in traits.old.iter().enumerate() {
            old_totals.push(own_traits.iter().map(|each| weights[each]).sum());
            if !pairing.is_continued[old] {
                for &each in own_traits {
                    holders.entry(each).or_default().push(old);
                }
            }
        }
        Self {
            traits,
            weights,
            old_totals,
            holders,
        }
    }

    fn weight<'a>(&self, traits: impl Iterator<Item = &'a u64>) -> f32 {
        traits.map(|each| self.weights[each]).sum()
    }

    /// The old scenarios that have the rarest traits of a new one.
    fn candidates(&self, new: usize) -> Vec<usize> {
        let mut lists: Vec<&Vec<usize>> = self.traits.new[new]
            .iter()
            .filter_map(|each| self.holders.get(each))
            .collect();
        lists.sort_by_key(|list| list.len());

        let holders = lists.into_iter().flatten().copied();
        let mut candidates: Vec<usize> = holders.take(MOST_CANDIDATES).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    fn proposals(&self, pairing: &Pairing, new: usize) -> Vec<Proposal> {
        let new_traits = &self.traits.new[new];
        let new_total = self.weight(new_traits.iter());

        let mut proposals = Vec::new();
        for old in self.candidates(new) {
            let shared = new_traits
                .iter()
                .filter(|each| self.traits.old[old].binary_search(each).is_ok());
            let likeness = 2.0 * self.weight(shared) / (self.old_totals[old] + new_total);
            let least = if pairing.old[old].page == pairing.new[new].page {
                LEAST_LIKENESS_ON_ONE_PAGE
            } else {
                LEAST_LIKENESS_ACROSS_PAGES
            };
            if likeness >= least {
                let pair = OldAndNew { old, new };
                proposals.push(Proposal { pair, likeness });
            }
        }
        proposals
    }
}

/// Where on a page some unpaired scenarios stand.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Gap<'a> {
    page: &'a str,
    /// The old position of the paired scenario that they follow, if they follow one.
    after: Option<usize>,
}

/// Proposes pairs of unpaired scenarios that stand in the same gap, and are alike enough.
pub fn in_the_same_place(pairing: &Pairing) -> Vec<OldAndNew<usize>> {
    let removed_by_gap =
        unpaired_by_gap(pairing.old, |old| pairing.is_continued[old].then_some(old));
    let added_by_gap = unpaired_by_gap(pairing.new, |new| pairing.partners[new]);

    let mut proposals = Vec::new();
    for (gap, removed) in &removed_by_gap {
        let Some(added) = added_by_gap.get(gap) else {
            continue;
        };
        let old_texts: Vec<String> = removed.iter().map(|&old| text(&pairing.old[old])).collect();
        let new_texts: Vec<String> = added.iter().map(|&new| text(&pairing.new[new])).collect();
        for pair in align::texts(&old_texts, &new_texts) {
            let Pair::Both { old, new } = pair else {
                continue;
            };
            let likeness = Words::of(&old_texts[old]).likeness(&Words::of(&new_texts[new]));
            if likeness >= LEAST_LIKENESS_IN_PLACE {
                proposals.push(OldAndNew {
                    old: removed[old],
                    new: added[new],
                });
            }
        }
    }
    proposals
}

/// `old_position` gives the old position of a paired scenario, and `None` for an unpaired one.
fn unpaired_by_gap<'a>(
    scenarios: &[PageScenario<'a>],
    old_position: impl Fn(usize) -> Option<usize>,
) -> HashMap<Gap<'a>, Vec<usize>> {
    let mut unpaired = HashMap::<Gap, Vec<usize>>::default();
    let mut gap = Gap::default();
    for (index, scenario) in scenarios.iter().enumerate() {
        if gap.page != scenario.page {
            gap.page = scenario.page;
            gap.after = None;
        }
        match old_position(index) {
            Some(position) => gap.after = Some(position),
            None => unpaired.entry(gap).or_default().push(index),
        }
    }
    unpaired
}
