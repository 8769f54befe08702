//! The learnt moves and facts, for people to see: in `explore --list`, and as the editor's buttons.

use std::collections::BTreeMap;

use super::{
    corpus::Script, group_of, lesson::Lesson, playable_probes, scripts_for, thens,
    thens::LearntThen, values::Values,
};
use crate::{
    explore::play::Start,
    model::{Fact, Move, Step, exploration::Probe},
};

const MOST_BUTTONS_OF_A_PHRASE: usize = 12;

/// What an exploration would try. Each phrase comes with some of the steps that it makes.
#[derive(Default)]
pub struct Listing {
    pub moves: BTreeMap<String, Vec<String>>,
    pub facts: BTreeMap<String, Vec<String>>,
    /// The phrases that `never` bars.
    pub barred: Vec<String>,
}

impl Listing {
    /// What a World lists of its own accord, by topic.
    pub fn of_offers(moves: Vec<Move>, facts: Vec<Fact>) -> Self {
        let mut listing = Self::default();
        for offered in moves {
            let of_topic = listing.moves.entry(offered.topic.into()).or_default();
            of_topic.push(offered.sentence);
        }
        for fact in facts {
            listing.facts.insert(fact.topic.into(), vec![fact.sentence]);
        }
        listing
    }
}

/// Plays nothing.
pub fn listing(start: &Start) -> Listing {
    let scripts = scripts_for(start);
    let mut listing = Listing::default();
    for (phrase, steps) in sample_moves(start, &scripts) {
        let texts = steps.into_iter().map(|step| step.text);
        listing.moves.insert(phrase, texts.collect());
    }
    for wording in scripts.iter().flat_map(|script| &script.steps) {
        if !wording.is_move() {
            let texts = listing.facts.entry(wording.phrase.to_string()).or_default();
            if !texts.contains(&wording.step.text) {
                texts.push(wording.step.text.clone());
            }
        }
    }
    if let Some(group) = group_of(start) {
        listing.barred = group.barred.iter().map(ToString::to_string).collect();
    }
    listing
}

fn sample_moves(start: &Start, scripts: &[Script]) -> BTreeMap<String, Vec<Step>> {
    let mut background = start.steps.clone();
    background.retain(|step| step.from_background);
    let lesson = Lesson::of(scripts, &background);

    let mut samples = BTreeMap::new();
    for (phrase, kind) in &lesson.moves {
        let mut steps = lesson.samples(kind, &start.player.vocabulary);
        steps.retain(|step| start.may_play(step));
        samples.insert(phrase.to_string(), steps);
    }
    samples
}

/// Plays nothing. A button holds only a sentence, so a step with a table is left out.
pub fn editor_moves(start: &Start) -> Vec<Move> {
    let mut moves = Vec::new();
    for (phrase, mut steps) in sample_moves(start, &scripts_for(start)) {
        steps.retain(|step| step.argument.is_none());
        for step in steps.into_iter().take(MOST_BUTTONS_OF_A_PHRASE) {
            let topic = phrase.strip_prefix(step.kind.keyword()).unwrap_or(&phrase);
            moves.push(Move {
                kind: step.kind,
                ..Move::when(topic.to_owned(), step.text)
            });
        }
    }
    moves
}

/// Plays only written scenarios, and their Thens with other values.
pub async fn editor_probes(start: &Start<'_>) -> Vec<Probe> {
    let scripts = scripts_for(start);
    let mut probes = Vec::new();
    for then in thens::learn(&start.blank(), &scripts, &Values::of(&scripts))
        .await
        .into_values()
    {
        if let LearntThen::Probes(of_phrase) = then {
            probes.extend(of_phrase);
        }
    }
    probes.retain(|probe| probe.step.argument.is_none());
    playable_probes(start, probes.iter())
}
