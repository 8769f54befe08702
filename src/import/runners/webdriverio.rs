//! Reads the Cucumber JSON of WebdriverIO's reporter, wdio-cucumberjs-json-reporter.

use crate::import::json::{dialect::Dialect, wire};

pub struct WebdriverIo;

pub fn wrote(feature: &wire::Feature) -> bool {
    let mut definitions = feature.definitions();
    definitions.any(|place| place.ends_with("webdriver.io"))
}

impl Dialect for WebdriverIo {
    fn normalise(&self, feature: &mut wire::Feature) {
        for step in feature.steps_mut() {
            take_keyword_from_sentence(step);
        }
        feature.add_spaces_to_keywords();
    }

    /// It gives no lines, so two equal rows of an Outline look like one scenario that came again.
    fn lists_retries(&self) -> bool {
        false
    }

    fn lists_arguments(&self) -> bool {
        true
    }
}

/// It does not know "But" for a keyword.
fn take_keyword_from_sentence(step: &mut wire::Step) {
    if step.keyword().is_empty()
        && let Some(sentence) = step.name().strip_prefix("But ")
    {
        step.name = Some(sentence.into());
        step.keyword = Some("But".into());
    }
}
