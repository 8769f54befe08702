//! Finds the kinds of outcome that exploring meets and no written scenario shows.

use std::collections::{BTreeMap, BTreeSet};

use cucumber::{World, codegen::WorldInventory};

use super::{
    Draft, Explorer, Instruction, Replay, cases,
    play::{Failure, changed},
    shape,
    table::NO_FACT,
    walks::{self, Route},
};
use crate::model::{Fact, Feature, Scenario, Step, StepKind};

/// A fact that a When brings about, by its topic and its sentence without names and numbers.
type Kind = (String, BTreeSet<String>);

fn kind_of(fact: &Fact) -> Kind {
    kind(&fact.topic, &fact.sentence)
}

/// The words are a set, so that lists of any length are of one kind.
fn kind(topic: &str, sentence: &str) -> Kind {
    (
        topic.into(),
        shape(sentence)
            .split(' ')
            .filter(|word| *word != "and")
            .map(str::to_owned)
            .collect(),
    )
}

/// What is shown for "player 1" counts for "player 2", once anything at all is shown for them.
fn is_shown(shown: &BTreeSet<Kind>, (topic, words): &Kind) -> bool {
    shown.iter().any(|known| known.0 == *topic)
        && shown
            .iter()
            .any(|known| known.1 == *words && shape(&known.0) == shape(topic))
}

pub async fn find<W: World + WorldInventory>(
    explorer: &Explorer<W>,
    features: &[&Feature],
) -> Result<Vec<(Vec<Fact>, Draft)>, Failure> {
    let scenarios = features.iter().flat_map(|feature| {
        feature
            .scenarios
            .iter()
            .map(move |scenario| (*feature, scenario))
    });
    let (mut shown, mut shortest) = (
        BTreeSet::new(),
        BTreeMap::<Kind, (Replay, Vec<Step>)>::new(),
    );
    for (feature, scenario) in scenarios.filter(|(_, scenario)| scenario.is_runnable()) {
        let mut instructions = scenario
            .steps
            .iter()
            .filter_map(|step| Some((step, Instruction::of(step)?)))
            .peekable();
        if instructions.peek().is_none() {
            shown.extend(shown_by(explorer, feature, scenario).await);
        }
        for (step, instruction) in instructions {
            let replay = Replay {
                feature,
                scenario,
                step,
            };
            let mut note = |kind: Kind, play: &[Step]| {
                let length =
                    |(replay, play): (&Replay, &[Step])| replay.scenario.steps.len() + play.len();
                if shortest
                    .get(&kind)
                    .is_none_or(|known| length((&replay, play)) < length((&known.0, &known.1)))
                {
                    shortest.insert(kind, (replay, play.to_vec()));
                }
            };
            explore(explorer, replay, instruction, &mut note).await?;
        }
    }
    let mut wanted: Vec<_> = shortest
        .into_iter()
        .filter(|(kind, _)| !is_shown(&shown, kind))
        .collect();
    // The longest first, since its last move may show other kinds too.
    wanted.sort_by_key(|(_, (_, play))| std::cmp::Reverse(play.len()));
    let mut drafts = Vec::new();
    for (kind, (replay, play)) in wanted {
        let Some(start) = explorer
            .start(replay.feature, replay.scenario)
            .filter(|_| !is_shown(&shown, &kind))
        else {
            continue;
        };
        let play = start
            .shorten(play, |before, after| {
                after.is_ok_and(|after| changed(before, after).any(|fact| kind_of(fact) == kind))
            })
            .await;
        let Some((last, path)) = play.split_last() else {
            continue;
        };
        let facts = start.play(path, async |play| {
            let before = play.facts()?;
            play.step(last.clone()).await?;
            Ok(changed(&before, &play.facts()?)
                .cloned()
                .collect::<Vec<_>>())
        });
        let (new, others): (Vec<Fact>, Vec<Fact>) = facts
            .await?
            .into_iter()
            .partition(|fact| !is_shown(&shown, &kind_of(fact)));
        shown.extend(new.iter().map(kind_of));
        let thens: Vec<&Fact> = new
            .iter()
            .chain(others.iter().take(3_usize.saturating_sub(new.len())))
            .collect();
        drafts.extend(
            explorer
                .draft(replay, &start, &play, &thens)
                .await
                .map(|draft| (new.clone(), draft)),
        );
    }
    drafts.reverse();
    Ok(drafts)
}

async fn shown_by<W: World + WorldInventory>(
    explorer: &Explorer<W>,
    feature: &Feature,
    scenario: &Scenario,
) -> BTreeSet<Kind> {
    let mut kinds = BTreeSet::new();
    let Some(mut start) = explorer.start(feature, scenario) else {
        return kinds;
    };
    start.steps.clear();
    // A scenario that fails shows what it did before that.
    _ = start
        .play(&[], async |play| {
            let mut facts = play.facts()?;
            for step in &scenario.steps {
                play.step(step.clone()).await?;
                let before = std::mem::replace(&mut facts, play.facts()?);
                if step.kind != StepKind::Given {
                    kinds.extend(changed(&before, &facts).map(kind_of));
                }
            }
            Ok(())
        })
        .await;
    kinds
}

async fn explore<W: World + WorldInventory>(
    explorer: &Explorer<W>,
    replay: Replay<'_>,
    instruction: Instruction,
    note: &mut dyn FnMut(Kind, &[Step]),
) -> Result<(), Failure> {
    let Some(start) = explorer.start(replay.feature, replay.scenario) else {
        return Ok(());
    };
    let explained = |failure| {
        Failure::new(format!(
            "{}: {}",
            replay.scenario.title,
            start.explain(&failure)
        ))
    };
    match instruction {
        Instruction::Cases { depth } => {
            let found = cases::explore(&start, replay.step, depth)
                .await
                .map_err(explained)?;
            for (case, play) in found.table.cases.iter().zip(&found.plays) {
                let steps = found.steps_of(play);
                for (topic, sentence) in case
                    .effects
                    .iter()
                    .filter(|(_, sentence)| *sentence != NO_FACT)
                {
                    note(kind(topic, sentence), &steps);
                }
            }
        }
        Instruction::Walks { count, length } => {
            let mut observe = |before: &[Fact], steps: &[Step], after: &[Fact]| {
                if steps.last().is_some_and(|step| step.kind == StepKind::When) {
                    for fact in changed(before, after) {
                        note(kind_of(fact), steps);
                    }
                }
            };
            for number in 0..count {
                walks::walk(
                    &start,
                    Route {
                        number,
                        length,
                        stop_after: usize::MAX,
                    },
                    &mut observe,
                )
                .await
                .map_err(explained)?;
            }
        }
    }
    Ok(())
}
