//! The step definitions of a World, and which of them each step's text means.

use cucumber::{
    codegen::{LazyRegex, StepConstructor, WorldInventory, inventory},
    step::{CaptureName, Location},
};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

use super::sentence;
use crate::{
    book::{Act, Status, Step, StepKind, Suite},
    text,
};

pub struct Vocabulary {
    /// In the order of [`registered`].
    definitions: Vec<Definition>,
}

struct Definition {
    kind: StepKind,
    regex: Regex,
    location: Location,
    /// The pattern as a person would write it.
    sentence: String,
}

/// A definition as `rulebook steps` lists it.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// The name of the folder that defines it, if the definitions are spread over several.
    pub topic: &'static str,
    pub kind: StepKind,
    pub text: String,
    pub example: Option<Step>,
}

pub enum Binding {
    Found {
        definition: usize,
        kind: StepKind,
        captures: Vec<(CaptureName, String)>,
    },
    /// Undefined or ambiguous, with what to tell the author.
    Lost(Act),
}

/// Each distinct step text, matched once.
#[derive(Default)]
pub struct Bindings([HashMap<String, Binding>; 4]);

pub(super) fn registered<W: WorldInventory>()
-> impl Iterator<Item = (StepKind, (Location, LazyRegex, cucumber::Step<W>))> {
    let given = inventory::iter::<W::Given>.into_iter().map(|step| (StepKind::Given, step.inner()));
    let when = inventory::iter::<W::When>.into_iter().map(|step| (StepKind::When, step.inner()));
    let then = inventory::iter::<W::Then>.into_iter().map(|step| (StepKind::Then, step.inner()));
    given.chain(when).chain(then)
}

impl Vocabulary {
    pub(super) fn of<W: WorldInventory>() -> Self {
        let lazy: Vec<_> = registered::<W>().map(|(kind, (location, regex, _))| (kind, location, regex)).collect();
        let compile = |(kind, location, regex): (StepKind, Location, LazyRegex)| {
            let regex = regex();
            Definition { kind, location, sentence: sentence::readable(regex.as_str()), regex }
        };
        Self { definitions: lazy.into_par_iter().map(compile).collect() }
    }

    /// Each pattern, in the order of the source.
    pub fn patterns(&self) -> Vec<(&str, Location)> {
        let mut patterns: Vec<_> =
            self.definitions.iter().map(|definition| (definition.regex.as_str(), definition.location)).collect();
        patterns.sort_by_key(|(_, location)| *location);
        patterns
    }

    /// Whether some definition matches. A pattern that opens with a wildcard would match the end of
    /// any prose, so what it takes there must be as short as a name.
    pub fn is_known(&self, text: &str) -> bool {
        let is_prose = |found: regex::Match| {
            found.start() == 0 && found.len() < text.len() && found.as_str().split(' ').count() > 3
        };
        let text = text::straight_quotes(text);
        self.definitions.iter().any(|definition| {
            definition.regex.captures(&text).is_some_and(|captures| !captures.get(1).is_some_and(is_prose))
        })
    }

    fn matching(&self, kind: StepKind, text: &str) -> Vec<usize> {
        let fits = |definition: &Definition| {
            (kind == StepKind::Any || kind == definition.kind) && definition.regex.is_match(text)
        };
        let mut found: Vec<usize> =
            (0..self.definitions.len()).filter(|&index| fits(&self.definitions[index])).collect();
        found.sort_by_key(|&index| self.definitions[index].location);
        // One function under stacked attributes, such as #[given] and #[when], is one definition.
        let is_stacked = |pair: &[usize]| {
            let (above, below) = (&self.definitions[pair[0]], &self.definitions[pair[1]]);
            above.kind != below.kind
                && above.location.path == below.location.path
                && below.location.line <= above.location.line + 1
        };
        if found.windows(2).all(is_stacked) {
            found.truncate(1);
        }
        found
    }

    /// Matches every step. One that matches only with its quotes straightened gets that text.
    pub fn bind(&self, suite: &mut Suite, examples: &dyn Fn(&Suite) -> Vec<Sentence>) -> Bindings {
        for step in suite
            .features
            .iter_mut()
            .flat_map(|feature| &mut feature.scenarios)
            .flat_map(|scenario| &mut scenario.steps)
        {
            if !step.text.is_ascii() && step.text.chars().any(|c| text::straight_quote(c) != c) {
                let straight = text::straight_quotes(&step.text);
                if self.matching(step.kind, &step.text).is_empty() && !self.matching(step.kind, &straight).is_empty() {
                    step.text = straight;
                }
            }
        }
        let distinct: Vec<_> =
            steps_of(suite).map(|step| (step.kind, step.text.as_str())).collect::<HashSet<_>>().into_iter().collect();
        let found: Vec<_> = distinct.par_iter().map(|&(kind, text)| self.binding(kind, text)).collect();
        let sentences = if found.iter().any(Option::is_none) { examples(suite) } else { Vec::new() };
        let bound: Vec<_> = found
            .into_par_iter()
            .zip(&distinct)
            .map(|(binding, &(kind, text))| {
                binding.unwrap_or_else(|| {
                    Binding::Lost(Act::ended(Status::Undefined, self.advice(kind, text, &sentences)))
                })
            })
            .collect();
        let mut bindings = Bindings::default();
        for ((kind, text), binding) in distinct.into_iter().zip(bound) {
            bindings.0[kind as usize].insert(text.into(), binding);
        }
        bindings
    }

    fn binding(&self, kind: StepKind, text: &str) -> Option<Binding> {
        let found = self.matching(kind, text);
        if found.len() > 1 {
            let rivals = found
                .iter()
                .map(|&index| &self.definitions[index])
                .map(|rival| format!("\n  {} {} ({})", rival.kind.word(), rival.sentence, rival.location));
            let message = format!(
                "More than one sentence matches this step. Reword it, or narrow one of these:{}",
                rivals.collect::<String>()
            );
            return Some(Binding::Lost(Act::ended(Status::Ambiguous, message)));
        }
        let definition = *found.first()?;
        let Definition { regex, kind, .. } = &self.definitions[definition];
        let groups = regex.captures(text)?;
        let values = groups.iter().map(|group| group.map_or("", |group| group.as_str()).to_owned());
        let captures = regex.capture_names().map(|name| name.map(str::to_owned)).zip(values).collect();
        Some(Binding::Found { definition, kind: *kind, captures })
    }

    fn advice(&self, kind: StepKind, text: &str, sentences: &[Sentence]) -> String {
        if let Some(&other) = self.matching(StepKind::Any, text).first() {
            let keyword = self.definitions[other].kind.word();
            return format!(
                "This step is undefined as a {}, but it is a {keyword} sentence. Start it with {keyword}.",
                kind.word()
            );
        }
        let mut advice = String::from("This step is undefined: no sentence matches it.");
        for (rank, nearest) in sentence::nearest(text, sentences).into_iter().enumerate() {
            advice += if rank == 0 { " The nearest are:\n" } else { "\n" };
            advice += &format!("  {} {}", nearest.kind.word(), nearest.text);
            if let Some(example) = nearest.example.as_ref().filter(|example| example.text != nearest.text) {
                advice += &format!("   (as in \"{}\")", example.text);
            }
        }
        advice
    }

    /// Every definition, by folder, keyword and place in the source, with its first use in `suites`.
    pub fn sentences(&self, suites: &[&Suite]) -> Vec<Sentence> {
        let mut seen = HashSet::default();
        let steps: Vec<&Step> = suites
            .iter()
            .copied()
            .flat_map(steps_of)
            .filter(|step| seen.insert((step.kind, step.text.as_str())))
            .collect();
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        let folder = |definition: &Definition| {
            definition.location.path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
        };
        definitions.sort_by_key(|definition| (folder(definition), definition.kind, definition.location));
        let has_topics = definitions.windows(2).any(|pair| folder(pair[0]) != folder(pair[1]));
        let describe = |definition: &Definition| {
            let is_use = |step: &&&Step| {
                [definition.kind, StepKind::Any].contains(&step.kind) && definition.regex.is_match(&step.text)
            };
            let example = steps
                .iter()
                .find(is_use)
                .map(|step| Step { keyword: format!("{} ", definition.kind.word()).into(), ..(*step).clone() });
            let topic = folder(definition).rsplit(['/', '\\']).next().filter(|_| has_topics).unwrap_or_default();
            Sentence { topic, kind: definition.kind, text: definition.sentence.clone(), example }
        };
        definitions.into_par_iter().map(describe).collect()
    }
}

fn steps_of(suite: &Suite) -> impl Iterator<Item = &Step> {
    suite
        .features
        .iter()
        .flat_map(|feature| &feature.scenarios)
        .filter(|scenario| scenario.is_runnable())
        .flat_map(|scenario| &scenario.steps)
}

impl Bindings {
    pub(super) fn of(&self, step: &Step) -> &Binding {
        &self.0[step.kind as usize][&step.text]
    }
}
