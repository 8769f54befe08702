//! Finds the edits to a scenario's steps. A Then that changed or went is a change of behaviour.

use super::{all_of_kind, table, text};
use crate::{
    approval::{
        Finding, Kind,
        align::{Pair, align, hash, join_moves},
        contrast::contrasted,
        finding::without_numbers,
        quote::quoted,
    },
    model::{OldAndNew, Step},
    page::Recorded,
    spec,
};

pub fn aligned(old: &[Step], new: &[Step]) -> Vec<Pair> {
    align(old, new, key, Step::sentence)
}

fn key(step: &Step) -> u64 {
    hash((&step.text, step.table(), doc_string_text(step)))
}

/// The text of the step's doc string, which is empty if it has none.
pub fn doc_string_text(step: &Step) -> &str {
    step.doc_string().map_or("", |doc| &doc.content)
}

/// A step's keyword is only wording.
fn is_same(old: &Step, new: &Step) -> bool {
    old.text == new.text && old.argument == new.argument
}

#[derive(Default)]
pub struct Edits {
    pub findings: Vec<Finding>,
    /// For each new step, whether it and every Given and When before it are as they were.
    is_same_play: Vec<bool>,
    are_more_than_wording: bool,
}

impl Edits {
    pub fn between(old: &Recorded, new: &Recorded) -> Self {
        if old.scenario.steps == new.scenario.steps {
            return Self::default();
        }
        let pairs = aligned(&old.scenario.steps, &new.scenario.steps);
        let scripts = Scripts::of(old, new, &pairs);

        let mut edits = Self::default();
        let mut is_same_so_far = true;
        for pair in pairs {
            edits.findings.extend(scripts.findings(pair));
            // A step that moved is still gone from where it was, which ends the same play there.
            let is_kept = scripts.is_kept(pair);
            if !is_kept && !scripts.is_expectation(pair) {
                is_same_so_far = false;
            }
            if pair.sides().new.is_some() {
                edits.is_same_play.push(is_same_so_far && is_kept);
            }
        }
        let mut kinds = edits.findings.iter().map(|finding| finding.kind);
        edits.are_more_than_wording = kinds.any(|kind| kind != Kind::Wording);
        edits
    }

    pub fn are_more_than_wording(&self) -> bool {
        self.are_more_than_wording
    }

    /// Whether this many of the new steps play as they did.
    pub fn leave_play_alone(&self, step_count: usize) -> bool {
        !self.are_more_than_wording || step_count == 0 || self.is_same_play[step_count - 1]
    }
}

/// The steps of one side.
struct Script<'a> {
    recorded: &'a Recorded,
    steps: &'a [Step],
    is_then: Vec<bool>,
}

impl<'a> Script<'a> {
    fn of(recorded: &'a Recorded) -> Self {
        let steps = &recorded.scenario.steps;
        let keywords: Vec<&str> = steps.iter().map(|step| &*step.keyword).collect();
        Self {
            recorded,
            steps,
            is_then: spec::thens(&keywords),
        }
    }

    /// The kind of change that it is to edit or delete this step.
    fn kind_of_edit(&self, index: usize) -> Kind {
        // The size of an exploration is no expectation.
        let explores = self.recorded.outcome.steps[index].exploration.is_some();
        if self.is_then[index] && !explores {
            Kind::Behaviour
        } else {
            Kind::Edited
        }
    }

    fn thens_before(&self, index: usize) -> usize {
        let earlier = self.is_then[..index].iter();
        earlier.filter(|is_then| **is_then).count()
    }

    /// A finding about a step as a whole, such as "The step “…” is gone."
    fn finding(&self, index: usize, kind: Kind, state: &str) -> Finding {
        let step = &self.steps[index];
        let noun = if self.is_then[index] {
            "expectation"
        } else {
            "step"
        };
        let words = format!("The {noun} {} is {state}.", quoted(&step.sentence()));
        Finding::new(kind, words)
            .about(state, (&step.text, step.table()))
            .with_words_of(&step.text)
    }
}

struct Scripts<'a> {
    old: Script<'a>,
    new: Script<'a>,
    /// The new positions of the steps that moved.
    moved: Vec<usize>,
}

impl<'a> Scripts<'a> {
    fn of(old: &'a Recorded, new: &'a Recorded, pairs: &[Pair]) -> Self {
        let old = Script::of(old);
        let new = Script::of(new);
        let moved = join_moves(&mut pairs.to_vec(), |from, to| {
            is_same(&old.steps[from], &new.steps[to])
        });
        Self { old, new, moved }
    }

    fn is_kept(&self, pair: Pair) -> bool {
        match pair.items(self.old.steps, self.new.steps) {
            Pair::Both { old, new } => is_same(old, new),
            _ => false,
        }
    }

    fn is_expectation(&self, pair: Pair) -> bool {
        match pair {
            Pair::Both { old, new } => self.old.is_then[old] && self.new.is_then[new],
            Pair::Removed(old) => self.old.is_then[old],
            Pair::Added(new) => self.new.is_then[new],
        }
    }

    fn findings(&self, pair: Pair) -> Vec<Finding> {
        match pair {
            Pair::Both { old, new } => {
                let kind = self.old.kind_of_edit(old);
                in_step(&self.old.steps[old], &self.new.steps[new], kind)
            }
            Pair::Removed(old) if self.has_moved_away(old) => Vec::new(),
            Pair::Removed(old) => vec![self.old.finding(old, self.old.kind_of_edit(old), "gone")],
            Pair::Added(new) if self.moved.contains(&new) => vec![self.move_to(new)],
            Pair::Added(new) => vec![self.new.finding(new, Kind::Edited, "new")],
        }
    }

    fn has_moved_away(&self, old: usize) -> bool {
        let mut moved = self.moved.iter();
        moved.any(|&new| is_same(&self.old.steps[old], &self.new.steps[new]))
    }

    fn move_to(&self, new: usize) -> Finding {
        let mut old_steps = self.old.steps.iter();
        let old = old_steps
            .position(|step| is_same(step, &self.new.steps[new]))
            .unwrap_or(0);
        // A Then that now holds after other steps is another expectation.
        let has_passed_a_then = self.old.thens_before(old) != self.new.thens_before(new);
        let kind = if self.new.is_then[new] || has_passed_a_then {
            Kind::Behaviour
        } else {
            Kind::Edited
        };
        let state = format!("now step {}; was step {}", new + 1, old + 1);
        self.new.finding(new, kind, &state)
    }
}

fn in_step(old: &Step, new: &Step, kind: Kind) -> Vec<Finding> {
    let kind_of_rewording = if old.text == new.text {
        Kind::Wording
    } else {
        kind
    };
    let rewordings = contrasted("Now", &old.sentence(), &new.sentence());
    let mut findings = all_of_kind(kind_of_rewording, rewordings);

    if old.argument != new.argument {
        let place = format!("Under {}", quoted(&new.sentence()));
        let step = without_numbers(&new.text);
        for finding in in_argument(old, new) {
            findings.push(finding.of_kind(kind).at(&place).with_facet(&step));
        }
    }
    findings
}

fn in_argument(old: &Step, new: &Step) -> Vec<Finding> {
    let mut findings = match (old.table(), new.table()) {
        (old, new) if old == new => Vec::new(),
        ([], _) => vec![Finding::behaviour("its table is new.")],
        (_, []) => vec![Finding::behaviour("its table is gone.")],
        (old, new) => table::findings(old, new),
    };

    let doc_strings = OldAndNew { old, new }.map(Step::doc_string);
    let types = doc_strings.map(|doc| doc.map_or("", |doc| &doc.media_type));
    findings.extend(contrasted("its type is", types.old, types.new));
    findings.extend(text::findings(doc_string_text(old), doc_string_text(new)));

    if findings.is_empty() {
        findings.push(Finding::behaviour("an empty doc string came or went."));
    }
    findings
}
