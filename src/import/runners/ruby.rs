//! Reads the Messages of Ruby's Cucumber.

use super::Advice;

pub(super) const ADVICE: Advice = Advice {
    signs: &[],
    text: "With Ruby's Cucumber, add --format message --out FILE.",
};
