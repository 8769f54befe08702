//! Pairs scenarios that were both retitled and edited, by what they have in common that few others have.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    align::{self, hash},
    pairing::Entry,
};

/// How many old scenarios each new one is weighed against. It keeps the time linear.
const MOST_CANDIDATES: usize = 40;
const LEAST_ON_ONE_PAGE: f32 = 0.4;
const LEAST_ACROSS_PAGES: f32 = 0.6;
/// For a scenario that stands just where another one stood.
const LEAST_IN_PLACE: f32 = 0.55;

fn text(entry: &Entry) -> String {
    format!("{} {}", entry.section.title, entry.steps.join(" "))
}

/// Its words, and each of its steps as a whole.
fn traits(entry: &Entry) -> Vec<u64> {
    let mut traits = align::words(&text(entry));
    traits.extend(
        entry
            .steps
            .iter()
            .flat_map(|step| step.lines())
            .map(|line| hash((line, "line"))),
    );
    traits.sort_unstable();
    traits.dedup();
    traits
}

/// Pairs of an unpaired new entry and an unpaired old one, the most alike first. Each may be in several.
pub fn alike(
    old: &[Entry],
    new: &[Entry],
    is_taken: &[bool],
    partners: &[Option<usize>],
) -> Vec<(usize, usize)> {
    let [old_traits, new_traits] =
        [old, new].map(|entries| entries.par_iter().map(traits).collect::<Vec<_>>());
    let (mut counts, mut holders) = (
        HashMap::<u64, f32>::default(),
        HashMap::<u64, Vec<usize>>::default(),
    );
    for it in old_traits.iter().chain(&new_traits).flatten() {
        *counts.entry(*it).or_default() += 1.0;
    }
    for (was, traits) in old_traits
        .iter()
        .enumerate()
        .filter(|(was, _)| !is_taken[*was])
    {
        for each in traits {
            holders.entry(*each).or_default().push(was);
        }
    }
    let all = (old.len() + new.len() + 1) as f32;
    let weights: HashMap<u64, f32> = counts
        .into_iter()
        .map(|(it, count)| (it, (all / count).ln()))
        .collect();
    let total = |traits: &Vec<u64>| traits.iter().map(|it| weights[it]).sum::<f32>();
    let old_totals: Vec<f32> = old_traits.iter().map(total).collect();
    let candidates_of = |now: usize| {
        let mut lists: Vec<&Vec<usize>> = new_traits[now]
            .iter()
            .filter_map(|it| holders.get(it))
            .collect();
        lists.sort_by_key(|list| list.len());
        let mut candidates: Vec<usize> = lists
            .into_iter()
            .flatten()
            .copied()
            .take(MOST_CANDIDATES)
            .collect();
        candidates.sort_unstable();
        candidates.dedup();
        let own_total = total(&new_traits[now]);
        let scored = candidates.into_iter().filter_map(|was| {
            let shared = new_traits[now]
                .iter()
                .filter(|it| old_traits[was].binary_search(it).is_ok());
            let score =
                2.0 * shared.map(|it| weights[it]).sum::<f32>() / (old_totals[was] + own_total);
            let least = if old[was].page == new[now].page {
                LEAST_ON_ONE_PAGE
            } else {
                LEAST_ACROSS_PAGES
            };
            (score >= least).then_some((score, now, was))
        });
        scored.collect::<Vec<_>>()
    };
    let unpaired = (0..new.len())
        .into_par_iter()
        .filter(|&now| partners[now].is_none());
    let mut scored: Vec<(f32, usize, usize)> = unpaired.flat_map_iter(candidates_of).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    scored.into_iter().map(|(_, now, was)| (now, was)).collect()
}

/// Pairs of unpaired entries that follow the same scenario on the same page, and are alike enough.
pub fn in_place(
    old: &[Entry],
    new: &[Entry],
    is_taken: &[bool],
    partners: &[Option<usize>],
) -> Vec<(usize, usize)> {
    let mut places = HashMap::<(&str, Option<usize>), [Vec<usize>; 2]>::default();
    let old_anchors: Vec<Option<usize>> = is_taken
        .iter()
        .enumerate()
        .map(|(was, is_taken)| is_taken.then_some(was))
        .collect();
    for (side, (entries, anchors)) in [(old, &old_anchors[..]), (new, partners)]
        .into_iter()
        .enumerate()
    {
        let mut place = ("", None);
        for (index, (entry, anchor)) in entries.iter().zip(anchors).enumerate() {
            place = (
                entry.page,
                anchor.or(place.1.filter(|_| place.0 == entry.page)),
            );
            if anchor.is_none() {
                places.entry(place).or_default()[side].push(index);
            }
        }
    }
    let mut found = Vec::new();
    for [gone, added] in places
        .values()
        .filter(|sides| sides.iter().all(|side| !side.is_empty()))
    {
        let [was, now] = [(old, gone), (new, added)].map(|(entries, side)| {
            side.iter()
                .map(|&index| text(&entries[index]))
                .collect::<Vec<_>>()
        });
        let pairs = align::texts(&was, &now)
            .into_iter()
            .filter_map(|[a, b]| a.zip(b));
        let is_alike = |&(a, b): &(usize, usize)| {
            align::likeness(&align::words(&was[a]), &align::words(&now[b])) >= LEAST_IN_PLACE
        };
        found.extend(pairs.filter(is_alike).map(|(a, b)| (added[b], gone[a])));
    }
    found
}
