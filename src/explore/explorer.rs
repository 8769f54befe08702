//! Plays the scenarios of a run, and makes the explorations among their steps.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::{
    Guidance, cases, learnt,
    play::{Failure, Start, steps_leading_to},
    walks,
};
use crate::{
    locked,
    model::{
        Feature, Instruction, Outcome, Scenario, Status, Step, StepResult,
        exploration::ExplorationReport,
    },
    page,
    run::{Cancel, GivenUp, Player, Record},
};

pub struct Explorer {
    pub player: Arc<Player>,
    pub guidance: Arc<Guidance>,
    pub cancel: Cancel,
    pub memory: Option<Arc<Memory>>,
}

/// The results of the explorations that this process has made.
///
/// Its code cannot change, so each holds until its steps do.
#[derive(Default)]
pub struct Memory {
    results: Mutex<HashMap<String, StepResult>>,
    /// While this is `Some`, a new exploration is skipped and counted.
    postponed: Mutex<Option<usize>>,
}

impl Explorer {
    pub async fn play_scenario(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Outcome, GivenUp> {
        let explore = async |position: usize, instruction| {
            let start = Start {
                player: &self.player,
                guidance: &self.guidance,
                feature,
                scenario,
                steps: steps_leading_to(scenario, position),
                probes: None,
                record,
                cancel: &self.cancel,
            };
            self.recall_or_explore(&start, &scenario.steps[position], instruction)
                .await
        };
        self.player
            .play_scenario(feature, scenario, record, explore)
            .await
    }

    async fn recall_or_explore(
        &self,
        start: &Start<'_>,
        step: &Step,
        instruction: Instruction,
    ) -> StepResult {
        let Some(memory) = &self.memory else {
            return result_of_exploring(start, step, instruction).await;
        };
        let key = memory_key(start, step);
        if let Some(known) = memory.recall(&key) {
            return known;
        }
        let result = result_of_exploring(start, step, instruction).await;
        if !self.cancel.is_requested() {
            locked(&memory.results).insert(key, result.clone());
        }
        result
    }
}

async fn result_of_exploring(
    start: &Start<'_>,
    step: &Step,
    instruction: Instruction,
) -> StepResult {
    match explore(start, step, instruction).await {
        Ok(report) => page::exploration::result(report),
        Err(failure) => StepResult::ended(Status::Failed, start.explain(&failure)),
    }
}

async fn explore(
    start: &Start<'_>,
    step: &Step,
    instruction: Instruction,
) -> Result<ExplorationReport, Failure> {
    match instruction {
        Instruction::Cases { depth } => cases::explore(start, step, depth).await,
        Instruction::Walks { count, length } => walks::explore(start, count, length).await,
        Instruction::Learn { walks, length, .. } => learnt::explore(start, walks, length).await,
    }
}

/// All that an exploration's result depends on. Tags count, because hooks may read them.
fn memory_key(start: &Start, exploring_step: &Step) -> String {
    let tags: Vec<_> = start.scenario.tag_names().collect();
    let mut key = format!("{tags:?}{}", start.guidance.fingerprint(start));
    for step in start.steps.iter().chain([&exploring_step]) {
        key += &format!("{:?} {:?} {:?}", step.kind, step.text, step.argument);
    }
    key
}

impl Memory {
    /// Runs `work` with no new exploration made, and says whether there was one to make.
    pub fn postpones_any_during(&self, work: impl FnOnce()) -> bool {
        *locked(&self.postponed) = Some(0);
        work();
        locked(&self.postponed)
            .take()
            .is_some_and(|count| count > 0)
    }

    fn recall(&self, key: &str) -> Option<StepResult> {
        if let Some(known) = locked(&self.results).get(key) {
            return Some(known.clone());
        }
        let mut postponed = locked(&self.postponed);
        let count = postponed.as_mut()?;
        *count += 1;
        let message = "This is being explored. The page reloads when that is done.";
        Some(StepResult::ended(Status::Skipped, message))
    }
}
