//! Reads the Cucumber JSON of Karate 2, whose writer has little in common with that of Karate 1.

use std::sync::LazyLock;

use regex::Regex;

use super::karate;
use crate::{
    import::json::{dialect::Dialect, wire},
    model::{Scenario, media},
};

/// It lists no step of a scenario with this tag, unless one that says the scenario failed.
const SECRET_TAG: &str = "@report=false";

/// The step that it adds to a scenario with the tag `@fail`. It passes if another step failed.
const EXPECTED_FAILURE: &str = "Expect test to fail because of @fail tag";

/// The start of a sentence that is in Karate's language, and in no human one.
static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"(def|text|json|xml|string|configure|header|param) \S+ =",
        r"(match|assert) .*(==|!=|contains|[<>])",
        r"method (get|post|put|patch|delete|head)$",
        r"(call|callonce) read\(",
        r"(driver|print|url|path) '",
        r"[\w.]+\(",
    ];
    Regex::new(&format!("^(?:{})", shapes.join("|"))).expect("the pattern is valid")
});

pub struct Karate2;

/// Nothing in its results names it. As its logs are not gated, both their shape and their steps must be Karate's.
pub fn wrote(feature: &wire::Feature) -> bool {
    let has_its_shape = feature.description.is_some()
        && feature.id.as_deref() == Some(&id_of(feature.name.as_deref().unwrap_or_default()))
        && feature
            .steps()
            .all(|step| step.definition.is_none() && step.arguments.is_none());
    has_its_shape && (feature.steps().any(is_in_its_language) || has_secret_tag(feature))
}

fn id_of(title: &str) -> String {
    if title.is_empty() {
        return "unknown".into();
    }
    let title = title.to_lowercase();
    let words = title.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join("-")
}

fn is_in_its_language(step: &wire::Step) -> bool {
    step.keyword().starts_with('>') || SCRIPT.is_match(step.name())
}

fn has_secret_tag(feature: &wire::Feature) -> bool {
    let of_scenarios = feature.elements().flat_map(|element| &element.tags);
    let mut tags = feature.tags.iter().chain(of_scenarios).flatten();
    tags.any(|(wire::Tag::Bare(name) | wire::Tag::Named { name })| name == SECRET_TAG)
}

impl Dialect for Karate2 {
    fn normalise(&self, feature: &mut wire::Feature) {
        for step in feature.steps_mut() {
            take_log_from_embeddings(step);
        }
        for element in feature.elements_mut() {
            karate::fold_called_steps(element);
            karate::mark_made_up_steps(element);
            mark_expected_failure(element);
        }
    }

    fn lists_retries(&self) -> bool {
        false
    }

    fn lists_arguments(&self) -> bool {
        true
    }

    fn keeps_white_space(&self) -> bool {
        false
    }

    fn excluding_tags(&self) -> &'static [&'static str] {
        karate::EXCLUDING_TAGS
    }

    fn lists_only_failure(&self, scenario: &Scenario) -> bool {
        scenario.has_tag(SECRET_TAG)
    }
}

/// A step's log, if it has one, is its first embedding: plain text with no name.
fn take_log_from_embeddings(step: &mut wire::Step) {
    // What `karate.embed` attaches can look the same, and is evidence.
    let own_embeddings = usize::from(step.name().contains("karate.embed("));
    let Some(embeddings) = &mut step.embeddings else {
        return;
    };
    if embeddings.len() > own_embeddings
        && embeddings[0].name.is_none()
        && embeddings[0].media_type() == Some("text/plain")
        && let Some(body) = embeddings[0].body()
        && let Some(log) = media::from_base64(body.as_bytes())
    {
        embeddings.remove(0);
        step.add_output(String::from_utf8_lossy(&log).trim_end());
    }
}

/// The step that failed as it should is shown as skipped, with its reason.
fn mark_expected_failure(element: &mut wire::Element) {
    let was_expected = element
        .steps()
        .any(|step| step.name() == EXPECTED_FAILURE && step.line == Some(0) && step.has_passed());
    if !was_expected {
        return;
    }
    for step in element.steps_mut() {
        if step.status() == Some("failed")
            && step.line != Some(0)
            && let Some(result) = &mut step.result
        {
            result.status = Some("xfailed".into());
        }
    }
}
