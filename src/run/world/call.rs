//! Runs a piece of the user's code against the clock, and collects what it shows.

use std::{
    panic::AssertUnwindSafe,
    pin::{Pin, pin},
    time::{Duration, Instant},
};

use futures::FutureExt;

use super::{frames, panics};
use crate::{
    model::{Assertion, Status, StepResult},
    run::{Setting, record::timed_out},
};

/// A future that is passed by value is copied by each function that awaits it, and exploring plays
/// millions of steps. So these functions borrow theirs.
type Borrowed<'a, T> = Pin<&'a mut dyn Future<Output = T>>;

/// The code fails by panicking.
pub async fn call(setting: &Setting<'_>, code: Borrowed<'_, ()>) -> StepResult {
    setting.record.restart_clock();
    let earlier_strays = panics::stray_count();
    let guarded = pin!(caught(code));
    let timed = pin!(within(setting.timeout, guarded));
    let (mut result, shown) = frames::capture(timed).await;

    result.frames = shown.frames;
    if !shown.log.is_empty() {
        let log = String::from_utf8_lossy(&shown.log);
        result
            .logs
            .insert(0, console::strip_ansi_codes(log.trim_end()).into());
    }
    if result.status.fails() {
        result.logs.extend(panics::strays_since(earlier_strays));
    }
    result
}

async fn caught(code: Borrowed<'_, ()>) -> StepResult {
    let Err(payload) = AssertUnwindSafe(code).catch_unwind().await else {
        return StepResult::ended(Status::Passed, "");
    };
    let mut result = StepResult::ended(Status::Failed, panics::message(&*payload));
    result.logs.extend(panics::take_last());
    result.assertion = assertion_in(&result.message).map(Box::new);
    result
}

/// Reads what `assert!` and `assert_eq!` say. The left side is taken for the actual one.
fn assertion_in(message: &str) -> Option<Assertion> {
    if !message.starts_with("assertion ") {
        return None;
    }
    if !message.starts_with("assertion `left == right`") {
        return Some(Assertion::default());
    }
    Some(Assertion {
        actual: side_in(message, "  left: "),
        expected: side_in(message, " right: "),
    })
}

fn side_in(message: &str, label: &str) -> Option<String> {
    let printed = message.lines().find_map(|line| line.strip_prefix(label))?;
    // A text is printed in quotes, with nearly the escapes of JSON.
    Some(serde_json::from_str(printed).unwrap_or_else(|_| printed.into()))
}

async fn within(timeout: Option<Duration>, code: Borrowed<'_, StepResult>) -> StepResult {
    let Some(timeout) = timeout else {
        return code.await;
    };
    let start = Instant::now();
    match tokio::time::timeout(timeout, code).await {
        // Code that blocks its thread cannot be interrupted, and may come back late.
        Ok(result) if start.elapsed() <= timeout => result,
        _ => timed_out(timeout),
    }
}
