//! The JSON of an exploration's record. `docs/page-format.md` describes it.
//!
//! Each distinct step, fact, picture and outcome is listed once, and is named by its number in that
//! list. The lists are sorted, which makes alike sentences neighbours and so packs them well.

use std::{hash::Hash, ops::Range, ptr, sync::Arc};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::outcomes::{NumberedOutcome, StoredOutcomes};
use crate::model::{
    Argument, DocString, Fact, Mark, Step, StepKind,
    exploration::{
        ExplorationRecord, FactChange, PictureWords, PlayedMove, Plays, Position, Probe, Purpose,
    },
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredRecord {
    version: u32,
    start: Vec<StoredStep>,
    /// The numbers of the facts that hold at the start.
    opening: Vec<usize>,
    steps: Vec<StoredStep>,
    /// For each step, its phrase. It is empty unless the moves were learnt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    phrases: Vec<Option<String>>,
    facts: Vec<StoredFact>,
    pictures: Vec<StoredPicture>,
    outcomes: StoredOutcomes,
    plays: Vec<StoredPlay>,
    purpose: StoredPurpose,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct StoredStep {
    keyword: String,
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    table: Vec<Vec<String>>,
    /// Its media type and its content.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    doc: Option<(String, String)>,
}

/// A topic, and the sentence about it if there is one.
type StoredFact = (String, Option<String>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct StoredPicture {
    caption: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dice: Vec<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mark: Option<(bool, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Vec<String>>,
}

/// A position, and the numbers of the outcomes that follow it one after another.
///
/// Each outcome makes the next position. The start is position 0.
#[derive(Serialize, Deserialize)]
struct StoredPlay(usize, Vec<usize>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredPurpose {
    Cases {
        columns: Vec<String>,
        cases: Vec<isize>,
        limit: Option<String>,
    },
    Walks {
        ends: Vec<isize>,
    },
    Learnt {
        ends: Vec<isize>,
        variations: usize,
        probes: Vec<StoredProbe>,
    },
}

/// A Then, and the bytes of its text that are its value.
#[derive(Serialize, Deserialize)]
struct StoredProbe(StoredStep, Option<Range<usize>>);

/// Distinct values in their order, each with its number.
struct Dictionary<T> {
    values: Vec<T>,
}

impl<T: Ord + Hash> Dictionary<T> {
    fn of(values: impl Iterator<Item = T>) -> Self {
        let distinct: HashSet<T> = values.collect();
        let mut values = Vec::from_iter(distinct);
        values.sort_unstable();
        Self { values }
    }

    fn number(&self, value: &T) -> usize {
        self.values.partition_point(|listed| listed < value)
    }
}

pub fn write(record: &ExplorationRecord) -> Vec<u8> {
    let plays = &record.plays;
    let opening = &plays.played(Position::START).changes;
    let moves = distinct_moves(plays);

    let steps = Dictionary::of(moves.iter().map(|played| stored_step(&played.step)));
    let changes = moves.iter().flat_map(|played| &played.changes);
    let facts = Dictionary::of(changes.chain(opening));
    let pictures = moves.iter().flat_map(|played| &played.pictures);
    let pictures = Dictionary::of(pictures.map(stored_picture));

    let mut outcome_of = HashMap::default();
    for played in moves {
        let shown = played.pictures.iter().map(stored_picture);
        let outcome = NumberedOutcome {
            pictures: shown.map(|picture| pictures.number(&picture)).collect(),
            step: steps.number(&stored_step(&played.step)),
            facts: played.changes.iter().map(|it| facts.number(&it)).collect(),
            failure: played.failure.clone(),
        };
        outcome_of.insert(ptr::from_ref(played), outcome);
    }
    let outcomes = Dictionary::of(outcome_of.values().cloned());

    let stored = StoredRecord {
        version: VERSION,
        start: plays.start.iter().map(stored_step).collect(),
        opening: opening.iter().map(|change| facts.number(&change)).collect(),
        plays: stored_plays(plays, |played| {
            outcomes.number(&outcome_of[&ptr::from_ref(played)])
        }),
        phrases: stored_phrases(plays, &steps.values),
        steps: steps.values,
        facts: facts.values.into_iter().map(stored_fact).collect(),
        pictures: pictures.values,
        outcomes: StoredOutcomes::of(&outcomes.values),
        purpose: stored_purpose(&record.purpose),
    };
    serde_json::to_vec(&stored).expect("it has no map with keys that are not text")
}

/// Positions share equal moves, so an address tells a move apart, and far sooner than its words do.
fn distinct_moves(plays: &Plays) -> Vec<&PlayedMove> {
    let mut addresses = HashSet::default();
    let mut moves = Vec::new();
    for position in plays.positions() {
        let played = plays.played(position);
        if addresses.insert(ptr::from_ref(played)) {
            moves.push(played);
        }
    }
    moves
}

fn stored_phrases(plays: &Plays, steps: &[StoredStep]) -> Vec<Option<String>> {
    if !plays.is_learnt() {
        return Vec::new();
    }
    let phrases = steps.iter().map(|step| plays.phrases.get(&step.text));
    phrases.map(|phrase| Some(phrase?.to_string())).collect()
}

fn stored_plays(plays: &Plays, number_of: impl Fn(&PlayedMove) -> usize) -> Vec<StoredPlay> {
    let mut stored: Vec<StoredPlay> = Vec::new();
    for position in plays.positions() {
        let previous = plays.previous(position).0;
        let outcome = number_of(plays.played(position));
        match stored.last_mut() {
            Some(StoredPlay(_, outcomes)) if previous + 1 == position.0 => outcomes.push(outcome),
            _ => stored.push(StoredPlay(previous, vec![outcome])),
        }
    }
    stored
}

fn stored_step(step: &Step) -> StoredStep {
    let doc = step.doc_string();
    StoredStep {
        keyword: step.kind.keyword().trim().into(),
        text: step.text.clone(),
        table: step.table().to_vec(),
        doc: doc.map(|doc| (doc.media_type.clone(), doc.content.clone())),
    }
}

fn stored_fact(change: &FactChange) -> StoredFact {
    (change.topic.clone(), change.sentence.clone())
}

fn stored_picture(picture: &PictureWords) -> StoredPicture {
    let mark = picture.mark.as_ref();
    StoredPicture {
        caption: picture.caption.clone(),
        dice: picture.dice.clone(),
        mark: mark.map(|mark| (mark.ok, mark.label.clone())),
        rows: picture.rows.clone(),
    }
}

fn stored_purpose(purpose: &Purpose) -> StoredPurpose {
    match purpose {
        Purpose::Cases {
            columns,
            cases,
            limit,
        } => StoredPurpose::Cases {
            columns: columns.clone(),
            cases: gaps_between(cases),
            limit: limit.clone(),
        },
        Purpose::Walks { ends } => StoredPurpose::Walks {
            ends: gaps_between(ends),
        },
        Purpose::Learnt {
            ends,
            variation_count,
            probes,
        } => StoredPurpose::Learnt {
            ends: gaps_between(ends),
            variations: *variation_count,
            probes: probes.iter().map(stored_probe).collect(),
        },
    }
}

fn stored_probe(probe: &Probe) -> StoredProbe {
    StoredProbe(stored_step(&probe.step), probe.value.clone())
}

/// `None` if it is of another version, or names something that it does not hold.
pub fn read(json: &[u8]) -> Option<ExplorationRecord> {
    let stored: StoredRecord = serde_json::from_slice(json).ok()?;
    if stored.version != VERSION {
        return None;
    }
    let plays = stored.plays()?;
    let purpose = match stored.purpose {
        StoredPurpose::Cases {
            columns,
            cases,
            limit,
        } => Purpose::Cases {
            columns,
            cases: positions(&cases, &plays)?,
            limit,
        },
        StoredPurpose::Walks { ends } => Purpose::Walks {
            ends: positions(&ends, &plays)?,
        },
        StoredPurpose::Learnt {
            ends,
            variations,
            probes,
        } => Purpose::Learnt {
            ends: positions(&ends, &plays)?,
            variation_count: variations,
            probes: probes
                .into_iter()
                .map(StoredProbe::probe)
                .collect::<Option<_>>()?,
        },
    };
    Some(ExplorationRecord { plays, purpose })
}

/// Each position as its distance from the one before, which packs far better.
fn gaps_between(positions: &[Position]) -> Vec<isize> {
    let mut gaps = Vec::new();
    let mut previous = 0;
    for position in positions {
        gaps.push(position.0 as isize - previous);
        previous = position.0 as isize;
    }
    gaps
}

fn positions(gaps: &[isize], plays: &Plays) -> Option<Vec<Position>> {
    let mut positions = Vec::new();
    let mut number: usize = 0;
    for &gap in gaps {
        number = number
            .checked_add_signed(gap)
            .filter(|&it| it <= plays.move_count())?;
        positions.push(Position(number));
    }
    Some(positions)
}

impl StoredRecord {
    fn plays(&self) -> Option<Plays> {
        let mut opening = Vec::new();
        for &number in &self.opening {
            let (topic, sentence) = self.facts.get(number)?.clone();
            opening.push(Fact::new(topic, sentence?));
        }
        let start = self.start.iter().map(StoredStep::step).collect();
        let mut plays = Plays::new(start, &opening);

        for (step, phrase) in self.steps.iter().zip(&self.phrases) {
            if let Some(phrase) = phrase {
                plays
                    .phrases
                    .insert(step.text.clone(), phrase.as_str().into());
            }
        }

        let mut moves = Vec::new();
        for outcome in self.outcomes.numbered()? {
            moves.push(Arc::new(self.played_move(outcome)?));
        }
        for StoredPlay(from, outcomes) in &self.plays {
            if *from > plays.move_count() {
                return None;
            }
            let mut position = Position(*from);
            for &number in outcomes {
                let played = Arc::clone(moves.get(number)?);
                position = plays.add_shared(position, played).ok()?;
            }
        }
        Some(plays)
    }

    fn played_move(&self, outcome: NumberedOutcome) -> Option<PlayedMove> {
        let mut played = PlayedMove::of(&self.steps.get(outcome.step)?.step());
        for number in outcome.facts {
            let (topic, sentence) = self.facts.get(number)?.clone();
            played.changes.push(FactChange { topic, sentence });
        }
        for number in outcome.pictures {
            played.pictures.push(self.pictures.get(number)?.words());
        }
        played.failure = outcome.failure;
        Some(played)
    }
}

impl StoredStep {
    fn step(&self) -> Step {
        let kind = match self.keyword.as_str() {
            "Given" => StepKind::Given,
            "When" => StepKind::When,
            "Then" => StepKind::Then,
            _ => StepKind::Any,
        };
        let mut step = Step::new(kind, self.text.clone());
        if !self.table.is_empty() || self.doc.is_some() {
            let doc = self.doc.clone();
            step.argument = Some(Arc::new(Argument {
                table: self.table.clone(),
                doc_string: doc.map(|(media_type, content)| DocString {
                    media_type,
                    content,
                }),
                doc_string_first: false,
            }));
        }
        step
    }
}

impl StoredProbe {
    fn probe(self) -> Option<Probe> {
        let Self(step, value) = self;
        if let Some(range) = &value {
            step.text.get(range.clone())?;
        }
        Some(Probe {
            step: step.step(),
            value,
        })
    }
}

impl StoredPicture {
    fn words(&self) -> PictureWords {
        PictureWords {
            caption: self.caption.clone(),
            dice: self.dice.clone(),
            mark: self.mark.clone().map(|(ok, label)| Mark { ok, label }),
            rows: self.rows.clone(),
        }
    }
}
