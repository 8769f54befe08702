//! The outcome of a scenario so far, kept where the pool can take it if a step blocks its thread.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use cucumber::event::ScenarioFinished;

use super::play;
use crate::{
    locked,
    model::{Hook, HookKind, Outcome, Scenario, Status, StepResult},
};

/// It is empty once the outcome has been taken.
pub struct Record(Mutex<Option<SoFar>>);

struct SoFar {
    outcome: Outcome,
    running: Option<(Phase, Instant)>,
}

#[derive(Clone, Copy)]
pub enum Phase {
    Before,
    Step(usize),
    After,
}

/// The pool has reported the scenario as timed out, so its thread must stop.
pub struct GivenUp;

impl Record {
    pub fn new(scenario: &Scenario) -> Self {
        Self(Mutex::new(Some(SoFar {
            outcome: Outcome::skipped(scenario),
            running: None,
        })))
    }

    /// Runs a step or hook and records its result. Returns how the scenario stands after it.
    pub async fn keep(
        &self,
        phase: Phase,
        work: impl Future<Output = StepResult>,
    ) -> Result<ScenarioFinished, GivenUp> {
        locked(&self.0).as_mut().ok_or(GivenUp)?.running = Some((phase, Instant::now()));
        let result = work.await;
        let ending = play::ending(phase, &result);
        locked(&self.0).as_mut().ok_or(GivenUp)?.add(phase, result);
        Ok(ending)
    }

    /// For a step that plays others, each of which has the whole timeout.
    pub fn restart_clock(&self) {
        if let Some(SoFar {
            running: Some((_, start)),
            ..
        }) = &mut *locked(&self.0)
        {
            *start = Instant::now();
        }
    }

    pub fn finish(&self) -> Result<Outcome, GivenUp> {
        Ok(locked(&self.0).take().ok_or(GivenUp)?.outcome)
    }

    /// The outcome, if the running step or hook has taken longer than `timeout` and `grace`. That one fails.
    pub fn take_if_overdue(&self, timeout: Duration, grace: Duration) -> Option<Outcome> {
        let mut record = locked(&self.0);
        let (phase, _) = record
            .as_ref()?
            .running
            .filter(|(_, start)| start.elapsed() >= timeout.saturating_add(grace))?;
        let mut so_far = record.take()?;
        so_far.add(phase, play::timed_out(timeout));
        Some(so_far.outcome)
    }
}

impl SoFar {
    fn add(&mut self, phase: Phase, mut result: StepResult) {
        result.duration = self
            .running
            .take()
            .map_or(Duration::ZERO, |(_, start)| start.elapsed());
        let (kind, position) = match phase {
            Phase::Step(index) => {
                self.outcome.steps[index] = result;
                return;
            }
            Phase::Before => (HookKind::Before, 0),
            Phase::After => (HookKind::After, self.outcome.steps.len()),
        };
        if result.status != Status::Passed || !result.shows_nothing() {
            self.outcome.hooks.push(Hook {
                kind,
                name: String::new(),
                position,
                result,
            });
        } else {
            self.outcome.unlisted_time += result.duration;
        }
    }
}

#[cfg(test)]
#[test]
fn an_overdue_step_fails_and_keeps_what_came_before() {
    use futures::FutureExt;

    let record = Record::new(&Scenario::default());
    locked(&record.0).as_mut().unwrap().outcome.steps = vec![StepResult::default(); 3];
    _ = record
        .keep(Phase::Step(0), async {
            StepResult::ended(Status::Passed, "")
        })
        .now_or_never();
    assert!(
        record
            .take_if_overdue(Duration::ZERO, Duration::ZERO)
            .is_none(),
        "nothing is running"
    );
    _ = record
        .keep(Phase::Step(1), std::future::pending())
        .now_or_never();
    assert!(
        record
            .take_if_overdue(Duration::ZERO, Duration::MAX)
            .is_none()
    );
    let steps = record
        .take_if_overdue(Duration::ZERO, Duration::ZERO)
        .unwrap()
        .steps;
    assert_eq!(
        steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [Status::Passed, Status::Failed, Status::Skipped]
    );
    assert!(record.finish().is_err());
}
