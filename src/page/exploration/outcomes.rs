//! The outcomes of a record, in a form that packs well.
//!
//! Sorted outcomes are much like their neighbours. So each number is stored as its difference from
//! the one in the same place of the outcome before, which is mostly small.

use serde::{Deserialize, Serialize};

/// A move and what came of it, by their numbers in the record's lists.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NumberedOutcome {
    pub pictures: Vec<usize>,
    pub step: usize,
    pub facts: Vec<usize>,
    pub failure: Option<String>,
}

/// Each list has one entry for each outcome.
#[derive(Serialize, Deserialize)]
pub struct StoredOutcomes {
    pictures: Vec<Vec<i64>>,
    steps: Vec<usize>,
    facts: Vec<Vec<i64>>,
    failures: Vec<Option<String>>,
}

impl StoredOutcomes {
    pub fn of(outcomes: &[NumberedOutcome]) -> Self {
        Self {
            pictures: differences(outcomes.iter().map(|outcome| &outcome.pictures[..])),
            steps: outcomes.iter().map(|outcome| outcome.step).collect(),
            facts: differences(outcomes.iter().map(|outcome| &outcome.facts[..])),
            failures: outcomes.iter().map(|it| it.failure.clone()).collect(),
        }
    }

    /// `None` if a list is too short, or a number comes out below zero.
    pub fn numbered(&self) -> Option<Vec<NumberedOutcome>> {
        let mut pictures = sums(&self.pictures)?.into_iter();
        let mut facts = sums(&self.facts)?.into_iter();
        let mut outcomes = Vec::new();
        for (&step, failure) in self.steps.iter().zip(&self.failures) {
            outcomes.push(NumberedOutcome {
                pictures: pictures.next()?,
                step,
                facts: facts.next()?,
                failure: failure.clone(),
            });
        }
        Some(outcomes)
    }
}

fn differences<'a>(lists: impl Iterator<Item = &'a [usize]>) -> Vec<Vec<i64>> {
    let mut stored = Vec::new();
    let mut previous: &[usize] = &[];
    for list in lists {
        let mut of_list = Vec::new();
        for (place, &number) in list.iter().enumerate() {
            let earlier = previous.get(place).copied().unwrap_or_default();
            of_list.push(number as i64 - earlier as i64);
        }
        stored.push(of_list);
        previous = list;
    }
    stored
}

fn sums(stored: &[Vec<i64>]) -> Option<Vec<Vec<usize>>> {
    let mut lists: Vec<Vec<usize>> = Vec::new();
    for differences in stored {
        let mut list = Vec::new();
        for (place, &difference) in differences.iter().enumerate() {
            let earlier = lists.last().and_then(|previous| previous.get(place));
            let earlier = earlier.copied().unwrap_or_default();
            list.push(earlier.checked_add_signed(difference.try_into().ok()?)?);
        }
        lists.push(list);
    }
    Some(lists)
}
