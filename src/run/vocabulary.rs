//! The step definitions of a World.

use cucumber::{
    codegen::{LazyRegex, StepConstructor, WorldInventory, inventory},
    step::{CaptureName, Location},
};
use foldhash::HashSet;
use rayon::prelude::*;
use regex::Regex;

use super::sentence;
use crate::{
    decode,
    model::{Sentence, Step, StepKind, Suite},
    spec::line,
    text,
};

pub struct Vocabulary {
    /// In the order of the source.
    definitions: Vec<Definition>,
}

pub(super) struct Definition {
    /// Its position in [`registered`].
    pub index: usize,
    pub kind: StepKind,
    regex: Regex,
    pub location: Location,
    /// The pattern as a person would write it.
    pub sentence: String,
}

pub(super) fn registered<W: WorldInventory>()
-> impl Iterator<Item = (StepKind, (Location, LazyRegex, cucumber::Step<W>))> {
    let given = inventory::iter::<W::Given>
        .into_iter()
        .map(|step| (StepKind::Given, step.inner()));
    let when = inventory::iter::<W::When>
        .into_iter()
        .map(|step| (StepKind::When, step.inner()));
    let then = inventory::iter::<W::Then>
        .into_iter()
        .map(|step| (StepKind::Then, step.inner()));
    given.chain(when).chain(then)
}

impl Vocabulary {
    pub fn of<W: WorldInventory>() -> Self {
        let lazy: Vec<_> = registered::<W>()
            .map(|(kind, (location, regex, _))| (kind, location, regex))
            .collect();
        let compile =
            |(index, (kind, location, regex)): (usize, (StepKind, Location, LazyRegex))| {
                let regex = regex();
                Definition {
                    index,
                    kind,
                    location,
                    sentence: sentence::readable(regex.as_str()),
                    regex,
                }
            };
        let mut definitions: Vec<_> = lazy.into_par_iter().enumerate().map(compile).collect();
        definitions.sort_by_key(|definition| definition.location);
        Self { definitions }
    }

    pub fn patterns(&self) -> impl Iterator<Item = (&str, Location)> {
        self.definitions
            .iter()
            .map(|definition| (definition.regex.as_str(), definition.location))
    }

    /// Whether some definition matches. A pattern that opens with a wildcard would match the end of
    /// any prose, so what it takes there must be as short as a name.
    pub fn is_known(&self, text: &str) -> bool {
        let is_prose = |found: regex::Match| {
            found.start() == 0 && found.len() < text.len() && found.as_str().split(' ').count() > 3
        };
        let text = text::straight_quotes(text);
        self.definitions.iter().any(|definition| {
            definition
                .regex
                .captures(&text)
                .is_some_and(|captures| !captures.get(1).is_some_and(is_prose))
        })
    }

    pub(super) fn matching(&self, kind: StepKind, text: &str) -> Vec<&Definition> {
        let mut found: Vec<_> = self
            .definitions
            .iter()
            .filter(|definition| definition.fits(kind, text))
            .collect();
        // One function under stacked attributes, such as #[given] and #[when], is one definition.
        let is_stacked = |[above, below]: &[&Definition; 2]| {
            above.kind != below.kind
                && above.location.path == below.location.path
                && below.location.line <= above.location.line + 1
        };
        if found.array_windows().all(is_stacked) {
            found.truncate(1);
        }
        found
    }

    /// Mends each step that matches no definition as it was typed, and does with its quotes straightened or its
    /// spaces plain. Its data is mended last, and only where the definition takes no other.
    pub fn forgive_typing(&self, suite: &mut Suite) {
        let scenarios = suite
            .features
            .iter_mut()
            .flat_map(|feature| &mut feature.scenarios);
        for step in scenarios.flat_map(|scenario| &mut scenario.steps) {
            let mend = |words: &str| text::straight_quotes(&decode::tidied(words));
            if step.text.is_ascii() && !step.text.contains('`') {
                continue;
            }
            let wholly = line::evenly_spaced(&decode::tidied(&step.text)).into_owned();
            let is_plain = wholly == step.text
                && wholly
                    .chars()
                    .all(|letter| text::straight_quote(letter) == letter);
            if is_plain || !self.matching(step.kind, &step.text).is_empty() {
                continue;
            }
            let candidates = [
                line::around_data(&step.text, mend),
                wholly.clone(),
                mend(&wholly),
            ];
            if let Some(mended) = candidates
                .into_iter()
                .find(|text| !self.matching(step.kind, text).is_empty())
            {
                step.text = mended;
            }
        }
    }

    /// The first few of `steps` that each definition matches, each with that definition's keyword and sentence.
    pub fn examples<'a>(
        &self,
        steps: impl Iterator<Item = &'a Step>,
        most_of_each: usize,
    ) -> Vec<(StepKind, &str, &'a Step)> {
        let (mut seen, mut counts) = (HashSet::default(), vec![0; self.definitions.len()]);
        let mut examples = Vec::new();
        for step in steps.filter(|step| seen.insert(&step.text)) {
            if let [definition] = self.matching(step.kind, &step.text)[..]
                && counts[definition.index] < most_of_each
            {
                counts[definition.index] += 1;
                examples.push((definition.kind, definition.sentence.as_str(), step));
            }
        }
        examples
    }

    /// Every definition, by folder, keyword and place in the source, with its first use in `suites`.
    pub fn sentences(&self, suites: &[&Suite]) -> Vec<Sentence> {
        let mut seen = HashSet::default();
        let scenarios = suites
            .iter()
            .flat_map(|suite| suite.scenarios())
            .map(|(_, scenario)| scenario);
        let steps: Vec<&Step> = scenarios
            .filter(|scenario| scenario.is_runnable())
            .flat_map(|scenario| &scenario.steps)
            .filter(|step| seen.insert((step.kind, step.text.as_str())))
            .collect();
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        let folder = |definition: &Definition| {
            definition
                .location
                .path
                .rsplit_once(['/', '\\'])
                .map_or("", |(folder, _)| folder)
        };
        definitions
            .sort_by_key(|definition| (folder(definition), definition.kind, definition.location));
        let has_topics = definitions
            .windows(2)
            .any(|pair| folder(pair[0]) != folder(pair[1]));
        let describe = |definition: &Definition| {
            let example = steps
                .iter()
                .find(|step| definition.fits(step.kind, &step.text))
                .map(|step| Step {
                    keyword: format!("{} ", definition.kind.word()).into(),
                    ..(*step).clone()
                });
            let topic = folder(definition)
                .rsplit(['/', '\\'])
                .next()
                .filter(|_| has_topics)
                .unwrap_or_default();
            Sentence {
                topic,
                kind: definition.kind,
                text: definition.sentence.clone(),
                example,
                note: String::new(),
            }
        };
        definitions.into_par_iter().map(describe).collect()
    }
}

impl Definition {
    fn fits(&self, kind: StepKind, text: &str) -> bool {
        (kind == StepKind::Any || kind == self.kind) && self.regex.is_match(text)
    }

    /// The whole match and each group, as a step function takes them.
    pub fn captures(&self, text: &str) -> Vec<(CaptureName, String)> {
        let Some(groups) = self.regex.captures(text) else {
            return Vec::new();
        };
        let values = groups
            .iter()
            .map(|group| group.map_or("", |group| group.as_str()).to_owned());
        self.regex
            .capture_names()
            .map(|name| name.map(str::to_owned))
            .zip(values)
            .collect()
    }
}
