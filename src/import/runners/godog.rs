//! Reads the Cucumber JSON of godog.

use super::Advice;
use crate::import::json::{dialect::Dialect, wire};

pub(super) const ADVICE: Advice = Advice {
    signs: &["godog"],
    text: "With godog, add --format cucumber:FILE.",
};

pub struct Godog;

pub fn wrote(feature: &wire::Feature) -> bool {
    feature.definitions().any(|place| place.contains(".go:"))
}

impl Dialect for Godog {
    fn lists_retries(&self) -> bool {
        false
    }

    fn lists_arguments(&self) -> bool {
        true
    }
}
