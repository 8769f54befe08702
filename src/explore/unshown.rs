//! Finds the kinds of outcome that exploring meets and no written scenario shows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    Draft, ExploringStep, Replayer, draft,
    facts::changed,
    play::{Failure, Start},
    shorten::{LastMove, shorten},
};
use crate::model::{
    Fact, Feature, Step, StepKind,
    exploration::{
        ExplorationRecord, Position, is_then,
        sentences::{shape, template},
    },
};

/// A draft with fewer new facts than this also says others that its last move brought about.
const THENS_OF_A_DRAFT: usize = 3;

/// A scenario that shows what no written one does.
pub struct UnshownOutcome {
    /// The facts whose kind is new.
    pub facts: Vec<Fact>,
    pub draft: Draft,
}

/// An exploring step, with all that it played.
pub struct ExploredStep<'a> {
    pub exploring: ExploringStep<'a>,
    pub record: ExplorationRecord,
}

/// A fact without its names and numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct FactKind {
    topic: String,
    /// They are a set, so that lists of any length are of one kind.
    words: BTreeSet<String>,
}

impl FactKind {
    fn new(topic: &str, sentence: &str) -> Self {
        // The topic of a learnt fact holds its subject, and "…" for its value.
        if let Some((before, after)) = topic.split_once('…') {
            let value = sentence
                .strip_prefix(before)
                .and_then(|it| it.strip_suffix(after));
            return Self::of_value(value.unwrap_or(sentence));
        }
        let mut words: BTreeSet<String> = shape(sentence).split(' ').map(str::to_owned).collect();
        words.remove("and");
        Self {
            topic: topic.into(),
            words,
        }
    }

    /// All numbers are of one kind, unless they are negative.
    fn of_value(value: &str) -> Self {
        let sign = if value.starts_with('-') { "-" } else { "" };
        Self {
            topic: String::new(),
            words: BTreeSet::from([format!("{sign}{}", template(value))]),
        }
    }

    fn of(fact: &Fact) -> Self {
        Self::new(&fact.topic, &fact.sentence)
    }
}

/// The kinds of fact that some scenario brings about.
#[derive(Default)]
struct Shown(BTreeSet<FactKind>);

impl Shown {
    /// What is shown for "player 1" counts for "player 2", once anything is shown for them.
    fn covers(&self, kind: &FactKind) -> bool {
        let has_topic = self.0.iter().any(|known| known.topic == kind.topic);
        let is_alike = |known: &FactKind| {
            known.words == kind.words && shape(&known.topic) == shape(&kind.topic)
        };
        has_topic && self.0.iter().any(is_alike)
    }
}

/// A play whose last move brings about a fact.
struct Way<'a> {
    explored: &'a ExploredStep<'a>,
    path: Vec<Step>,
}

/// The shortest way that was met to each kind of fact.
#[derive(Default)]
struct ShortestWays<'a>(BTreeMap<FactKind, Way<'a>>);

impl<'a> ShortestWays<'a> {
    /// Takes note of each fact that the move to this position brought about.
    fn note(&mut self, explored: &'a ExploredStep<'a>, position: Position) {
        let plays = &explored.record.plays;
        let length = explored.exploring.scenario.steps.len() + plays.depth(position);
        for change in &plays.played(position).changes {
            let Some(sentence) = change.sentence.as_deref().filter(|it| is_then(it)) else {
                continue;
            };
            let kind = FactKind::new(&change.topic, sentence);
            if self
                .0
                .get(&kind)
                .is_none_or(|known| length < known.length())
            {
                let path = plays.path_to(position);
                self.0.insert(kind, Way { explored, path });
            }
        }
    }
}

impl Way<'_> {
    fn length(&self) -> usize {
        self.explored.exploring.scenario.steps.len() + self.path.len()
    }
}

pub async fn find(
    replayer: &Replayer,
    features: &[&Feature],
    explored: &[ExploredStep<'_>],
) -> Vec<UnshownOutcome> {
    let mut ways = ShortestWays::default();
    for step in explored {
        let plays = &step.record.plays;
        for position in plays.positions() {
            if plays.played(position).step.kind != StepKind::Given {
                ways.note(step, position);
            }
        }
    }
    if ways.0.is_empty() {
        return Vec::new();
    }
    let mut shown = shown_by(replayer, features, explored).await;

    // The longest comes first, since its last move may show other kinds too.
    let mut ways = Vec::from_iter(ways.0);
    ways.sort_by_key(|(_, way)| Reverse(way.path.len()));
    let mut outcomes = Vec::new();
    for (kind, way) in ways {
        if !shown.covers(&kind) {
            let start = replayer.start_of(way.explored.exploring, way.explored.record.probes());
            let drafted = draft_showing(&start, way.path, &kind, &mut shown).await;
            outcomes.extend(drafted.ok().flatten());
        }
    }
    outcomes.reverse();
    outcomes
}

async fn shown_by(
    replayer: &Replayer,
    features: &[&Feature],
    explored: &[ExploredStep<'_>],
) -> Shown {
    let mut shown = Shown::default();
    for feature in features {
        let mut of_feature = explored
            .iter()
            .filter(|it| it.exploring.feature.path == feature.path);
        let probes = of_feature.find_map(|step| step.record.probes());
        for scenario in &feature.scenarios {
            if scenario.is_runnable()
                && !scenario.is_exploration()
                && replayer.guidance.may_replay(scenario)
            {
                let start = Start {
                    probes,
                    ..replayer.empty_start(feature, scenario)
                };
                note_shown(&start, &mut shown).await;
            }
        }
    }
    shown
}

/// Plays a written scenario. One that fails still shows what it did before that.
async fn note_shown(start: &Start<'_>, shown: &mut Shown) {
    let played = start.play(&[], async |play| {
        let mut before = play.facts().await?;
        if start.probes.is_some() {
            shown.0.extend(before.iter().map(FactKind::of));
        }
        for step in &start.scenario.steps {
            play.step(step.clone()).await?;
            let after = play.facts().await?;
            if step.kind != StepKind::Given {
                shown.0.extend(changed(&before, &after).map(FactKind::of));
            }
            before = after;
        }
        Ok(())
    });
    _ = played.await;
}

/// Drafts the shortest scenario that brings about a fact of this kind, and adds to `shown`.
async fn draft_showing(
    start: &Start<'_>,
    path: Vec<Step>,
    kind: &FactKind,
    shown: &mut Shown,
) -> Result<Option<UnshownOutcome>, Failure> {
    let path = shorten(start, path, |last_move| brings_about(last_move, kind)).await;
    let mut new_facts = Vec::new();
    let mut other_facts = Vec::new();
    let mut effects = effects_of_last_move(start, &path).await?;
    effects.retain(|fact| is_then(&fact.sentence));
    for fact in effects {
        if shown.covers(&FactKind::of(&fact)) {
            other_facts.push(fact);
        } else {
            new_facts.push(fact);
        }
    }
    shown.0.extend(new_facts.iter().map(FactKind::of));

    other_facts.truncate(THENS_OF_A_DRAFT.saturating_sub(new_facts.len()));
    let thens = [new_facts.clone(), other_facts].concat();
    let draft = draft::write(start, &path, &thens).await;
    Ok(draft.map(|draft| UnshownOutcome {
        facts: new_facts,
        draft,
    }))
}

fn brings_about(last_move: &LastMove, kind: &FactKind) -> bool {
    let Some(after) = &last_move.after else {
        return false;
    };
    changed(&last_move.before, after).any(|fact| FactKind::of(fact) == *kind)
}

async fn effects_of_last_move(start: &Start<'_>, path: &[Step]) -> Result<Vec<Fact>, Failure> {
    let Some((last, earlier)) = path.split_last() else {
        return Ok(Vec::new());
    };
    let effects = start.play(earlier, async |play| {
        let before = play.facts().await?;
        play.step(last.clone()).await?;
        let after = play.facts().await?;
        Ok(changed(&before, &after).cloned().collect())
    });
    effects.await
}
