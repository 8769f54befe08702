//! Reads the Messages of Reqnroll.

use super::Advice;

pub(super) const ADVICE: Advice = Advice {
    signs: &["Reqnroll", "SpecFlow", "<TestRun "],
    text: "With Reqnroll, turn on the message formatter in reqnroll.json.",
};
