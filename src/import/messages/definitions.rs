//! Lists a run's step definitions, each with its place, its uses and an example.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{Stream, by_file::Plan, compact::Id, document::Source, wire};
use crate::{
    import::uri,
    model::{Sentence, Step, StepKind},
    run,
};

/// What the steps of some files say of each definition.
#[derive(Default)]
pub struct Uses {
    /// The use that sorts first, so that the order of the lines makes no difference.
    first: HashMap<Id, Use>,
    /// How many steps each definition matches.
    counts: HashMap<Id, usize>,
    has_test_cases: bool,
    /// Not every runner says which definitions a step matches.
    names_definitions: bool,
}

/// A step that a definition played.
struct Use {
    text: String,
    uri: String,
    /// It is `None` if the document lacks the step.
    step: Option<Step>,
}

impl Uses {
    /// `source` is the document of the file that `plan` is for.
    pub fn of(plan: &Plan, source: Option<&Source>) -> Self {
        let mut uses = Self::default();
        uses.count(plan);
        let Some(source) = source else {
            return uses;
        };
        for (definition, step) in first_steps(plan) {
            let first_use = Use {
                text: step.text.clone(),
                uri: source.uri.clone(),
                step: source.step(step.clone()),
            };
            uses.first.insert(definition.clone(), first_use);
        }
        uses
    }

    fn count(&mut self, plan: &Plan) {
        // Some runners plan a new test case for each attempt at a scenario.
        let mut counted_pickles = HashSet::default();
        for case in plan.test_cases.values().map(|case| &case.message) {
            self.has_test_cases = true;
            if !counted_pickles.insert(&case.pickle_id) {
                continue;
            }
            for step in &case.test_steps {
                self.names_definitions |= step.step_definition_ids.is_some();
                for id in step.step_definition_ids.iter().flatten() {
                    *self.counts.entry(id.clone()).or_default() += 1;
                }
            }
        }
    }

    /// Adds those of another file.
    pub fn absorb(&mut self, other: Self) {
        self.has_test_cases |= other.has_test_cases;
        self.names_definitions |= other.names_definitions;
        for (definition, count) in other.counts {
            *self.counts.entry(definition).or_default() += count;
        }
        for (definition, new) in other.first {
            let known = self.first.get(&definition);
            if known.is_none_or(|known| (&new.text, &new.uri) < (&known.text, &known.uri)) {
                self.first.insert(definition, new);
            }
        }
    }
}

/// Adds the definitions that `sentences` lacks, by their patterns, and this run's uses of each.
pub fn add(
    stream: &Stream,
    mut uses: Uses,
    is_rerun: bool,
    sentences: &mut BTreeMap<String, Sentence>,
) {
    let has_counts = uses.names_definitions || !uses.has_test_cases;
    for definition in &stream.definitions {
        let mut sentence = sentence_of(definition);
        if let Some(first_use) = uses.first.get(&definition.id) {
            sentence.example = first_use.step.clone();
        }
        let pattern = definition.pattern.source.clone();
        let listed = sentences.entry(pattern).or_insert(sentence);
        // A rerun repeats scenarios that have been counted.
        if !is_rerun && has_counts {
            *listed.uses.get_or_insert(0) += uses.counts.remove(&definition.id).unwrap_or(0);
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

/// Gives each definition's step that sorts first.
fn first_steps(plan: &Plan) -> HashMap<&Id, &wire::PickleStep> {
    let mut first_steps: HashMap<&Id, &wire::PickleStep> = HashMap::default();
    for case in plan.test_cases.values().map(|case| &case.message) {
        let pickle = &plan.pickles[&case.pickle_id].message;
        let test_steps = case.test_steps.iter();
        let without_hooks = test_steps.filter(|step| step.pickle_step_id.is_some());
        for (test_step, step) in without_hooks.zip(&pickle.steps) {
            if let Some([definition]) = test_step.step_definition_ids.as_deref()
                && test_step.pickle_step_id.as_ref() == Some(&step.id)
            {
                let first = first_steps.entry(definition).or_insert(step);
                if (&step.text, &step.id) < (&first.text, &first.id) {
                    *first = step;
                }
            }
        }
    }
    first_steps
}
