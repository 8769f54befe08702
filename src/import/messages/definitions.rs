//! Lists a run's step definitions, each with its place, its uses and an example.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{Stream, compact::Id, document::Source, wire};
use crate::{
    import::uri,
    model::{Sentence, StepKind},
    run,
};

/// A step that a definition played.
#[derive(Clone, Copy)]
struct Use<'a> {
    step: &'a wire::PickleStep,
    uri: &'a str,
}

impl Use<'_> {
    fn sorts_before(self, other: Self) -> bool {
        (&self.step.text, self.uri, &self.step.id) < (&other.step.text, other.uri, &other.step.id)
    }
}

/// Adds the definitions that `sentences` lacks, by their patterns, and this run's uses of each.
pub fn add(stream: &Stream, is_rerun: bool, sentences: &mut BTreeMap<String, Sentence>) {
    let first_uses = first_uses(stream);
    let mut use_counts = use_counts(stream);
    let sources: HashMap<&str, &Source> = stream
        .sources
        .iter()
        .map(|source| (source.message.uri.as_str(), &source.message))
        .collect();

    for definition in &stream.definitions {
        let mut sentence = sentence_of(definition);
        if let Some(first_use) = first_uses.get(&definition.id)
            && let Some(source) = sources.get(first_use.uri)
        {
            sentence.example = source.step(first_use.step.clone());
        }
        let pattern = definition.pattern.source.clone();
        let listed = sentences.entry(pattern).or_insert(sentence);
        // A rerun repeats scenarios that have been counted.
        if !is_rerun && let Some(counts) = &mut use_counts {
            *listed.uses.get_or_insert(0) += counts.remove(&definition.id).unwrap_or(0);
        }
    }
}

fn sentence_of(definition: &wire::StepDefinition) -> Sentence {
    let pattern = &definition.pattern;
    let reference = &definition.source_reference;
    let text = if pattern.r#type == "CUCUMBER_EXPRESSION" {
        pattern.source.clone()
    } else {
        run::readable(&pattern.source)
    };
    Sentence {
        topic: String::new(),
        kind: StepKind::Any,
        text,
        note: String::new(),
        example: None,
        file: file_in(reference).unwrap_or_default(),
        line: reference["location"]["line"].as_u64().unwrap_or(0) as usize,
        uses: None,
    }
}

/// The JVM names a method in the place of a file.
fn file_in(reference: &Value) -> Option<String> {
    if let Some(uri) = reference["uri"].as_str() {
        return Some(uri::file(uri));
    }
    if let Some(name) = reference["javaStackTraceElement"]["fileName"].as_str() {
        return Some(name.into());
    }
    let class = reference["javaMethod"]["className"].as_str()?;
    let method = reference["javaMethod"]["methodName"].as_str()?;
    Some(format!("{class}.{method}"))
}

/// How many steps each definition matches. `None` if the run has steps, and says that of none.
fn use_counts(stream: &Stream) -> Option<HashMap<&Id, usize>> {
    let mut counts = HashMap::default();
    let mut names_definitions = stream.test_cases.is_empty();
    // Some runners plan a new test case for each attempt at a scenario.
    let mut counted_pickles = HashSet::default();
    for case in stream.test_cases.values().map(|case| &case.message) {
        if !counted_pickles.insert(&case.pickle_id) {
            continue;
        }
        for step in &case.test_steps {
            names_definitions |= step.step_definition_ids.is_some();
            for id in step.step_definition_ids.iter().flatten() {
                *counts.entry(id).or_default() += 1;
            }
        }
    }
    names_definitions.then_some(counts)
}

/// Gives each definition's use that sorts first, so that the order of the lines makes no difference.
fn first_uses(stream: &Stream) -> HashMap<&Id, Use<'_>> {
    let mut first_uses: HashMap<&Id, Use> = HashMap::default();
    for case in stream.test_cases.values().map(|case| &case.message) {
        let pickle = &stream.pickles[&case.pickle_id].message;
        let test_steps = case.test_steps.iter();
        let without_hooks = test_steps.filter(|step| step.pickle_step_id.is_some());
        for (test_step, step) in without_hooks.zip(&pickle.steps) {
            if let Some([definition]) = test_step.step_definition_ids.as_deref()
                && test_step.pickle_step_id.as_ref() == Some(&step.id)
            {
                let uri = &pickle.uri;
                let this_use = Use { step, uri };
                let first_use = first_uses.entry(definition).or_insert(this_use);
                if this_use.sorts_before(*first_use) {
                    *first_use = this_use;
                }
            }
        }
    }
    first_uses
}
