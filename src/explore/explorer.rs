//! Plays explorations as part of a run, and replays them afterwards to draft scenarios.

use std::sync::{Arc, Mutex};

use cucumber::{World, codegen::WorldInventory};
use foldhash::HashMap;
use tokio::runtime::Runtime;

use super::{
    Draft, Instruction, cases,
    changes::ChangedCase,
    draft,
    play::{Failure, Start, about},
    table::CaseTable,
    unshown,
    walks::{self, Route},
};
use crate::{
    locked,
    model::{Fact, Feature, Outcome, Scenario, Status, Step, StepResult},
    run::{Cancel, GivenUp, Player, Plays, Record},
};

/// Plays scenarios, and the exploring steps among them.
pub struct Explorer<W> {
    pub player: Player<W>,
    pub cancel: Cancel,
    pub memory: Option<Arc<Memory>>,
}

/// The results of explorations that this process has made. Its code cannot change, so they hold until their steps do.
#[derive(Default)]
pub struct Memory {
    results: Mutex<HashMap<String, StepResult>>,
    /// While this is `Some`, a new exploration is skipped and counted.
    postponed: Mutex<Option<usize>>,
}

impl Memory {
    /// Runs `work` with no new exploration made. Also says whether there was one to make.
    pub fn postponing<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        *locked(&self.postponed) = Some(0);
        (work(), locked(&self.postponed).take() > Some(0))
    }

    fn recall(&self, key: &str) -> Option<StepResult> {
        locked(&self.results).get(key).cloned().or_else(|| {
            *locked(&self.postponed).as_mut()? += 1;
            Some(StepResult::ended(
                Status::Skipped,
                "This is being explored. The page reloads when that is done.",
            ))
        })
    }
}

impl<W: World + WorldInventory> Plays for Explorer<W> {
    async fn play(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Outcome, GivenUp> {
        let explore = async |step: &Step| {
            let instruction = Instruction::of(step).filter(|_| !self.player.defines(step))?;
            let start = Start::new(
                &self.player,
                (feature, scenario),
                Some(record),
                &self.cancel,
            )?;
            let Some(memory) = &self.memory else {
                return Some(explore(&start, step, instruction).await);
            };
            let steps: Vec<_> = start
                .steps
                .iter()
                .chain([&step])
                .map(|step| (step.kind, &step.text, &step.argument))
                .collect();
            let key = format!("{:?}{steps:?}", scenario.tag_names().collect::<Vec<_>>());
            if let Some(known) = memory.recall(&key) {
                return Some(known);
            }
            let result = explore(&start, step, instruction).await;
            if !self.cancel.is_requested() {
                locked(&memory.results).insert(key, result.clone());
            }
            Some(result)
        };
        self.player
            .play_scenario(feature, scenario, record, explore)
            .await
    }
}

async fn explore<W: World + WorldInventory>(
    start: &Start<'_, W>,
    step: &Step,
    instruction: Instruction,
) -> StepResult {
    let frames = match instruction {
        Instruction::Cases { depth } => cases::explore(start, step, depth)
            .await
            .map(|found| found.table.frames(found.limit.as_deref())),
        Instruction::Walks { count, length } => walks::explore(start, count, length).await,
    };
    match frames {
        Ok(frames) => StepResult {
            frames,
            ..StepResult::ended(Status::Passed, "")
        },
        Err(failure) => StepResult::ended(Status::Failed, start.explain(&failure)),
    }
}

/// One exploring step of the specs.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    pub step: &'a Step,
}

/// Drafts scenarios, with the World's type erased. Each gives nothing unless this World plays as the page says.
pub trait Replayer: Sync {
    /// For each list of cases of `table`, the shortest scenario that shows one, with Thens about that case's topics.
    fn draft_cases(
        &self,
        replay: Replay,
        table: &CaseTable,
        lists: &[&[ChangedCase]],
    ) -> Vec<Option<Draft>>;

    /// A walk as far as its page has `signs` for, with a Then for every fact there.
    fn draft_walk(&self, replay: Replay, number: usize, signs: &str) -> Option<Draft>;

    /// Each kind of outcome that the explorations of these features find and their other scenarios do not show.
    fn unshown(&self, features: &[&Feature]) -> Result<Vec<(Vec<Fact>, Draft)>, String>;
}

impl<W: World + WorldInventory> Explorer<W> {
    pub(super) fn start<'a>(
        &'a self,
        feature: &Feature,
        scenario: &'a Scenario,
    ) -> Option<Start<'a, W>> {
        Start::new(&self.player, (feature, scenario), None, &self.cancel)
    }

    pub(super) async fn draft(
        &self,
        replay: Replay<'_>,
        start: &Start<'_, W>,
        play: &[Step],
        facts: &[&Fact],
    ) -> Option<Draft> {
        let scenario = draft::scenario(replay.scenario, &start.steps, play, facts);
        let outcome = self
            .player
            .play_scenario(
                replay.feature,
                &scenario,
                &Record::new(&scenario),
                async |_| None,
            )
            .await
            .ok()?;
        (outcome.status(&scenario) == Status::Passed).then(|| Draft {
            source: replay.scenario.title.clone(),
            scenario,
            outcome,
        })
    }

    async fn draft_case(
        &self,
        replay: Replay<'_>,
        start: &Start<'_, W>,
        play: &[Step],
        topics: &[String],
    ) -> Option<Draft> {
        let facts = start.play(play, async |play| play.facts()).await.ok()?;
        // That a fact is gone cannot be said in a Then, so all the others are.
        let is_wanted = |fact: &&Fact| {
            topics.iter().any(|topic| *topic == fact.topic)
                || topics.iter().all(|topic| about(&facts, topic).is_none())
        };
        self.draft(
            replay,
            start,
            play,
            &facts.iter().filter(is_wanted).collect::<Vec<_>>(),
        )
        .await
    }
}

impl<W: World + WorldInventory> Replayer for (Explorer<W>, Runtime) {
    fn draft_cases(
        &self,
        replay: Replay,
        table: &CaseTable,
        lists: &[&[ChangedCase]],
    ) -> Vec<Option<Draft>> {
        let (explorer, runtime) = self;
        let drafts = runtime.block_on(async {
            let Instruction::Cases { depth } = Instruction::of(replay.step)? else {
                return None;
            };
            let start = explorer.start(replay.feature, replay.scenario)?;
            let found = cases::explore(&start, replay.step, depth)
                .await
                .ok()
                .filter(|found| found.table.has_same_cases(table))?;
            let plays: HashMap<_, _> = found
                .table
                .cases
                .iter()
                .map(|case| &case.cells)
                .zip(&found.plays)
                .collect();
            let mut drafts = Vec::new();
            for list in lists {
                let candidates = list
                    .iter()
                    .filter_map(|case| Some((plays.get(&case.cells)?, &case.topics)));
                let (play, topics) = candidates.min_by_key(|(play, topics)| {
                    found.situations[play.situation].path.len() + topics.len()
                })?;
                drafts.push(
                    explorer
                        .draft_case(replay, &start, &found.steps_of(play), topics)
                        .await,
                );
            }
            Some(drafts)
        });
        drafts.unwrap_or_default()
    }

    fn draft_walk(&self, replay: Replay, number: usize, signs: &str) -> Option<Draft> {
        let (explorer, runtime) = self;
        let Instruction::Walks { length, .. } = Instruction::of(replay.step)? else {
            return None;
        };
        runtime.block_on(async {
            let (start, route) = (
                explorer.start(replay.feature, replay.scenario)?,
                Route {
                    number,
                    length,
                    stop_after: signs.len(),
                },
            );
            let walk = walks::walk(&start, route, &mut |_, _, _| {})
                .await
                .ok()
                .filter(|walk| walks::signs(&walk.line) == signs)?;
            explorer
                .draft(
                    replay,
                    &start,
                    &walk.steps,
                    &walk.facts.iter().collect::<Vec<_>>(),
                )
                .await
        })
    }

    fn unshown(&self, features: &[&Feature]) -> Result<Vec<(Vec<Fact>, Draft)>, String> {
        let (explorer, runtime) = self;
        runtime
            .block_on(unshown::find(explorer, features))
            .map_err(|Failure { message, .. }| message)
    }
}
