//! Knows the few things in which Cucumber-JVM departs from the usual results.

use super::Advice;
use crate::import::json::{Feature, dialect::Dialect, wire};

pub(super) const ADVICE: Advice = Advice {
    signs: &["surefire", "io.cucumber", r#"name="Cucumber""#],
    text: "With Cucumber-JVM, add the plugin message:FILE.",
};

pub struct CucumberJvm;

/// A step's definition is a method, as in `shop.Steps.pay(int)`.
pub fn wrote(feature: &wire::Feature) -> bool {
    feature.definitions().any(|place| place.ends_with(')'))
}

impl Dialect for CucumberJvm {
    fn lists_arguments(&self) -> bool {
        true
    }
}

/// Its Cucumber JSON reports a failed BeforeAll or AfterAll hook as a feature of this name.
pub fn stands_for_an_error(feature: &Feature) -> bool {
    feature.uri.ends_with("io/cucumber/core/failure.feature")
}
