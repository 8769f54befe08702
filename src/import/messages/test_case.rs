//! Joins the results and attachments of one attempt to the steps and hooks of its test case.

use foldhash::{HashMap, HashMapExt};

use super::{
    Stream,
    compact::Id,
    hooks,
    stream::{AtLine, AttemptMessages, FinishedStep, StepAttachment},
    wire,
};
use crate::{
    import::{
        reading::{Attempt, PlacedAttachment},
        reason,
        slim::SlimOutcome,
    },
    model::{Hook, Status, StepResult},
    problem::Result,
};

/// `run` is the stream's number.
pub fn record(
    stream: &Stream,
    run: usize,
    pickle: &wire::Pickle,
    test_case: &AtLine<wire::TestCase>,
    messages: AttemptMessages,
) -> Result<Attempt> {
    let results = results_by_test_step(stream, &messages.results)?;
    let mut recorder = Recorder::new(stream, pickle, test_case);
    for test_step in &test_case.message.test_steps {
        let result = match results.get(&test_step.id) {
            Some(result) => step_result(stream, result),
            None if recorder.has_stopped => StepResult::default(),
            None => {
                let id = &test_step.id;
                let cause = format!("the step \"{id}\" of this test case has no result");
                return Err(stream.incomplete(messages.first_line, cause));
            }
        };
        recorder.add(test_step, result)?;
    }

    for finished in &messages.results {
        recorder.position_of(&finished.test_step_id, finished.line)?;
    }
    recorder.require_every_step()?;

    let case_started = messages.started.map(|started| started.message.timestamp);
    let started = case_started.and_then(wire::Time::if_given);
    let attachments = recorder.place(messages.attachments)?;
    let steps = recorder.steps.into_iter().map(Option::unwrap_or_default);
    let outcome = SlimOutcome::new(steps.collect(), recorder.hooks);
    Ok(Attempt {
        run,
        started: started.or(stream.started),
        outcome,
        attachments,
    })
}

fn results_by_test_step<'a>(
    stream: &Stream,
    finished_steps: &'a [FinishedStep],
) -> Result<HashMap<&'a Id, &'a wire::StepResult>> {
    let mut results = HashMap::with_capacity(finished_steps.len());
    for finished in finished_steps {
        let id = &finished.test_step_id;
        if results.insert(id, &finished.result).is_some() {
            let cause = format!("the step \"{id}\" already has a result in this attempt");
            return Err(stream.incomplete(finished.line, cause));
        }
    }
    Ok(results)
}

/// Sorts the test steps of an attempt into the steps of its pickle, and hooks.
struct Recorder<'a> {
    stream: &'a Stream,
    test_case_line: usize,
    pickle_step_positions: HashMap<&'a Id, usize>,
    /// There is one for each step of the pickle.
    steps: Vec<Option<StepResult>>,
    steps_so_far: usize,
    hooks: Vec<Hook>,
    /// For each test step, its position among the steps and then the hooks.
    positions: HashMap<&'a Id, usize>,
    /// Whether something has happened after which another runner may report nothing more.
    has_stopped: bool,
}

impl<'a> Recorder<'a> {
    fn new(
        stream: &'a Stream,
        pickle: &'a wire::Pickle,
        test_case: &AtLine<wire::TestCase>,
    ) -> Self {
        let mut pickle_step_positions = HashMap::with_capacity(pickle.steps.len());
        for (position, step) in pickle.steps.iter().enumerate() {
            pickle_step_positions.insert(&step.id, position);
        }
        Self {
            stream,
            test_case_line: test_case.line,
            pickle_step_positions,
            steps: vec![None; pickle.steps.len()],
            steps_so_far: 0,
            hooks: Vec::new(),
            positions: HashMap::with_capacity(test_case.message.test_steps.len()),
            has_stopped: false,
        }
    }

    fn add(&mut self, test_step: &'a wire::TestStep, result: StepResult) -> Result {
        let id = &test_step.id;
        if self.positions.contains_key(id) {
            let cause = format!("this test case has the step \"{id}\" twice");
            return Err(self.stream.incomplete(self.test_case_line, cause));
        }
        self.has_stopped |= result.status != Status::Passed && !self.stream.is_ours();

        let position = match &test_step.pickle_step_id {
            Some(pickle_step_id) if !pickle_step_id.is_empty() => {
                self.add_step(pickle_step_id, result)?
            }
            _ => self.add_hook(test_step, result)?,
        };
        self.positions.insert(id, position);
        Ok(())
    }

    /// Gives the step's position.
    fn add_step(&mut self, id: &Id, result: StepResult) -> Result<usize> {
        let line = self.test_case_line;
        let Some(&position) = self.pickle_step_positions.get(id) else {
            return Err(self.stream.dangling(line, "pickle step", id));
        };
        if self.steps[position].is_some() {
            let cause = format!("this test case has two results for the step \"{id}\"");
            return Err(self.stream.incomplete(line, cause));
        }
        self.steps[position] = Some(result);
        self.steps_so_far += 1;
        Ok(position)
    }

    /// Gives the hook's position among the steps and then the hooks.
    fn add_hook(&mut self, test_step: &wire::TestStep, result: StepResult) -> Result<usize> {
        let id = test_step.hook_id.clone().unwrap_or_default();
        let definition = hooks::definition(self.stream, &id, self.test_case_line)?;
        let position = self.steps.len() + self.hooks.len();
        self.hooks
            .push(hooks::hook(definition, self.steps_so_far, result));
        Ok(position)
    }

    /// `line` is that of the message which refers to the test step.
    fn position_of(&self, test_step_id: &Id, line: usize) -> Result<usize> {
        match self.positions.get(test_step_id) {
            Some(&position) => Ok(position),
            None => Err(self.stream.dangling(line, "test step", test_step_id)),
        }
    }

    /// Another runner may list only the steps that started: none after a failure, and none of a scenario that it ignores.
    fn require_every_step(&self) -> Result {
        let has_gap = self.steps[..self.steps_so_far].iter().any(Option::is_none);
        let ends_early = self.steps_so_far < self.steps.len();
        let is_ignored = self.steps_so_far == 0 && !self.stream.is_ours();
        if has_gap || (ends_early && !self.has_stopped && !is_ignored) {
            let cause = "this test case leaves out a step of its pickle";
            return Err(self.stream.incomplete(self.test_case_line, cause));
        }
        Ok(())
    }

    /// An attachment that names no test step goes to the last step.
    fn place(&self, mut attachments: Vec<StepAttachment>) -> Result<Vec<PlacedAttachment>> {
        attachments.sort_by_key(|attached| attached.time);
        let mut placed = Vec::with_capacity(attachments.len());
        for attached in attachments {
            let position = match &attached.test_step_id {
                Some(id) => self.position_of(id, attached.attachment.line)?,
                None => self.steps.len().saturating_sub(1),
            };
            placed.push(PlacedAttachment {
                position,
                attachment: attached.attachment,
            });
        }
        Ok(placed)
    }
}

pub fn step_result(stream: &Stream, given: &wire::StepResult) -> StepResult {
    let status = match given.status.as_str() {
        "PASSED" => Status::Passed,
        "SKIPPED" => Status::Skipped,
        "PENDING" => Status::Unfinished,
        "UNDEFINED" => Status::Undefined,
        "AMBIGUOUS" => Status::Ambiguous,
        _ => Status::Failed,
    };

    // These texts may say why, from the best to the worst.
    let message = given.message.as_deref().map(String::as_str);
    let mut texts = Vec::new();
    let mut trace = message;
    if let Some(exception) = &given.exception {
        texts.extend(exception.message.as_deref());
        texts.extend(message);
        texts.extend(exception.r#type.as_deref());
        trace = exception.stack_trace.as_deref().or(message);
    } else {
        texts.extend(message);
    }

    // Our own messages hold no stack trace, and must come back as they were.
    let mut result = if stream.is_ours() || status == Status::Passed {
        StepResult::ended(status, texts.first().copied().unwrap_or_default())
    } else {
        reason::result(status, &texts, trace)
    };
    result.duration = given.duration.0;
    result
}
