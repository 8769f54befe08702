//! Measures a set of shifts, and words the range of their sizes.

use super::{
    number::Number,
    shift::{Shift, Trend},
};
use crate::model::OldAndNew;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Percent,
    Difference,
}

impl Scale {
    /// The scale on which most of the shifts are alike: a rate moves all by a share, and a fee by
    /// an amount. Percent wins a close case, since only it shows a small value that doubles.
    pub fn fitting(shifts: &[&Shift]) -> Self {
        let in_percent = Sizes::of(shifts, Self::Percent);
        let as_differences = Sizes::of(shifts, Self::Difference);
        let percent_fits = in_percent.median.is_finite()
            && in_percent.relative_spread() <= 2.0 * as_differences.relative_spread();
        if percent_fits {
            Self::Percent
        } else {
            Self::Difference
        }
    }

    /// A value that halves moves as far as one that doubles. A shift with no numbers has size 0.
    pub fn size_of(self, shift: &Shift) -> f64 {
        let Some(numbers) = shift.numbers else {
            return 0.0;
        };
        let OldAndNew { old, new } = numbers.map(|number| number.value);
        match self {
            Self::Percent => (new - old).abs() / old.abs().min(new.abs()),
            Self::Difference => (new - old).abs(),
        }
    }

    /// What became of shifts that share a trend, as in "rose by 0.9% to 1.1%".
    pub fn describe(self, shifts: &[&Shift]) -> String {
        let trend = shifts[0].trend;
        let numbers = numbers_of(shifts);
        if numbers.is_empty() {
            return trend.verb().into();
        }
        let starts_from_zero = numbers.iter().any(|number| number.old.value == 0.0);
        let sizes = if trend == Trend::Appeared {
            range_of_new_values(shifts)
        } else if self == Self::Percent && !starts_from_zero {
            range(numbers.iter().map(percentage), "%")
        } else {
            range(numbers.iter().map(difference), "")
        };
        format!("{} {sizes}", trend.verb())
    }
}

/// The sizes of some shifts on one scale.
pub struct Sizes {
    pub sorted: Vec<f64>,
    median: f64,
    /// How far half of the sizes are from the median at most. A few odd ones do not move this.
    pub spread: f64,
}

impl Sizes {
    pub fn of(shifts: &[&Shift], scale: Scale) -> Self {
        let sorted = in_order(shifts.iter().map(|shift| scale.size_of(shift)));
        let median = sorted[sorted.len() / 2];
        let distances = in_order(sorted.iter().map(|size| (size - median).abs()));
        Self {
            spread: distances[distances.len() / 2],
            sorted,
            median,
        }
    }

    fn relative_spread(&self) -> f64 {
        self.spread / self.median
    }
}

fn in_order(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn numbers_of(shifts: &[&Shift]) -> Vec<OldAndNew<Number>> {
    shifts.iter().filter_map(|shift| shift.numbers).collect()
}

pub fn range_of_new_values(shifts: &[&Shift]) -> String {
    range(numbers_of(shifts).iter().map(|number| number.new), "")
}

fn difference(number: &OldAndNew<Number>) -> Number {
    Number {
        value: (number.new.value - number.old.value).abs(),
        decimals: number.old.decimals.max(number.new.decimals),
    }
}

/// The change as a percentage of the old value, with two telling digits.
fn percentage(number: &OldAndNew<Number>) -> Number {
    let value = 100.0 * difference(number).value / number.old.value.abs();
    let decimals = (1.0 - value.log10().floor()).max(0.0) as usize;
    let rounded = format!("{value:.decimals$}");
    let (_, fraction) = rounded.split_once('.').unwrap_or_default();
    Number {
        value,
        decimals: fraction.trim_end_matches('0').len(),
    }
}

/// Gives "3 to 7", or "3" if the least and the greatest read the same.
fn range(numbers: impl Iterator<Item = Number>, unit: &str) -> String {
    let mut numbers: Vec<Number> = numbers.collect();
    numbers.sort_by(|one, other| one.value.total_cmp(&other.value));
    let (Some(least), Some(greatest)) = (numbers.first(), numbers.last()) else {
        return String::new();
    };
    if least.to_string() == greatest.to_string() {
        format!("{least}{unit}")
    } else {
        format!("{least}{unit} to {greatest}{unit}")
    }
}
