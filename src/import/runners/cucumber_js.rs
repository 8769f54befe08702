//! Reads the results of cucumber-js. Cypress's preprocessor and playwright-bdd write its Cucumber JSON too.

use std::time::Duration;

use super::{Advice, playwright_bdd};
use crate::import::{
    json::{self, wire},
    messages,
};

pub const NAME: &str = "cucumber-js";

pub(super) const ADVICE: Advice = Advice {
    signs: &[NAME],
    text: "With cucumber-js, add --format message:FILE.",
};

pub const EMPTY_FILE_HELP: &str = "The run was cut short. cucumber-js also leaves it so when a BeforeAll or AfterAll hook fails,\n\
    and godog when it stops on a failure. See the runner's own output, and run the suite again.";

/// No run is so quick that its slowest step takes less than this.
const QUICKEST_SLOW_STEP: Duration = Duration::from_micros(60);

pub struct CucumberJs;

pub fn wrote(feature: &wire::Feature) -> bool {
    feature
        .steps()
        .any(|step| step.arguments.is_some() || step.hidden.is_some())
}

impl json::dialect::Dialect for CucumberJs {
    fn normalise(&self, feature: &mut wire::Feature) {
        playwright_bdd::take_project_from_id(feature);
    }

    fn lists_retries(&self) -> bool {
        false
    }

    fn lists_arguments(&self) -> bool {
        true
    }

    fn correct_file(&self, features: &mut [json::Feature]) {
        convert_milliseconds(features);
        playwright_bdd::take_projects_from_titles(features);
    }
}

impl messages::Dialect for CucumberJs {
    fn cut_short_help(&self) -> &'static str {
        "cucumber-js ends its stream so when a BeforeAll or AfterAll hook fails, or when it is killed.\n\
        See its own output, and run the suite again."
    }
}

/// Versions 2 and 3 count in milliseconds, and only the size of the numbers tells their files from later ones.
fn convert_milliseconds(features: &mut [json::Feature]) {
    let is_in_milliseconds = features
        .iter()
        .flat_map(json::Feature::attempts)
        .flat_map(|attempt| attempt.durations())
        .all(|duration| duration < QUICKEST_SLOW_STEP);
    if !is_in_milliseconds {
        return;
    }
    for feature in features {
        for scenario in &mut feature.scenarios {
            for attempt in &mut scenario.attempts {
                attempt.multiply_durations(1_000_000);
            }
        }
    }
}
