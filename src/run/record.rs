//! The outcome of a scenario so far, kept where the pool can take it if a step blocks its thread.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use crate::{
    locked,
    model::{Hook, HookKind, Outcome, Scenario, Status, StepResult},
};

const TIMED_OUT: &str = "This did not finish within the timeout of";
pub const PROCESS_ENDED: &str = "This ended the process that played it";

/// It is empty once the outcome has been taken.
pub struct Record(Mutex<Option<Progress>>);

struct Progress {
    outcome: Outcome,
    running: Option<Running>,
}

struct Running {
    phase: Phase,
    started: Instant,
    /// The timeout counts from here.
    clock_started: Instant,
    /// The step that an exploring step has started last.
    explored_step: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Phase {
    Before,
    Step(usize),
    After,
}

/// The pool has reported the scenario as timed out, so its thread must stop.
#[derive(Debug)]
pub struct GivenUp;

impl Record {
    pub fn new(scenario: &Scenario) -> Self {
        let progress = Progress {
            outcome: Outcome::skipped(scenario),
            running: None,
        };
        Self(Mutex::new(Some(progress)))
    }

    /// A record for steps that are played outside the pool, which nobody reads.
    pub fn unwatched() -> &'static Self {
        static UNWATCHED: Record = Record(Mutex::new(None));
        &UNWATCHED
    }

    /// Notes that a step or hook starts now.
    pub fn start(&self, phase: Phase) -> Result<(), GivenUp> {
        let now = Instant::now();
        let mut record = locked(&self.0);
        let progress = record.as_mut().ok_or(GivenUp)?;
        progress.running = Some(Running {
            phase,
            started: now,
            clock_started: now,
            explored_step: None,
        });
        Ok(())
    }

    /// Keeps the result of the step or hook that was started last.
    pub fn end(&self, result: StepResult) -> Result<(), GivenUp> {
        let mut record = locked(&self.0);
        let progress = record.as_mut().ok_or(GivenUp)?;
        progress.end(result);
        Ok(())
    }

    /// Gives the running step its whole timeout again.
    ///
    /// An exploring step plays many others, and the timeout is meant for each of those.
    pub fn restart_clock(&self) {
        if let Some(progress) = locked(&self.0).as_mut()
            && let Some(running) = &mut progress.running
        {
            running.clock_started = Instant::now();
        }
    }

    /// Lets the failure name this step, should it block its thread.
    pub fn note_explored_step(&self, text: &str) {
        if let Some(progress) = locked(&self.0).as_mut()
            && let Some(running) = &mut progress.running
        {
            running.explored_step = Some(text.into());
        }
    }

    pub fn finish(&self) -> Result<Outcome, GivenUp> {
        let progress = locked(&self.0).take().ok_or(GivenUp)?;
        Ok(progress.outcome)
    }

    /// Takes the outcome if the running step or hook is more than `grace` past its timeout.
    ///
    /// That step or hook fails.
    pub fn take_if_overdue(&self, timeout: Duration, grace: Duration) -> Option<Outcome> {
        let mut record = locked(&self.0);
        let running = record.as_ref()?.running.as_ref()?;
        if running.clock_started.elapsed() < timeout.saturating_add(grace) {
            return None;
        }
        let mut result = timed_out(timeout);
        if let Some(step) = &running.explored_step {
            result.message += &format!(
                " The last move was \"{step}\". To bar it, add it to `never` under [explore]."
            );
        }
        let mut progress = record.take()?;
        progress.end(result);
        Some(progress.outcome)
    }
}

impl Progress {
    fn end(&mut self, mut result: StepResult) {
        let Some(running) = self.running.take() else {
            return;
        };
        result.duration = running.started.elapsed();
        match running.phase {
            Phase::Before => self.add_hook(HookKind::Before, 0, result),
            Phase::Step(position) => self.outcome.steps[position] = result,
            Phase::After => self.add_hook(HookKind::After, self.outcome.steps.len(), result),
        }
    }

    fn add_hook(&mut self, kind: HookKind, position: usize, result: StepResult) {
        if result.status == Status::Passed && result.shows_nothing() {
            self.outcome.unlisted_time += result.duration;
            return;
        }
        self.outcome.hooks.push(Hook {
            kind,
            name: String::new(),
            position,
            result,
        });
    }
}

pub fn timed_out(timeout: Duration) -> StepResult {
    StepResult::ended(Status::Failed, format!("{TIMED_OUT} {timeout:?}."))
}

/// Whether a step failed by running out of time, by our clock or its runner's, or lost its process.
pub fn is_stuck(result: &StepResult) -> bool {
    let signs = [TIMED_OUT, PROCESS_ENDED, "function timed out"];
    signs.iter().any(|sign| result.message.starts_with(sign))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Step, StepKind};

    #[test]
    fn an_overdue_step_fails_and_keeps_what_came_before() {
        let step = Step::new(StepKind::When, "it is played".into());
        let record = Record::new(&Scenario {
            steps: vec![step; 3],
            ..Scenario::default()
        });
        let overdue = |grace| record.take_if_overdue(Duration::ZERO, grace);

        record.start(Phase::Step(0)).unwrap();
        record.end(StepResult::ended(Status::Passed, "")).unwrap();
        assert!(overdue(Duration::ZERO).is_none(), "nothing is running");

        record.start(Phase::Step(1)).unwrap();
        assert!(overdue(Duration::MAX).is_none(), "the grace has not passed");

        let steps = overdue(Duration::ZERO).unwrap().steps;
        let statuses: Vec<_> = steps.iter().map(|step| step.status).collect();
        assert_eq!(statuses, [Status::Passed, Status::Failed, Status::Skipped]);
        assert!(record.finish().is_err());
    }
}
