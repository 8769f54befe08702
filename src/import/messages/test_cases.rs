//! Joins a stream's results and attachments to the steps and hooks that they belong to.

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::{
    compact::Id,
    stream::{Attempt, Stream},
    wire,
};
use crate::{
    import::{
        attachment::Attached,
        reading::{Recorded, worse},
        reason,
    },
    model::{Hook, HookKind, Outcome, Status, StepResult},
    problem::Result,
};

/// The attempts at each pickle, by its id, in the order in which they were made. `run` is the stream's number.
pub fn attempts(stream: &mut Stream, run: usize) -> Result<HashMap<Id, Vec<Recorded>>> {
    let strays = stream
        .cases
        .values()
        .filter(|(_, case)| !stream.pickles.contains_key(&case.pickle_id));
    if let Some((line, case)) = strays.min_by_key(|(line, _)| *line) {
        return Err(stream.dangling(*line, "pickle", &case.pickle_id));
    }
    let mut attempts: Vec<_> = std::mem::take(&mut stream.attempts).into_iter().collect();
    attempts.sort_by_key(|(_, attempt)| attempt.first_line);
    let (mut finished, mut unfinished) = (Vec::new(), HashMap::default());
    for (id, attempt) in attempts {
        let (line, started) = attempt
            .started
            .as_ref()
            .ok_or_else(|| stream.dangling(attempt.first_line, "testCaseStarted", &id))?;
        let (case_line, case) = stream
            .cases
            .get(&started.test_case_id)
            .ok_or_else(|| stream.dangling(*line, "testCase", &started.test_case_id))?;
        let Some(will_be_retried) = attempt.will_be_retried else {
            if attempt
                .results
                .iter()
                .any(|(_, (_, result))| result.status.0 == "FAILED")
            {
                return Err(stream.incomplete(*line, "this test case never finishes"));
            }
            unfinished.insert(&case.pickle_id, *line);
            continue;
        };
        // Cypress starts a scenario anew when the page that it visits makes it load the spec again.
        unfinished.remove(&case.pickle_id);
        let order = Order {
            attempt: started.attempt,
            line: *line,
            will_be_retried,
        };
        finished.push((order, (*case_line, case), attempt));
    }
    let recorded = finished
        .into_par_iter()
        .map(|(order, case, attempt)| (case.1, order, record(stream, run, case, attempt)));
    let mut by_pickle = HashMap::<&Id, Vec<_>>::default();
    for (case, order, recorded) in recorded.collect::<Vec<_>>() {
        by_pickle
            .entry(&case.pickle_id)
            .or_insert_with(|| Vec::with_capacity(1))
            .push((order, recorded?));
    }
    if let Some(line) = unfinished.into_values().min() {
        return Err(stream.incomplete(line, "this test case never finishes"));
    }
    by_pickle
        .into_iter()
        .map(|(pickle, attempts)| Ok((pickle.clone(), in_order(stream, attempts)?)))
        .collect()
}

/// Where an attempt stands among those at its pickle.
struct Order {
    attempt: usize,
    line: usize,
    will_be_retried: bool,
}

fn in_order(stream: &Stream, mut attempts: Vec<(Order, Recorded)>) -> Result<Vec<Recorded>> {
    attempts.sort_by_key(|(order, _)| (order.attempt, order.line));
    if let Some((
        Order {
            line,
            will_be_retried: true,
            ..
        },
        _,
    )) = attempts.last()
    {
        return Err(stream.incomplete(*line, "this test case was to be retried, but never is"));
    }
    let (mut retried, mut last) = (Vec::new(), Vec::new());
    for (order, recorded) in attempts {
        if order.will_be_retried {
            retried.push(recorded)
        } else {
            last = worse(last, vec![recorded])
        }
    }
    last.splice(..0, retried);
    Ok(last)
}

fn record(
    stream: &Stream,
    run: usize,
    (case_line, case): (usize, &wire::TestCase),
    mut attempt: Attempt,
) -> Result<Recorded> {
    let pickle = &stream.pickles[&case.pickle_id].1;
    let pickle_steps: HashMap<&Id, usize> =
        pickle.steps.iter().map(|step| &step.id).zip(0..).collect();
    let mut results = HashMap::with_capacity(attempt.results.len());
    for (line, (id, result)) in &attempt.results {
        if results.insert(id, result).is_some() {
            return Err(stream.incomplete(
                *line,
                format!("the step \"{id}\" already has a result in this attempt"),
            ));
        }
    }
    let (mut steps, mut hooks) = (vec![None; pickle.steps.len()], Vec::new());
    let (mut positions, mut steps_so_far) = (HashMap::with_capacity(case.test_steps.len()), 0);
    let mut has_stopped = false;
    for step in &case.test_steps {
        let result = match results.get(&step.id) {
            Some(result) => step_result(stream, result),
            None if has_stopped => StepResult::default(),
            None => {
                let cause = format!("the step \"{}\" of this test case has no result", step.id);
                return Err(stream.incomplete(attempt.first_line, cause));
            }
        };
        has_stopped |= result.status != Status::Passed && stream.run_id.is_none();
        if positions.contains_key(&step.id) {
            return Err(stream.incomplete(
                case_line,
                format!("this test case has the step \"{}\" twice", step.id),
            ));
        }
        if let Some(id) = step
            .pickle_step_id
            .as_ref()
            .filter(|id| **id != Id::default())
        {
            let index = *pickle_steps
                .get(id)
                .ok_or_else(|| stream.dangling(case_line, "pickle step", id))?;
            positions.insert(&step.id, index);
            if steps[index].replace(result).is_some() {
                return Err(stream.incomplete(
                    case_line,
                    format!("this test case has two results for the step \"{id}\""),
                ));
            }
            steps_so_far += 1;
        } else {
            positions.insert(&step.id, steps.len() + hooks.len());
            hooks.push(hook(
                stream,
                case_line,
                &step.hook_id.clone().unwrap_or_default(),
                steps_so_far,
                result,
            )?);
        }
    }
    if let Some((line, (id, _))) = attempt
        .results
        .iter()
        .find(|(_, (id, _))| !positions.contains_key(id))
    {
        return Err(stream.dangling(*line, "test step", id));
    }
    // Reqnroll lists only the steps that started: none after a failure, and none of a scenario that it ignores.
    let is_ignored = steps_so_far == 0 && stream.run_id.is_none();
    if steps[..steps_so_far].iter().any(Option::is_none)
        || (steps_so_far < steps.len() && !has_stopped && !is_ignored)
    {
        return Err(stream.incomplete(case_line, "this test case leaves out a step of its pickle"));
    }
    let steps: Vec<StepResult> = steps.into_iter().map(Option::unwrap_or_default).collect();
    attempt.attachments.sort_by_key(|(time, ..)| *time);
    let attachments = attempt
        .attachments
        .into_iter()
        .map(|(_, step, attached)| match step {
            Some(id) => Ok((
                *positions
                    .get(&id)
                    .ok_or_else(|| stream.dangling(attached.line, "test step", &id))?,
                attached,
            )),
            None => Ok((steps.len().saturating_sub(1), attached)),
        });
    Ok(Recorded {
        run,
        attachments: attachments.collect::<Result<_>>()?,
        outcome: Outcome {
            steps,
            hooks,
            ..Outcome::default()
        },
    })
}

/// The hooks around the whole run, in the order in which they ran.
pub fn run_hooks(stream: &mut Stream) -> Result<Vec<(Hook, Vec<Attached>)>> {
    let mut started: Vec<_> = std::mem::take(&mut stream.run_hooks).into_iter().collect();
    started.sort_by_key(|(_, run)| {
        (
            run.started.as_ref().map(|(_, started)| started.timestamp.0),
            run.first_line,
        )
    });
    let mut hooks = Vec::new();
    for (id, run) in started {
        let (line, started) = run
            .started
            .ok_or_else(|| stream.dangling(run.first_line, "testRunHookStarted", &id))?;
        let result = run
            .result
            .ok_or_else(|| stream.incomplete(line, "this hook never finishes"))?;
        hooks.push((
            hook(
                stream,
                line,
                &started.hook_id,
                0,
                step_result(stream, &result),
            )?,
            run.attachments,
        ));
    }
    if !stream.loose_attachments.is_empty() {
        hooks.push((
            Hook {
                kind: HookKind::Run,
                name: String::new(),
                position: 0,
                result: StepResult::ended(Status::Passed, ""),
            },
            std::mem::take(&mut stream.loose_attachments),
        ));
    }
    Ok(hooks)
}

fn hook(
    stream: &Stream,
    line: usize,
    id: &Id,
    position: usize,
    result: StepResult,
) -> Result<Hook> {
    let (_, hook) = stream
        .hooks
        .get(id)
        .ok_or_else(|| stream.dangling(line, "hook", id))?;
    let kind = match hook.r#type.as_deref() {
        Some("BEFORE_TEST_RUN") => HookKind::BeforeAll,
        Some("AFTER_TEST_RUN") => HookKind::AfterAll,
        Some("BEFORE_TEST_STEP") => HookKind::BeforeStep,
        Some("AFTER_TEST_STEP") => HookKind::AfterStep,
        Some("BEFORE_TEST_CASE") => HookKind::Before,
        None if position == 0 => HookKind::Before,
        _ => HookKind::After,
    };
    Ok(Hook {
        kind,
        name: hook.name.clone().unwrap_or_default(),
        position,
        result,
    })
}

fn step_result(stream: &Stream, result: &wire::StepResult) -> StepResult {
    let status = match &*result.status.0 {
        "PASSED" => Status::Passed,
        "SKIPPED" => Status::Skipped,
        "PENDING" => Status::Unfinished,
        "UNDEFINED" => Status::Undefined,
        "AMBIGUOUS" => Status::Ambiguous,
        _ => Status::Failed,
    };
    let exception = result.exception.as_deref();
    let sources = [
        exception.and_then(|it| it.message.as_ref()),
        result.message.as_deref(),
        exception.and_then(|it| it.r#type.as_ref()),
    ];
    let mut texts = sources.into_iter().flatten();
    let ended = if stream.run_id.is_some() || status == Status::Passed {
        StepResult::ended(status, texts.next().cloned().unwrap_or_default())
    } else {
        reason::result(
            status,
            texts,
            exception
                .and_then(|it| it.stack_trace.as_ref())
                .or(result.message.as_deref()),
        )
    };
    StepResult {
        duration: result.duration.0,
        ..ended
    }
}
