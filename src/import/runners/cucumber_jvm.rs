//! Knows the few things in which Cucumber-JVM departs from the usual results.

use super::Advice;
use crate::import::json::Feature;

pub(super) const ADVICE: Advice = Advice {
    signs: &["surefire", "io.cucumber", r#"name="Cucumber""#],
    text: "With Cucumber-JVM, add the plugin message:FILE.",
};

/// Its Cucumber JSON reports a failed BeforeAll or AfterAll hook as a feature of this name.
pub fn stands_for_an_error(feature: &Feature) -> bool {
    feature.uri.ends_with("io/cucumber/core/failure.feature")
}
