//! Gathers the changes that are really the same, and puts the odd and the rare ones first.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{
    Change, Finding, Group, Kind,
    align::hash,
    finding::{Prominence, Rank},
    standouts,
};

/// Up to this many ways in which one thing changed each get a group. More than that share one.
const MOST_VARIANTS: usize = 5;
/// A variant that one change in this many has always gets a group.
const COMMON_IS_ONE_IN: usize = 4;
/// A facet's value is scarce if no more findings than this have it.
const MOST_OF_A_SCARCE_VALUE: usize = 2;
/// A change with this many times the findings of a group's usual change leaves that group.
const FACTOR_OF_A_SWEEPING_CHANGE: usize = 5;

/// The positions of a group's changes.
type Members = Vec<usize>;

pub fn groups(mut changes: Vec<Change>) -> Vec<Group> {
    refine_subjects(&mut changes);
    let subject_counts = count_changes_by_subject(&changes);
    for change in &mut changes {
        put_standouts_first(change);
        rank_findings(change, &subject_counts);
    }

    let mut memberships = memberships(&changes);
    memberships.sort_by_cached_key(|members| Order::of(members, &changes, &subject_counts));

    let mut ungrouped: Vec<Option<Change>> = changes.into_iter().map(Some).collect();
    let mut groups = Vec::new();
    for members in memberships {
        let mut changes = Vec::with_capacity(members.len());
        changes.extend(members.iter().filter_map(|&index| ungrouped[index].take()));
        groups.push(Group { changes });
    }
    groups
}

/// What groups are sorted by, from the weightiest field on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    kind: Kind,
    has_no_standout: bool,
    size: usize,
    has_nothing_empty_or_zero: bool,
    changes_with_its_rarest_subject: Option<usize>,
    position: usize,
}

impl Order {
    fn of(members: &Members, changes: &[Change], subject_counts: &HashMap<u64, usize>) -> Self {
        let first = &changes[members[0]];
        let mut shifts = first.findings.iter().flat_map(|finding| &finding.shifts);
        let subjects = first.findings.iter().map(|finding| finding.subject);
        Self {
            kind: first.kind,
            has_no_standout: !has_a_standout(first),
            size: members.len(),
            has_nothing_empty_or_zero: !shifts.any(|shift| shift.trend.leaves_nothing()),
            changes_with_its_rarest_subject: subjects.map(|subject| subject_counts[&subject]).min(),
            position: members[0],
        }
    }
}

fn has_a_standout(change: &Change) -> bool {
    let mut findings = change.findings.iter();
    findings.any(|finding| finding.prominence == Prominence::Standout)
}

fn memberships(changes: &[Change]) -> Vec<Members> {
    let mut by_subjects = BTreeMap::<u64, BTreeMap<u64, Members>>::new();
    for (index, change) in changes.iter().enumerate() {
        let subjects = set_key(change, |finding| finding.subject);
        let values = set_key(change, |finding| finding.exact);
        let variants = by_subjects.entry(subjects).or_default();
        variants.entry(values).or_default().push(index);
    }

    let mut memberships = Vec::new();
    for variants in by_subjects.into_values() {
        let total: usize = variants.values().map(Vec::len).sum();
        let mut uncommon = Vec::new();
        for members in variants.into_values() {
            if members.len() * COMMON_IS_ONE_IN >= total {
                memberships.push(members);
            } else {
                uncommon.push(members);
            }
        }
        if uncommon.len() <= MOST_VARIANTS {
            memberships.extend(uncommon);
        } else {
            let mut members = uncommon.concat();
            members.sort_unstable();
            memberships.push(members);
        }
    }
    memberships
        .into_iter()
        .flat_map(|members| split_off_sweeping_changes(members, changes))
        .filter(|members| !members.is_empty())
        .collect()
}

/// A table in which every row changed must not hide among those in which one did.
fn split_off_sweeping_changes(members: Members, changes: &[Change]) -> [Members; 2] {
    let mut counts: Vec<usize> = members
        .iter()
        .map(|&index| changes[index].findings.len())
        .collect();
    counts.sort_unstable();
    let usual_count = counts[counts.len() / 2];
    let (sweeping, usual) = members.into_iter().partition(|&index| {
        changes[index].findings.len() >= FACTOR_OF_A_SWEEPING_CHANGE * usual_count
    });
    [sweeping, usual]
}

/// This is equal for changes of one kind whose findings have the same set of keys.
fn set_key(change: &Change, key: impl Fn(&Finding) -> u64) -> u64 {
    let mut keys: Vec<u64> = change.findings.iter().map(key).collect();
    keys.sort_unstable();
    keys.dedup();
    hash((change.kind, keys))
}

/// One facet of the findings about one subject.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    subject: u64,
    position: usize,
}

/// How often each facet has each of its values.
#[derive(Default)]
struct FacetCounts {
    by_value: HashMap<(Slot, u64), usize>,
    scarce_values: HashMap<Slot, usize>,
}

impl FacetCounts {
    fn of(findings: &[&mut Finding]) -> Self {
        let mut counts = Self::default();
        for finding in findings {
            let subject = finding.subject;
            for (position, &value) in finding.facets.iter().enumerate() {
                let slot = Slot { subject, position };
                *counts.by_value.entry((slot, value)).or_default() += 1;
            }
        }
        for (&(slot, _), &count) in &counts.by_value {
            if count <= MOST_OF_A_SCARCE_VALUE {
                *counts.scarce_values.entry(slot).or_default() += 1;
            }
        }
        counts
    }

    /// A name or an id is one of many values that hardly ever repeat.
    fn is_name_or_id(&self, slot: Slot, value: u64) -> bool {
        self.by_value[&(slot, value)] <= MOST_OF_A_SCARCE_VALUE
            && self.scarce_values[&slot] > MOST_VARIANTS
    }
}

/// Narrows each finding's subject by what only a view of all the findings can tell.
fn refine_subjects(changes: &mut [Change]) {
    let mut findings: Vec<&mut Finding> = changes
        .iter_mut()
        .flat_map(|change| &mut change.findings)
        .collect();
    let broad_subjects: Vec<u64> = findings.iter().map(|finding| finding.subject).collect();
    add_facets_to_subjects(&mut findings);
    standouts::mark(&mut findings, &broad_subjects);
}

/// Makes each facet part of its finding's subject, unless it is a name or an id.
fn add_facets_to_subjects(findings: &mut [&mut Finding]) {
    let counts = FacetCounts::of(findings);
    for finding in findings {
        let subject = finding.subject;
        let mut kept = Vec::new();
        for (position, &value) in finding.facets.iter().enumerate() {
            if !counts.is_name_or_id(Slot { subject, position }, value) {
                kept.push((position, value));
            }
        }
        finding.narrow_subject(kept);
    }
}

fn count_changes_by_subject(changes: &[Change]) -> HashMap<u64, usize> {
    let mut counts = HashMap::default();
    for change in changes {
        let findings = change.findings.iter();
        let subjects: HashSet<u64> = findings.map(|finding| finding.subject).collect();
        for subject in subjects {
            *counts.entry(subject).or_default() += 1;
        }
    }
    counts
}

fn put_standouts_first(change: &mut Change) {
    if has_a_standout(change) {
        change
            .findings
            .sort_by_key(|finding| finding.prominence == Prominence::Ordinary);
    }
}

fn rank_findings(change: &mut Change, subject_counts: &HashMap<u64, usize>) {
    // A failure leads together with the first difference, which is its likeliest cause.
    let leading = if change.now_fails() { 2 } else { 1 };

    let mut unmet = HashMap::<u64, usize>::default();
    for finding in &change.findings {
        *unmet.entry(finding.subject).or_default() += 1;
    }
    for (index, finding) in change.findings.iter_mut().enumerate() {
        finding.rank = match unmet.remove(&finding.subject) {
            _ if index < leading => Rank::Leading,
            Some(_) if finding.prominence != Prominence::Ordinary => Rank::Leading,
            Some(times_in_change) => Rank::FirstOfSubject {
                changes_with_it: subject_counts[&finding.subject],
                times_in_change,
            },
            None => Rank::Repeat,
        };
    }
}
