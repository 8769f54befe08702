//! Holds results in little room while they wait to be drawn.
//!
//! Every result of a run is read before the first is drawn, and most are only a status and a time.

use std::time::Duration;

use crate::model::{Hook, Outcome, Scenario, Status, StepResult};

/// A [`StepResult`], in a seventh of its room if it has nothing to show.
#[derive(Clone)]
pub enum SlimResult {
    Bare { status: Status, nanos: u64 },
    Full(Box<StepResult>),
}

/// The part of an [`Outcome`] that one attempt has.
#[derive(Clone)]
pub struct SlimOutcome {
    pub steps: Vec<SlimResult>,
    pub hooks: Vec<Hook>,
}

impl From<StepResult> for SlimResult {
    fn from(result: StepResult) -> Self {
        match &result {
            // Each field is named, so that a new one cannot be lost here.
            StepResult {
                status,
                message,
                frames,
                logs,
                duration,
                exploration: None,
                assertion: None,
            } if message.is_empty()
                && frames.is_empty()
                && logs.is_empty()
                && let Ok(nanos) = u64::try_from(duration.as_nanos()) =>
            {
                Self::Bare {
                    status: *status,
                    nanos,
                }
            }
            _ => Self::Full(Box::new(result)),
        }
    }
}

impl SlimResult {
    pub fn into_full(self) -> StepResult {
        match self {
            Self::Bare { status, nanos } => StepResult {
                status,
                duration: Duration::from_nanos(nanos),
                ..StepResult::default()
            },
            Self::Full(result) => *result,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Bare { status, .. } => *status,
            Self::Full(result) => result.status,
        }
    }

    pub fn duration(&self) -> Duration {
        match self {
            Self::Bare { nanos, .. } => Duration::from_nanos(*nanos),
            Self::Full(result) => result.duration,
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Bare { .. } => "",
            Self::Full(result) => &result.message,
        }
    }

    pub fn multiply_duration(&mut self, factor: u32) {
        let mut result = self.clone().into_full();
        result.duration *= factor;
        *self = result.into();
    }
}

impl SlimOutcome {
    pub fn new(results: Vec<StepResult>, mut hooks: Vec<Hook>) -> Self {
        // `collect` would keep the room that the full results had.
        let mut steps = Vec::with_capacity(results.len());
        steps.extend(results.into_iter().map(SlimResult::from));
        hooks.shrink_to_fit();
        Self { steps, hooks }
    }

    pub fn into_full(self) -> Outcome {
        Outcome {
            steps: self.steps.into_iter().map(SlimResult::into_full).collect(),
            hooks: self.hooks,
            ..Outcome::default()
        }
    }

    pub fn to_full(&self) -> Outcome {
        self.clone().into_full()
    }

    pub fn status(&self, scenario: &Scenario) -> Status {
        self.to_full().status(scenario)
    }

    pub fn has_step(&self, status: Status) -> bool {
        self.steps.iter().any(|step| step.status() == status)
    }

    pub fn fails(&self) -> bool {
        self.steps.iter().any(|step| step.status().fails())
            || self.hooks.iter().any(|hook| hook.result.status.fails())
    }
}

#[cfg(test)]
#[test]
fn a_result_comes_back_as_it_was() {
    let timed = |duration| StepResult {
        duration,
        ..StepResult::ended(Status::Passed, "")
    };
    let logged = StepResult {
        logs: vec!["a line".into()],
        ..StepResult::default()
    };
    let failed = StepResult::ended(Status::Failed, "why");
    for result in [
        timed(Duration::new(3, 7)),
        timed(Duration::MAX),
        logged,
        failed,
    ] {
        let returned = SlimResult::from(result.clone()).into_full();
        assert_eq!(format!("{returned:?}"), format!("{result:?}"));
    }
}
