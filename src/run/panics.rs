//! Keeps what a panic's payload lacks: its place in the source, and its backtrace.

use std::{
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

thread_local! {
    /// The last panic of a step or hook on this thread.
    static LAST: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The panics in tasks and threads that steps started.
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

/// Where the step panicked that this thread has just caught.
pub fn take_last() -> Option<String> {
    LAST.take()
}

/// Every step asks, so this takes no lock.
pub fn stray_count() -> usize {
    STRAY_COUNT.load(Ordering::Relaxed)
}

/// Those since there were `count`. They may be another scenario's, since a task does not say who started it.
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

/// Empty unless `RUST_BACKTRACE` asks for one. It has only the frames between the panic's machinery and ours.
fn backtrace() -> String {
    let backtrace = Backtrace::capture();
    if backtrace.status() != BacktraceStatus::Captured {
        return String::new();
    }
    let text = backtrace.to_string();
    let lines: Vec<&str> = text.lines().collect();
    let is_frame = |line: &&str| !line.trim_start().starts_with("at ");
    let is_ours = |line: &&str| {
        [
            "src/run/play.rs",
            "rulebook::run::play",
            "tokio::runtime::task",
            "__rust_begin_short",
        ]
        .iter()
        .any(|name| line.contains(name))
    };
    let panicking = lines
        .iter()
        .rposition(|line| is_frame(line) && line.contains("core::panicking::panic"))
        .unwrap_or(0);
    let own = lines[panicking + 1..]
        .iter()
        .copied()
        .skip_while(|line| !is_frame(line));
    let mut own: Vec<&str> = own.take_while(|line| !is_ours(line)).collect();
    // The name of a frame of ours may come before the line that shows it to be one.
    own.pop_if(|last| is_frame(last) && text.contains(" at "));
    own.into_iter().flat_map(|line| ["\n", line]).collect()
}
