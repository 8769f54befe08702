//! Lists a run's step definitions, each with an example of its use.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Stream, compact::Id, document::Source, wire};
use crate::{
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

/// Adds the definitions that `sentences` lacks, by their patterns.
pub fn add(stream: &Stream, sentences: &mut BTreeMap<String, Sentence>) {
    let first_uses = first_uses(stream);
    let sources: HashMap<&str, &Source> = stream
        .sources
        .iter()
        .map(|source| (source.message.uri.as_str(), &source.message))
        .collect();

    for definition in &stream.definitions {
        let mut sentence = sentence_of(&definition.pattern);
        if let Some(first_use) = first_uses.get(&definition.id)
            && let Some(source) = sources.get(first_use.uri)
        {
            sentence.example = source.step(first_use.step.clone());
        }
        let pattern = definition.pattern.source.clone();
        sentences.entry(pattern).or_insert(sentence);
    }
}

fn sentence_of(pattern: &wire::Pattern) -> Sentence {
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
    }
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
