//! Writes the messages that tell how one scenario ran.

use std::io;

use super::{
    ids,
    wire::{self, Envelope, Time},
};
use crate::{
    import::{FRAME_TYPE, FRAME_VERSION, LOG_TYPE, VersionedFrame},
    model::{Entry, Outcome, Scenario, Status, StepResult},
};

pub fn write(
    out: &mut Vec<u8>,
    run_id: &str,
    pickle_id: &str,
    scenario: &Scenario,
    outcome: &Outcome,
) -> io::Result<()> {
    let case_id = format!("c{pickle_id}");
    let attempt_id = format!("r{pickle_id}");
    let played = outcome.in_order(scenario);
    let test_steps = test_steps(pickle_id, played.iter().map(|(entry, _)| entry));

    let case = Envelope::TestCase {
        id: &case_id,
        pickle_id,
        test_run_started_id: run_id,
        test_steps: &test_steps,
    };
    case.write_to(out)?;
    let started = Envelope::TestCaseStarted {
        id: &attempt_id,
        test_case_id: &case_id,
        attempt: 0,
        timestamp: Time::ZERO,
    };
    started.write_to(out)?;

    for (step, (_, result)) in test_steps.iter().zip(played) {
        let step = PlayedStep {
            attempt_id: &attempt_id,
            id: &step.id,
            result,
        };
        step.write(out)?;
    }

    let finished = Envelope::TestCaseFinished {
        test_case_started_id: &attempt_id,
        will_be_retried: false,
        timestamp: Time::ZERO,
    };
    finished.write_to(out)
}

/// Messages count both the hooks and the pickle's steps as test steps.
fn test_steps<'a>(
    pickle_id: &str,
    entries: impl Iterator<Item = &'a Entry<'a>>,
) -> Vec<wire::TestStep> {
    let mut test_steps = Vec::new();
    let mut pickle_steps = 0;
    for (index, entry) in entries.enumerate() {
        let mut step = wire::TestStep {
            id: format!("t{pickle_id}:{index}"),
            ..wire::TestStep::default()
        };
        if let Entry::Hook(hook) = entry {
            step.hook_id = Some(hook.kind.word());
        } else {
            step.pickle_step_id = Some(ids::pickle_step(pickle_id, pickle_steps));
            pickle_steps += 1;
        }
        test_steps.push(step);
    }
    test_steps
}

/// A step or a hook, with the ids that its messages carry.
struct PlayedStep<'a> {
    attempt_id: &'a str,
    id: &'a str,
    result: &'a StepResult,
}

impl PlayedStep<'_> {
    fn write(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let StepResult { frames, logs, .. } = self.result;
        Envelope::TestStepStarted(self.event()).write_to(out)?;

        for (index, frame) in frames.iter().enumerate() {
            let body = serde_json::to_string(&VersionedFrame {
                version: FRAME_VERSION,
                frame,
            })?;
            self.attachment(index, FRAME_TYPE, body).write_to(out)?;
        }
        for (index, log) in logs.iter().enumerate() {
            self.attachment(frames.len() + index, LOG_TYPE, log.clone())
                .write_to(out)?;
        }

        let mut finished = self.event();
        finished.test_step_result = Some(step_result(self.result));
        Envelope::TestStepFinished(finished).write_to(out)
    }

    fn event(&self) -> wire::StepEvent<'_> {
        wire::StepEvent {
            test_case_started_id: self.attempt_id,
            test_step_id: self.id,
            timestamp: Time::ZERO,
            test_step_result: None,
        }
    }

    fn attachment(&self, position: usize, media_type: &'static str, body: String) -> Envelope<'_> {
        Envelope::Attachment(wire::Attachment {
            test_case_started_id: self.attempt_id,
            test_step_id: self.id,
            // A step's attachments are a nanosecond apart, so that their order outlives any
            // reordering of lines.
            timestamp: Time {
                seconds: 0,
                nanos: position,
            },
            media_type,
            content_encoding: "IDENTITY",
            body,
        })
    }
}

fn step_result(result: &StepResult) -> wire::StepResult<'_> {
    let status = match result.status {
        Status::Passed => "PASSED",
        Status::Skipped | Status::Pending | Status::NotRun => "SKIPPED",
        Status::Unfinished => "PENDING",
        Status::Undefined => "UNDEFINED",
        Status::Ambiguous => "AMBIGUOUS",
        Status::Failed => "FAILED",
    };
    let message = if result.message.is_empty() {
        None
    } else {
        Some(result.message.as_str())
    };
    wire::StepResult {
        status,
        duration: Time::ZERO,
        message,
    }
}
