//! The ways in which writers of Cucumber JSON differ. Each runner's file under `runners` gives its own.

use super::{Feature, wire};
use crate::model::{Scenario, Status, Step, StepResult};

/// The defaults are what most writers do.
pub trait Dialect: Sync {
    /// Rewrites a feature into the usual shape, before it is read.
    fn normalise(&self, _feature: &mut wire::Feature) {}

    /// Whether a scenario that comes again after it failed is a retry.
    ///
    /// If not, the runner lists only last attempts, and may give the rows of an Outline one line and one id.
    fn lists_retries(&self) -> bool {
        true
    }

    /// Whether only their ids may tell two runs of one heading apart.
    fn tells_runs_apart_by_id(&self) -> bool {
        false
    }

    /// Whether a step that is listed without a table or a doc string had none.
    fn lists_arguments(&self) -> bool {
        false
    }

    /// Whether the runner's parser keeps the white space inside a sentence or a doc string as it is written.
    fn keeps_white_space(&self) -> bool {
        true
    }

    /// Whether the runner fills placeholders that Gherkin leaves, such as those in an Outline's Background.
    fn fills_more_placeholders(&self) -> bool {
        false
    }

    /// The runner takes a scenario with one of these tags for no part of the suite, and never lists it.
    fn excluding_tags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the runner lists no step of this scenario, and only says if it failed.
    fn lists_only_failure(&self, _scenario: &Scenario) -> bool {
        false
    }

    /// Whether the results may leave out this step although it ran.
    fn may_hide(&self, _step: &Step, _scenario: &Scenario) -> bool {
        false
    }

    /// Whether a scenario's list of steps may end early, with every listed step passed.
    fn may_end_early(&self) -> bool {
        false
    }

    /// Gives the result of the step before which the results stop, if nothing in them says why.
    fn first_unlisted_step(&self, _scenario: &Scenario) -> StepResult {
        step_without_result()
    }

    /// Says what cannot be judged if the feature files are not at hand.
    fn blind_spot_without_files(&self) -> Option<&'static str> {
        None
    }

    /// Corrects what shows only in a whole file. It is called if this runner wrote the first feature.
    fn correct_file(&self, _features: &mut [Feature]) {}
}

/// The dialect of a writer that needs no file of its own.
pub struct Usual;

impl Dialect for Usual {}

pub fn step_without_result() -> StepResult {
    StepResult::ended(Status::Failed, "The results say nothing of this step.")
}

/// Gives `None` for a word that says the step was never reached. Any word that we do not know fails.
pub fn status(word: &str) -> Option<Status> {
    let status = match word.to_ascii_lowercase().as_str() {
        "untested" => return None,
        "passed" => Status::Passed,
        "skipped" | "xfailed" => Status::Skipped,
        "pending" | "pending_warn" | "untested_pending" => Status::Unfinished,
        "undefined" | "untested_undefined" => Status::Undefined,
        "ambiguous" => Status::Ambiguous,
        _ => Status::Failed,
    };
    Some(status)
}
