//! Gathers the changes that are really the same, and puts the rare ones first.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Change, Finding, align::hash};
use crate::model::Status;

/// Up to this many ways in which one thing changed each get a group. More than that share one.
const MOST_VARIANTS: usize = 5;

pub fn groups(mut changes: Vec<Change>) -> Vec<Vec<Change>> {
    add_telling_facets(&mut changes);
    let rarities = rank(&mut changes);
    let mut by_subjects = BTreeMap::<u64, BTreeMap<u64, Vec<usize>>>::new();
    for (index, change) in changes.iter().enumerate() {
        let variants = by_subjects
            .entry(key(change, |finding| finding.subject))
            .or_default();
        variants
            .entry(key(change, |finding| finding.exact))
            .or_default()
            .push(index);
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for variants in by_subjects.into_values() {
        let all: usize = variants.values().map(Vec::len).sum();
        let (common, others): (Vec<_>, Vec<_>) = variants
            .into_values()
            .partition(|members| 4 * members.len() >= all);
        groups.extend(common);
        if others.len() <= MOST_VARIANTS {
            groups.extend(others);
        } else {
            let mut members = others.concat();
            members.sort_unstable();
            groups.push(members);
        }
    }
    groups.sort_by_key(|members| {
        (
            changes[members[0]].kind,
            members.len(),
            rarities[members[0]],
            members[0],
        )
    });
    let mut changes: Vec<Option<Change>> = changes.into_iter().map(Some).collect();
    groups
        .into_iter()
        .map(|members| {
            members
                .into_iter()
                .filter_map(|index| changes[index].take())
                .collect()
        })
        .collect()
}

/// Makes each facet part of its finding's subject, unless it is one of many that hardly ever repeat.
fn add_telling_facets(changes: &mut [Change]) {
    let mut counts = HashMap::<((u64, usize), u64), usize>::default();
    for finding in changes.iter().flat_map(|change| &change.findings) {
        for (position, facet) in finding.facets.iter().enumerate() {
            *counts
                .entry(((finding.subject, position), *facet))
                .or_default() += 1;
        }
    }
    let is_scarce = |count: usize| count <= 2;
    let mut scarce = HashMap::<(u64, usize), usize>::default();
    for ((position, _), _) in counts.iter().filter(|(_, count)| is_scarce(**count)) {
        *scarce.entry(*position).or_default() += 1;
    }
    for finding in changes.iter_mut().flat_map(|change| &mut change.findings) {
        let tells = |&(position, facet): &(usize, &u64)| {
            let position = (finding.subject, position);
            !is_scarce(counts[&(position, *facet)]) || scarce[&position] <= MOST_VARIANTS
        };
        let telling = hash(
            finding
                .facets
                .iter()
                .enumerate()
                .filter(tells)
                .collect::<Vec<_>>(),
        );
        (finding.subject, finding.exact) = (
            hash((finding.subject, telling)),
            hash((finding.exact, telling)),
        );
    }
}

/// Equal for changes whose findings have the same set of `part`s.
fn key(change: &Change, part: impl Fn(&Finding) -> u64) -> u64 {
    let mut parts: Vec<u64> = change.findings.iter().map(part).collect();
    parts.sort_unstable();
    parts.dedup();
    hash((change.kind, parts))
}

/// Ranks each change's findings: the first, then one of each subject from the rarest on, then the repeats.
/// Returns for each change how many changes share its rarest subject.
fn rank(changes: &mut [Change]) -> Vec<usize> {
    let (mut counts, mut met) = (HashMap::<u64, usize>::default(), HashSet::default());
    for change in &*changes {
        met.clear();
        for finding in change
            .findings
            .iter()
            .filter(|finding| met.insert(finding.subject))
        {
            *counts.entry(finding.subject).or_default() += 1;
        }
    }
    let all = changes.len();
    let rank_findings = |change: &mut Change| {
        // The first difference is the likeliest cause of a failure.
        let leading = 1 + usize::from(
            change
                .new
                .and_then(|new| new.status)
                .is_some_and(Status::fails),
        );
        let mut own = HashMap::<u64, usize>::default();
        for finding in &change.findings {
            *own.entry(finding.subject).or_default() += 1;
        }
        for (index, finding) in change.findings.iter_mut().enumerate() {
            let rarity = own
                .remove(&finding.subject)
                .map(|in_change| counts[&finding.subject] * (all + 1) + in_change.min(all));
            finding.rank = if index < leading {
                0
            } else {
                rarity.unwrap_or(usize::MAX)
            };
        }
        change
            .findings
            .iter()
            .map(|finding| counts[&finding.subject])
            .min()
            .unwrap_or(0)
    };
    changes.iter_mut().map(rank_findings).collect()
}
