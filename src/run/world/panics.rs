//! Keeps what a panic's payload lacks: its place in the source, and its backtrace.

use std::{
    any::Any,
    backtrace::{Backtrace, BacktraceStatus},
    cell::RefCell,
    panic::PanicHookInfo,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::frames;
use crate::locked;

/// A task that panics in a loop must not fill the memory.
const MOST_STRAYS: usize = 1000;

/// A frame that holds one of these belongs to what called the user's code.
const CALLERS: [&str; 4] = [
    "src/run/world/",
    "rulebook::run::world",
    "tokio::runtime::task",
    "__rust_begin_short",
];

thread_local! {
    /// The last panic of a step or hook on this thread.
    static LAST: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The stray panics: those in tasks and threads that steps started.
static STRAYS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static STRAY_COUNT: AtomicUsize = AtomicUsize::new(0);

/// The process's panic hook, for the length of a command.
pub fn hook(panic: &PanicHookInfo) {
    let place = panic
        .location()
        .map(|place| format!("Panic at {place}"))
        .unwrap_or_default();
    if frames::is_in_step() {
        LAST.set(Some(place + &backtrace()));
    } else if stray_count() < MOST_STRAYS {
        let stray = format!(
            "{place}: {}{}",
            panic.payload_as_str().unwrap_or("it gave no message"),
            backtrace()
        );
        locked(&STRAYS).push(stray);
        STRAY_COUNT.fetch_add(1, Ordering::Relaxed);
    }
}

/// What a panic said.
pub fn message(payload: &(dyn Any + Send)) -> String {
    if let Some(text) = payload.downcast_ref::<String>() {
        text.trim().into()
    } else if let Some(text) = payload.downcast_ref::<&str>() {
        text.trim().into()
    } else {
        "The step panicked without a message.".into()
    }
}

/// The place and backtrace of the panic that this thread has just caught.
pub fn take_last() -> Option<String> {
    LAST.take()
}

/// Every step asks, so this takes no lock.
pub fn stray_count() -> usize {
    STRAY_COUNT.load(Ordering::Relaxed)
}

/// The stray panics after the first `count`.
///
/// They may be another scenario's, since a task does not say who started it.
pub fn strays_since(count: usize) -> Vec<String> {
    locked(&STRAYS)
        .iter()
        .skip(count)
        .take(3)
        .map(|stray| format!("Meanwhile, in a task or thread: {stray}"))
        .collect()
}

pub fn take_strays() -> Vec<String> {
    let mut strays = std::mem::take(&mut *locked(&STRAYS));
    STRAY_COUNT.store(0, Ordering::Relaxed);
    strays.sort();
    strays.dedup();
    strays
}

/// Empty unless `RUST_BACKTRACE` asks for one. It holds only the frames of the user's code.
fn backtrace() -> String {
    let backtrace = Backtrace::capture();
    if backtrace.status() != BacktraceStatus::Captured {
        return String::new();
    }
    let text = backtrace.to_string();
    let frames = frames_in(&text);
    let first_of_user = frames
        .iter()
        .rposition(|frame| frame.contains("core::panicking::panic"))
        .map_or(1, |last_of_panic| last_of_panic + 1);
    frames
        .into_iter()
        .skip(first_of_user)
        .take_while(|frame| !CALLERS.iter().any(|caller| frame.contains(caller)))
        .collect()
}

/// Each frame of a printed backtrace: a line that names a function, and any that give its place.
fn frames_in(backtrace: &str) -> Vec<String> {
    let mut frames: Vec<String> = Vec::new();
    for line in backtrace.lines() {
        match frames.last_mut() {
            Some(frame) if line.trim_start().starts_with("at ") => *frame += &format!("\n{line}"),
            _ => frames.push(format!("\n{line}")),
        }
    }
    frames
}
