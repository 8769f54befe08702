//! Plays parts of an exploration again after the run, to draft scenarios from them.

use foldhash::HashMap;
use tokio::runtime::Runtime;

use super::{
    Draft, UnshownOutcome,
    cases::{self, FoundCases},
    changes::ChangedCase,
    draft,
    facts::about,
    play::{Start, steps_leading_to},
    unshown,
    walks::{self, Route},
};
use crate::{
    model::{Fact, Feature, Instruction, Scenario, Step, exploration::CaseTable},
    run::{Cancel, Player, Record},
};

/// It drafts nothing unless the system plays as the page says.
pub struct Replayer {
    pub player: Player,
    pub cancel: Cancel,
    pub runtime: Runtime,
}

/// One exploring step of the specs.
#[derive(Clone, Copy)]
pub struct ExploringStep<'a> {
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    /// Among the scenario's steps.
    pub position: usize,
}

impl<'a> ExploringStep<'a> {
    pub fn step(&self) -> &'a Step {
        &self.scenario.steps[self.position]
    }
}

impl Replayer {
    /// For each list of the table's cases, the shortest scenario that shows one of them.
    ///
    /// Its Thens are about that case's topics.
    pub fn draft_cases(
        &self,
        exploring: ExploringStep,
        table: &CaseTable,
        lists: &[&[ChangedCase]],
    ) -> Vec<Option<Draft>> {
        let Some(Instruction::Cases { depth }) = exploring.step().instruction else {
            return Vec::new();
        };
        let start = self.start_of(exploring);
        self.runtime.block_on(async {
            match cases::explore(&start, exploring.step(), depth).await {
                Ok(found) if found.table.has_same_cases(table) => {
                    draft_one_of_each(&start, &found, lists).await
                }
                _ => Vec::new(),
            }
        })
    }

    /// A walk as far as its page has `signs` for, with a Then for every fact there.
    pub fn draft_walk(
        &self,
        exploring: ExploringStep,
        number: usize,
        signs: &str,
    ) -> Option<Draft> {
        let Some(Instruction::Walks { length, .. }) = exploring.step().instruction else {
            return None;
        };
        let start = self.start_of(exploring);
        let route = Route {
            number,
            length,
            stop_after: signs.len(),
        };
        self.runtime.block_on(async {
            let walk = walks::walk(&start, route, &mut |_| {}).await.ok()?;
            if walk.checksums.signs != signs {
                return None;
            }
            draft::write(&start, &walk.path, &walk.facts).await
        })
    }

    /// Each kind of outcome that these features' explorations find, and their scenarios do not show.
    pub fn unshown(&self, features: &[&Feature]) -> Result<Vec<UnshownOutcome>, String> {
        let found = self.runtime.block_on(unshown::find(self, features));
        found.map_err(|failure| failure.message)
    }

    pub(super) fn start_of<'a>(&'a self, exploring: ExploringStep<'a>) -> Start<'a> {
        Start {
            steps: steps_leading_to(exploring.scenario, exploring.position),
            ..self.empty_start(exploring.feature, exploring.scenario)
        }
    }

    /// The World as the before hooks leave it.
    pub(super) fn empty_start<'a>(
        &'a self,
        feature: &'a Feature,
        scenario: &'a Scenario,
    ) -> Start<'a> {
        Start {
            player: &self.player,
            feature,
            scenario,
            steps: Vec::new(),
            record: Record::unwatched(),
            cancel: &self.cancel,
        }
    }
}

async fn draft_one_of_each(
    start: &Start<'_>,
    found: &FoundCases,
    lists: &[&[ChangedCase]],
) -> Vec<Option<Draft>> {
    let mut plays = HashMap::default();
    for (case, play) in found.table.cases.iter().zip(&found.plays) {
        plays.insert(&case.cells, play);
    }
    let mut drafts = Vec::new();
    for list in lists {
        let played = list
            .iter()
            .filter_map(|case| Some((case, *plays.get(&case.cells)?)));
        let shortest = played.min_by_key(|(case, play)| found.length_of(play) + case.topics.len());
        drafts.push(match shortest {
            Some((case, play)) => draft_case(start, &found.steps_of(play), &case.topics).await,
            None => None,
        });
    }
    drafts
}

async fn draft_case(start: &Start<'_>, path: &[Step], topics: &[String]) -> Option<Draft> {
    let mut facts: Vec<Fact> = start
        .play(path, async |play| play.facts().await)
        .await
        .ok()?;
    // A Then cannot say that a fact is gone. If all of these are, it says the others.
    if topics.iter().any(|topic| about(&facts, topic).is_some()) {
        facts.retain(|fact| topics.iter().any(|topic| *topic == fact.topic));
    }
    draft::write(start, path, &facts).await
}
