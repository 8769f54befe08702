//! godog writes the usual Cucumber JSON, and needs only to be asked for it.

use super::Advice;

pub(super) const ADVICE: Advice = Advice {
    signs: &["godog"],
    text: "With godog, add --format cucumber:FILE.",
};
