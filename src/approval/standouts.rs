//! Finds the values that changed unlike the rest of their kind, so that no group hides them.
//!
//! The shifts of one value, across all findings about one subject, are sorted into bands: first by
//! their trend, and then wherever their sizes leave a wide gap. Findings in different bands never
//! share a group, and those in a small band stand out.

use std::collections::BTreeMap;

use super::{
    Finding, Kind,
    finding::Prominence,
    scale::{Scale, Sizes, range_of_new_values},
    shift::{Shift, Trend},
};

/// Two neighbouring sizes are in different bands if the greater is this many times the lesser,
/// and the gap between them is this many times the spread of all.
const LEAST_FACTOR: f64 = 1.8;
const LEAST_GAP_IN_SPREADS: f64 = 6.0;
/// A band stands out if the largest has this many times its members.
const LEAST_MAJORITY: usize = 3;
/// Subjects with too few findings to have a majority are judged together, if they have this many.
const LEAST_POOLED: usize = 20;

/// A range says nothing that fewer findings than this do not say themselves.
const LEAST_IN_A_RANGE: usize = 6;
const MOST_RANGES: usize = 3;

/// Where a shift is among the findings.
#[derive(Clone, Copy)]
struct Address {
    finding: usize,
    shift: usize,
}

/// The shifts of one value, by their subject and their position in each finding.
type Populations = BTreeMap<(u64, usize), Vec<Address>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Band {
    trend: Trend,
    /// How many wide gaps there are below its sizes.
    level: usize,
}

/// What the comparison with its kind says of one shift.
struct Verdict {
    band: Band,
    /// The sentence that says how it stands out, if it does.
    remark: Option<String>,
}

/// Narrows each finding's subject to its bands, and marks those that stand out.
///
/// `broad_subjects` has each finding's subject from before its facets narrowed it.
pub fn mark(findings: &mut [&mut Finding], broad_subjects: &[u64]) {
    for population in populations(findings, broad_subjects) {
        let shifts: Vec<&Shift> = population
            .iter()
            .map(|address| &findings[address.finding].shifts[address.shift])
            .collect();
        for (address, verdict) in population.iter().zip(judge(&shifts)) {
            let finding = &mut findings[address.finding];
            finding.narrow_subject((address.shift, verdict.band));
            if let Some(remark) = verdict.remark
                && finding.prominence != Prominence::Standout
            {
                finding.words += &remark;
                finding.prominence = Prominence::Standout;
            }
        }
    }
}

fn populations(findings: &[&mut Finding], broad_subjects: &[u64]) -> Vec<Vec<Address>> {
    let mut by_subject = Populations::new();
    for (index, finding) in findings.iter().enumerate() {
        if !matches!(finding.kind, Kind::Behaviour | Kind::Edited) {
            continue;
        }
        for shift in 0..finding.shifts.len() {
            let population = by_subject.entry((finding.subject, shift)).or_default();
            population.push(Address {
                finding: index,
                shift,
            });
        }
    }

    let mut populations = Vec::new();
    let mut pools = BTreeMap::<(u64, usize), Vec<Vec<Address>>>::new();
    for population in by_subject.into_values() {
        if population.len() > LEAST_MAJORITY {
            populations.push(population);
        } else {
            let first = population[0];
            let key = (broad_subjects[first.finding], first.shift);
            pools.entry(key).or_default().push(population);
        }
    }
    for small_ones in pools.into_values() {
        let pool = small_ones.concat();
        if pool.len() >= LEAST_POOLED {
            populations.push(pool);
        } else {
            populations.extend(small_ones);
        }
    }
    populations
}

fn judge(shifts: &[&Shift]) -> Vec<Verdict> {
    let mut by_trend = BTreeMap::<Trend, Vec<&Shift>>::new();
    for &shift in shifts {
        by_trend.entry(shift.trend).or_default().push(shift);
    }
    let mut ladders = BTreeMap::new();
    for (&trend, shifts) in &by_trend {
        ladders.insert(trend, Ladder::of(shifts));
    }

    let mut members = BTreeMap::<Band, Vec<&Shift>>::new();
    for &shift in shifts {
        let band = ladders[&shift.trend].band_of(shift);
        members.entry(band).or_default().push(shift);
    }
    let Some(usual) = members.values().max_by_key(|shifts| shifts.len()) else {
        return Vec::new();
    };
    let scale = ladders[&usual[0].trend].scale;
    let others = format!("{} others {}", usual.len(), scale.describe(usual));

    let mut verdicts = Vec::new();
    for &shift in shifts {
        let band = ladders[&shift.trend].band_of(shift);
        let mut remark = None;
        if members[&band].len() * LEAST_MAJORITY <= usual.len() {
            let own = format!("{} {}", shift.name, scale.describe(&[shift]));
            remark = Some(format!(" This stands out: {own}, while {others}."));
        }
        verdicts.push(Verdict { band, remark });
    }
    verdicts
}

/// The bands of size within one trend.
struct Ladder {
    scale: Scale,
    /// The least size of each band but the lowest, in rising order.
    rungs: Vec<f64>,
}

impl Ladder {
    fn of(shifts: &[&Shift]) -> Self {
        let scale = Scale::fitting(shifts);
        let sizes = Sizes::of(shifts, scale);
        let mut rungs = Vec::new();
        for neighbours in sizes.sorted.windows(2) {
            let lesser = neighbours[0];
            let greater = neighbours[1];
            if greater > LEAST_FACTOR * lesser
                && greater - lesser > LEAST_GAP_IN_SPREADS * sizes.spread
            {
                rungs.push(greater);
            }
        }
        Self { scale, rungs }
    }

    fn band_of(&self, shift: &Shift) -> Band {
        let size = self.scale.size_of(shift);
        Band {
            trend: shift.trend,
            level: self.rungs.partition_point(|&rung| rung <= size),
        }
    }
}

/// A sentence for each of the first few numbers that take many values among these findings.
pub fn ranges<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    let mut keys_in_order = Vec::new();
    let mut populations = BTreeMap::<_, Vec<&Shift>>::new();
    for finding in findings {
        for (position, shift) in finding.shifts.iter().enumerate() {
            let key = (finding.subject, position, shift.trend);
            let population = populations.entry(key).or_default();
            if population.is_empty() {
                keys_in_order.push(key);
            }
            population.push(shift);
        }
    }
    let sentences = keys_in_order
        .iter()
        .filter_map(|key| range(&populations[key]));
    sentences.take(MOST_RANGES).collect()
}

fn range(shifts: &[&Shift]) -> Option<String> {
    let first = shifts[0];
    let are_the_same = shifts.iter().all(|shift| shift.numbers == first.numbers);
    if shifts.len() < LEAST_IN_A_RANGE || are_the_same {
        return None;
    }
    let mut sentence = format!(
        "In {} places, {} {}",
        shifts.len(),
        Shift::common_name(shifts),
        Scale::fitting(shifts).describe(shifts)
    );
    if first.trend != Trend::Appeared {
        sentence += &format!(", and is now {}", range_of_new_values(shifts));
    }
    Some(sentence + ".")
}
