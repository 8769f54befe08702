//! A World's step definitions, and which of them a step's text means.

use std::sync::{PoisonError, RwLock};

use cucumber::{
    codegen::{LazyRegex, StepConstructor, WorldInventory, inventory},
    step::{Context, Location},
};
use foldhash::HashMap;
use rayon::prelude::*;
use regex::Regex;

use super::{Note, gherkin};
use crate::{
    model::{Step, StepKind},
    run::{Definition, Match, Matches, StepText, sentence},
};

pub struct Matcher<W> {
    /// In the order of the source.
    pub definitions: Vec<Definition>,
    /// One for each definition.
    functions: Vec<StepFunction<W>>,
    /// The matches of each text that was met, for each kind of step.
    remembered: [RwLock<HashMap<String, Matches>>; 4],
}

struct StepFunction<W> {
    regex: Regex,
    call: cucumber::Step<W>,
}

/// A step definition as cucumber's macros left it.
struct Registered<W> {
    kind: StepKind,
    location: Location,
    compile: LazyRegex,
    call: cucumber::Step<W>,
}

impl<W: WorldInventory> Matcher<W> {
    pub fn new(notes: &[Note]) -> Self {
        let mut registered = Vec::new();
        registered.extend(registered_as::<W, W::Given>(StepKind::Given));
        registered.extend(registered_as::<W, W::When>(StepKind::When));
        registered.extend(registered_as::<W, W::Then>(StepKind::Then));
        registered.sort_by_key(|step| step.location);

        let (definitions, functions) = registered
            .par_iter()
            .map(|step| compile(step, notes))
            .unzip();
        Self {
            definitions,
            functions,
            remembered: Default::default(),
        }
    }

    pub fn find(&self, step: StepText) -> Matches {
        let remembered = &self.remembered[step.kind as usize];
        if let Some(matches) = remembered
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(step.text)
        {
            return matches.clone();
        }
        let matches = Matches::from(self.search(step));
        let mut remembered = remembered.write().unwrap_or_else(PoisonError::into_inner);
        remembered.insert(step.text.into(), matches.clone());
        matches
    }

    fn search(&self, step: StepText) -> Vec<Match> {
        let mut matches = Vec::new();
        for (position, definition) in self.definitions.iter().enumerate() {
            if step.kind == StepKind::Any || step.kind == definition.kind {
                matches.extend(self.match_of(position, step.text));
            }
        }
        if matches
            .array_windows()
            .all(|[above, below]| self.are_stacked(above, below))
        {
            matches.truncate(1);
        }
        matches
    }

    fn match_of(&self, definition: usize, text: &str) -> Option<Match> {
        let regex = &self.functions[definition].regex;
        // Nearly every pattern fails, and this finds that out far sooner than asking for groups.
        if !regex.is_match(text) {
            return None;
        }
        let groups = regex.captures(text)?;
        let arguments = groups
            .iter()
            .skip(1)
            .map(|group| group.map(|group| group.range()));
        Some(Match {
            definition,
            span: groups.get_match().range(),
            arguments: arguments.collect(),
        })
    }

    /// One function under stacked attributes, such as `#[given]` and `#[when]`, is one definition.
    fn are_stacked(&self, above: &Match, below: &Match) -> bool {
        let above = &self.definitions[above.definition];
        let below = &self.definitions[below.definition];
        above.kind != below.kind && above.file == below.file && below.line <= above.line + 1
    }

    /// The function that plays a step, and what to call it with.
    pub fn function_for(&self, step: &Step, found: &Match) -> (cucumber::Step<W>, Context) {
        let function = &self.functions[found.definition];
        let spans = [Some(found.span.clone())]
            .into_iter()
            .chain(found.arguments.iter().cloned());
        let mut matches = Vec::new();
        for (name, span) in function.regex.capture_names().zip(spans) {
            let value = &step.text[span.unwrap_or_default()];
            matches.push((name.map(str::to_owned), value.to_owned()));
        }
        let step = gherkin::step(step, self.definitions[found.definition].kind);
        (function.call, Context { step, matches })
    }
}

fn registered_as<W, Keyword>(kind: StepKind) -> Vec<Registered<W>>
where
    Keyword: inventory::Collect + StepConstructor<W>,
{
    let mut registered = Vec::new();
    for constructor in inventory::iter::<Keyword> {
        let (location, compile, call) = constructor.inner();
        registered.push(Registered {
            kind,
            location,
            compile,
            call,
        });
    }
    registered
}

fn compile<W>(step: &Registered<W>, notes: &[Note]) -> (Definition, StepFunction<W>) {
    let regex = (step.compile)();
    let sentence = sentence::readable(regex.as_str());
    let own_notes: Vec<&str> = notes
        .iter()
        .filter(|note| sentence.contains(&note.words))
        .map(|note| note.text.as_str())
        .collect();
    let definition = Definition {
        kind: step.kind,
        pattern: regex.as_str().into(),
        sentence,
        file: step.location.path.into(),
        line: step.location.line as usize,
        note: own_notes.join(" "),
    };
    (
        definition,
        StepFunction {
            regex,
            call: step.call,
        },
    )
}
