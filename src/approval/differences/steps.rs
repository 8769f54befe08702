//! Edits to a scenario's steps. A Then that changed or went is a change of behaviour.

use super::{json, table, text};
use crate::{
    approval::{
        Finding, Kind,
        align::{Pair, align, hash, join_moves},
        finding::without_numbers,
        quote::{contrasted, quoted},
    },
    model::Step,
    page::Recorded,
    spec,
};

pub struct Edits {
    pub findings: Vec<Finding>,
    /// For each new step, whether it and every Given and When before it are as they were.
    pub is_same_play: Vec<bool>,
}

pub fn aligned(old: &[Step], new: &[Step]) -> Vec<Pair> {
    let key = |step: &Step| {
        hash((
            &step.text,
            step.table(),
            step.doc_string().map(|doc| &doc.content),
        ))
    };
    align(old, new, key, Step::sentence)
}

pub fn is_same(was: &Step, now: &Step) -> bool {
    (&was.text, &was.argument) == (&now.text, &now.argument)
}

pub fn edits(old: &Recorded, new: &Recorded) -> Edits {
    let old_results = &old.outcome.steps;
    let old = &old.scenario.steps[..];
    let new = &new.scenario.steps[..];
    let mut edits = Edits {
        findings: Vec::new(),
        is_same_play: vec![true; new.len()],
    };
    if old == new {
        return edits;
    }
    let [old_thens, new_thens] = [old, new]
        .map(|steps| spec::thens(&steps.iter().map(|step| &*step.keyword).collect::<Vec<_>>()));
    // The size of an exploration is no expectation.
    let kind_of = |was: usize| {
        if old_thens[was] && old_results[was].exploration.is_none() {
            Kind::Behaviour
        } else {
            Kind::Edited
        }
    };
    let whole = |step: &Step, kind: Kind, noun: &str, state: &str| {
        let finding = Finding::new(
            kind,
            format!("The {noun} {} is {state}.", quoted(&step.sentence())),
        );
        finding
            .about(state, (&step.text, step.table()))
            .with_words_of(&step.text)
    };
    let noun = |is_then: bool| if is_then { "expectation" } else { "step" };
    let mut is_same_play = true;
    let pairs = aligned(old, new);
    let moved = join_moves(&mut pairs.clone(), |was, now| is_same(&old[was], &new[now]));
    // A step that moved is still gone from where it was, which ends the unedited play there.
    let has_moved = |was: usize| moved.iter().any(|&now| is_same(&old[was], &new[now]));
    for [was, now] in pairs {
        let is_kept = was
            .zip(now)
            .is_some_and(|(was, now)| is_same(&old[was], &new[now]));
        is_same_play &= is_kept
            || (was.is_none_or(|was| old_thens[was]) && now.is_none_or(|now| new_thens[now]));
        match (was, now) {
            (Some(was), Some(now)) => {
                edits
                    .findings
                    .extend(in_step(&old[was], &new[now], kind_of(was)))
            }
            (Some(was), None) if has_moved(was) => {}
            // The Thens now hold after other steps, which is another expectation.
            (None, Some(now)) if moved.contains(&now) => {
                let thens_before =
                    |thens: &[bool]| thens.iter().filter(|is_then| **is_then).count();
                let was = old
                    .iter()
                    .position(|was| is_same(was, &new[now]))
                    .unwrap_or(0);
                let passed_a_then = new_thens[now]
                    || thens_before(&old_thens[..was]) != thens_before(&new_thens[..now]);
                let kind = if passed_a_then {
                    Kind::Behaviour
                } else {
                    Kind::Edited
                };
                edits.findings.push(whole(
                    &new[now],
                    kind,
                    noun(new_thens[now]),
                    &format!("now step {}; was step {}", now + 1, was + 1),
                ));
            }
            (Some(was), None) => {
                edits
                    .findings
                    .push(whole(&old[was], kind_of(was), noun(old_thens[was]), "gone"))
            }
            (None, Some(now)) => {
                edits
                    .findings
                    .push(whole(&new[now], Kind::Edited, noun(new_thens[now]), "new"))
            }
            (None, None) => {}
        }
        if let Some(now) = now {
            edits.is_same_play[now] = is_same_play && is_kept;
        }
    }
    edits
}

fn in_step(was: &Step, now: &Step, kind: Kind) -> Vec<Finding> {
    let of_sentence = contrasted(&was.sentence(), &now.sentence(), |now, was| {
        format!("Now {now}; was {was}.")
    });
    let mut findings: Vec<Finding> = of_sentence
        .into_iter()
        .map(|finding| {
            finding.of_kind(if was.text == now.text {
                Kind::Wording
            } else {
                kind
            })
        })
        .collect();
    if was.argument == now.argument {
        return findings;
    }
    let mut under = match (was.table(), now.table()) {
        (old, new) if old == new => Vec::new(),
        ([], _) => vec![Finding::behaviour("its table is new.")],
        (_, []) => vec![Finding::behaviour("its table is gone.")],
        (old, new) => table::findings(old, new),
    };
    let [(old_type, old_text), (new_type, new_text)] = [was, now].map(|step| {
        step.doc_string()
            .map_or(("", ""), |doc| (&*doc.media_type, &*doc.content))
    });
    under.extend(contrasted(old_type, new_type, |now, was| {
        format!("its type is {now}; was {was}.")
    }));
    under.extend(in_text(old_text, new_text));
    if under.is_empty() {
        under.push(Finding::behaviour("an empty doc string came or went."));
    }
    let place = format!("Under {}", quoted(&now.sentence()));
    findings.extend(under.into_iter().map(|finding| {
        finding
            .of_kind(kind)
            .at(&place)
            .with_facets([without_numbers(&now.text)])
    }));
    findings
}

/// By path if both texts are JSON and a value differs, and otherwise by line.
pub fn in_text(old: &str, new: &str) -> Vec<Finding> {
    if old.trim_start().starts_with(['{', '['])
        && let Some(by_path) = json::findings(old, new)
        && !by_path.is_empty()
    {
        return by_path;
    }
    text::findings(old, new)
}
