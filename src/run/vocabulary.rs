//! What a backend's step definitions say about the steps of a suite.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Backend, Definition, Match, Matches, StepText};
use crate::{
    decode,
    model::{Sentence, Step, StepKind, Suite},
    spec::line,
    text,
};

/// An argument of more words than this is no name.
const MOST_WORDS_OF_A_NAME: usize = 3;

#[derive(Clone)]
pub struct Vocabulary(Arc<dyn Backend>);

/// A step of the specs, and the definition that it uses.
pub struct Example<'a> {
    pub definition: &'a Definition,
    pub step: &'a Step,
}

impl Vocabulary {
    pub fn new(backend: Arc<dyn Backend>) -> Self {
        Self(backend)
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.0
    }

    fn matches(&self, step: StepText) -> Matches {
        self.0.matches(&[step]).pop().unwrap_or_default()
    }

    pub fn defines(&self, step: StepText) -> bool {
        !self.matches(step).is_empty()
    }

    /// The position of the one definition that a step means. `None` if it has none, or several.
    pub fn definition_of(&self, step: &Step) -> Option<usize> {
        match &self.matches(step.into())[..] {
            [found] => Some(found.definition),
            _ => None,
        }
    }

    pub fn definitions_for(&self, step: StepText) -> Vec<&Definition> {
        let definitions = self.0.definitions();
        self.matches(step)
            .iter()
            .map(|found| &definitions[found.definition])
            .collect()
    }

    /// Whether a line with this text is likely meant as a step, under any keyword.
    pub fn is_known(&self, text: &str) -> bool {
        let text = &text::straight_quotes(text);
        let matches = self.matches(StepText {
            kind: StepKind::Any,
            text,
        });
        matches.iter().any(|found| !is_end_of_prose(found, text))
    }

    /// Mends each step that matches no definition as it was typed, but does once its quotes are
    /// straight or its spaces plain.
    pub fn forgive_typing(&self, suite: &mut Suite) {
        for step in suite.steps_mut() {
            if let Some(mended) = self.mended(step) {
                step.text = mended;
            }
        }
    }

    fn mended(&self, step: &Step) -> Option<String> {
        if step.text.is_ascii() && !step.text.contains('`') {
            return None;
        }
        let evenly_spaced = line::evenly_spaced(&decode::tidied(&step.text)).into_owned();
        let is_plain = text::straight_quotes(&evenly_spaced) == step.text;
        if is_plain || self.defines(step.into()) {
            return None;
        }
        // The step's data is mended last, and only if the definition takes no other.
        let candidates = [
            line::around_data(&step.text, plainly_typed),
            evenly_spaced.clone(),
            plainly_typed(&evenly_spaced),
        ];
        candidates.into_iter().find(|text| {
            self.defines(StepText {
                kind: step.kind,
                text,
            })
        })
    }

    /// The first few of `steps` for each definition, leaving out any that is ambiguous.
    pub fn examples<'a>(
        &'a self,
        steps: impl Iterator<Item = &'a Step>,
        most_of_each: usize,
    ) -> Vec<Example<'a>> {
        let definitions = self.0.definitions();
        let mut counts = vec![0; definitions.len()];
        let mut examples = Vec::new();
        for (step, matches) in self.match_distinct(steps) {
            if let [found] = &matches[..]
                && counts[found.definition] < most_of_each
            {
                counts[found.definition] += 1;
                examples.push(Example {
                    definition: &definitions[found.definition],
                    step,
                });
            }
        }
        examples
    }

    /// Every definition, by folder, keyword and place in the source, with its first use in `suites`.
    ///
    /// Its uses are counted in the last of them alone.
    pub fn sentences(&self, suites: &[&Suite]) -> Vec<Sentence> {
        let definitions = self.0.definitions();
        let first_uses = self.first_uses(suites);
        let use_counts = suites.last().map(|suite| self.use_counts(suite));
        let mut listed: Vec<_> = definitions.iter().enumerate().collect();
        listed.sort_by_key(|(_, definition)| (folder_of(definition), definition.kind));

        let folders: HashSet<&str> = definitions.iter().map(folder_of).collect();
        let mut sentences = Vec::new();
        for (position, definition) in listed {
            let first_use = first_uses[position];
            let topic = if folders.len() > 1 {
                last_name_in(folder_of(definition))
            } else {
                ""
            };
            // A definition that has no keyword of its own is listed under that of its first use.
            let kind = match (definition.kind, first_use) {
                (StepKind::Any, Some(step)) => step.kind,
                (kind, _) => kind,
            };
            sentences.push(Sentence {
                topic: topic.into(),
                kind,
                text: definition.sentence.clone(),
                example: first_use.map(|step| Step {
                    keyword: kind.keyword().into(),
                    ..step.clone()
                }),
                note: definition.note.clone(),
                file: definition.file.clone(),
                line: definition.line,
                uses: use_counts.as_ref().map(|counts| counts[position]),
            });
        }
        sentences
    }

    /// For each definition, the first step that it matches.
    fn first_uses<'a>(&self, suites: &[&'a Suite]) -> Vec<Option<&'a Step>> {
        let steps = suites
            .iter()
            .flat_map(|suite| suite.scenarios())
            .filter(|(_, scenario)| scenario.is_runnable())
            .flat_map(|(_, scenario)| &scenario.steps);
        let mut first_uses = vec![None; self.0.definitions().len()];
        for (step, matches) in self.match_distinct(steps) {
            for found in matches.iter() {
                first_uses[found.definition].get_or_insert(step);
            }
        }
        first_uses
    }

    /// For each definition, how many written steps it matches. Pending scenarios count too.
    fn use_counts(&self, suite: &Suite) -> Vec<usize> {
        let mut repeats = HashMap::<StepText, usize>::default();
        for (_, scenario) in suite.scenarios().filter(|(_, it)| !it.is_learnt()) {
            for step in &scenario.steps {
                *repeats.entry(step.into()).or_default() += 1;
            }
        }

        let texts: Vec<StepText> = repeats.keys().copied().collect();
        let mut counts = vec![0; self.0.definitions().len()];
        for (text, matches) in texts.iter().zip(self.0.matches(&texts)) {
            for found in matches.iter() {
                counts[found.definition] += repeats[text];
            }
        }
        counts
    }

    /// Matches the steps in one batch, leaving out each that repeats an earlier one.
    fn match_distinct<'a>(
        &self,
        steps: impl Iterator<Item = &'a Step>,
    ) -> impl Iterator<Item = (&'a Step, Matches)> {
        let mut seen = HashSet::default();
        let steps: Vec<&Step> = steps
            .filter(|step| seen.insert(StepText::from(*step)))
            .collect();
        let texts: Vec<StepText> = steps.iter().map(|step| StepText::from(*step)).collect();
        let matches = self.0.matches(&texts);
        steps.into_iter().zip(matches)
    }
}

/// A pattern that opens with a wildcard matches the end of any prose. So what the wildcard takes
/// must be as short as a name.
fn is_end_of_prose(found: &Match, text: &str) -> bool {
    let Some(Some(first)) = found.arguments.first() else {
        return false;
    };
    let word_count = text[first.clone()].split(' ').count();
    first.start == 0 && first.end < text.len() && word_count > MOST_WORDS_OF_A_NAME
}

fn plainly_typed(words: &str) -> String {
    text::straight_quotes(&decode::tidied(words))
}

fn folder_of(definition: &Definition) -> &str {
    match definition.file.rsplit_once(['/', '\\']) {
        Some((folder, _file_name)) => folder,
        None => "",
    }
}

fn last_name_in(folder: &str) -> &str {
    folder.rsplit(['/', '\\']).next().unwrap_or_default()
}
