//! Finds the kinds of outcome that exploring meets and no written scenario shows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    Draft, ExploringStep, Replayer, draft,
    explorer::explore,
    facts::changed,
    play::{Failure, Start},
    shorten::{LastMove, shorten},
};
use crate::model::{
    Fact, Feature, Step, StepKind,
    exploration::{Plays, Position, sentences::shape},
};

/// A draft with fewer new facts than this also says others that its last move brought about.
const THENS_OF_A_DRAFT: usize = 3;

/// A scenario that shows what no written one does.
pub struct UnshownOutcome {
    /// The facts whose kind is new.
    pub facts: Vec<Fact>,
    pub draft: Draft,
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
        let mut words: BTreeSet<String> = shape(sentence).split(' ').map(str::to_owned).collect();
        words.remove("and");
        Self {
            topic: topic.into(),
            words,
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
    exploring: ExploringStep<'a>,
    path: Vec<Step>,
}

/// The shortest way that was met to each kind of fact.
#[derive(Default)]
struct ShortestWays<'a>(BTreeMap<FactKind, Way<'a>>);

impl<'a> ShortestWays<'a> {
    /// Takes note of each fact that the move to this position brought about.
    fn note(&mut self, exploring: ExploringStep<'a>, plays: &Plays, position: Position) {
        let length = exploring.scenario.steps.len() + plays.depth(position);
        for change in &plays.played(position).changes {
            let Some(sentence) = &change.sentence else {
                continue;
            };
            let kind = FactKind::new(&change.topic, sentence);
            if self
                .0
                .get(&kind)
                .is_none_or(|known| length < known.length())
            {
                let path = plays.path_to(position);
                self.0.insert(kind, Way { exploring, path });
            }
        }
    }
}

impl Way<'_> {
    fn length(&self) -> usize {
        self.exploring.scenario.steps.len() + self.path.len()
    }
}

pub async fn find(
    replayer: &Replayer,
    features: &[&Feature],
) -> Result<Vec<UnshownOutcome>, Failure> {
    let mut shown = Shown::default();
    let mut ways = ShortestWays::default();
    for feature in features {
        for scenario in feature
            .scenarios
            .iter()
            .filter(|scenario| scenario.is_runnable())
        {
            if !scenario.is_exploration() {
                note_shown(&replayer.empty_start(feature, scenario), &mut shown).await;
                continue;
            }
            for position in 0..scenario.steps.len() {
                let exploring = ExploringStep {
                    feature,
                    scenario,
                    position,
                };
                let start = replayer.start_of(exploring);
                if let Err(failure) = note_ways(&start, exploring, &mut ways).await {
                    let reason = start.explain(&failure);
                    return Err(Failure::new(format!("{}: {reason}", scenario.title)));
                }
            }
        }
    }

    // The longest comes first, since its last move may show other kinds too.
    let mut ways = Vec::from_iter(ways.0);
    ways.sort_by_key(|(_, way)| Reverse(way.path.len()));
    let mut outcomes = Vec::new();
    for (kind, way) in ways {
        if !shown.covers(&kind) {
            let start = replayer.start_of(way.exploring);
            outcomes.extend(draft_showing(&start, way.path, &kind, &mut shown).await?);
        }
    }
    outcomes.reverse();
    Ok(outcomes)
}

/// Plays a written scenario. One that fails still shows what it did before that.
async fn note_shown(start: &Start<'_>, shown: &mut Shown) {
    let played = start.play(&[], async |play| {
        let mut before = play.facts().await?;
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

async fn note_ways<'a>(
    start: &Start<'_>,
    exploring: ExploringStep<'a>,
    ways: &mut ShortestWays<'a>,
) -> Result<(), Failure> {
    let Some(instruction) = exploring.step().instruction else {
        return Ok(());
    };
    let plays = explore(start, exploring.step(), instruction).await?.plays;
    for position in plays.positions() {
        if plays.played(position).step.kind != StepKind::Given {
            ways.note(exploring, &plays, position);
        }
    }
    Ok(())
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
    for fact in effects_of_last_move(start, &path).await? {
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
