//! Which program wrote a feature. The format does not say, and they mean different things by it.

use super::wire::{Feature, Loose};
use crate::model::Status;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Behave,
    PytestBdd,
    Karate,
    CucumberRs,
    /// Also Cypress's preprocessor and playwright-bdd.
    CucumberJs,
    /// The JVM, Ruby and godog.
    Usual,
}

impl Dialect {
    pub fn of(feature: &Feature) -> Self {
        let elements = || feature.elements.iter().flatten();
        let steps = || elements().flat_map(|element| element.steps.iter().flatten());
        let has_definition = |wanted: &str| {
            steps().any(|step| {
                step.r#match
                    .as_ref()
                    .and_then(|it| Loose::text(it.location.as_ref()))
                    == Some(wanted)
            })
        };
        let has_id = |fits: fn(&str) -> bool| {
            elements().any(|element| element.id.as_deref().is_some_and(fits))
        };
        let has_no_matches = || steps().all(|step| step.r#match.is_none());
        let has_calls = || {
            steps().any(|step| {
                step.keyword
                    .as_ref()
                    .is_some_and(|keyword| keyword.starts_with('>'))
            })
        };
        if feature.uri.is_none() && feature.location.is_some() {
            Self::Behave
        } else if has_definition("karate")
            || (feature.uri.is_some() && feature.name == feature.uri)
            || has_calls()
        {
            Self::Karate
        } else if steps().any(|step| step.arguments.is_some() || step.hidden.is_some()) {
            Self::CucumberJs
        } else if has_id(|id| id.starts_with("test") && !id.contains(';'))
            && (has_definition("") || feature.id == feature.uri)
        {
            Self::PytestBdd
        } else if feature.id.is_none()
            && feature.line.is_none()
            && has_id(|id| id.contains('/'))
            && has_no_matches()
        {
            Self::CucumberRs
        } else {
            Self::Usual
        }
    }

    /// `None` for a word that says the step was never reached. Any word that we do not know fails.
    pub fn status(self, word: &str) -> Option<Status> {
        Some(match word.to_ascii_lowercase().as_str() {
            "passed" => Status::Passed,
            // It lists no step that it did not start, and says this of one that has no definition.
            "skipped" if self == Self::CucumberRs => Status::Undefined,
            "skipped" | "xfailed" => Status::Skipped,
            "untested" => return None,
            "pending" | "pending_warn" | "untested_pending" => Status::Unfinished,
            "undefined" | "untested_undefined" => Status::Undefined,
            "ambiguous" => Status::Ambiguous,
            _ => Status::Failed,
        })
    }

    /// How many seconds one unit of `duration` is.
    pub fn unit(self) -> f64 {
        if self == Self::Behave { 1.0 } else { 1e-9 }
    }
}
