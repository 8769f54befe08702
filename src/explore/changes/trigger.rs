//! Finds what the moves that differ have in common, and the same moves lack wherever they agree.
//!
//! It starts from one move that differs, and picks among the things that are true of it. Each pick
//! rules out the most moves that agree, for the fewest moves that differ.

use std::collections::BTreeSet;

use super::observations::{Observation, Observations, Source};
use crate::explore::shorten::LastMove;

const MOST_CONDITIONS: usize = 4;
const PLAUSIBILITY_OF_AN_UNTOUCHED_FACT: f64 = 0.7;
/// Learnt facts leave much of a World unseen, so the true condition may not be among them. Of the
/// many that are, some will rule out a few moves by chance. So a condition must gain this many bits to
/// count, and so must a limit on its number.
const LEAST_GAIN_WHEN_LEARNT: f64 = 8.0;
/// More values than this are told as a range, or not at all.
const MOST_LISTED_VALUES: usize = 4;

#[derive(Clone, Default)]
pub struct Trigger {
    pub conditions: Vec<Condition>,
}

#[derive(Clone)]
pub struct Condition {
    pub source: Source,
    /// As it stands in the example.
    pub sentence: String,
    /// What one of the sentence's numbers must be. The others may be anything.
    pub number: Option<NumberTest>,
    column: usize,
}

#[derive(Clone)]
pub struct NumberTest {
    /// Among the sentence's numbers.
    pub index: usize,
    pub values: Values,
}

#[derive(Clone)]
pub enum Values {
    OneOf(Vec<f64>),
    AtLeast(f64),
    AtMost(f64),
    Between(f64, f64),
}

/// How well a trigger tells the moves that differ from those that do not.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// Among the moves that meet it.
    pub differing: usize,
    pub agreeing: usize,
    /// The moves of the same kinds that do not meet it, and agree.
    pub agreeing_elsewhere: usize,
}

pub struct Found {
    pub trigger: Trigger,
    /// The numbers of the unexplained examples that meet it, in order.
    pub explained: Vec<usize>,
    pub reach: Reach,
}

/// The examples that meet the conditions so far.
#[derive(Clone)]
struct Meeting {
    is_in: Vec<bool>,
    differing: usize,
    agreeing: usize,
}

/// `example` is one of `unexplained`, which are the numbers of examples that differ.
pub fn find(observations: &Observations, example: usize, unexplained: &[usize]) -> Found {
    let all = Meeting::all(observations, unexplained);
    let mut meeting = all.clone();
    let mut conditions: Vec<Condition> = Vec::new();
    while meeting.agreeing > 0 && conditions.len() < MOST_CONDITIONS {
        let Some(condition) = best_condition(observations, example, &meeting) else {
            break;
        };
        meeting = meeting.narrowed(observations, &condition);
        conditions.push(condition);
    }

    // A later pick may have made an earlier one needless.
    for index in (0..conditions.len()).rev() {
        let mut others = conditions.clone();
        others.remove(index);
        let wider = all.narrowed_by_all(observations, &others);
        if wider.agreeing == meeting.agreeing {
            conditions = others;
            meeting = wider;
        }
    }

    conditions.sort_by_key(|condition| condition.source);
    let mut explained = unexplained.to_vec();
    explained.retain(|&number| meeting.is_in[number]);
    Found {
        trigger: Trigger { conditions },
        explained,
        reach: Reach {
            differing: meeting.differing,
            agreeing: meeting.agreeing,
            agreeing_elsewhere: all.agreeing - meeting.agreeing,
        },
    }
}

fn best_condition(
    observations: &Observations,
    example: usize,
    meeting: &Meeting,
) -> Option<Condition> {
    let mut best = None;
    let least_gain = if observations.are_learnt {
        LEAST_GAIN_WHEN_LEARNT
    } else {
        0.0
    };
    let mut best_gain = least_gain;
    for observation in &observations.of_differing[example] {
        let mut gain_without_limit = 0.0;
        for condition in conditions_from(observations, observation, meeting) {
            let narrowed = meeting.narrowed(observations, &condition);
            let mut gain = meeting.gain_of(&narrowed);
            if condition.number.is_none() {
                gain_without_limit = gain;
            } else if gain < gain_without_limit + least_gain {
                continue;
            }
            gain *= condition.plausibility();
            // Such a fact mostly says only that the play is short.
            if observation.is_untouched {
                gain *= PLAUSIBILITY_OF_AN_UNTOUCHED_FACT;
            }
            if gain > best_gain {
                best_gain = gain;
                best = Some(condition);
            }
        }
    }
    best
}

/// The sentence with any numbers, and then with each way to limit one of them.
fn conditions_from(
    observations: &Observations,
    observation: &Observation,
    meeting: &Meeting,
) -> Vec<Condition> {
    let column = &observations.columns[observation.column];
    let with_any_numbers = Condition {
        source: column.source,
        sentence: observation.sentence.clone(),
        number: None,
        column: observation.column,
    };
    let mut conditions = vec![with_any_numbers.clone()];

    let mut holders: Vec<_> = column.holders.iter().collect();
    holders.retain(|it| meeting.is_in[it.example] && it.example < observations.of_differing.len());
    for (index, &own) in observation.numbers.iter().enumerate() {
        let seen = holders
            .iter()
            .filter_map(|holder| holder.numbers.get(index));
        for values in Values::around(own, seen.copied().collect()) {
            conditions.push(Condition {
                number: Some(NumberTest { index, values }),
                ..with_any_numbers.clone()
            });
        }
    }
    conditions
}

impl Trigger {
    /// Whether another play has the very facts and earlier moves that the example is known by.
    pub(in crate::explore) fn is_kept_by(&self, last_move: &LastMove) -> bool {
        self.conditions.iter().all(|condition| {
            let sentence = &condition.sentence;
            let times = last_move
                .earlier
                .iter()
                .filter(|step| step.text == *sentence)
                .count();
            match (condition.source, &condition.number) {
                (Source::Before, _) => last_move.before.iter().any(|it| it.sentence == *sentence),
                (Source::Earlier, _) => times > 0,
                (Source::TimesEarlier, None) => times > 1,
                (Source::TimesEarlier, Some(test)) => test.values.admit(times as f64),
                // Only learnt plays have phrases, and those are never shortened.
                (Source::TimesOfAKind, _) => true,
                (Source::Mover | Source::Move | Source::After | Source::Shown, _) => true,
            }
        })
    }
}

impl Values {
    /// Limits that admit `own`, drawn from the values that are `seen` where moves differ.
    fn around(own: f64, mut seen: Vec<f64>) -> Vec<Self> {
        seen.sort_by(f64::total_cmp);
        let times_seen = seen.len();
        seen.dedup();
        let mut limits = vec![Self::OneOf(vec![own])];
        if let [least, .., most] = seen[..] {
            limits.extend([
                Self::AtLeast(least),
                Self::AtMost(most),
                Self::Between(least, most),
            ]);
            // A list of values that were each seen once would fit anything.
            if seen.len() <= MOST_LISTED_VALUES && times_seen >= 3 * seen.len() {
                limits.push(Self::OneOf(seen));
            }
        }
        limits
    }

    pub fn admit(&self, value: f64) -> bool {
        match self {
            Self::OneOf(values) => values.contains(&value),
            Self::AtLeast(least) => value >= *least,
            Self::AtMost(most) => value <= *most,
            Self::Between(least, most) => (*least..=*most).contains(&value),
        }
    }
}

impl Condition {
    /// Where several conditions fit about as well, the simpler and the nearer is the likelier cause.
    fn plausibility(&self) -> f64 {
        let of_source = match self.source {
            Source::Before | Source::Move => 1.0,
            Source::Mover | Source::After | Source::TimesOfAKind => 0.97,
            Source::Shown => 0.9,
            Source::Earlier | Source::TimesEarlier => 0.85,
        };
        let of_number = match self.number.as_ref().map(|test| &test.values) {
            None => 1.0,
            Some(Values::Between(..)) => 0.9,
            Some(_) => 0.98,
        };
        of_source * of_number
    }
}

impl Meeting {
    fn all(observations: &Observations, unexplained: &[usize]) -> Self {
        let differing_count = observations.of_differing.len();
        let unexplained: BTreeSet<usize> = unexplained.iter().copied().collect();
        let examples = 0..observations.example_count;
        Self {
            is_in: examples
                .map(|it| it >= differing_count || unexplained.contains(&it))
                .collect(),
            differing: unexplained.len(),
            agreeing: observations.example_count - differing_count,
        }
    }

    fn narrowed(&self, observations: &Observations, condition: &Condition) -> Self {
        let mut narrowed = Self {
            is_in: vec![false; self.is_in.len()],
            differing: 0,
            agreeing: 0,
        };
        for holder in &observations.columns[condition.column].holders {
            if !self.is_in[holder.example] || narrowed.is_in[holder.example] {
                continue;
            }
            if let Some(test) = &condition.number {
                let value = holder.numbers.get(test.index);
                if !value.is_some_and(|&value| test.values.admit(value)) {
                    continue;
                }
            }
            narrowed.is_in[holder.example] = true;
            if holder.example < observations.of_differing.len() {
                narrowed.differing += 1;
            } else {
                narrowed.agreeing += 1;
            }
        }
        narrowed
    }

    fn narrowed_by_all(&self, observations: &Observations, conditions: &[Condition]) -> Self {
        let mut meeting = self.clone();
        for condition in conditions {
            meeting = meeting.narrowed(observations, condition);
        }
        meeting
    }

    /// The information gain of Quinlan's FOIL: how much surer a difference has become, for each
    /// difference that is kept.
    fn gain_of(&self, narrowed: &Self) -> f64 {
        narrowed.differing as f64 * (narrowed.share_differing() / self.share_differing()).log2()
    }

    fn share_differing(&self) -> f64 {
        self.differing as f64 / (self.differing + self.agreeing) as f64
    }
}
