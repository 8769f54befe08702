//! Joins a stream's results and attachments to the steps and hooks that they belong to.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::{
    attachment::Attached,
    stream::{Attempt, Stream},
    wire,
};
use crate::{
    model::{Hook, HookKind, Outcome, Status, StepResult},
    problem::Result,
};

/// One attempt at a scenario. Each attachment has the position of its step or hook in [`Outcome::results_mut`].
pub struct Recorded {
    pub outcome: Outcome,
    pub attachments: Vec<(usize, Attached)>,
}

/// The attempts at each pickle, by its id, in the order in which they were made.
pub fn attempts(stream: &mut Stream) -> Result<HashMap<String, Vec<Recorded>>> {
    let mut cases: Vec<_> = stream.cases.values().collect();
    cases.sort_by_key(|(line, _)| *line);
    if let Some((line, case)) = cases.iter().find(|(_, case)| !stream.pickles.contains_key(&case.pickle_id)) {
        return Err(stream.dangling(*line, "pickle", &case.pickle_id));
    }
    let mut attempts: Vec<_> = std::mem::take(&mut stream.attempts).into_iter().collect();
    attempts.sort_by_key(|(_, attempt)| attempt.first_line);
    let mut by_pickle = HashMap::<String, Vec<_>>::default();
    for (id, attempt) in attempts {
        let (line, started) =
            attempt.started.as_ref().ok_or_else(|| stream.dangling(attempt.first_line, "testCaseStarted", &id))?;
        let (case_line, case) = stream
            .cases
            .get(&started.test_case_id)
            .ok_or_else(|| stream.dangling(*line, "testCase", &started.test_case_id))?;
        let will_be_retried =
            attempt.will_be_retried.ok_or_else(|| stream.incomplete(*line, "this test case never finishes"))?;
        let order = (started.attempt, *line, will_be_retried);
        by_pickle
            .entry(case.pickle_id.clone())
            .or_default()
            .push((order, record(stream, (*case_line, case), attempt)?));
    }
    let succeeded = stream.finished.as_ref().is_some_and(|(_, finished)| finished.success != Some(false));
    if let Some((line, _)) = cases.iter().find(|(_, case)| succeeded && !by_pickle.contains_key(&case.pickle_id)) {
        return Err(stream.incomplete(*line, "this test case never starts"));
    }
    by_pickle
        .into_iter()
        .map(|(pickle, mut attempts)| {
            attempts.sort_by_key(|(order, _)| *order);
            if let Some(((_, line, _), _)) = attempts.last().filter(|(order, _)| order.2) {
                return Err(stream.incomplete(*line, "this test case was to be retried, but never is"));
            }
            // A scenario that was run twice, and not as a retry, is as bad as its worse run.
            attempts.sort_by_key(|(order, recorded)| (!order.2, !order.2 && recorded.fails()));
            Ok((pickle, attempts.into_iter().map(|(_, recorded)| recorded).collect()))
        })
        .collect()
}

impl Recorded {
    pub fn fails(&self) -> bool {
        self.outcome
            .steps
            .iter()
            .chain(self.outcome.hooks.iter().map(|hook| &hook.result))
            .any(|result| result.status.fails())
    }
}

fn record(stream: &Stream, (case_line, case): (usize, &wire::TestCase), mut attempt: Attempt) -> Result<Recorded> {
    let pickle = &stream.pickles[&case.pickle_id].1;
    let pickle_steps: HashMap<&str, usize> = pickle.steps.iter().map(|step| step.id.as_str()).zip(0..).collect();
    let mut results = HashMap::default();
    for (line, (id, result)) in &attempt.results {
        if results.insert(id.as_str(), result).is_some() {
            return Err(stream.incomplete(*line, format!("the step \"{id}\" already has a result in this attempt")));
        }
    }
    let (mut steps, mut hooks) = (vec![None; pickle.steps.len()], Vec::new());
    let (mut positions, mut steps_so_far) = (HashMap::default(), 0);
    for step in &case.test_steps {
        let result = results.get(step.id.as_str()).ok_or_else(|| {
            stream.incomplete(attempt.first_line, format!("the step \"{}\" of this test case has no result", step.id))
        })?;
        let result = step_result(stream, result);
        if positions.contains_key(step.id.as_str()) {
            return Err(stream.incomplete(case_line, format!("this test case has the step \"{}\" twice", step.id)));
        }
        if let Some(id) = step.pickle_step_id.as_deref().filter(|id| !id.is_empty()) {
            let index = *pickle_steps.get(id).ok_or_else(|| stream.dangling(case_line, "pickle step", id))?;
            positions.insert(step.id.as_str(), index);
            if steps[index].replace(result).is_some() {
                return Err(
                    stream.incomplete(case_line, format!("this test case has two results for the step \"{id}\""))
                );
            }
            steps_so_far += 1;
        } else {
            positions.insert(step.id.as_str(), steps.len() + hooks.len());
            hooks.push(hook(stream, case_line, step.hook_id.as_deref().unwrap_or_default(), steps_so_far, result)?);
        }
    }
    if let Some((line, (id, _))) = attempt.results.iter().find(|(_, (id, _))| !positions.contains_key(id.as_str())) {
        return Err(stream.dangling(*line, "test step", id));
    }
    let steps = steps
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| stream.incomplete(case_line, "this test case leaves out a step of its pickle"))?;
    attempt.attachments.sort_by_key(|attached| attached.time);
    let attachments = attempt.attachments.into_iter().map(|attached| match &attached.step {
        Some(id) => {
            Ok((*positions.get(id.as_str()).ok_or_else(|| stream.dangling(attached.line, "test step", id))?, attached))
        }
        None => Ok((steps.len().saturating_sub(1), attached)),
    });
    Ok(Recorded {
        attachments: attachments.collect::<Result<_>>()?,
        outcome: Outcome { steps, hooks, ..Outcome::default() },
    })
}

/// The hooks around the whole run, in the order in which they ran.
pub fn run_hooks(stream: &mut Stream) -> Result<Vec<(Hook, Vec<Attached>)>> {
    let mut started: Vec<_> = std::mem::take(&mut stream.run_hooks).into_iter().collect();
    started.sort_by_key(|(_, run)| {
        (
            wire::Timestamp::order(run.started.as_ref().and_then(|(_, started)| started.timestamp.as_ref())),
            run.first_line,
        )
    });
    let mut hooks = Vec::new();
    for (id, run) in started {
        let (line, started) = run.started.ok_or_else(|| stream.dangling(run.first_line, "testRunHookStarted", &id))?;
        let result = run.result.ok_or_else(|| stream.incomplete(line, "this hook never finishes"))?;
        hooks.push((hook(stream, line, &started.hook_id, 0, step_result(stream, &result))?, run.attachments));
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

fn hook(stream: &Stream, line: usize, id: &str, position: usize, result: StepResult) -> Result<Hook> {
    let (_, hook) = stream.hooks.get(id).ok_or_else(|| stream.dangling(line, "hook", id))?;
    let kind = match hook.r#type.as_deref() {
        Some("BEFORE_TEST_RUN") => HookKind::BeforeAll,
        Some("AFTER_TEST_RUN") => HookKind::AfterAll,
        Some("BEFORE_TEST_STEP") => HookKind::BeforeStep,
        Some("AFTER_TEST_STEP") => HookKind::AfterStep,
        Some("BEFORE_TEST_CASE") => HookKind::Before,
        None if position == 0 => HookKind::Before,
        _ => HookKind::After,
    };
    Ok(Hook { kind, name: hook.name.clone().unwrap_or_default(), position, result })
}

fn step_result(stream: &Stream, result: &wire::StepResult) -> StepResult {
    let status = match result.status.as_str() {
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
        result.message.as_ref(),
        exception.and_then(|it| it.r#type.as_ref()),
    ];
    let mut texts = sources.into_iter().flatten();
    if stream.run_id.is_some() || status == Status::Passed {
        return StepResult::ended(status, texts.next().cloned().unwrap_or_default());
    }
    // Other runners mix stack traces into their messages. Those go to the log, which no Markdown page has.
    let message = texts
        .map(|text| without_trace(&console::strip_ansi_codes(text)))
        .find(|text| !text.is_empty())
        .unwrap_or_default();
    let trace = exception
        .and_then(|exception| exception.stack_trace.as_ref())
        .or(result.message.as_ref())
        .map(|trace| console::strip_ansi_codes(trace));
    StepResult {
        logs: trace.filter(|trace| trace.trim() != message).map(String::from).into_iter().collect(),
        ..StepResult::ended(status, message)
    }
}

/// A whole line that is a frame of a stack trace. A line that only mentions a path or a port is none.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        // JavaScript
        r"\s+at (.*[A-Za-z>]:\d+:\d+\)?|.* \((<anonymous>|native|index \d+)\))",
        // The JVM and .NET
        r"\s+at ([^\s(]+\(.*\)( in .*:line \d+| ~?\[.*\])?|.*\.feature:\d+\))",
        r"\s*\.\.\. \d+ (more|common frames omitted)",
        // Python
        r#"\s+File ".*", line \d+.*"#,
        // Ruby and Go
        r"\s*(from )?(\S+\.(rb|feature):\d+|.*\.(rb|feature):\d+:in [`'].*)",
        r"\s+\S+\.go:\d+( \+0x[0-9a-f]+)?",
    ];
    Regex::new(&format!("^(?:{})$", shapes.join("|"))).expect("the pattern is valid")
});

fn without_trace(message: &str) -> String {
    let is_reason = |(index, line): &(usize, &str)| {
        (*index == 0 && !line.starts_with([' ', '\t'])) || !FRAME.is_match(line.trim_end())
    };
    let lines: Vec<&str> = message.lines().enumerate().filter(is_reason).map(|(_, line)| line).collect();
    lines.join("\n").trim().into()
}

#[cfg(test)]
#[test]
fn only_the_frames_of_a_trace_are_taken_from_a_message() {
    let reason = "got 503 from shop.test/v1/cart:8080\n  at least one of 31/12/2026.17:00 and w/h=1.5:1\n  at 10:30 it closed\n  at 10:30:15\n  at the gate (shop.test:8080)\nsee app.rb:7";
    for frame in [
        "    at World.<anonymous> (/ci/steps.js:3:36)",
        "    at async file:///ci/steps.mjs:3:36",
        "    at new Promise (<anonymous>)",
        "\tat com.acme.Steps.pay(Steps.java:12)",
        "\tat ✽.it pays(file:///ci/pay.feature:4)",
        "\t... 31 more",
        r"   at Acme.Steps.Pay() in C:\ci\Steps.cs:line 12",
        "  File \"/ci/steps.py\", line 3, in pay",
        r"C:\ci\my job\steps.rb:12:in `block'",
        "features/pay.feature:4:in `it pays'",
        "\t/ci/steps.go:12 +0x1d",
    ] {
        assert_eq!(without_trace(&format!("{reason}\n{frame}\n")), reason, "{frame}");
    }
}
