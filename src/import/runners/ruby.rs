//! Reads the results of Ruby's Cucumber.

use foldhash::HashMap;

use super::Advice;
use crate::import::{
    json,
    messages::{
        self, Stream,
        stream::{AttemptMessages, Id},
    },
};

pub const NAME: &str = "cucumber-ruby";

pub(super) const ADVICE: Advice = Advice {
    signs: &[],
    text: "With Ruby's Cucumber, add --format message --out FILE.",
};

pub struct Ruby;

pub fn wrote(feature: &json::wire::Feature) -> bool {
    feature.definitions().any(|place| place.contains(".rb:"))
}

impl json::dialect::Dialect for Ruby {
    fn lists_arguments(&self) -> bool {
        true
    }
}

impl messages::Dialect for Ruby {
    fn normalise(&self, stream: &mut Stream) {
        let mut by_test_case: HashMap<Id, Vec<&mut AttemptMessages>> = HashMap::default();
        for attempt in stream.attempts.values_mut() {
            if let Some(started) = &attempt.started {
                let test_case_id = started.message.test_case_id.clone();
                by_test_case.entry(test_case_id).or_default().push(attempt);
            }
        }

        for mut attempts in by_test_case.into_values() {
            attempts.sort_by_key(|attempt| (number_of(attempt), attempt.first_line));
            share_out_endings(&mut attempts);
            mark_retries(&mut attempts);
        }
    }
}

fn number_of(attempt: &AttemptMessages) -> Option<usize> {
    Some(attempt.started.as_ref()?.message.attempt)
}

/// Version 11.1 finishes every attempt under the id of the first.
fn share_out_endings(attempts: &mut [&mut AttemptMessages]) {
    let Some((first, later)) = attempts.split_first_mut() else {
        return;
    };
    let has_them_all = first.endings.len() == later.len() + 1
        && later.iter().all(|attempt| attempt.endings.is_empty());
    if has_them_all {
        for (attempt, ending) in later.iter_mut().zip(first.endings.drain(1..)) {
            attempt.endings.push(ending);
        }
    }
}

/// Only the numbers show a retry: 9 and 10 never set `willBeRetried`, and 11.1 sets it on the last failure too.
fn mark_retries(attempts: &mut [&mut AttemptMessages]) {
    for index in 0..attempts.len() {
        let next_number = attempts.get(index + 1).and_then(|next| number_of(next));
        let attempt = &mut attempts[index];
        if !attempt.has_failed() {
            continue;
        }
        let is_retried = next_number > number_of(attempt);
        for ending in &mut attempt.endings {
            ending.message.will_be_retried = is_retried;
        }
    }
}
